package optimizer

import "github.com/pgweir/pgweir/sql/plan"

// IsLarge reports whether substitution must not grow e any further. Through a chain of subqueries
// that each select x + x AS x, an expression would double at every step.
func IsLarge(e plan.Expr) bool {
	const maxParts = 1000
	parts := 0
	return plan.Contains(e, func(plan.Expr) bool {
		parts++
		return parts > maxParts
	})
}

func size(e plan.Expr) (parts int) {
	plan.WalkExpr(e, func(plan.Expr) { parts++ })
	return parts
}
