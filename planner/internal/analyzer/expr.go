package analyzer

import (
	"cmp"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (s *scope) expr(node *pg.Node) plan.Expr {
	s.descend()
	e := s.construct(node)
	s.ascend()
	if s.transcript != nil {
		s.transcript.Bound[node] = e
	}
	return e
}

func (s *scope) construct(node *pg.Node) plan.Expr {
	s.step()
	switch n := node.Node.(type) {
	case *pg.Node_AConst:
		return s.literal(n.AConst)
	case *pg.Node_ColumnRef:
		return s.columnRef(n.ColumnRef)
	case *pg.Node_ParamRef:
		return s.param(n.ParamRef)
	case *pg.Node_TypeCast:
		return s.typeCast(n.TypeCast)
	case *pg.Node_AExpr:
		return s.operatorExpr(n.AExpr)
	case *pg.Node_BoolExpr:
		return s.logic(n.BoolExpr)
	case *pg.Node_FuncCall:
		e := s.call(n.FuncCall)
		if call, ok := e.(*plan.Call); ok && call.Func.Kind == function.SetReturning {
			return s.hoistSet(call, n.FuncCall.Location)
		}
		return e
	case *pg.Node_GroupingFunc:
		return s.groupingCall(n.GroupingFunc)
	case *pg.Node_SqlvalueFunction:
		return s.sessionValue(n.SqlvalueFunction)
	case *pg.Node_SubLink:
		return s.sublink(n.SubLink)
	case *pg.Node_NullTest:
		return nullTest(s.undecided(s.expr(n.NullTest.Arg), n.NullTest.Arg), n.NullTest.Nulltesttype == pg.NullTestType_IS_NOT_NULL)
	case *pg.Node_BooleanTest:
		return s.booleanTest(n.BooleanTest)
	case *pg.Node_CaseExpr:
		return s.caseExpr(n.CaseExpr)
	case *pg.Node_CoalesceExpr:
		checkTerms(len(n.CoalesceExpr.Args), "COALESCE")
		args := s.exprs(n.CoalesceExpr.Args)
		return s.lazy("COALESCE", &plan.Coalesce{Args: args, T: s.unify("COALESCE", args, placeIn(n.CoalesceExpr.Args))}, node)
	case *pg.Node_MinMaxExpr:
		return s.extreme(n.MinMaxExpr)
	case *pg.Node_AArrayExpr:
		return s.array(n.AArrayExpr, types.Type{})
	case *pg.Node_RowExpr:
		return s.row(s.rowArgs(n.RowExpr))
	case *pg.Node_AIndirection:
		return s.indirection(n.AIndirection.Arg, n.AIndirection.Indirection)
	case *pg.Node_CollateClause:
		return s.collate(n.CollateClause)
	case *pg.Node_JsonObjectConstructor:
		return s.jsonObject(n.JsonObjectConstructor)
	case *pg.Node_JsonArrayConstructor:
		return s.jsonArray(n.JsonArrayConstructor)
	case *pg.Node_JsonArrayQueryConstructor:
		return s.jsonArrayQuery(n.JsonArrayQueryConstructor)
	case *pg.Node_JsonObjectAgg:
		return s.jsonObjectAggregate(n.JsonObjectAgg)
	case *pg.Node_JsonArrayAgg:
		return s.jsonAggregate(n.JsonArrayAgg.Constructor, "_agg", n.JsonArrayAgg.AbsentOnNull, s.jsonValue(n.JsonArrayAgg.Arg))
	case *pg.Node_JsonIsPredicate:
		return s.jsonPredicate(n.JsonIsPredicate)
	case *pg.Node_SetToDefault:
		fail(node, sqlerr.SyntaxError, "DEFAULT is not allowed in this context")
	}
	refuse(node, "%s", constructName(node))
	return nil
}

func (s *scope) exprs(nodes []*pg.Node) []plan.Expr {
	exprs := make([]plan.Expr, len(nodes))
	for i, node := range nodes {
		exprs[i] = s.expr(node)
	}
	return exprs
}

// expandList binds a list in which t.* stands for t's columns.
func (s *scope) expandList(nodes []*pg.Node) (all []field) {
	for _, node := range nodes {
		fields, star := s.expandStar(node)
		if !star {
			fields = []field{{expr: s.expr(node)}}
		}
		all = append(all, fields...)
	}
	return all
}

func exprsOf(fields []field) []plan.Expr {
	exprs := make([]plan.Expr, len(fields))
	for i, f := range fields {
		exprs[i] = f.expr
	}
	return exprs
}

func (s *scope) literal(c *pg.A_Const) plan.Expr {
	literal := &plan.Const{T: types.Of(types.Unknown), Position: position(c.Location)}
	switch v := c.Val.(type) {
	case *pg.A_Const_Ival:
		return &plan.Const{Value: int64(v.Ival.Ival), T: types.Of(types.Int4)}
	case *pg.A_Const_Boolval:
		return plan.Bool(v.Boolval.Boolval)
	case *pg.A_Const_Sval:
		if literal.Value = v.Sval.Sval; s.expanding != nil {
			literal.Value = cmp.Or(s.expanding.Literals[c.Location], v.Sval.Sval)
		}
	case *pg.A_Const_Bsval:
		refuse(c.Location, "a bit string")
	case *pg.A_Const_Fval:
		// The grammar calls every number that it could not read as an int4 a float.
		for _, oid := range []types.OID{types.Int4, types.Int8} {
			if value, err := types.Of(oid).Codec().Parse(v.Fval.Fval, s.Env.Format()); err == nil {
				return &plan.Const{Value: value, T: types.Of(oid)}
			}
		}
		literal.Value = v.Fval.Fval
		return s.typeLiteral(literal, types.Of(types.Numeric))
	}
	return literal
}

func (s *scope) param(ref *pg.ParamRef) plan.Expr {
	const maxParams = 65535
	n := int(ref.Number)
	if s.Params == nil || n < 1 || n > maxParams {
		fail(ref.Location, sqlerr.UndefinedParameter, "there is no parameter $%d", n)
	}
	s.Params = append(s.Params, make([]types.OID, max(0, n-len(s.Params)))...)
	t := types.Of(s.Params[n-1])
	if t.OID == 0 {
		t.OID = types.Unknown
	} else if !t.HasValues() {
		refuse(ref.Location, "a parameter of type %s", t.OID)
	}
	return &plan.Param{Number: n, T: t}
}

func (s *scope) typeCast(cast *pg.TypeCast) plan.Expr {
	t := s.typeNamed(cast.TypeName)
	if array := cast.Arg.GetAArrayExpr(); array != nil && t.IsArray() {
		return s.explicit(s.array(array, t), t, cast.Location)
	}
	return s.explicit(s.expr(cast.Arg), t, cast.Location)
}

func (s *scope) logic(e *pg.BoolExpr) plan.Expr {
	word := map[pg.BoolExprType]string{pg.BoolExprType_AND_EXPR: "AND", pg.BoolExprType_OR_EXPR: "OR", pg.BoolExprType_NOT_EXPR: "NOT"}[e.Boolop]
	checkTerms(len(e.Args), word)
	args := make([]plan.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = s.condition(s.expr(arg), word, arg)
	}
	if e.Boolop == pg.BoolExprType_NOT_EXPR {
		return &plan.Not{Arg: args[0]}
	}
	return &plan.Logic{Or: e.Boolop == pg.BoolExprType_OR_EXPR, Args: args}
}

func nullTest(e plan.Expr, not bool) plan.Expr {
	if e.Type().OID == types.Record {
		return construct.RecordIsNull(e, not)
	}
	return negateIf(not, &plan.IsNull{Arg: e})
}

func negateIf(not bool, e plan.Expr) plan.Expr {
	if not {
		return &plan.Not{Arg: e}
	}
	return e
}

func (s *scope) booleanTest(test *pg.BooleanTest) plan.Expr {
	form := map[pg.BoolTestType]struct {
		name  string
		value types.Datum
		not   bool
	}{
		pg.BoolTestType_IS_TRUE: {"IS TRUE", true, false}, pg.BoolTestType_IS_NOT_TRUE: {"IS NOT TRUE", true, true},
		pg.BoolTestType_IS_FALSE: {"IS FALSE", false, false}, pg.BoolTestType_IS_NOT_FALSE: {"IS NOT FALSE", false, true},
		pg.BoolTestType_IS_UNKNOWN: {"IS UNKNOWN", nil, false}, pg.BoolTestType_IS_NOT_UNKNOWN: {"IS NOT UNKNOWN", nil, true},
	}[test.Booltesttype]
	arg := s.condition(s.expr(test.Arg), form.name, test.Arg)
	if form.value == nil {
		return nullTest(arg, form.not)
	}
	return negateIf(form.not, &plan.Coalesce{Args: []plan.Expr{negateIf(form.value == false, arg), plan.Bool(false)}, T: arg.Type()})
}

func (s *scope) caseExpr(c *pg.CaseExpr) plan.Expr {
	checkTerms(len(c.Args), "CASE")
	build := func(operand plan.Expr) plan.Expr {
		// ELSE comes first, since PostgreSQL gives it the most weight in choosing the type.
		results, nodes := []plan.Expr{plan.Null(types.Of(types.Unknown))}, []*pg.Node{c.Defresult}
		var conds []plan.Expr
		for _, node := range c.Args {
			when := node.GetCaseWhen()
			cond := s.expr(when.Expr)
			if operand != nil {
				cond = s.operator("=", operand, cond, when.Location)
			}
			conds = append(conds, s.condition(cond, "CASE/WHEN", when.Expr))
			results, nodes = append(results, s.expr(when.Result)), append(nodes, when.Result)
		}
		if c.Defresult != nil {
			results[0] = s.expr(c.Defresult)
		}
		e := &plan.Case{T: s.unify("CASE", results, placeIn(nodes))}
		for i, cond := range conds {
			e.Args = append(e.Args, cond, results[i+1])
		}
		e.Args = append(e.Args, results[0])
		return s.lazy("CASE", e, c.Location)
	}
	if c.Arg == nil {
		return build(nil)
	}
	return s.shared(s.known(s.expr(c.Arg)), build)
}

// lazy refuses a set-returning call inside a construct that may skip its arguments.
func (s *scope) lazy(construct string, e plan.Expr, at place) plan.Expr {
	if s.level.setDepth(e) > 0 {
		fail(at, sqlerr.FeatureNotSupported, "set-returning functions are not allowed in %s", construct)
	}
	return e
}

// shared builds an expression that uses a value several times. A value that may be computed only once,
// or whose copies would multiply with each level of nesting, is bound to a name.
func (s *scope) shared(value plan.Expr, use func(plan.Expr) plan.Expr) plan.Expr {
	const maxCopied = 100
	size := 0
	large := plan.Contains(value, func(plan.Expr) bool {
		size++
		return size > maxCopied
	})
	if !large && !plan.IsVolatile(value) {
		return use(value)
	}
	name := s.names.Column("", value.Type())
	return &plan.Let{ID: name.ID, Value: value, Body: use(name.Ref())}
}

func (s *scope) extreme(e *pg.MinMaxExpr) plan.Expr {
	name, greatest := "LEAST", e.Op == pg.MinMaxOp_IS_GREATEST
	if greatest {
		name = "GREATEST"
	}
	checkTerms(len(e.Args), name)
	args := s.exprs(e.Args)
	t := s.unify(name, args, placeIn(e.Args))
	if !t.Ordered() {
		fail(nil, sqlerr.UndefinedFunction, "could not identify a comparison function for type %s", t.OID)
	}
	return construct.Extreme(greatest, t, args)
}

func (s *scope) rowArgs(row *pg.RowExpr) []plan.Expr { return exprsOf(s.expandList(row.Args)) }

func (s *scope) row(args []plan.Expr) plan.Expr {
	fields := make([]field, len(args))
	for i, arg := range args {
		fields[i] = field{name: "f" + strconv.Itoa(i+1), expr: s.known(arg)}
	}
	return rowOf(fields)
}

func (s *scope) collate(c *pg.CollateClause) plan.Expr {
	e := s.expr(c.Arg)
	if t := e.Type(); t.OID != types.Unknown && !t.Collatable() {
		fail(c.Location, sqlerr.DatatypeMismatch, "collations are not supported by type %s", t.OID)
	}
	// All text orders by bytes here, so these collations change nothing.
	name, _ := builtinName(words(c.Collname))
	if !ordersByBytes(name) {
		refuse(c.Location, "collation %q", name)
	}
	// Where two of them meet is an error, and expressions do not carry theirs to find that out.
	if s.collation != "" && s.collation != name {
		refuse(c.Location, "naming both the collations %q and %q in a statement", s.collation, name)
	}
	s.collation = name
	return e
}

func ordersByBytes(collation string) bool {
	return slices.Contains([]string{"C", "POSIX", "default", "ucs_basic"}, collation)
}

// sessionValue binds CURRENT_DATE, CURRENT_USER and their kin, as a function and perhaps a cast.
func (s *scope) sessionValue(v *pg.SQLValueFunction) plan.Expr {
	form, ok := sessionValues()[v.Op]
	if !ok {
		refuse(v.Location, "CURRENT_TIME, whose type is time with time zone,")
	}
	var e plan.Expr = s.resolveFunction(form.function, nil, v.Location)
	if form.cast != 0 {
		const maxPrecision = 6
		e = s.explicit(e, types.Type{OID: form.cast, Mod: min(v.Typmod, maxPrecision)}, v.Location)
	}
	return e
}

type sessionValue struct {
	name, function string
	cast           types.OID
}

func sessionValues() map[pg.SQLValueFunctionOp]sessionValue {
	return map[pg.SQLValueFunctionOp]sessionValue{
		pg.SQLValueFunctionOp_SVFOP_CURRENT_DATE:        {"current_date", "now", types.Date},
		pg.SQLValueFunctionOp_SVFOP_CURRENT_TIMESTAMP:   {"current_timestamp", "now", 0},
		pg.SQLValueFunctionOp_SVFOP_CURRENT_TIMESTAMP_N: {"current_timestamp", "now", types.Timestamptz},
		pg.SQLValueFunctionOp_SVFOP_LOCALTIME:           {"localtime", "now", types.Time},
		pg.SQLValueFunctionOp_SVFOP_LOCALTIME_N:         {"localtime", "now", types.Time},
		pg.SQLValueFunctionOp_SVFOP_LOCALTIMESTAMP:      {"localtimestamp", "now", types.Timestamp},
		pg.SQLValueFunctionOp_SVFOP_LOCALTIMESTAMP_N:    {"localtimestamp", "now", types.Timestamp},
		pg.SQLValueFunctionOp_SVFOP_CURRENT_ROLE:        {"current_role", "current_user", 0},
		pg.SQLValueFunctionOp_SVFOP_CURRENT_USER:        {"current_user", "current_user", 0},
		pg.SQLValueFunctionOp_SVFOP_USER:                {"user", "current_user", 0},
		pg.SQLValueFunctionOp_SVFOP_SESSION_USER:        {"session_user", "session_user", 0},
		pg.SQLValueFunctionOp_SVFOP_CURRENT_CATALOG:     {"current_catalog", "current_database", 0},
		pg.SQLValueFunctionOp_SVFOP_CURRENT_SCHEMA:      {"current_schema", "current_schema", 0},
	}
}
