package aggregate

import (
	"math"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

func registerSums(t define.Table) {
	t.Aggregate("sum(int2) sum(int4)", reduce(func(a, b int64) int64 { return a + b })).Role(function.Sum)
	t.Aggregate("sum(int8) sum(numeric)", over(exactSum)).Role(function.Sum)
	t.Aggregate("sum(float4)", over(floatSum[float32])).Role(function.Sum)
	t.Aggregate("sum(float8)", over(floatSum[float64])).Role(function.Sum)
	t.Aggregate(overloads("avg", "int2", "int4", "int8", "numeric"), over(exactAverage)).Role(function.Avg)
	t.Aggregate("avg(float4) avg(float8)", over(func(_ *function.Call, values []float64) (float64, error) {
		m, err := momentsOf(values)
		return m.sum / m.n, err
	})).Role(function.Avg)

	intervals := intervalOperators(t)
	t.Aggregate("sum(interval)", over(intervals.sum)).Role(function.Sum)
	t.Aggregate("avg(interval)", over(intervals.average)).Role(function.Avg)
}

func toNumeric(d types.Datum) numeric.Value {
	if n, ok := d.(int64); ok {
		return numeric.FromInt(n)
	}
	return d.(numeric.Value)
}

func exactSum(_ *function.Call, values []types.Datum) (sum numeric.Value, err error) {
	for _, v := range values {
		if sum, err = sum.Add(toNumeric(v)); err != nil {
			break
		}
	}
	return sum, err
}

func exactAverage(c *function.Call, values []types.Datum) (numeric.Value, error) {
	sum, err := exactSum(c, values)
	if err != nil {
		return sum, err
	}
	return sum.Div(numeric.FromInt(int64(len(values))))
}

func isInf(f float64) bool { return math.IsInf(f, 0) }

func floatOverflow() error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: overflow")
}

// floatSum rounds to F after each step.
func floatSum[F float32 | float64](_ *function.Call, values []float64) (float64, error) {
	sum := values[0]
	for _, v := range values[1:] {
		next := float64(F(sum) + F(v))
		if isInf(next) && !isInf(sum) && !isInf(v) {
			return 0, floatOverflow()
		}
		sum = next
	}
	return sum, nil
}

// intervals computes with the operators that another family implements.
type intervals struct{ add, subtract, multiply, divide *function.Function }

func intervalOperators(t define.Table) intervals {
	find := func(symbol string, right types.OID) *function.Function {
		all := t.Operators(symbol)
		return all[slices.IndexFunc(all, func(f *function.Function) bool {
			return slices.Equal(f.Args, []types.OID{types.Interval, right})
		})]
	}
	return intervals{find("+", types.Interval), find("-", types.Interval), find("*", types.Float8), find("/", types.Float8)}
}

func apply(c *function.Call, operator *function.Function, a, b types.Datum) (types.Datum, error) {
	call := function.Call{
		Context: c.Context, Env: c.Env, Result: types.Of(operator.Result),
		Args: []types.Type{types.Of(operator.Args[0]), types.Of(operator.Args[1])},
	}
	return operator.Eval(&call, []types.Datum{a, b})
}

func (ops intervals) sum(c *function.Call, values []types.Datum) (sum types.Datum, err error) {
	sum = values[0]
	for _, v := range values[1:] {
		if sum, err = apply(c, ops.add, sum, v); err != nil {
			return nil, err
		}
	}
	return sum, nil
}

func (ops intervals) average(c *function.Call, values []types.Datum) (types.Datum, error) {
	sum, err := ops.sum(c, values)
	if err != nil {
		return nil, err
	}
	return apply(c, ops.divide, sum, float64(len(values)))
}

func (ops intervals) interpolate(c *function.Call, low, high types.Datum, share float64) (types.Datum, error) {
	step, err := apply(c, ops.subtract, high, low)
	if err == nil {
		step, err = apply(c, ops.multiply, step, share)
	}
	if err != nil {
		return nil, err
	}
	return apply(c, ops.add, step, low)
}
