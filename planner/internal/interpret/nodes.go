package interpret

import (
	"maps"
	"slices"

	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// node compiles a node that canRun accepts.
func (m *machine) node(n plan.Node) step {
	switch n := n.(type) {
	case *plan.Scan:
		return m.scan(n)
	case *plan.Values:
		return m.values(n)
	case *plan.Project:
		return m.project(n)
	case *plan.Expand:
		return m.expand(n)
	case *plan.Aggregate:
		return m.aggregate(n)
	case *plan.Window:
		return m.window(n)
	case *plan.Sort:
		return m.sort(n)
	case *plan.Limit:
		return m.limit(n)
	case *plan.SetOp:
		return m.setOp(n)
	case *plan.With:
		return m.with(n)
	case *plan.Recursive:
		return m.recursive(n)
	case *plan.CTERef:
		return func(_ hints, next func() bool) bool { return m.replay(m.ctes[n.ID].rows(), n.Cols, next) }
	case *plan.Join:
		if n.Kind == plan.LeftJoin {
			return m.attach(m.node(n.Left), n.Left.Columns(), n.Right, plan.Conjuncts(n.Cond), true)
		}
	}
	return m.joins(n)
}

func (m *machine) scan(n *plan.Scan) step {
	return func(h hints, next func() bool) bool {
		wants := make([]system.Want, len(n.Cols))
		for i, c := range n.Cols {
			wants[i] = h[c.ID]
		}
		return m.replay(must(n.Table.(*system.Table).Rows(m.Env, n.Ordinals, wants)), n.Cols, next)
	}
}

func (m *machine) values(n *plan.Values) step {
	rows := make([]func() []types.Datum, len(n.Rows))
	for i, cells := range n.Rows {
		rows[i] = m.exprs(cells)
	}
	return func(_ hints, next func() bool) bool {
		for _, row := range rows {
			if m.restore(n.Cols, row()); !next() {
				return false
			}
		}
		return true
	}
}

// below returns the hints for the columns that some outputs merely pass on.
func (h hints) below(outputs []plan.Output) hints {
	if len(h) == 0 {
		return nil
	}
	passed := hints{}
	for _, o := range outputs {
		if want, hinted := h[o.ID]; hinted {
			if id, ok := columnOf(o.Expr); ok {
				passed[id] = want
			}
		}
	}
	return passed
}

func (m *machine) project(n *plan.Project) step {
	input, row, columns := m.node(n.Input), m.exprs(n.Exprs()), n.Columns()
	return func(h hints, next func() bool) bool {
		return input(h.below(n.Outputs), func() bool {
			m.restore(columns, row())
			return next()
		})
	}
}

func (m *machine) expand(n *plan.Expand) step {
	input, rows, added := m.node(n.Input), m.CompileExpand(n, nil), n.Added()
	return func(h hints, next func() bool) bool {
		return input(h, func() bool {
			for row, err := range rows(nil) {
				if m.restore(added, must(row, err)); !next() {
					return false
				}
			}
			return true
		})
	}
}

func (m *machine) limit(n *plan.Limit) step {
	input, bounds := m.node(n.Input), m.exprs(n.Exprs())
	return func(_ hints, next func() bool) bool {
		given := bounds()
		count, limited := given[0].(int64)
		offset, _ := given[1].(int64)
		if must(0, optimizer.CheckLimit(offset, true)); must(limited && count == 0, optimizer.CheckLimit(count, false)) {
			return true
		}
		wanted := true
		input(nil, func() bool {
			if offset--; offset >= 0 {
				return true
			}
			wanted, count = next(), count-1
			return wanted && (!limited || count > 0)
		})
		return wanted
	}
}

// keyer returns a function that gives equal strings for the rows that are not distinct.
func keyer(of []types.Type) func(row []types.Datum) string {
	record := types.RecordOf()
	for _, t := range of {
		record.Fields = append(record.Fields, types.Field{Type: t})
	}
	codec := record.Codec()
	return func(row []types.Datum) string { return string(codec.AppendKey(nil, types.Row(row))) }
}

func columnTypes(columns []plan.Column) (all []types.Type) {
	for _, c := range columns {
		all = append(all, c.Type)
	}
	return all
}

func (m *machine) setOp(n *plan.SetOp) step {
	inputs, key := make([]step, len(n.Inputs)), keyer(columnTypes(n.Cols))
	for i, input := range n.Inputs {
		inputs[i] = m.node(optimizer.Relabel(input, n.Cols))
	}
	return func(h hints, next func() bool) bool {
		// others counts the rows of the second input of INTERSECT or EXCEPT.
		others, seen, shown := map[string]int{}, map[string]bool{}, inputs
		if n.Kind != plan.Union {
			shown = inputs[:1]
			for _, row := range m.collect(inputs[1], h, n.Cols) {
				others[key(row)]++
			}
		}
		show := func() bool {
			k := key(m.save(n.Cols))
			matched := others[k] > 0
			if n.All {
				others[k]--
			}
			if seen[k] || n.Kind != plan.Union && matched != (n.Kind == plan.Intersect) {
				return true
			}
			checkSize(len(seen), len(n.Cols))
			seen[k] = !n.All
			return next()
		}
		if n.Kind == plan.Union && n.All {
			show = next
		}
		return !slices.ContainsFunc(shown, func(input step) bool { return !input(maps.Clone(h), show) })
	}
}

// cte is the rows of a WITH query, or of the last round of a recursive one.
type cte struct{ rows func() [][]types.Datum }

func (m *machine) with(n *plan.With) step {
	def, body, columns := m.node(n.Def), m.node(n.Body), n.Def.Columns()
	return func(h hints, next func() bool) bool {
		m.ctes[n.ID] = &cte{once(func() [][]types.Datum { return m.collect(def, nil, columns) })}
		return body(h, next)
	}
}

func (m *machine) recursive(n *plan.Recursive) step {
	anchor, further, key := m.node(n.Anchor), m.node(n.Step), keyer(columnTypes(n.Cols))
	return func(_ hints, next func() bool) bool {
		seen, outer := map[string]bool{}, m.ctes[n.ID]
		for round := m.collect(anchor, nil, n.Anchor.Columns()); len(round) > 0; {
			if !n.All {
				round = slices.DeleteFunc(round, func(row []types.Datum) (repeated bool) {
					checkSize(len(seen), len(row))
					k := key(row)
					repeated, seen[k] = seen[k], true
					return repeated
				})
			}
			if !m.replay(round, n.Cols, next) {
				return false
			}
			last := round
			m.ctes[n.ID] = &cte{func() [][]types.Datum { return last }}
			round = m.collect(further, nil, n.Step.Columns())
			m.ctes[n.ID] = outer
		}
		return true
	}
}
