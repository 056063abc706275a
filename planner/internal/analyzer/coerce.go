package analyzer

import (
	"slices"
	"strconv"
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

// known makes a value of unknown type text.
func (s *scope) known(e plan.Expr) plan.Expr {
	if e.Type().OID != types.Unknown {
		return e
	}
	return s.convert(e, types.Of(types.Text), nil)
}

// implicit converts a value as a function's argument is. It ignores t's modifier.
func (s *scope) implicit(e plan.Expr, t types.Type, at place) plan.Expr {
	if !s.rules.CanCast(e.Type().OID, t.OID, function.Implicit) {
		fail(at, sqlerr.CannotCoerce, "could not convert type %s to %s", e.Type().OID, t.OID)
	}
	return s.convert(e, t.Unconstrained(), at)
}

// argument converts the argument of a construct such as WHERE or LIMIT.
func (s *scope) argument(e plan.Expr, t types.Type, construct string, at place) plan.Expr {
	if !s.rules.CanCast(e.Type().OID, t.OID, function.Assignment) {
		fail(at, sqlerr.DatatypeMismatch, "argument of %s must be type %s, not type %s", construct, t, e.Type().OID)
	}
	return s.convert(e, t, at)
}

func (s *scope) condition(e plan.Expr, construct string, at place) plan.Expr {
	return s.argument(e, types.Of(types.Bool), construct, at)
}

// predicate binds the condition of a clause.
func (s *scope) predicate(node *pg.Node, clause, construct string) plan.Expr {
	defer s.within(clause)()
	return s.condition(s.expr(node), construct, node)
}

// explicit is CAST.
func (s *scope) explicit(e plan.Expr, t types.Type, at place) plan.Expr {
	if !s.rules.CanCast(e.Type().OID, t.OID, function.Explicit) {
		fail(at, sqlerr.CannotCoerce, "cannot cast type %s to %s", e.Type().OID, t.OID)
	}
	if t.OID == types.Record && t.Fields != nil {
		return s.castToRow(e, t, at)
	}
	if t.Scalar().OID == types.Record && e.Type().OID == t.OID {
		return e
	}
	if e.Type().OID == types.Unknown && t.OID == types.Interval {
		return s.constrain(s.convert(e, t, at), t) // an interval's fields decide how its text is read
	}
	return s.constrain(s.convert(e, t.Unconstrained(), at), t)
}

func (s *scope) constrain(e plan.Expr, t types.Type) plan.Expr {
	if e.Type().Mod == t.Mod {
		return e
	}
	return construct.Constrain(e, t)
}

// convert applies the cast to t's oid, which the caller has found to be allowed.
func (s *scope) convert(e plan.Expr, t types.Type, at place) (converted plan.Expr) {
	from := e.Type()
	if s.transcript != nil && from.OID != t.OID {
		defer func() { s.transcript.Converted[e] = converted }()
	}
	switch {
	case from.OID == t.OID:
		return e
	case !t.HasValues():
		refuse(at, "type %s", t.OID)
	case from.OID == types.Unknown:
		return s.typeLiteral(e, t)
	}
	t = t.Unconstrained()
	return &plan.Call{Func: s.castFunction(from, t, at), Args: []plan.Expr{e}, T: t}
}

func (s *scope) castFunction(from, to types.Type, at place) *function.Function {
	if cast := s.rules.Cast(from.OID, to.OID); cast != nil {
		if !cast.Implemented() {
			refuse(at, "the cast from %s to %s", from.OID, to.OID)
		}
		return cast
	}
	if from.IsArray() && to.IsArray() && !to.OID.IsVector() {
		return construct.EachElement(from, to, s.castFunction(from.Elem(), to.Elem(), at))
	}
	return construct.ViaText(from, to)
}

// typeLiteral gives a type to a literal or a parameter that has none yet.
func (s *scope) typeLiteral(e plan.Expr, t types.Type) plan.Expr {
	if param, ok := e.(*plan.Param); ok {
		if before := s.Params[param.Number-1]; before != 0 && before != types.Unknown && before != t.OID {
			raise(nil, sqlerr.New(sqlerr.AmbiguousParameter, "inconsistent types deduced for parameter $%d", param.Number).
				WithDetail("%s versus %s", before, t.OID))
		}
		s.Params[param.Number-1] = t.OID
		return &plan.Param{Number: param.Number, T: t.Unconstrained()}
	}
	literal, ok := e.(*plan.Const)
	if !ok {
		refuse(nil, "a computed value of type unknown")
	}
	if literal.Value == nil {
		return plan.Null(t)
	}
	value, err := t.Codec().Parse(literal.Value.(string), s.Env.Format())
	if err != nil {
		raise(nil, sqlerr.From(err).At(literal.Position))
	}
	s.freeze(literal, value, t)
	return &plan.Const{Value: value, T: t}
}

// unify converts values to their common type in place, and returns that type. at, if given, says where each stands.
func (s *scope) unify(construct string, exprs []plan.Expr, at func(int) place) types.Type {
	if at == nil {
		at = func(int) place { return nil }
	}
	t := s.commonType(construct, typesOf(exprs), at)
	for i, e := range exprs {
		exprs[i] = s.convert(e, t.Unconstrained(), nil)
	}
	return t
}

func (s *scope) commonType(construct string, all []types.Type, at func(int) place) types.Type {
	oid, clash := s.rules.Common(overload.OIDs(all))
	if clash >= 0 {
		fail(at(clash), sqlerr.DatatypeMismatch, "%s types %s and %s cannot be matched", construct, oid, all[clash].OID)
	}
	common := types.Type{OID: oid, Mod: all[0].Mod}
	for i, t := range all {
		if !s.rules.CanCast(t.OID, oid, function.Implicit) {
			fail(at(i), sqlerr.CannotCoerce, "%s could not convert type %s to %s", construct, t.OID, oid)
		}
		if t.OID != oid || t.Mod != common.Mod {
			common.Mod = types.NoMod
		}
		if t.Fields != nil && common.Fields == nil {
			common.Fields = t.Fields
		} else if t.Fields != nil && !sameShape(t, common) {
			refuse(at(i), "%s over records of different types", construct)
		} else if t.Fields != nil && !types.RecordOf(t.Fields...).Equal(types.RecordOf(common.Fields...)) {
			common = withoutFieldModifiers(common)
		}
	}
	return common
}

// sameShape reports whether two types have fields of the same types, whatever their modifiers.
func sameShape(a, b types.Type) bool {
	return slices.EqualFunc(a.Fields, b.Fields, func(a, b types.Field) bool {
		return a.Type.OID == b.Type.OID && sameShape(a.Type, b.Type)
	})
}

func withoutFieldModifiers(t types.Type) types.Type {
	t.Fields = slices.Clone(t.Fields)
	for i, f := range t.Fields {
		t.Fields[i].Type = withoutFieldModifiers(f.Type.Unconstrained())
	}
	return t
}

func typesOf(exprs []plan.Expr) []types.Type {
	all := make([]types.Type, len(exprs))
	for i, e := range exprs {
		all[i] = e.Type()
	}
	return all
}

// placeIn tells where each of a list's values stands.
func placeIn(nodes []*pg.Node) func(int) place {
	return func(i int) place { return nodes[min(i, len(nodes)-1)] }
}

// standardDomains has the base type of each domain of information_schema, which stands for it.
var standardDomains = map[string]types.OID{
	"sql_identifier": types.Name, "character_data": types.Varchar, "yes_or_no": types.Varchar, "cardinal_number": types.Int4, "time_stamp": types.Timestamptz,
}

func (s *scope) typeNamed(name *pg.TypeName) types.Type {
	parts := words(name.Names)
	last, builtin := builtinName(parts)
	oid, found := types.ByName(last)
	if domain, isDomain := standardDomains[last]; isDomain && !builtin && parts[len(parts)-2] == catalog.InformationSchema {
		oid, builtin, found = domain, true, true
	}
	if !builtin || !found {
		if row, isTable := s.rowType(parts, name.Location); isTable && len(name.ArrayBounds)+len(name.Typmods) == 0 {
			return row
		} else if isTable {
			refuse(name.Location, "this use of type %s", strings.Join(parts, "."))
		}
		raise(name.Location, sqlerr.New(sqlerr.UndefinedObject, "type %q does not exist", strings.Join(parts, ".")))
	}
	t := types.Of(oid)
	if !t.HasValues() || name.Setof {
		refuse(name.Location, "type %s", oid)
	}
	if len(name.Typmods) > 0 {
		var err error
		if t, err = types.WithModifiers(oid, modifiers(name)); err != nil {
			raise(name.Location, err)
		}
	}
	if len(name.ArrayBounds) == 0 {
		return t
	}
	if t.Array().OID == 0 {
		fail(name.Location, sqlerr.UndefinedObject, `type "%s[]" does not exist`, last)
	}
	return t.Array()
}

func modifiers(name *pg.TypeName) (args []int) {
	for _, node := range name.Typmods {
		literal := node.GetAConst()
		n, err := strconv.Atoi(literal.GetSval().GetSval())
		if literal.GetIval() != nil {
			n = int(literal.GetIval().Ival)
		} else if err != nil {
			fail(name.Location, sqlerr.SyntaxError, "type modifiers must be simple constants or identifiers")
		}
		args = append(args, n)
	}
	return args
}
