package execute

import (
	"math"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/planner/internal/rowtest"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// keyColumn runs a filter's stage, and returns a plan of its keys that are not NULL.
func (r *Run) keyColumn(filter federate.KeyFilter) (*plan.Project, error) {
	table, err := r.runStage(filter.Stage)
	if err != nil {
		return nil, err
	}
	key := plan.NamerAfter(table).Output("key", filter.Key)
	return &plan.Project{Input: plan.Where(table, &plan.Not{Arg: &plan.IsNull{Arg: filter.Key}}), Outputs: []plan.Output{key}}, nil
}

// firstValues returns the first values of a plan of one column.
func (r *Run) firstValues(n plan.Node, count int) (values []types.Datum, _ error) {
	rows, err := r.local.Stream(&plan.Limit{Input: n, Count: plan.Int(int64(count)), Offset: plan.Null(types.Of(types.Int8))})
	if err != nil {
		return nil, err
	}
	err = Each(rows, func(row []types.Datum) error {
		values = append(values, row[0])
		return nil
	})
	return values, err
}

// keys returns a filter's distinct keys in order, which suits an index, or nil if there are too many.
func (r *Run) keys(filter federate.KeyFilter) (*types.Array, error) {
	column, err := r.keyColumn(filter)
	if err != nil {
		return nil, err
	}
	distinct := &plan.Aggregate{Input: column.Input, Keys: column.Outputs}
	keys, err := r.firstValues(distinct, filter.Limit+1)
	if err != nil || len(keys) > filter.Limit {
		return nil, err
	}
	// The keys travel in the probe's own type, since a source hashes only such a list. A wider integer matches nothing.
	t := filter.Probe.Type()
	if most, narrow := map[types.OID]int64{types.Int2: math.MaxInt16, types.Int4: math.MaxInt32}[t.OID]; narrow {
		keys = slices.DeleteFunc(keys, func(key types.Datum) bool { return key.(int64) > most || key.(int64) < -most-1 })
	}
	slices.SortFunc(keys, t.Codec().Compare)
	return types.NewArray(keys), nil
}

// keyCondition returns what a source is sent of a filter, and what Fetch.Keys says of that.
func (r *Run) keyCondition(filter federate.KeyFilter) (plan.Expr, int, error) {
	switch keys, err := r.keys(filter); {
	case keys != nil:
		return filter.Condition(keys), len(keys.Elems), nil
	case err != nil || filter.AtMost == nil:
		return plan.Bool(true), NoKeys, err
	}
	cond, err := r.keyRange(filter)
	return cond, KeyRange, err
}

// keyRange returns the condition that the probe lies between the least and the greatest key, of which there are some.
func (r *Run) keyRange(filter federate.KeyFilter) (plan.Expr, error) {
	column, err := r.keyColumn(filter)
	var ends []types.Datum
	for _, descending := range []bool{false, true} {
		var end []types.Datum
		if err == nil {
			key := plan.SortKey{Expr: column.Outputs[0].Ref(), Direction: function.Direction{Descending: descending}}
			end, err = r.firstValues(&plan.Sort{Input: column, Keys: []plan.SortKey{key}}, 1)
		}
		ends = append(ends, end...)
	}
	if err != nil {
		return nil, err
	}
	return filter.Between(ends[0], ends[1]), nil
}

// keyNumbers returns a filter's keys, or nil if the engine holds them otherwise than their type says.
func (r *Run) keyNumbers(filter federate.KeyFilter) (*rowtest.Numbers, error) {
	column, err := r.keyColumn(filter)
	if err != nil {
		return nil, err
	}
	rows, err := r.local.Stream(column)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if t := filter.Key.Type(); t.OID == types.Numeric && !rows.Types()[0].Equal(t) {
		return nil, nil
	}
	members, err := rows.Numbers()
	return rowtest.SetOf(members), err
}
