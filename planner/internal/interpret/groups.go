package interpret

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// keyed is a row with the values by which it sorts.
type keyed struct{ row, keys []types.Datum }

// ordering returns a function that computes the current row's keys, and one that compares two rows by them.
func (m *machine) ordering(keys []plan.SortKey) (func() []types.Datum, func(a, b keyed) int) {
	exprs, codecs := make([]plan.Expr, len(keys)), make([]types.Codec, len(keys))
	for i, key := range keys {
		exprs[i], codecs[i] = key.Expr, key.Expr.Type().Codec()
	}
	return m.exprs(exprs), func(a, b keyed) int {
		m.tick()
		for i, key := range keys {
			switch x, y := a.keys[i], b.keys[i]; {
			case x == nil && y == nil:
			case x == nil || y == nil:
				if (x == nil) == key.NullsFirst {
					return -1
				}
				return 1
			default:
				if order := codecs[i].Compare(x, y); order != 0 && key.Descending {
					return -order
				} else if order != 0 {
					return order
				}
			}
		}
		return 0
	}
}

// sorted returns the rows of a step in an order.
func (m *machine) sorted(input step, h hints, columns []plan.Column, keys func() []types.Datum, compare func(a, b keyed) int) (rows []keyed) {
	input(h, func() bool {
		checkSize(len(rows), len(columns))
		rows = append(rows, keyed{m.save(columns), keys()})
		return true
	})
	slices.SortStableFunc(rows, compare)
	return rows
}

func (m *machine) sort(n *plan.Sort) step {
	input, columns := m.node(n.Input), n.Columns()
	keys, compare := m.ordering(n.Keys)
	return func(h hints, next func() bool) bool {
		for _, r := range m.sorted(input, h, columns, keys, compare) {
			if m.restore(columns, r.row); !next() {
				return false
			}
		}
		return true
	}
}

// rankings has the window functions that can run here. Each is given a row's number in its partition,
// the number of its first peer, and the number of its group of peers.
var rankings = map[string]func(row, peer, group int64) int64{
	"row_number": func(row, _, _ int64) int64 { return row },
	"rank":       func(_, peer, _ int64) int64 { return peer },
	"dense_rank": func(_, _, group int64) int64 { return group },
}

func (m *machine) window(n *plan.Window) step {
	run, columns := m.node(n.Input), n.Input.Columns()
	for _, o := range n.Outputs {
		run, columns = m.rank(run, columns, o), append(slices.Clip(columns), o.Column)
	}
	return run
}

func (m *machine) rank(input step, columns []plan.Column, o plan.Output) step {
	call := o.Expr.(*plan.AggregateCall)
	var partition []plan.SortKey
	for _, e := range call.Over.Partition {
		partition = append(partition, plan.SortKey{Expr: e})
	}
	_, comparePartitions := m.ordering(partition)
	keys, compare := m.ordering(slices.Concat(partition, call.Over.Order))
	number := rankings[call.Func.Spellings[function.DuckDB]]
	return func(_ hints, next func() bool) bool {
		rows := m.sorted(input, nil, columns, keys, compare)
		var row, peer, group int64
		for i, r := range rows {
			if row++; i == 0 || comparePartitions(rows[i-1], r) != 0 {
				row, peer, group = 1, 1, 1
			} else if compare(rows[i-1], r) != 0 {
				peer, group = row, group+1
			}
			m.restore(columns, r.row)
			if m.registers[o.ID] = number(row, peer, group); !next() {
				return false
			}
		}
		return true
	}
}

// accumulator is what one aggregate has taken from a group. A plain count keeps no rows.
type accumulator struct {
	rows  []keyed
	count int64
}

type aggregator struct {
	add    func(*accumulator)
	finish func(*accumulator) types.Datum
}

// aggregator counts in held the rows that it keeps.
func (m *machine) aggregator(call *plan.AggregateCall, held *int) aggregator {
	args, filter, site := m.exprs(call.Args), m.expr(plan.Bool(true)), m.Site(call.Args, call.T)
	if call.Filter != nil {
		filter = m.expr(call.Filter)
	}
	order := slices.Clone(call.Order)
	for _, arg := range call.Args {
		if call.Distinct { // as in PostgreSQL, this sorts
			order = append(order, plan.SortKey{Expr: arg})
		}
	}
	keys, compare := m.ordering(order)
	counts := call.Func.Role == function.Count && !call.Distinct
	add := func(a *accumulator) {
		switch {
		case filter() != true:
		case !counts:
			*held++
			checkSize(*held, len(call.Args)+len(order)+2)
			a.rows = append(a.rows, keyed{args(), keys()})
		case len(call.Args) == 0 || args()[0] != nil:
			a.count++
		}
	}
	return aggregator{add, func(a *accumulator) types.Datum {
		if counts {
			return a.count
		}
		if len(order) > 0 {
			slices.SortStableFunc(a.rows, compare)
		}
		var rows [][]types.Datum
		for i, r := range a.rows {
			if i == 0 || !call.Distinct || compare(a.rows[i-1], r) != 0 {
				rows = append(rows, r.row)
			}
		}
		return must(call.Func.Fold(site, rows))
	}}
}

func (m *machine) aggregate(n *plan.Aggregate) step {
	type group struct {
		values       []types.Datum
		accumulators []accumulator
	}
	columns, held := n.Columns(), 0
	input, keys, keyOf := m.node(n.Input), m.exprs(n.Exprs()[:len(n.Keys)]), keyer(columnTypes(columns[:len(n.Keys)]))
	var aggregators []aggregator
	for _, o := range n.Outputs {
		aggregators = append(aggregators, m.aggregator(o.Expr.(*plan.AggregateCall), &held))
	}
	return func(h hints, next func() bool) bool {
		var groups []*group
		byKey := map[string]*group{}
		current := func() *group {
			if len(n.Keys) == 0 && groups != nil {
				return groups[0]
			}
			values := keys()
			key := keyOf(values)
			if byKey[key] == nil {
				checkSize(len(groups), 2*len(columns))
				byKey[key] = &group{values, make([]accumulator, len(aggregators))}
				groups = append(groups, byKey[key])
			}
			return byKey[key]
		}
		if held = 0; len(n.Keys) == 0 {
			current()
		}
		input(h.below(n.Keys), func() bool {
			g := current()
			for i, a := range aggregators {
				a.add(&g.accumulators[i])
			}
			return true
		})
		for _, g := range groups {
			for i, a := range aggregators {
				g.values = append(g.values, a.finish(&g.accumulators[i]))
			}
			if m.restore(columns, g.values); !next() {
				return false
			}
		}
		return true
	}
}
