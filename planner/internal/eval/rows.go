package eval

import (
	"context"
	"iter"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Rows is a stream of rows. A row is valid until the next one.
type Rows = iter.Seq2[[]types.Datum, error]

// CompileExpand prepares the calls of n for input rows that hold the given columns.
// The result yields the columns that n adds to one input row.
func (s Scope) CompileExpand(n *plan.Expand, columns []plan.ColumnID) func(row []types.Datum) Rows {
	calls := make([]func([]types.Datum) Rows, len(n.Calls))
	for i, call := range n.Calls {
		calls[i] = s.setCall(call, columns)
	}
	out := make([]types.Datum, len(n.Added()))
	return func(row []types.Datum) Rows {
		rows := calls[0](row)
		for i, width := 1, len(n.Calls[0].Cols); i < len(calls); i++ {
			rows = zip(rows, calls[i](row), width, len(n.Calls[i].Cols))
			width += len(n.Calls[i].Cols)
		}
		return func(yield func([]types.Datum, error) bool) {
			const checkEvery = 1024
			number := int64(0)
			for values, err := range rows {
				if number++; err == nil && number%checkEvery == 0 {
					err = context.Cause(s.Context)
				}
				if copy(out, values); len(n.Ordinality) > 0 {
					out[len(out)-1] = number
				}
				if !yield(out, err) || err != nil {
					return
				}
			}
		}
	}
}

// setCall prepares one call. Its rows have one value for each of the call's columns.
func (s Scope) setCall(call plan.SetCall, columns []plan.ColumnID) func([]types.Datum) Rows {
	t := call.Expr.Type()
	spread := t.OID == types.Record && (len(call.Cols) != 1 || !call.Cols[0].Type.Equal(t))
	shape := func(value types.Datum) []types.Datum {
		switch {
		case !spread:
			return []types.Datum{value}
		case value == nil:
			return make([]types.Datum, len(call.Cols))
		}
		return value.(types.Row)
	}
	set, ok := call.Expr.(*plan.Call)
	if !ok || set.Func.Kind != function.SetReturning {
		value := s.Compile(call.Expr, columns)
		return func(row []types.Datum) Rows {
			return func(yield func([]types.Datum, error) bool) {
				if v, err := value(row); err != nil {
					yield(nil, err)
				} else {
					yield(shape(v), nil)
				}
			}
		}
	}
	arguments, site := s.compiler(columns).arguments(set), s.Site(set.Args, t)
	site.Spread = set.Spread
	// A function declared to return record yields its fields apart; a polymorphic one yields them as one value.
	fieldsApart := set.Func.Result == types.Record
	return func(row []types.Datum) Rows {
		return func(yield func([]types.Datum, error) bool) {
			args, wanted, err := arguments(row)
			if err != nil {
				yield(nil, err)
			}
			if !wanted {
				return
			}
			s.noteCall(set.Func)
			for values, err := range set.Func.Rows(site, args) {
				if err == nil && fieldsApart {
					values = shape(append(types.Row{}, values...))
				} else if err == nil {
					values = shape(values[0])
				}
				if !yield(values, err) {
					return
				}
			}
		}
	}
}

// zip sets two streams side by side, and pads the shorter with NULLs.
func zip(left, right Rows, leftWidth, rightWidth int) Rows {
	return func(yield func([]types.Datum, error) bool) {
		nextRight, stop := iter.Pull2(right)
		defer stop()
		row := make([]types.Datum, leftWidth+rightWidth)
		for values, err := range left {
			clear(row)
			copy(row, values)
			if err == nil {
				values, err, _ = nextRight()
				copy(row[leftWidth:], values)
			}
			if !yield(row, err) {
				return
			}
		}
		clear(row)
		for values, err, more := nextRight(); more; values, err, more = nextRight() {
			copy(row[leftWidth:], values)
			if !yield(row, err) {
				return
			}
		}
	}
}

// Values yields the rows of a list that reads no columns.
func (s Scope) Values(n *plan.Values) Rows {
	return func(yield func([]types.Datum, error) bool) {
		row := make([]types.Datum, len(n.Cols))
		for _, cells := range n.Rows {
			var err error
			for i := 0; i < len(cells) && err == nil; i++ {
				row[i], err = s.Value(cells[i])
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}
