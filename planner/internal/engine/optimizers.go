package engine

import "github.com/pgweir/pgweir/sql/plan"

// disabledOptimizers lists the passes of DuckDB's that must not run on a plan.
func disabledOptimizers(n plan.Node) string {
	// These would read a feed twice, take two feeds for one, or filter a stage below a limit.
	const unsound = "window_self_join,common_subplan,late_materialization,join_filter_pushdown"
	// The time of filter pushdown doubles with each level, and it cannot be interrupted. Ours has run already.
	const maxNesting = 8
	if nesting(n) > maxNesting {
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
