package modify

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// returning gathers the rows of RETURNING. It computes each as its row is changed, so that currval is that row's,
// unless a subquery needs the engine.
type returning struct {
	columns []plan.Column
	exprs   []plan.Expr
	// values is nil if the rows are computed at the end.
	values []eval.Func
	// entries has nil for an upsert that changes nothing.
	entries [][]types.Datum
}

func (r *run) newReturning() *returning {
	out := &returning{columns: slices.Concat(r.node.Target.Cols, r.carried)}
	for _, output := range r.node.Returning {
		out.exprs = append(out.exprs, output.Expr)
	}
	if !slices.ContainsFunc(out.exprs, plan.HasSubquery) {
		out.values = r.compile(out.columns, out.exprs)
	}
	return out
}

// entry returns what is kept of a row of the columns.
func (out *returning) entry(row []types.Datum) ([]types.Datum, error) {
	if out.values == nil {
		return row, nil
	}
	return compute(out.values, row)
}

func (r *run) returnedRows() ([][]types.Datum, error) {
	out := r.returned
	rows := slices.DeleteFunc(out.entries, func(row []types.Datum) bool { return row == nil })
	if out.values != nil {
		return rows, nil
	}
	return r.project(out.columns, rows, out.exprs)
}
