package optimizer

import (
	"maps"
	"slices"

	"github.com/pgweir/pgweir/sql/plan"
)

// Prune removes the columns that nothing reads. It keeps volatile ones, as PostgreSQL does.
func Prune(root plan.Node) plan.Node { return pruneKeeping(root) }

// Narrower is a node of a later stage that can return fewer columns, and reads no others from its children.
type Narrower interface {
	Narrow(needed plan.ColumnSet) plan.Node
}

// pruneKeeping prunes a node whose own columns are all read, by position.
func pruneKeeping(n plan.Node) plan.Node { return prune(n, plan.SetOf(n.Columns())) }

// prune returns n with at least the needed columns.
func prune(n plan.Node, needed plan.ColumnSet) plan.Node {
	switch typed := n.(type) {
	case Narrower:
		return plan.MapChildren(typed.Narrow(needed), func(child plan.Node) plan.Node { return prune(child, needed) })
	case *plan.Scan:
		scan := &plan.Scan{Table: typed.Table, Only: typed.Only, Files: typed.Files}
		for i, c := range typed.Cols {
			if needed[c.ID] {
				scan.Cols, scan.Ordinals = append(scan.Cols, c), append(scan.Ordinals, typed.Ordinals[i])
			}
		}
		return scan
	case *plan.Project:
		n, needed = &plan.Project{Input: typed.Input, Outputs: wanted(typed.Outputs, needed)}, nil
	case *plan.Aggregate:
		n, needed = &plan.Aggregate{Input: typed.Input, Keys: typed.Keys, Outputs: wanted(typed.Outputs, needed), Sets: typed.Sets}, nil
	case *plan.Window:
		outputs := wanted(typed.Outputs, needed)
		if len(outputs) == 0 {
			return prune(typed.Input, needed)
		}
		n = &plan.Window{Input: typed.Input, Outputs: outputs}
	case *plan.Modify:
		n = plan.MapExprs(n, func(e plan.Expr) plan.Expr { return plan.TransformExpr(e, pruneSubquery) })
		return n.WithChildren([]plan.Node{typed.Target, prune(typed.Input, plan.Reads(plan.Exprs(n)...))})
	case *plan.SetOp:
		return pruneSetOp(typed, needed)
	case *plan.With:
		return &plan.With{ID: typed.ID, Def: pruneKeeping(typed.Def), Body: prune(typed.Body, needed)}
	case *plan.Filter, *plan.Join, *plan.Sort, *plan.Limit, *plan.Expand, *plan.Values:
	default:
		return plan.MapInputs(n, pruneKeeping)
	}
	n = plan.MapExprs(n, func(e plan.Expr) plan.Expr { return plan.TransformExpr(e, pruneSubquery) })
	below := plan.Reads(plan.Exprs(n)...)
	maps.Copy(below, needed)
	if join, ok := n.(*plan.Join); ok {
		right := prune(join.Right, below)
		maps.Copy(below, plan.Outer(right))
		return join.WithChildren([]plan.Node{prune(join.Left, below), right})
	}
	return plan.MapChildren(n, func(child plan.Node) plan.Node { return prune(child, below) })
}

func wanted(outputs []plan.Output, needed plan.ColumnSet) []plan.Output {
	return slices.DeleteFunc(slices.Clone(outputs), func(o plan.Output) bool { return !needed[o.ID] && !plan.IsVolatile(o.Expr) })
}

func pruneSubquery(e plan.Expr) plan.Expr {
	subquery, ok := e.(*plan.Subquery)
	switch {
	case !ok:
		return e
	case subquery.Kind == plan.ScalarSubquery:
		return subquery.WithPlan(pruneKeeping(subquery.Plan))
	}
	return subquery.WithPlan(prune(subquery.Plan, plan.Reads(subquery.Operands()...)))
}

// pruneSetOp can drop columns only from UNION ALL: the other operations compare them all.
func pruneSetOp(n *plan.SetOp, needed plan.ColumnSet) plan.Node {
	if n.Kind != plan.Union || !n.All {
		return plan.MapChildren(n, pruneKeeping)
	}
	pick := func(columns []plan.Column) (picked []plan.Column) {
		for i, c := range columns {
			if needed[n.Cols[i].ID] {
				picked = append(picked, c)
			}
		}
		return picked
	}
	pruned := &plan.SetOp{Kind: n.Kind, All: true, Cols: pick(n.Cols)}
	for _, input := range n.Inputs {
		pruned.Inputs = append(pruned.Inputs, pruneKeeping(&plan.Project{Input: input, Outputs: plan.PassThrough(pick(input.Columns()))}))
	}
	return pruned
}
