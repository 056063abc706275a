package arithmetic

import (
	"cmp"
	"iter"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

func registerSeries(t define.Table) {
	t.Rows("generate_series(int4,int4) generate_series(int4,int4,int4) generate_series(int8,int8) generate_series(int8,int8,int8)",
		integerSeries)
	t.Rows("generate_series(numeric,numeric) generate_series(numeric,numeric,numeric)", numericSeries)
}

func seriesArgs[T any](args []types.Datum, one T) (start, stop, step T) {
	if step = one; len(args) > 2 {
		step = args[2].(T)
	}
	return args[0].(T), args[1].(T), step
}

func errZeroStep() error {
	return sqlerr.New(sqlerr.InvalidParameterValue, "step size cannot equal zero")
}

func integerSeries(_ *function.Call, args []types.Datum) iter.Seq2[[]types.Datum, error] {
	start, stop, step := seriesArgs(args, int64(1))
	return func(yield func([]types.Datum, error) bool) {
		if step == 0 {
			yield(nil, errZeroStep())
			return
		}
		var m checked.Math
		for n := start; !m.Overflow && cmp.Compare(n, stop) != cmp.Compare(step, 0); n = m.Add(n, step) {
			if !yield([]types.Datum{n}, nil) {
				return
			}
		}
	}
}

func numericSeries(_ *function.Call, args []types.Datum) iter.Seq2[[]types.Datum, error] {
	start, stop, step := seriesArgs(args, numeric.FromInt(1))
	return func(yield func([]types.Datum, error) bool) {
		err := cmp.Or(checkFinite(start, "start value"), checkFinite(stop, "stop value"), checkFinite(step, "step size"))
		if err == nil && step.IsZero() {
			err = errZeroStep()
		}
		if err != nil {
			yield(nil, err)
			return
		}
		// A sum that overflows lies beyond stop.
		for n := start; err == nil && n.Cmp(stop) != step.Sign() && yield([]types.Datum{n}, nil); {
			n, err = n.Add(step)
		}
	}
}

func checkFinite(v decimal, name string) error {
	switch {
	case v.IsNaN():
		return sqlerr.New(sqlerr.InvalidParameterValue, "%s cannot be NaN", name)
	case !v.IsFinite():
		return sqlerr.New(sqlerr.InvalidParameterValue, "%s cannot be infinity", name)
	}
	return nil
}
