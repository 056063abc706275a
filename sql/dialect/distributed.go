package dialect

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// A distributed engine keeps no order between the steps of a query, computes a WITH query anew for each reader, and runs
// a subquery only if it can make a join of it. The checks here refuse what would go wrong for that.

// The most values in a list, and bytes in a statement, that such an engine is sent.
const longestList, longestStatement = 10_000, 1_000_000

// Located is a table that a source finds otherwise than by its namespace and name.
type Located interface {
	plan.Table
	// Location returns what stands in FROM.
	Location() string
}

// keepOrder refuses a block that has the rows of a sorted plan, but no ORDER BY of its own.
func (w *writer) keepOrder(n plan.Node, b *block) {
	if w.distributed && b.orderBy == "" && isSorted(n) {
		w.need(nestedOrder)
	}
}

func isSorted(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project, *plan.Filter, *plan.Limit:
		return isSorted(n.Children()[0])
	case *plan.With:
		return isSorted(n.Body)
	case *plan.Sort:
		return true
	}
	return false
}

// inlinedWith writes a WITH query that has the same rows however often it is computed.
func (w *writer) inlinedWith(n *plan.With) string {
	plan.Walk(n.Def, func(inner plan.Node) {
		switch inner.(type) {
		case *plan.Limit, *plan.Window:
			w.refuse("a %s source would compute a WITH query several times, and might break its ties differently", w.name)
		}
	})
	if len(plan.Outer(n)) > 0 {
		w.need(ctes)
	}
	w.cteNames[n.ID], w.cteColumns[n.ID] = w.alias("w"), n.Def.Columns()
	return w.cteNames[n.ID] + " AS (" + w.detached(n.Def) + ")"
}

// needJoinable refuses a subquery that reads the enclosing query anywhere but in the WHERE clause of an EXISTS or an aggregate.
func (w *writer) needJoinable(e *plan.Subquery) {
	outer, n := plan.Outer(e.Plan), e.Plan
	if len(outer) == 0 {
		return
	}
	if e.Kind == plan.ScalarSubquery {
		for _, ok := n.(*plan.Project); ok && !plan.Reads(plan.Exprs(n)...).Overlaps(outer) && !slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery); _, ok = n.(*plan.Project) {
			n = n.Children()[0]
		}
		if aggregate, ok := n.(*plan.Aggregate); ok && !slices.ContainsFunc(aggregate.Exprs(), isDistinct) {
			n = aggregate.Input
		}
	}
	if e.Kind == plan.AnySubquery || !correlatedInWhere(n, outer) {
		w.refuse("a %s source cannot make a join of this correlated subquery", w.name)
	}
}

func isDistinct(e plan.Expr) bool {
	call, ok := e.(*plan.AggregateCall)
	return ok && call.Distinct
}

func correlatedInWhere(n plan.Node, outer plan.ColumnSet) bool {
	if !plan.Outer(n).Overlaps(outer) {
		return true
	}
	switch n := n.(type) {
	case *plan.Filter:
	case *plan.Join:
		if n.Kind != plan.InnerJoin {
			return false
		}
	case *plan.Project:
		if plan.Reads(n.Exprs()...).Overlaps(outer) || slices.ContainsFunc(n.Exprs(), func(e plan.Expr) bool { _, ref := e.(*plan.ColumnRef); return !ref }) {
			return false
		}
	default:
		return false
	}
	nested := func(cond plan.Expr) bool { return plan.HasSubquery(cond) && plan.Reads(cond).Overlaps(outer) }
	return !slices.ContainsFunc(plan.Exprs(n), func(e plan.Expr) bool { return slices.ContainsFunc(plan.Conjuncts(e), nested) }) &&
		!slices.ContainsFunc(n.Children(), func(child plan.Node) bool { return !correlatedInWhere(child, outer) })
}

// needUnguarded refuses a choice among values if a subquery that may fail stands behind one of its conditions.
// As a join it would run for every row.
func (w *writer) needUnguarded(args []plan.Expr) {
	mayFail := func(e plan.Expr) (found bool) {
		if subquery, ok := e.(*plan.Subquery); ok {
			plan.WalkExpr(subquery, func(inner plan.Expr) {
				_, call := inner.(*plan.Call)
				found = found || call && plan.CanFail(inner)
			})
		}
		return found
	}
	if w.distributed && slices.ContainsFunc(args[1:], func(arg plan.Expr) bool { return plan.Contains(arg, mayFail) }) {
		w.refuse("a %s source would run a subquery also for the rows that a condition keeps from it", w.name)
	}
}

// opaque hides a computed argument of an aggregate from Trino's optimizer, which would take count(DISTINCT 1) for
// count(*), and compute the results of several sum(CASE …) for rows that fail their conditions.
func opaque(v value) value {
	if v.origin == "" {
		v.sql = "IF(rand() >= 0, " + v.sql + ")"
	}
	return v
}

// joinCondition writes a join's conditions for ON, and those that have to stand in WHERE instead.
func (w *writer) joinCondition(n *plan.Join) (on, where []string) {
	if !w.distributed {
		return w.conjuncts(n.Cond), nil
	}
	own := plan.SetOf(slices.Concat(n.Left.Columns(), n.Right.Columns()))
	for _, cond := range plan.Conjuncts(n.Cond) {
		switch {
		case !plan.HasSubquery(cond) && plan.Reads(cond).Within(own):
			on = append(on, w.conjuncts(cond)...)
		case n.Kind == plan.InnerJoin:
			where = append(where, w.conjuncts(cond)...)
		default:
			w.refuse("a subquery in the condition of an outer join is not sent to a %s source", w.name)
		}
	}
	return on, where
}

// needPlainWindow refuses a window function whose frame or offset the engine lacks, or checks otherwise than PostgreSQL.
func (w *writer) needPlainWindow(e *plan.AggregateCall) {
	atLeast := func(least int64, e plan.Expr) bool {
		constant, fixed := e.(*plan.Const)
		if !fixed {
			return false
		}
		n, ok := constant.Value.(int64)
		return ok && n >= least && n < 1<<31
	}
	plain := e.Over.Exclude == ""
	for _, bound := range []plan.FrameBound{e.Over.Start, e.Over.End} {
		plain = plain && (bound.Offset == nil || e.Over.Mode != plan.FrameRange && atLeast(0, bound.Offset))
	}
	if e.Func.Kind == function.Window && len(e.Args) > 0 {
		plain = plain && len(e.Over.Order) > 0 && (len(e.Args) < 3 || e.T.OID != types.Numeric)
		for i, arg := range e.Args {
			plain = plain && (e.Func.Args[i] != types.Int4 || atLeast(1, arg))
		}
	}
	if !plain {
		w.refuse("a %s source does not take this frame or offset of a window function", w.name)
	}
	for _, key := range e.Over.Partition {
		w.needWhole(w.groups, "group", key)
	}
}

// merge gives columns what is known of the values that meet in each, as in a set operation or VALUES.
func (w *writer) merge(columns []plan.Column, rows [][]plan.Expr, written [][]value) {
	if w.decimals == nil {
		return
	}
	for i, c := range columns {
		w.needType(c.Type)
		w.needPadding(c.Type)
		exprs, values := make([]plan.Expr, len(rows)), make([]value, len(rows))
		for r := range rows {
			exprs[r], values[r] = rows[r][i], written[r][i]
		}
		w.values[c.ID] = value{digits: w.either(exprs, values, c.Type)}
	}
}

// mergeInputs is merge for the columns of queries that have been written.
func (w *writer) mergeInputs(columns []plan.Column, inputs ...[]plan.Column) {
	rows, written := make([][]plan.Expr, len(inputs)), make([][]value, len(inputs))
	for r, input := range inputs {
		for _, c := range input {
			rows[r], written[r] = append(rows[r], c.Ref()), append(written[r], w.values[c.ID])
		}
	}
	w.merge(columns, rows, written)
}

// leave prepares the columns of a result.
func (w *writer) leave(columns []plan.Column) {
	for _, c := range columns {
		v := w.values[c.ID]
		if digitsIn(c.Ref(), v).varies {
			w.refuse("a %s source would give numbers of different scales the same one", w.name)
		}
		v.sql = apply(w.outgoing[c.Type.OID], v.sql)
		w.values[c.ID] = v
	}
}
