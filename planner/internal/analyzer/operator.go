package analyzer

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/planner/internal/overload"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (s *scope) operatorExpr(e *pg.A_Expr) plan.Expr {
	symbol, at := operatorSymbol(e.Name, e.Location), e.Location
	switch e.Kind {
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		return s.quantified(symbol, s.expr(e.Lexpr), s.expr(e.Rexpr), e.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL, at)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return negateIf(e.Kind == pg.A_Expr_Kind_AEXPR_DISTINCT, s.notDistinct(e))
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return construct.NullIf(s.operator("=", s.expr(e.Lexpr), s.expr(e.Rexpr), at))
	case pg.A_Expr_Kind_AEXPR_IN:
		return s.inList(symbol, e)
	case pg.A_Expr_Kind_AEXPR_BETWEEN, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN, pg.A_Expr_Kind_AEXPR_BETWEEN_SYM, pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return s.between(e)
	}
	if e.Lexpr == nil {
		return s.resolveOperator(symbol, []plan.Expr{s.expr(e.Rexpr)}, at)
	}
	if link := e.Rexpr.GetSubLink(); e.Lexpr.GetRowExpr() != nil && link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK {
		sub := s.subquery(link.Subselect)
		test := s.subqueryTest(symbol, e.Lexpr, sub, at)
		return &plan.Subquery{Plan: &plan.Project{Input: sub, Outputs: []plan.Output{s.names.Output(unnamed, test)}}}
	}
	return s.compare(symbol, s.operand(e.Lexpr), s.operand(e.Rexpr), at)
}

func operatorSymbol(name []*pg.Node, at int32) string {
	symbol, builtin := builtinName(words(name))
	if !builtin {
		refuse(at, "an operator outside pg_catalog")
	}
	return symbol
}

// operand is one side of an operator: a value, or the fields of a row constructor, which compare one by one.
type operand struct {
	values []plan.Expr
	row    bool
}

func (s *scope) operand(node *pg.Node) operand {
	if row := node.GetRowExpr(); row != nil {
		return operand{values: s.rowArgs(row), row: true}
	}
	return operand{values: []plan.Expr{s.expr(node)}}
}

func (s *scope) whole(o operand) plan.Expr {
	if o.row {
		return s.row(o.values)
	}
	return o.values[0]
}

// reused builds an expression that uses an operand several times.
func (s *scope) reused(o operand, use func(operand) plan.Expr) plan.Expr {
	o.values = slices.Clone(o.values)
	var from func(i int) plan.Expr
	from = func(i int) plan.Expr {
		if i == len(o.values) {
			return use(o)
		}
		return s.shared(o.values[i], func(e plan.Expr) plan.Expr {
			o.values[i] = e
			return from(i + 1)
		})
	}
	return from(0)
}

func (s *scope) compare(symbol string, left, right operand, at int32) plan.Expr {
	if left.row && right.row {
		return s.compareRows(symbol, left.values, right.values, at)
	}
	return s.operator(symbol, s.whole(left), s.whole(right), at)
}

func (s *scope) compareRows(symbol string, left, right []plan.Expr, at int32) plan.Expr {
	switch {
	case len(left) != len(right):
		fail(at, sqlerr.SyntaxError, "unequal number of entries in row expressions")
	case len(left) == 0:
		fail(at, sqlerr.FeatureNotSupported, "cannot compare rows of zero length")
	}
	first := s.operator(symbol, left[0], right[0], at)
	if first.T.OID != types.Bool {
		fail(at, sqlerr.DatatypeMismatch, "row comparison operator must yield type boolean, not type %s", first.T.OID)
	}
	if len(left) == 1 {
		return first
	}
	rest := s.compareRows(symbol, left[1:], right[1:], at)
	switch role := first.Func.Role; {
	case role == function.Equal:
		return plan.And(first, rest)
	case role == function.NotEqual:
		return plan.Or(first, rest)
	case !role.IsComparison():
		fail(at, sqlerr.FeatureNotSupported, "could not determine interpretation of row comparison operator %s", symbol)
	}
	return s.reused(operand{values: []plan.Expr{left[0], right[0]}}, func(pair operand) plan.Expr {
		decides := s.operator(strings.TrimSuffix(symbol, "="), pair.values[0], pair.values[1], at)
		return plan.Or(decides, plan.And(s.operator("=", pair.values[0], pair.values[1], at), rest))
	})
}

func (s *scope) notDistinct(e *pg.A_Expr) plan.Expr {
	for _, sides := range [][2]*pg.Node{{e.Lexpr, e.Rexpr}, {e.Rexpr, e.Lexpr}} {
		if sides[1].GetAConst().GetIsnull() {
			return &plan.IsNull{Arg: s.expr(sides[0])}
		}
	}
	left, right := s.operand(e.Lexpr), s.operand(e.Rexpr)
	if !left.row || !right.row {
		return construct.Same(s.operator("=", s.whole(left), s.whole(right), e.Location))
	}
	if len(left.values) != len(right.values) {
		fail(e.Location, sqlerr.SyntaxError, "unequal number of entries in row expressions")
	}
	var same []plan.Expr
	for i := range left.values {
		same = append(same, construct.Same(s.operator("=", left.values[i], right.values[i], e.Location)))
	}
	return plan.And(same...)
}

func (s *scope) between(e *pg.A_Expr) plan.Expr {
	not := e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN || e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM
	symmetric := e.Kind == pg.A_Expr_Kind_AEXPR_BETWEEN_SYM || e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM
	above, below, both, either := ">=", "<=", plan.And, plan.Or
	if not {
		above, below, both, either = "<", ">", plan.Or, plan.And
	}
	return s.reused(s.operand(e.Lexpr), func(value operand) plan.Expr {
		bounds := e.Rexpr.GetList().Items
		within := func(low, high *pg.Node) plan.Expr {
			return both(s.compare(above, value, s.operand(low), e.Location), s.compare(below, value, s.operand(high), e.Location))
		}
		if symmetric {
			return either(within(bounds[0], bounds[1]), within(bounds[1], bounds[0]))
		}
		return within(bounds[0], bounds[1])
	})
}

// inList binds IN, whose symbol is =, and NOT IN, whose symbol is <>. As in PostgreSQL,
// the items that read no column become one array of their common type.
func (s *scope) inList(symbol string, e *pg.A_Expr) plan.Expr {
	return s.reused(s.operand(e.Lexpr), func(left operand) plan.Expr {
		var items, varying []operand
		fixed := []plan.Expr{left.values[0]}
		for _, node := range e.Rexpr.GetList().Items {
			item := s.operand(node)
			if items = append(items, item); item.row || left.row || s.readsOwnLevel(item.values[0]) {
				varying = append(varying, item)
				checkTerms(len(varying), "an IN list of rows or columns")
			} else {
				fixed = append(fixed, item.values[0])
			}
		}
		var tests []plan.Expr
		if array := s.commonArray(fixed); array != nil {
			tests, items = []plan.Expr{s.quantified(symbol, left.values[0], array, symbol != "=", e.Location)}, varying
		}
		for _, item := range items {
			tests = append(tests, s.condition(s.compare(symbol, left, item, e.Location), "IN", e.Location))
		}
		if symbol == "=" {
			return plan.Or(tests...)
		}
		return plan.And(tests...)
	})
}

func (s *scope) readsOwnLevel(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		ref, ok := e.(*plan.ColumnRef)
		return ok && s.owners[ref.ID] == s.level
	})
}

// commonArray returns all values but the first as an array of the type common to all, if there is one.
func (s *scope) commonArray(values []plan.Expr) plan.Expr {
	oids := overload.OIDs(typesOf(values))
	oid, clash := s.rules.Common(oids)
	unfit := func(from types.OID) bool { return !s.rules.CanCast(from, oid, function.Implicit) }
	if len(values) <= 2 || clash >= 0 || oid == types.Record || oid.Array() == 0 || slices.ContainsFunc(oids, unfit) {
		return nil
	}
	elems := make([]plan.Expr, len(values)-1)
	for i, value := range values[1:] {
		elems[i] = s.convert(value, types.Of(oid), nil)
	}
	return construct.Array(types.Of(oid.Array()), elems)
}

func (s *scope) quantified(symbol string, left, array plan.Expr, all bool, at int32) plan.Expr {
	elem := array.Type()
	if elem.IsArray() {
		elem = elem.Elem()
	} else if elem.OID != types.Unknown {
		fail(at, sqlerr.WrongObjectType, "op ANY/ALL (array) requires array on right side")
	}
	test := s.operator(symbol, left, plan.Null(elem), at)
	if test.T.OID != types.Bool {
		fail(at, sqlerr.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
	}
	wanted := test.Args[1].Type().Unconstrained()
	if wanted.IsArray() {
		fail(at, sqlerr.UndefinedObject, "could not find array type for data type %s", wanted.OID)
	}
	return &plan.Quantified{Op: test.Func, Left: test.Args[0], Array: s.convert(array, arrayOf(wanted, at), at), All: all}
}

func (s *scope) operator(symbol string, left, right plan.Expr, at place) *plan.Call {
	return s.resolveOperator(symbol, []plan.Expr{left, right}, at)
}

func (s *scope) resolveOperator(symbol string, args []plan.Expr, at place) *plan.Call {
	s.step()
	given := typesOf(args)
	candidates := overload.Candidates(s.Functions.Operators(symbol), make([]string, len(args)), false)
	exact := overload.OIDs(given)
	if i := slices.Index(exact, types.Unknown); i >= 0 && len(args) == 2 {
		exact[i] = exact[1-i] // a literal is first tried as the other side's type
	}
	best := overload.Exact(candidates, exact)
	if len(best) == 0 {
		best = s.rules.Best(candidates, given)
	}
	if len(best) != 1 {
		s.refuseStandIns(at, args...)
		written := slices.Insert(typeNames(given), len(args)-1, symbol)
		if len(best) > 1 {
			raise(at, sqlerr.New(sqlerr.AmbiguousFunction, "operator is not unique: %s", strings.Join(written, " ")).
				WithHint("Could not choose a best candidate operator. You might need to add explicit type casts."))
		}
		raise(at, sqlerr.New(sqlerr.UndefinedFunction, "operator does not exist: %s", strings.Join(written, " ")).
			WithHint("No operator matches the given name and argument types. You might need to add explicit type casts."))
	}
	call := s.apply(best[0], args, at)
	if call.Func.Role.IsComparison() {
		checkComparable(call.Args[0].Type(), call.Args[1].Type())
	}
	return call
}

// checkComparable refuses what the operators on any array or record find out only when they run.
func checkComparable(left, right types.Type) {
	if left.Fields != nil && right.Fields != nil && !sameShape(left, right) {
		refuse(nil, "comparing records of different types")
	}
	if !left.Ordered() {
		refuse(nil, "comparing values of type %s", left.OID)
	}
}

func typeNames(all []types.Type) []string {
	names := make([]string, len(all))
	for i, t := range all {
		names[i] = t.OID.String()
	}
	return names
}
