package interpret

import (
	"maps"
	"math"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/plan"
)

// crossPenalty puts off an input that no condition joins to the rows so far.
const crossPenalty = 1000

// narrowed adds to known the columns that conditions limit to a list of values.
func narrowed(known, columns plan.ColumnSet, conds []plan.Expr) plan.ColumnSet {
	all := plan.ColumnSet{}
	maps.Copy(all, known)
	for _, cond := range conds {
		if id, _ := listing(cond, columns); id != 0 {
			all[id] = true
		}
	}
	return all
}

// cost guesses how many rows a plan starts from, if the values of some columns are known.
func cost(n plan.Node, known plan.ColumnSet) float64 {
	const unknownRows = 30
	switch n := n.(type) {
	case *plan.Scan:
		schema, distinct := n.Table.Schema(), 1.0
		for i, c := range n.Cols {
			if known[c.ID] {
				distinct = max(distinct, schema.Columns[n.Ordinals[i]].Stats.Distinct)
			}
		}
		return schema.Rows / distinct
	case *plan.Filter:
		return cost(n.Input, narrowed(known, plan.SetOf(n.Columns()), plan.Conjuncts(n.Cond))) * 0.9
	case *plan.Join:
		if n.Kind == plan.InnerJoin {
			return math.Min(cost(n.Left, known), cost(n.Right, known))
		}
		return cost(n.Left, known)
	case *plan.Project:
		return cost(n.Input, passedOn(n.Outputs, known))
	case *plan.Aggregate:
		return cost(n.Input, passedOn(n.Keys, known))
	case *plan.Sort:
		return cost(n.Input, known)
	case *plan.Expand:
		return max(cost(n.Input, known), unknownRows)
	case *plan.Values:
		return 0 // a query that joins a list of values means to look those up
	case *plan.SetOp:
		sum := 0.0
		for _, input := range n.Inputs {
			sum += cost(optimizer.Relabel(input, n.Cols), known)
		}
		return sum
	case *plan.Window:
		return cost(n.Input, nil)
	}
	return unknownRows
}

// findsBy reports whether knowing some columns spares a plan reading rows.
func findsBy(n plan.Node, known plan.ColumnSet) bool {
	found := false
	var visit func(n plan.Node, known plan.ColumnSet)
	visit = func(n plan.Node, known plan.ColumnSet) {
		switch n := n.(type) {
		case *plan.Scan:
			for i, c := range n.Cols {
				found = found || known[c.ID] && n.Table.Schema().Columns[n.Ordinals[i]].Stats.Indexed
			}
		case *plan.Project:
			visit(n.Input, passedOn(n.Outputs, known))
		case *plan.Aggregate:
			visit(n.Input, passedOn(n.Keys, known))
		case *plan.Filter, *plan.Join, *plan.Sort, *plan.Expand:
			for _, child := range n.Children() {
				visit(child, known)
			}
		}
	}
	visit(n, known)
	return found
}

// passedOn returns the columns that the known ones among some outputs merely pass on.
func passedOn(outputs []plan.Output, known plan.ColumnSet) plan.ColumnSet {
	below := plan.ColumnSet{}
	for _, o := range outputs {
		if id, ok := columnOf(o.Expr); ok && known[o.ID] {
			below[id] = true
		}
	}
	return below
}
