package analyzer

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/planner/internal/overload"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// call binds a function call. It leaves a set-returning one in place, for the caller to move.
func (s *scope) call(c *pg.FuncCall) plan.Expr {
	if call := s.sequenceCall(c); call != nil {
		return call
	}
	args, names := s.callArguments(c)
	order := s.sortKeys(c.AggOrder)
	if c.AggWithinGroup {
		for i := range order {
			// The order's expressions are arguments too, and a literal among them still has no type.
			if node := c.AggOrder[i].GetSortBy().Node; node.GetAConst() != nil {
				order[i].Expr = s.expr(node)
			}
			args, names = append(args, order[i].Expr), append(names, "")
		}
	}
	fullName := words(c.Funcname)
	var candidates []overload.Candidate
	name, builtin := builtinName(fullName)
	if schema := catalog.InformationSchema; !builtin && fullName[len(fullName)-2] == schema {
		candidates = overload.Candidates(s.Functions.Functions(schema+"."+name), names, c.FuncVariadic)
	} else if builtin {
		candidates = overload.Candidates(s.Functions.Functions(name), names, c.FuncVariadic)
	}
	best := overload.Exact(candidates, overload.OIDs(typesOf(args)))
	if len(best) == 0 {
		if cast := s.castByName(name, args, c); cast != nil && builtin {
			return cast
		}
		best = s.rules.Best(candidates, typesOf(args))
	}
	if len(best) == 0 {
		if answer, ok := s.offer(&plan.UnresolvedFunction{Name: fullName, Args: args}, c.Location).(*plan.ResolvedFunction); ok {
			return answer.Expr
		}
	}
	chosen := s.only(best, strings.Join(fullName, "."), args, c.Location)
	checkDecorations(chosen.Func, c)
	if chosen.Func.Kind == function.Hypothetical {
		s.matchHypothetical(args, len(c.Args), c)
	}
	if chosen.Func.Result == types.RegType && slices.Equal(chosen.Declared, []types.OID{types.Any}) {
		if answer := typeOfUntyped(args[0], c.Args[0]); answer != nil {
			return answer
		}
	}
	call := s.apply(chosen, args, c.Location)
	if call.Spread = c.FuncVariadic && call.Func.Variadic == types.Any; call.Spread && !call.Args[len(args)-1].Type().IsArray() {
		fail(c.Args[len(args)-1], sqlerr.DatatypeMismatch, "VARIADIC argument must be an array")
	}
	if call.Func.Kind >= function.Aggregate {
		return s.aggregateCall(call, order, c)
	}
	return call
}

// typeOfUntyped answers pg_typeof where the function itself could not: it never sees a literal
// without a type, nor of which table a record is a row.
func typeOfUntyped(arg plan.Expr, node *pg.Node) plan.Expr {
	if arg.Type().Scalar().OID == types.Record && node.GetRowExpr() == nil {
		refuse(node, "pg_typeof of a record")
	}
	if arg.Type().OID == types.Unknown {
		return &plan.Const{Value: int64(types.Unknown), T: types.Of(types.RegType)}
	}
	return nil
}

func (s *scope) callArguments(c *pg.FuncCall) (args []plan.Expr, names []string) {
	const maxArguments = 100
	if len(c.Args) > maxArguments {
		fail(c.Location, sqlerr.TooManyArguments, "cannot pass more than %d arguments to a function", maxArguments)
	}
	for i, node := range c.Args {
		name := ""
		if named := node.GetNamedArgExpr(); named != nil {
			if slices.Contains(names, named.Name) {
				fail(node, sqlerr.SyntaxError, "argument name %q used more than once", named.Name)
			}
			name, node = named.Name, named.Arg
		} else if i > 0 && names[i-1] != "" {
			fail(node, sqlerr.SyntaxError, "positional argument cannot follow named argument")
		}
		args, names = append(args, s.expr(node)), append(names, name)
	}
	return args, names
}

// castByName reads typename(value) as a cast, where PostgreSQL does: for a literal, and to or from text.
func (s *scope) castByName(name string, args []plan.Expr, c *pg.FuncCall) plan.Expr {
	oid, isType := types.ByName(name)
	if !isType || len(args) != 1 {
		return nil
	}
	from := args[0].Type().OID
	fromString, toString := from.Category() == types.CategoryString, oid.Category() == types.CategoryString
	if from != types.Unknown && from != oid && (!fromString && !toString || from == types.Record) {
		return nil
	}
	return s.convert(args[0], types.Of(oid), c.Location)
}

// resolveFunction binds a call that the analyzer itself writes.
func (s *scope) resolveFunction(name string, args []plan.Expr, at place) *plan.Call {
	candidates := overload.Candidates(s.Functions.Functions(name), make([]string, len(args)), false)
	return s.apply(s.only(s.rules.Best(candidates, typesOf(args)), name, args, at), args, at)
}

func (s *scope) only(best []overload.Candidate, name string, args []plan.Expr, at place) overload.Candidate {
	if len(best) == 1 {
		return best[0]
	}
	s.refuseStandIns(at, args...)
	written := name + "(" + strings.Join(typeNames(typesOf(args)), ", ") + ")"
	if len(best) > 1 {
		raise(at, sqlerr.New(sqlerr.AmbiguousFunction, "function %s is not unique", written).
			WithHint("Could not choose a best candidate function. You might need to add explicit type casts."))
	}
	raise(at, sqlerr.New(sqlerr.UndefinedFunction, "function %s does not exist", written).
		WithHint("No function matches the given name and argument types. You might need to add explicit type casts."))
	return overload.Candidate{}
}

// apply converts the arguments for a chosen overload, packs variadic ones and fills in defaults.
func (s *scope) apply(c overload.Candidate, args []plan.Expr, at place) *plan.Call {
	f := c.Func
	binding, _ := s.rules.Accepts(typesOf(args), c.Declared)
	actual := func(declared types.OID) types.Type {
		t, err := binding.Resolve(declared)
		if err != nil {
			raise(nil, err)
		}
		return t
	}
	if !f.Implemented() {
		if f.Kind == function.Operator {
			refuse(at, "operator %s", f.Signature())
		}
		refuse(at, "function %s", f.Signature())
	}
	call := &plan.Call{Func: f, Args: make([]plan.Expr, len(f.Args))}
	var variadic []plan.Expr
	vector := slices.IndexFunc(args, func(arg plan.Expr) bool { return arg.Type().OID.IsVector() })
	for i, arg := range args {
		if vector >= 0 && arg.Type().OID == types.Unknown && c.Declared[i] == types.AnyArray && c.Declared[vector] == types.AnyArray {
			arg = s.convert(arg, args[vector].Type(), at) // as in indkey = '1 2'
		}
		if c.Declared[i] == types.Any {
			arg = s.known(s.undecided(arg, at))
		} else if want := actual(c.Declared[i]); want.Fields != nil && arg.Type().Fields != nil && !sameShape(want, arg.Type()) {
			refuse(at, "passing records of different types to %s", f.Name)
		} else {
			arg = s.convert(arg, want, at)
		}
		if c.Variadic && c.Slots[i] == len(f.Args)-1 {
			variadic = append(variadic, arg)
		} else {
			call.Args[c.Slots[i]] = arg
		}
	}
	if last := len(f.Args) - 1; c.Variadic && f.Variadic == types.Any {
		call.Args = append(call.Args[:last], variadic...)
	} else if c.Variadic {
		call.Args[last] = construct.Array(actual(f.Args[last]), variadic)
	}
	for i, value := range f.Defaults {
		if slot := len(f.Args) - len(f.Defaults) + i; call.Args[slot] == nil {
			call.Args[slot] = s.typeLiteral(&plan.Const{Value: value}, actual(f.Args[slot]))
		}
	}
	if call.T = actual(f.Result); len(f.Out) > 1 {
		call.T = types.RecordOf(slices.Clone(f.Out)...)
		for i, out := range f.Out {
			call.T.Fields[i].Type = actual(out.Type.OID)
		}
	}
	return call
}

// checkDecorations refuses DISTINCT, ORDER BY, FILTER, WITHIN GROUP and OVER where the function does not take them.
func checkDecorations(f *function.Function, c *pg.FuncCall) {
	ordered := f.Kind == function.OrderedSet || f.Kind == function.Hypothetical
	plain, window := f.Kind < function.Aggregate, f.Kind == function.Window
	for _, rule := range []struct {
		broken  bool
		code    sqlerr.Code
		message string
	}{
		{plain && c.AggStar, sqlerr.WrongObjectType, "%[1]s(*) specified, but %[1]s is not an aggregate function"},
		{plain && c.AggDistinct, sqlerr.WrongObjectType, "DISTINCT specified, but %s is not an aggregate function"},
		{!ordered && c.AggWithinGroup, sqlerr.WrongObjectType, "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP"},
		{plain && len(c.AggOrder) > 0, sqlerr.WrongObjectType, "ORDER BY specified, but %s is not an aggregate function"},
		{plain && c.AggFilter != nil, sqlerr.WrongObjectType, "FILTER specified, but %s is not an aggregate function"},
		{plain && c.Over != nil, sqlerr.WrongObjectType, "OVER specified, but %s is not a window function nor an aggregate function"},
		{ordered && !c.AggWithinGroup, sqlerr.WrongObjectType, "WITHIN GROUP is required for ordered-set aggregate %s"},
		{ordered && c.Over != nil, sqlerr.FeatureNotSupported, "OVER is not supported for ordered-set aggregate %s"},
		{f.Kind == function.OrderedSet && len(c.Args) != f.DirectArgs, sqlerr.UndefinedFunction, "function %s does not exist with that many direct arguments"},
		{window && c.Over == nil, sqlerr.WrongObjectType, "window function %s requires an OVER clause"},
		{f.Kind == function.Aggregate && len(c.Args) == 0 && !c.AggStar, sqlerr.WrongObjectType, "%s(*) must be used to call a parameterless aggregate function"},
		{c.Over != nil && c.AggDistinct, sqlerr.FeatureNotSupported, "DISTINCT is not implemented for window functions such as %s"},
		{c.Over != nil && len(c.AggOrder) > 0, sqlerr.FeatureNotSupported, "aggregate ORDER BY is not implemented for window functions such as %s"},
		{window && c.AggFilter != nil, sqlerr.FeatureNotSupported, "FILTER is not implemented for non-aggregate window functions such as %s"},
	} {
		if rule.broken {
			fail(c.Location, rule.code, rule.message, f.Name)
		}
	}
}

// matchHypothetical gives each direct argument of a hypothetical-set aggregate the type of its sort key.
func (s *scope) matchHypothetical(args []plan.Expr, direct int, c *pg.FuncCall) {
	if len(args) != 2*direct {
		fail(c.Location, sqlerr.UndefinedFunction, "function %s does not exist with %d direct and %d ordering arguments",
			strings.Join(words(c.Funcname), "."), direct, len(args)-direct)
	}
	for i := range direct {
		pair := []plan.Expr{args[direct+i], args[i]}
		s.unify("WITHIN GROUP", pair, func(int) place { return c.Args[i] })
		args[direct+i], args[i] = pair[0], pair[1]
	}
}
