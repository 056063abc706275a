package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
)

const unnamed = "?column?"

// resultName returns the name of a select list entry without AS.
func resultName(node *pg.Node, bound plan.Expr) string {
	name, _ := figureName(node, func() (name string) {
		// The name comes from the subquery that gives the value, which is the last one in it.
		plan.TransformExpr(bound, func(e plan.Expr) plan.Expr {
			if subquery, ok := e.(*plan.Subquery); ok && subquery.Kind == plan.ScalarSubquery {
				name = subquery.Plan.Columns()[0].Name
			}
			return e
		})
		return name
	})
	return name
}

// outputName is resultName before the expression is bound.
func outputName(node *pg.Node) string {
	name, _ := figureName(node, func() string { return unnamed })
	return name
}

// figureName also says whether the name is firm. A type's name and "case" give way to a firm name inside.
func figureName(node *pg.Node, subqueryName func() string) (name string, firm bool) {
	lastName := func(nodes []*pg.Node) (string, bool) {
		for _, node := range slices.Backward(nodes) {
			if s := node.GetString_(); s != nil {
				return s.Sval, true
			}
		}
		return unnamed, false
	}
	orElse := func(inner *pg.Node, fallback string) (string, bool) {
		if name, firm := figureName(inner, subqueryName); firm {
			return name, true
		}
		return fallback, false
	}
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return lastName(n.ColumnRef.Fields)
	case *pg.Node_AIndirection:
		if name, found := lastName(n.AIndirection.Indirection); found {
			return name, true
		}
		return figureName(n.AIndirection.Arg, subqueryName)
	case *pg.Node_FuncCall:
		return lastName(n.FuncCall.Funcname)
	case *pg.Node_TypeCast:
		typeName, _ := lastName(n.TypeCast.TypeName.Names)
		return orElse(n.TypeCast.Arg, typeName)
	case *pg.Node_CaseExpr:
		return orElse(n.CaseExpr.Defresult, "case")
	case *pg.Node_CollateClause:
		return figureName(n.CollateClause.Arg, subqueryName)
	case *pg.Node_SqlvalueFunction:
		name = sessionValues()[n.SqlvalueFunction.Op].name
	case *pg.Node_SubLink:
		name = map[pg.SubLinkType]string{pg.SubLinkType_EXISTS_SUBLINK: "exists", pg.SubLinkType_ARRAY_SUBLINK: "array"}[n.SubLink.SubLinkType]
		if n.SubLink.SubLinkType == pg.SubLinkType_EXPR_SUBLINK {
			name = subqueryName()
		}
	case *pg.Node_AExpr:
		name = map[pg.A_Expr_Kind]string{pg.A_Expr_Kind_AEXPR_NULLIF: "nullif"}[n.AExpr.Kind]
	case *pg.Node_MinMaxExpr:
		name = map[pg.MinMaxOp]string{pg.MinMaxOp_IS_GREATEST: "greatest", pg.MinMaxOp_IS_LEAST: "least"}[n.MinMaxExpr.Op]
	case *pg.Node_GroupingFunc:
		name = "grouping"
	case *pg.Node_AArrayExpr:
		name = "array"
	case *pg.Node_RowExpr:
		name = "row"
	case *pg.Node_CoalesceExpr:
		name = "coalesce"
	case *pg.Node_JsonObjectConstructor:
		name = "json_object"
	case *pg.Node_JsonArrayConstructor, *pg.Node_JsonArrayQueryConstructor:
		name = "json_array"
	case *pg.Node_JsonObjectAgg:
		name = "json_objectagg"
	case *pg.Node_JsonArrayAgg:
		name = "json_arrayagg"
	}
	if name == "" {
		return unnamed, false
	}
	return name, true
}
