package interpret

import (
	"context"

	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// maxValues bounds the values that one step holds in memory, since nothing here spills.
const maxValues = 1 << 24

// machine runs one plan. The current value of each column is in the register of its id.
type machine struct {
	eval.Scope
	registers []types.Datum
	ctes      map[plan.CTEID]*cte
	ticks     int
}

// step runs a node. It sets the registers of each row and calls next, until that returns false; it then returns false too.
// It may leave out the rows that hints do not want.
type step func(hints hints, next func() bool) bool

// hints says which values of some columns the rest of the query can use.
type hints map[plan.ColumnID]system.Want

// failure is an error on its way out of the machine, as a panic.
type failure struct{ err error }

func must[T any](value T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return value
}

// tick counts a row, and now and then checks that the statement goes on.
func (m *machine) tick() {
	if m.ticks++; m.ticks%1024 == 0 {
		must(0, context.Cause(m.Context))
	}
}

func checkSize(rows, width int) {
	if rows*(width+2) > maxValues {
		panic(failure{sqlerr.New(sqlerr.OutOfMemory, "a query over the system catalogs has to hold too many rows")})
	}
}

func (m *machine) save(columns []plan.Column) []types.Datum {
	row := make([]types.Datum, len(columns))
	for i, c := range columns {
		row[i] = m.registers[c.ID]
	}
	return row
}

func (m *machine) restore(columns []plan.Column, row []types.Datum) {
	m.tick()
	for i, c := range columns {
		m.registers[c.ID] = row[i]
	}
}

func (m *machine) collect(run step, h hints, columns []plan.Column) (rows [][]types.Datum) {
	run(h, func() bool {
		checkSize(len(rows), len(columns))
		rows = append(rows, m.save(columns))
		return true
	})
	return rows
}

func (m *machine) replay(rows [][]types.Datum, columns []plan.Column, next func() bool) bool {
	for _, row := range rows {
		if m.restore(columns, row); !next() {
			return false
		}
	}
	return true
}

func (m *machine) expr(e plan.Expr) func() types.Datum {
	f := m.Compile(e, nil)
	return func() types.Datum { return must(f(nil)) }
}

// exprs returns a function that computes a new row.
func (m *machine) exprs(list []plan.Expr) func() []types.Datum {
	values := make([]func() types.Datum, len(list))
	for i, e := range list {
		values[i] = m.expr(e)
	}
	return func() []types.Datum {
		row := make([]types.Datum, len(values))
		for i, value := range values {
			row[i] = value()
		}
		return row
	}
}

// special compiles what package eval leaves to the machine.
func (m *machine) special(e plan.Expr) eval.Func {
	switch e := e.(type) {
	case *plan.ColumnRef:
		return func([]types.Datum) (types.Datum, error) { return m.registers[e.ID], nil }
	case *plan.Let:
		value, body := m.Compile(e.Value, nil), m.Compile(e.Body, nil)
		return func([]types.Datum) (_ types.Datum, err error) {
			if m.registers[e.ID], err = value(nil); err != nil {
				return nil, err
			}
			return body(nil)
		}
	case *among:
		return m.among(e)
	case *plan.Subquery:
		value := m.subquery(e)
		return func([]types.Datum) (types.Datum, error) { return value(), nil }
	}
	return nil
}

// isFixed reports whether a plan gives the same rows each time that it runs.
func isFixed(n plan.Node) bool {
	fixed := len(plan.Outer(n)) == 0
	plan.Walk(n, func(n plan.Node) {
		_, readsCTE := n.(*plan.CTERef)
		fixed = fixed && !readsCTE
	})
	return fixed
}

func (m *machine) subquery(e *plan.Subquery) func() types.Datum {
	run, columns := m.node(e.Plan), e.Plan.Columns()
	if e.Kind == plan.AnySubquery {
		return m.anyRow(e, run)
	}
	value := func() (result types.Datum) {
		if e.Kind == plan.ExistsSubquery {
			return !run(nil, func() bool { return false })
		}
		found := false
		run(nil, func() bool {
			if found {
				panic(failure{sqlerr.New(sqlerr.CardinalityViolation, "more than one row returned by a subquery used as an expression")})
			}
			result, found = m.registers[columns[0].ID], true
			return true
		})
		return result
	}
	if isFixed(e.Plan) {
		return once(value)
	}
	return value
}

// once differs from sync.OnceValue in that it tries again after a failure.
func once[T any](compute func() T) func() T {
	var value T
	done := false
	return func() T {
		if !done {
			value, done = compute(), true
		}
		return value
	}
}

func (m *machine) anyRow(e *plan.Subquery, run step) func() types.Datum {
	columns, test := e.Plan.Columns(), m.expr(e.Test)
	if isFixed(e.Plan) {
		input := run
		rows := once(func() [][]types.Datum { return m.collect(input, nil, columns) })
		run = func(_ hints, next func() bool) bool { return m.replay(rows(), columns, next) }
		if _, simple := e.Comparison(); simple {
			if outer, inner, ok := hashable(e.Test); ok {
				return m.isAmong(m.expr(outer), m.expr(inner), run)
			}
		}
	}
	return func() types.Datum {
		var result types.Datum = false
		run(nil, func() bool {
			if passed := test(); passed != false {
				result = passed
			}
			return result != true
		})
		return result
	}
}

// isAmong is IN over rows that never change.
func (m *machine) isAmong(outer, inner func() types.Datum, run step) func() types.Datum {
	values := once(func() map[types.Datum]bool {
		set := map[types.Datum]bool{}
		run(nil, func() bool {
			set[inner()] = true
			return true
		})
		return set
	})
	return func() types.Datum {
		value, set := outer(), values()
		if found := value != nil && set[value]; found || len(set) == 0 || value != nil && !set[nil] {
			return found
		}
		return nil
	}
}
