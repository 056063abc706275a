package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// array binds ARRAY[…]. A cast around it passes its type, which then replaces the elements' common one.
func (s *scope) array(a *pg.A_ArrayExpr, cast types.Type) plan.Expr {
	elems := make([]plan.Expr, len(a.Elements))
	for i, node := range a.Elements {
		if inner := node.GetAArrayExpr(); inner != nil {
			elems[i] = s.array(inner, cast)
		} else {
			elems[i] = s.expr(node)
		}
	}
	if cast.OID == 0 || cast.Elem().OID == types.Record && len(elems) > 0 {
		if len(elems) == 0 {
			raise(a.Location, sqlerr.New(sqlerr.IndeterminateDatatype, "cannot determine type of empty array").
				WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[]."))
		}
		return construct.Array(arrayOf(s.unify("ARRAY", elems, placeIn(a.Elements)), a.Location), elems)
	}
	elemType := cast.Elem()
	if slices.ContainsFunc(elems, func(e plan.Expr) bool { return e.Type().IsArray() }) {
		elemType = cast
	}
	for i, e := range elems {
		elems[i] = s.explicit(e, elemType, a.Elements[i])
	}
	return construct.Array(cast, elems)
}

func arrayOf(t types.Type, at place) types.Type {
	if t.Array().OID == 0 {
		fail(at, sqlerr.UndefinedObject, "could not find array type for data type %s", t.OID)
	}
	return t.Array()
}

// indirection binds a value followed by subscripts and field names.
func (s *scope) indirection(arg *pg.Node, steps []*pg.Node) plan.Expr {
	e := s.selectable(arg)
	s.refuseStandIns(arg, e)
	for len(steps) > 0 {
		var run []*pg.A_Indices
		for ; len(steps) > 0 && steps[0].GetAIndices() != nil; steps = steps[1:] {
			run = append(run, steps[0].GetAIndices())
		}
		if len(run) > 0 {
			e = s.subscript(e, run, arg)
			continue
		}
		if steps[0].GetAStar() != nil {
			refuse(arg, `row expansion via "*" here`)
		}
		e, steps = s.selectField(e, steps[0].GetString_().Sval, arg), steps[1:]
	}
	return e
}

func (s *scope) selectField(record plan.Expr, name string, at place) plan.Expr {
	t := record.Type()
	if t.OID != types.Record {
		fail(at, sqlerr.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type", name, t.OID)
	}
	i := slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Name == name })
	if i < 0 {
		fail(at, sqlerr.UndefinedColumn, "could not identify column %q in record data type", name)
	}
	s.recording.opens(record)
	return construct.Field(record, i)
}

func (s *scope) subscript(e plan.Expr, run []*pg.A_Indices, at place) plan.Expr {
	slice := slices.ContainsFunc(run, func(index *pg.A_Indices) bool { return index.IsSlice })
	switch t := e.Type(); {
	case t.OID == types.JSONB:
		return s.jsonSubscript(e, run, slice, at)
	case t.OID == types.Name:
		refuse(at, "subscripting type name")
	case !t.IsArray():
		fail(at, sqlerr.DatatypeMismatch, "cannot subscript type %s because it does not support subscripting", t.OID)
	case len(run) > construct.MaxDimensions:
		raise(nil, construct.TooManyDimensions(len(run)))
	}
	var bounds []plan.Expr
	for _, index := range run {
		if index.IsSlice {
			bounds = append(bounds, s.arrayIndex(index.Lidx))
		} else if slice {
			bounds = append(bounds, &plan.Const{Value: int64(1), T: types.Of(types.Int4)})
		}
		bounds = append(bounds, s.arrayIndex(index.Uidx))
	}
	if slice {
		return construct.Slice(e, bounds)
	}
	return construct.Element(e, bounds)
}

func (s *scope) arrayIndex(node *pg.Node) plan.Expr {
	if node == nil {
		return nil
	}
	e := s.expr(node)
	if !s.rules.CanCast(e.Type().OID, types.Int4, function.Assignment) {
		fail(node, sqlerr.DatatypeMismatch, "array subscript must have type integer")
	}
	return s.convert(e, types.Of(types.Int4), node)
}

// jsonSubscript binds j[a][b], which reads as j #> ARRAY[a, b].
func (s *scope) jsonSubscript(e plan.Expr, run []*pg.A_Indices, slice bool, at place) plan.Expr {
	if slice {
		fail(at, sqlerr.DatatypeMismatch, "jsonb subscript does not support slices")
	}
	text := types.Of(types.Text)
	var path []plan.Expr
	for _, index := range run {
		step := s.expr(index.Uidx)
		if oid := step.Type().OID; !s.rules.CanCast(oid, types.Int4, function.Implicit) && !s.rules.CanCast(oid, types.Text, function.Implicit) {
			fail(index.Uidx, sqlerr.DatatypeMismatch, "subscript type %s is not supported", oid)
		}
		path = append(path, s.convert(step, text, index.Uidx))
	}
	return s.operator("#>", e, construct.Array(text.Array(), path), at)
}
