package lower

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// fold lowers any aggregate: DuckDB collects each group's arguments and sort keys, and the function's Go code folds them.
func (a *arguments) fold(e *plan.AggregateCall, agg aggregator) plan.Expr {
	a.InOrder = true
	ordered := e.Func.Kind == function.OrderedSet || e.Func.Kind == function.Hypothetical
	var collected, direct []plan.Expr
	if ordered {
		direct = a.exprs(e.Args)
	} else {
		collected = slices.Clone(e.Args)
	}
	var order []rowOrder
	for _, key := range e.Order {
		order = append(order, rowOrder{len(collected), key.Expr.Type().Codec(), key.Direction})
		collected = append(collected, key.Expr)
	}
	for i := 0; e.Distinct && i < len(e.Args); i++ {
		order = append(order, rowOrder{column: i, codec: e.Args[i].Type().Codec()})
	}
	record := a.filtered(construct.Row(make([]string, len(collected)), collected), e)

	compile := func() kernel.FoldFunc {
		site := a.scope.Site(e.Args, e.T)
		for i := 0; ordered && i < len(e.Order); i++ {
			site.Args, site.Order = append(site.Args, e.Order[i].Expr.Type()), append(site.Order, e.Order[i].Direction)
		}
		compare := func(x, y []types.Datum) int { return compareRows(order, x, y) }
		return func(rows [][]types.Datum, directValues []types.Datum) (types.Datum, error) {
			if len(order) > 0 {
				slices.SortStableFunc(rows, compare)
			}
			if e.Distinct {
				rows = slices.CompactFunc(rows, func(x, y []types.Datum) bool { return compare(x, y) == 0 })
			}
			if ordered {
				rows = slices.Insert(rows, 0, make([]types.Datum, len(collected)))
			}
			for i, row := range rows {
				if ordered {
					rows[i] = slices.Concat(directValues, row)
				} else {
					rows[i] = row[:len(e.Args)]
				}
			}
			return e.Func.Fold(site, rows)
		}
	}
	run := kernel.Fold(a.scope.Context, record.Type(), typesOf(direct), e.T, compile)
	return a.invoke(run, e.T, false, append([]plan.Expr{agg.call("list", opaque(), record)}, direct...)...)
}

// rowOrder is one key by which collected rows are sorted.
type rowOrder struct {
	column int
	codec  types.Codec
	function.Direction
}

func compareRows(order []rowOrder, x, y []types.Datum) int {
	for _, key := range order {
		a, b := x[key.column], y[key.column]
		var result int
		switch {
		case a == nil && b == nil:
		case a == nil || b == nil:
			if result = 1; (a == nil) == key.NullsFirst {
				result = -1
			}
		case key.Descending:
			result = key.codec.Compare(b, a)
		default:
			result = key.codec.Compare(a, b)
		}
		if result != 0 {
			return result
		}
	}
	return 0
}
