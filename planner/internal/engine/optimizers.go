package engine

import "github.com/pgweir/pgweir/sql/plan"

// disabledOptimizers lists the passes of DuckDB's that must not run on a plan.
func disabledOptimizers(n plan.Node) string {
	// These would read a feed twice, take two feeds for one, or filter a stage below a limit.
	const unsound = "window_self_join,common_subplan,late_materialization,join_filter_pushdown"
	// These cannot be interrupted. The time of one doubles with each level, and both take minutes over
	// some hundred joins. Our own planner has done their work already.
	const maxNesting, maxJoins = 8, 32
	joins := 0
	plan.Walk(n, func(n plan.Node) {
		if _, ok := n.(*plan.Join); ok {
			joins++
		}
	})
	switch {
	case joins > maxJoins:
		return unsound + ",filter_pushdown,join_order"
	case nesting(n) > maxNesting:
		return unsound + ",filter_pushdown"
	}
	return unsound
}

// nesting counts the joins, groupings and subqueries that a plan stacks. A run of joins counts once.
func nesting(n plan.Node) (depth int) {
	_, joining := n.(*plan.Join)
	for _, child := range n.Children() {
		below := nesting(child)
		_, joined := child.(*plan.Join)
		if _, grouped := child.(*plan.Aggregate); grouped || joined && !joining {
			below++
		}
		depth = max(depth, below)
	}
	for _, e := range plan.Exprs(n) {
		plan.MapSubqueries(e, func(sub plan.Node) plan.Node {
			depth = max(depth, nesting(sub)) + 1
			return sub
		})
	}
	return depth
}
