package interpret

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// flatten returns the inputs and the conditions of a tree of inner joins and filters.
func flatten(n plan.Node) (inputs []plan.Node, conds []plan.Expr) {
	switch n := n.(type) {
	case *plan.Filter:
		inputs, conds = flatten(n.Input)
		return inputs, append(conds, plan.Conjuncts(n.Cond)...)
	case *plan.Join:
		if n.Kind == plan.InnerJoin {
			left, leftConds := flatten(n.Left)
			right, rightConds := flatten(n.Right)
			return append(left, right...), slices.Concat(leftConds, rightConds, plan.Conjuncts(n.Cond))
		}
	}
	return []plan.Node{n}, nil
}

// joins runs a tree of inner joins and filters. It starts at the input that its hints and conditions narrow most,
// and goes on with the one that the rows so far can look up best.
func (m *machine) joins(n plan.Node) step {
	orders := map[string]step{}
	return func(h hints, next func() bool) bool {
		hinted := h.listed()
		key := fmt.Sprint(hinted)
		if orders[key] == nil {
			orders[key] = m.ordered(n, hinted)
		}
		return orders[key](h, next)
	}
}

func (m *machine) ordered(n plan.Node, hinted plan.ColumnSet) step {
	inputs, conds := flatten(n)
	pending := plan.SetOf(n.Columns())
	var columns []plan.Column
	var run step
	for len(inputs) > 0 {
		// ready returns the conditions that can be tested once an input has been joined, and the rest.
		ready := func(input plan.Node) (now, later []plan.Expr) {
			others := maps.Clone(pending)
			for _, c := range input.Columns() {
				delete(others, c.ID)
			}
			for _, cond := range conds {
				if plan.Reads(cond).Overlaps(others) || plan.IsVolatile(cond) && len(inputs) > 1 {
					later = append(later, cond)
				} else {
					now = append(now, cond)
				}
			}
			return now, later
		}
		best, least := 0, math.Inf(1)
		for i, input := range inputs {
			if len(inputs) == 1 || plan.Outer(input).Overlaps(pending) {
				continue
			}
			now, _ := ready(input)
			price, joined := cost(input, narrowed(hinted, plan.SetOf(input.Columns()), now)), plan.SetOf(columns)
			if run != nil && !plan.Reads(now...).Overlaps(joined) && !plan.Outer(input).Overlaps(joined) {
				price *= crossPenalty
			}
			if price < least {
				best, least = i, price
			}
		}
		input := inputs[best]
		var now []plan.Expr
		now, conds = ready(input)
		run, columns = m.attach(run, columns, input, now, false), slices.Concat(columns, input.Columns())
		for _, c := range input.Columns() {
			delete(pending, c.ID)
		}
		inputs = slices.Delete(inputs, best, best+1)
	}
	return run
}

// join is the right side of a join, with its conditions by the use that it has for them.
type join struct {
	*machine
	right   step
	columns []plan.Column
	// probes and keys are the left and right sides of equalities, and keyColumns the columns that keys are, or 0.
	probes, keys func() []types.Datum
	keyColumns   []plan.ColumnID
	// own has the conditions that read no column of the left side, and rest those that are neither that nor in keys.
	own, rest func() types.Datum
	hinters   []func(hints)
}

// attach joins a node to the rows of a step. With outer, it is a left join. A nil step is one row of no columns.
func (m *machine) attach(left step, leftColumns []plan.Column, right plan.Node, conds []plan.Expr, outer bool) step {
	j, leftSet := &join{machine: m, columns: right.Columns()}, plan.SetOf(leftColumns)
	first := left == nil
	if first {
		left = func(_ hints, next func() bool) bool { return next() }
	}
	lateral, rightSet := plan.Outer(right).Overlaps(leftSet), plan.SetOf(j.columns)
	for filter, ok := right.(*plan.Filter); ok; filter, ok = right.(*plan.Filter) {
		right, conds = filter.Input, slices.Concat(plan.Conjuncts(filter.Cond), conds)
	}
	j.right = m.node(right)
	// A right side that no key can narrow is read once, even for all runs of a correlated subquery.
	var probes, keys, own, rest []plan.Expr
	varies, keyed := !isFixed(right), plan.ColumnSet{}
	for _, cond := range conds {
		probe, key, equality := equalityOf(cond, rightSet)
		switch reads := plan.Reads(cond); {
		case equality && !lateral && !reads.Within(rightSet):
			id, _ := columnOf(key)
			probes, keys, j.keyColumns, keyed[id] = append(probes, probe), append(keys, key), append(j.keyColumns, id), true
		case lateral || reads.Overlaps(leftSet) || plan.IsVolatile(cond):
			rest = append(rest, cond)
		default:
			own, varies = append(own, cond), varies || !reads.Within(rightSet) || !isFixed(&plan.Filter{Input: right, Cond: cond})
		}
	}
	hinting := own
	if lateral {
		hinting = rest
	}
	for _, cond := range hinting {
		j.hinters = append(j.hinters, m.hinters(cond, rightSet)...)
	}
	j.probes, j.keys, j.own, j.rest = m.exprs(probes), m.exprs(keys), m.expr(plan.And(own...)), m.expr(plan.And(rest...))
	looksUp := findsBy(right, keyed)
	whole := once(func() table { return j.build(j.hints(nil)) })

	return func(h hints, next func() bool) bool {
		own := hints{}
		for id, want := range h {
			if rightSet[id] && !outer { // a row that a left join lacks a match for would be padded instead
				own[id] = want
			}
		}
		rows, matches := func(visit func() bool) bool { return left(h, visit) }, j.streamed(own)
		switch {
		case lateral || first && len(keys) == 0:
		case !looksUp && !varies && !findsBy(right, own.listed()):
			matches = j.probed(whole)
		default:
			saved := m.collect(left, h, leftColumns)
			rows = func(visit func() bool) bool { return m.replay(saved, leftColumns, visit) }
			matches = j.probed(once(func() table { return j.build(j.withKeys(j.hints(own), saved, leftColumns)) }))
		}
		return rows(func() bool {
			matched := false
			if !matches(func() bool {
				if j.rest() != true {
					return true
				}
				matched = true
				return next()
			}) {
				return false
			}
			if matched || !outer {
				return true
			}
			m.restore(j.columns, make([]types.Datum, len(j.columns)))
			return next()
		})
	}
}

// hints adds what the conditions say to given hints.
func (j *join) hints(given hints) hints {
	h := hints{}
	maps.Copy(h, given)
	for _, hint := range j.hinters {
		hint(h)
	}
	return h
}

// table is the rows of a right side by their keys.
type table map[string][][]types.Datum

// hashKey returns false for keys with a NULL, which equal nothing.
func hashKey(values []types.Datum) (string, bool) {
	var key []byte
	for _, value := range values {
		switch v := value.(type) {
		case nil:
			return "", false
		case string:
			key = append(append(key, v...), 0)
		default:
			key = append(fmt.Append(key, v), 0)
		}
	}
	return string(key), true
}

func (j *join) build(h hints) table {
	built, count := table{}, 0
	j.right(h, func() bool {
		if j.own() == true {
			if key, ok := hashKey(j.keys()); ok {
				count++
				checkSize(count, len(j.columns))
				built[key] = append(built[key], j.save(j.columns))
			}
		}
		return true
	})
	return built
}

func (j *join) probed(built func() table) func(next func() bool) bool {
	return func(next func() bool) bool {
		key, ok := hashKey(j.probes())
		if !ok {
			return true
		}
		return j.replay(built()[key], j.columns, next)
	}
}

func (j *join) streamed(h hints) func(next func() bool) bool {
	return func(next func() bool) bool {
		return j.right(j.hints(h), func() bool { return j.own() != true || next() })
	}
}

// withKeys adds the values that the left rows have for each key column.
func (j *join) withKeys(h hints, left [][]types.Datum, leftColumns []plan.Column) hints {
	current, values := j.save(leftColumns), make([][]types.Datum, len(j.keyColumns))
	j.replay(left, leftColumns, func() bool {
		for i, value := range j.probes() {
			values[i] = append(values[i], value)
		}
		return true
	})
	j.restore(leftColumns, current)
	for i, id := range j.keyColumns {
		h.restrict(id, values[i])
	}
	return h
}
