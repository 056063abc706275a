package dialect

import (
	"fmt"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

func (w *writer) subquery(e *plan.Subquery) value {
	if !w.has(plainSubqueries) || !isPlain(e) {
		w.need(subqueries)
	}
	if w.distributed {
		w.needJoinable(e)
	}
	wraps := w.wraps
	v := w.subqueryOfKind(e)
	if w.wraps > wraps && !w.has(deepReferences) && len(plan.Outer(e.Plan)) > 0 {
		w.need(deepReferences)
	}
	return v
}

func (w *writer) subqueryOfKind(e *plan.Subquery) value {
	switch e.Kind {
	case plan.ScalarSubquery:
		sql := w.detached(e.Plan)
		return value{sql: "(" + sql + ")", digits: w.values[e.Plan.Columns()[0].ID].digits}
	case plan.ExistsSubquery:
		return value{sql: "(EXISTS (" + w.render(w.node(e.Plan)) + "))"}
	}
	selecting := func(value plan.Expr) plan.Node {
		return &plan.Project{Input: e.Plan, Outputs: []plan.Output{{Column: plan.Column{Type: value.Type()}, Expr: value}}}
	}
	if test, ok := e.Comparison(); ok {
		w.spelling(test.Func)
		left := []value{w.expr(test.Args[0])}
		w.arguments(test.Func, test.Args[:1], left)
		if w.has(subqueries) {
			return value{sql: fmt.Sprintf("(%s %s ANY (%s))", left[0].sql, test.Func.Name, w.detached(selecting(test.Args[1])))}
		}
		w.needType(test.Args[1].Type())
		w.needWhole(w.groups, "group", test.Args[1])
		b := w.node(selecting(test.Args[1]))
		if b.limit != "" { // MySQL takes none directly within IN
			b = w.wrap(b)
		}
		return value{sql: "(" + left[0].sql + " IN (" + w.render(b) + "))"}
	}
	// TRUE if a row passes; else NULL if a row's test is NULL; else FALSE.
	const anyRow = "(SELECT CASE WHEN bool_or(%[1]s.c1) THEN TRUE WHEN count(*) > count(%[1]s.c1) THEN NULL ELSE FALSE END FROM (%[2]s) AS %[1]s)"
	return value{sql: fmt.Sprintf(anyRow, w.alias("t"), w.detached(selecting(e.Test)))}
}

// isPlain reports whether a subquery is among the plainSubqueries.
func isPlain(e *plan.Subquery) bool {
	// SQL gives an aggregate that reads only an enclosing query to that query.
	outer, own := plan.Outer(e.Plan), true
	plan.Walk(e.Plan, func(n plan.Node) {
		if aggregate, ok := n.(*plan.Aggregate); ok && plan.Reads(plan.Exprs(aggregate)...).Overlaps(outer) {
			own = false
		}
	})
	switch e.Kind {
	case plan.ScalarSubquery:
		return own && atMostOneRow(e.Plan)
	case plan.AnySubquery:
		test, ok := e.Comparison()
		return own && ok && test.Func.Role == function.Equal
	}
	return own
}

func atMostOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project:
		return atMostOneRow(n.Input)
	case *plan.Aggregate:
		return len(n.Keys) == 0 && n.Sets == nil
	case *plan.Limit:
		count, ok := n.Count.(*plan.Const)
		return ok && count.Value == int64(1)
	}
	return false
}
