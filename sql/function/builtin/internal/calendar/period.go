package calendar

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// registerPeriods needs the + operators to be there.
func registerPeriods(t define.Table) {
	for _, plus := range t.Operators("+") {
		point := plus.Result
		if point != types.Time && point != types.Timestamp && point != types.Timestamptz ||
			plus.Args[0] != point || plus.Args[1] != types.Interval {
			continue
		}
		for _, first := range []types.OID{point, types.Interval} {
			for _, second := range []types.OID{point, types.Interval} {
				signature := fmt.Sprintf("overlaps(%[1]s,%[2]s,%[1]s,%[3]s)", point.Name(), first.Name(), second.Name())
				t.Func(signature, overlaps(plus.Eval, types.Of(point).Codec()))
			}
		}
	}
	series := framed(func(f frame, args []types.Datum) (types.Datum, error) {
		return f.series(args[0].(timestamp), args[1].(timestamp), args[2].(interval)), nil
	})
	t.Rows("generate_series(timestamp,timestamp,interval)", rowsOf(series.plain))
	t.Rows("generate_series(timestamptz,timestamptz,interval)", rowsOf(series.inSession))
	t.Rows("generate_series(timestamptz,timestamptz,interval,text)", rowsOf(series.inNamedZone))
}

// period starts with its earlier end, or the only one that is not NULL.
type period struct{ start, end types.Datum }

// overlaps takes two periods, each a point and either another point or a length.
func overlaps(plus function.Eval, codec types.Codec) function.Eval {
	return func(c *function.Call, args []types.Datum) (_ types.Datum, err error) {
		periods := [2]period{{args[0], args[1]}, {args[2], args[3]}}
		for i, p := range periods {
			if _, isLength := p.end.(interval); isLength && p.start == nil {
				p.end = nil
			} else if isLength {
				if p.end, err = plus(c, []types.Datum{p.start, p.end}); err != nil {
					return nil, err
				}
			}
			if p.start == nil || p.end != nil && codec.Compare(p.start, p.end) > 0 {
				p.start, p.end = p.end, p.start
			}
			periods[i] = p
		}
		early, late := periods[0], periods[1]
		if early.start == nil || late.start == nil {
			return nil, nil
		}
		order := codec.Compare(early.start, late.start)
		if order > 0 {
			early, late = late, early
		}
		switch {
		case order != 0 && early.end != nil && codec.Compare(late.start, early.end) < 0:
			return true, nil
		case early.end == nil || late.end == nil:
			return nil, nil
		}
		return order == 0, nil
	}
}

type rows = iter.Seq2[[]types.Datum, error]

// rowsOf adapts a function whose value is its rows.
func rowsOf(eval function.Eval) func(*function.Call, []types.Datum) rows {
	return func(c *function.Call, args []types.Datum) rows {
		result, err := eval(c, args)
		if err != nil {
			return func(yield func([]types.Datum, error) bool) { yield(nil, err) }
		}
		return result.(rows)
	}
}

func (f frame) series(start, stop timestamp, step interval) rows {
	return func(yield func([]types.Datum, error) bool) {
		var err error
		direction := step.Compare(interval{})
		if direction == 0 {
			err = sqlerr.New(sqlerr.InvalidParameterValue, "step size cannot equal zero")
		}
		for t := start; err == nil; t, err = f.add(t, step) {
			if cmp.Compare(t, stop) == direction || !yield([]types.Datum{t}, nil) {
				return
			}
		}
		yield(nil, err)
	}
}
