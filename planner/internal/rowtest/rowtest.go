// Package rowtest leaves rows of a file out before their other columns are decoded and fed to the engine.
//
// A test looks at one column, and fails only rows that a filter or a join above would drop. Those still run,
// so a test may pass any row, and may be left out.
package rowtest

import (
	"math"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Test is a test of one column. Threads may share it.
type Test struct {
	column int
	t      types.Type
	// numbers, unless nil, has the values that pass. Otherwise compile makes a condition for the values that many rows share.
	numbers *Numbers
	compile func() eval.Func
}

// Among returns the test that a column has one of some numbers.
func Among(column int, numbers *Numbers) Test { return Test{column: column, numbers: numbers} }

// Of returns the tests that follow from conditions, all of which a row with these columns must meet.
func Of(scope eval.Scope, columns []plan.Column, conds []plan.Expr) (tests []Test) {
	for i, c := range columns {
		var others []plan.Expr
		whole := Numbers{low: math.MinInt64, high: math.MaxInt64}
		between := whole
		for _, cond := range conds {
			if reads := plan.Reads(cond); len(reads) != 1 || !reads[c.ID] || plan.HasSubquery(cond) || plan.IsVolatile(cond) {
				continue
			}
			if listed := listedNumbers(cond, c.Type); listed != nil {
				tests = append(tests, Among(i, listed))
			} else if !between.narrow(cond, c.Type) {
				others = append(others, cond)
			}
		}
		if between.low != whole.low || between.high != whole.high {
			tests = append(tests, Among(i, &between))
		}
		if others != nil {
			tests = append(tests, Test{column: i, t: c.Type, compile: func() eval.Func { return scope.Compile(plan.And(others...), []plan.ColumnID{c.ID}) }})
		}
	}
	return tests
}

// AsHeld reports whether e is a column that is held as integers, and compares with a value of type other as those do.
func AsHeld(e plan.Expr, other types.Type) bool {
	if call, ok := e.(*plan.Call); ok && call.Func.Role == function.Widen && optimizer.IsInteger(call.T) {
		return AsHeld(call.Args[0], other)
	}
	_, plain := e.(*plan.ColumnRef)
	return plain && IsNumber(e.Type()) && (e.Type().OID == other.OID || optimizer.IsInteger(e.Type()) && optimizer.IsInteger(other))
}

// narrow limits a range to what a comparison with a constant allows, and reports whether cond is one.
func (s *Numbers) narrow(cond plan.Expr, t types.Type) bool {
	call, ok := cond.(*plan.Call)
	if !ok || !call.Func.Role.IsComparison() || call.Func.Role == function.NotEqual {
		return false
	}
	role, column, other := call.Func.Role, call.Args[0], call.Args[1]
	if _, first := column.(*plan.Const); first {
		role, column, other = optimizer.Mirrored(role), other, column
	}
	constant, ok := other.(*plan.Const)
	if !ok || !AsHeld(column, constant.T) {
		return false
	}
	n, exact := number(constant.Value, t)
	switch {
	case !exact:
		return false
	case role == function.Less && n > math.MinInt64:
		n--
	case role == function.Greater && n < math.MaxInt64:
		n++
	}
	if role != function.Less && role != function.LessEqual {
		s.low = max(s.low, n)
	}
	if role != function.Greater && role != function.GreaterEqual {
		s.high = min(s.high, n)
	}
	return true
}

// listedNumbers returns the values that an IN list allows, or nil if cond is none.
func listedNumbers(cond plan.Expr, t types.Type) *Numbers {
	in, ok := cond.(*plan.Quantified)
	if !ok || in.All || in.Op.Role != function.Equal || !AsHeld(in.Left, in.Array.Type().Elem()) {
		return nil
	}
	items, ok := in.InList()
	items = slices.DeleteFunc(slices.Clone(items), func(item types.Datum) bool { return item == nil })
	members := make([]int64, len(items))
	for i := 0; i < len(items) && ok; i++ {
		members[i], ok = number(items[i], t)
	}
	if !ok {
		return nil
	}
	return SetOf(members)
}
