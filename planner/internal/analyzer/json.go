package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// The SQL/JSON constructors are the older functions, such as json_build_object and json_agg, in another syntax.

func (s *scope) jsonObject(c *pg.JsonObjectConstructor) plan.Expr {
	var args []plan.Expr
	for _, node := range c.Exprs {
		args = append(args, s.jsonMember(node.GetJsonKeyValue())...)
	}
	return s.jsonResult(c.Output, args, c.Location, func(flavor string) plan.Expr {
		build := s.resolveFunction(flavor+"_build_object", args, c.Location)
		if c.AbsentOnNull {
			build = construct.WithoutNulls(build, 2)
		}
		if c.Unique {
			build = construct.WithUniqueKeys(build, s.resolveFunction("to_json", []plan.Expr{plan.Int(0)}, c.Location).Func)
		}
		return build
	})
}

func (s *scope) jsonArray(c *pg.JsonArrayConstructor) plan.Expr {
	var args []plan.Expr
	for _, node := range c.Exprs {
		args = append(args, s.jsonValue(node.GetJsonValueExpr()))
	}
	return s.jsonResult(c.Output, args, c.Location, func(flavor string) plan.Expr {
		build := s.resolveFunction(flavor+"_build_array", args, c.Location)
		if c.AbsentOnNull {
			build = construct.WithoutNulls(build, 1)
		}
		return build
	})
}

func (s *scope) jsonArrayQuery(c *pg.JsonArrayQueryConstructor) plan.Expr {
	sub := s.subquery(c.Query)
	if len(sub.Columns()) != 1 {
		fail(c.Location, sqlerr.SyntaxError, "subquery must return only one column")
	}
	args := []plan.Expr{s.formatted(sub.Columns()[0].Ref(), c.Format)}
	return s.jsonResult(c.Output, args, c.Location, func(flavor string) plan.Expr {
		return &plan.Subquery{Plan: s.aggregateRows(sub, s.resolveFunction(flavor+"_agg_strict", args, c.Location))}
	})
}

func (s *scope) jsonAggregate(c *pg.JsonAggConstructor, name string, absentOnNull bool, args ...plan.Expr) plan.Expr {
	if absentOnNull {
		name += "_strict"
	}
	return s.jsonResult(c.Output, args, c.Location, func(flavor string) plan.Expr {
		call := s.resolveFunction(flavor+name, args, c.Location)
		written := &pg.FuncCall{
			Args: slices.Repeat([]*pg.Node{{}}, len(args)), AggOrder: c.AggOrder, AggFilter: c.AggFilter, Over: c.Over, Location: c.Location,
		}
		checkDecorations(call.Func, written)
		return s.aggregateCall(call, s.sortKeys(c.AggOrder), written)
	})
}

func (s *scope) jsonObjectAggregate(c *pg.JsonObjectAgg) plan.Expr {
	name := "_object_agg"
	if c.Unique {
		name += "_unique"
	}
	return s.jsonAggregate(c.Constructor, name, c.AbsentOnNull, s.jsonMember(c.Arg)...)
}

func (s *scope) jsonMember(member *pg.JsonKeyValue) []plan.Expr {
	return []plan.Expr{s.known(s.expr(member.Key)), s.jsonValue(member.Value)}
}

func (s *scope) jsonValue(value *pg.JsonValueExpr) plan.Expr {
	return s.formatted(s.known(s.expr(value.RawExpr)), value.Format)
}

func isJSON(t types.Type) bool   { return t.OID == types.JSON || t.OID == types.JSONB }
func isString(t types.Type) bool { return t.OID.Category() == types.CategoryString }

// formatted applies FORMAT JSON, which says that a string holds a document.
func (s *scope) formatted(e plan.Expr, format *pg.JsonFormat) plan.Expr {
	switch t := e.Type(); {
	case format.GetFormatType() <= pg.JsonFormatType_JS_FORMAT_DEFAULT:
		return e
	case t.OID == types.Bytea:
		e = s.recode("convert_from", e, format)
	case format.Encoding > pg.JsonEncoding_JS_ENC_DEFAULT:
		fail(format.Location, sqlerr.DatatypeMismatch, "JSON ENCODING clause is only allowed for bytea input type")
	case isJSON(t):
	case !isString(t):
		fail(format.Location, sqlerr.DatatypeMismatch, "cannot use non-string types with explicit FORMAT JSON clause")
	}
	return s.convert(e, types.Of(types.JSON), format.Location)
}

// recode converts between bytea and text.
func (s *scope) recode(function string, e plan.Expr, format *pg.JsonFormat) plan.Expr {
	if format.GetEncoding() > pg.JsonEncoding_JS_ENC_UTF8 {
		refuse(format.Location, "a JSON encoding other than UTF8")
	}
	return s.resolveFunction(function, []plan.Expr{e, &plan.Const{Value: "UTF8", T: types.Of(types.Name)}}, nil)
}

// jsonResult builds a "json" or a "jsonb", and gives it the type that RETURNING names.
// Without that clause it is a jsonb if any argument is.
func (s *scope) jsonResult(output *pg.JsonOutput, args []plan.Expr, at int32, build func(flavor string) plan.Expr) plan.Expr {
	t, format := types.Of(types.JSON), output.GetReturning().GetFormat()
	if output != nil {
		t = s.typeNamed(output.TypeName)
	} else if slices.ContainsFunc(args, func(e plan.Expr) bool { return e.Type().OID == types.JSONB }) {
		t = types.Of(types.JSONB)
	}
	switch {
	case t.OID == types.Bytea:
		return s.recode("convert_to", s.convert(build("json"), types.Of(types.Text), at), format)
	case format.GetEncoding() > pg.JsonEncoding_JS_ENC_DEFAULT:
		fail(format.Location, sqlerr.FeatureNotSupported, "cannot set JSON encoding for non-bytea output types")
	case isJSON(t):
		return build(t.OID.Name())
	case !isString(t):
		refuse(at, "RETURNING %s", t)
	}
	return s.explicit(build("json"), t, at)
}

func (s *scope) jsonPredicate(p *pg.JsonIsPredicate) plan.Expr {
	e := s.known(s.expr(p.Expr))
	if t := e.Type(); t.OID == types.Bytea {
		e = s.recode("convert_from", e, p.Format)
	} else if !isString(t) && !isJSON(t) {
		fail(nil, sqlerr.DatatypeMismatch, "cannot use type %s in IS JSON predicate", t.OID)
	}
	shape := map[pg.JsonValueType]construct.JSONShape{
		pg.JsonValueType_JS_TYPE_ANY: construct.AnyJSON, pg.JsonValueType_JS_TYPE_OBJECT: construct.JSONObject,
		pg.JsonValueType_JS_TYPE_ARRAY: construct.JSONArray, pg.JsonValueType_JS_TYPE_SCALAR: construct.JSONScalar,
	}[p.ItemType]
	return construct.IsJSON(s.convert(e, types.Of(types.Text), p.Location), shape, p.UniqueKeys)
}
