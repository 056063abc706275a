package sequences

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// CheckOrder refuses a select list that moves a sequence in one column and reads its current value in another.
// The engine computes a column for many rows at once, so the value would be that of a later row.
func CheckOrder(root plan.Node) (err error) {
	plan.Walk(root, func(n plan.Node) {
		project, ok := n.(*plan.Project)
		if !ok {
			return
		}
		if values, ok := project.Input.(*plan.Values); ok && len(values.Rows) == 1 {
			return
		}
		if exprs := project.Exprs(); calls(exprs, "currval", "lastval") && calls(exprs, "nextval") {
			err = sqlerr.Unsupported("currval or lastval beside nextval in a query of several rows").
				WithHint("Call nextval in a subquery in FROM, and use its column twice.")
		}
	})
	return err
}

func calls(exprs []plan.Expr, names ...string) bool {
	return slices.ContainsFunc(exprs, func(e plan.Expr) bool {
		return plan.Contains(e, func(e plan.Expr) bool {
			call, ok := e.(*plan.Call)
			return ok && call.Func.Volatility == function.Volatile && slices.Contains(names, call.Func.Name)
		})
	})
}
