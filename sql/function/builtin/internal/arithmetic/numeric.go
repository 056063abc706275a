package arithmetic

import (
	"math/big"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

type decimal = numeric.Value

func registerNumerics(t define.Table) {
	t.Func("+(numeric,numeric)", function.Of2(decimal.Add)).Role(function.Add)
	t.Func("-(numeric,numeric)", function.Of2(decimal.Sub)).Role(function.Subtract)
	t.Func("*(numeric,numeric)", function.Of2(decimal.Mul)).Role(function.Multiply)
	t.Func("-(numeric)", function.Pure1(decimal.Neg)).Role(function.Negate)
	t.Func("+(numeric)", identity)
	t.Func("/(numeric,numeric)", function.Of2(decimal.Div))
	t.Func("div(numeric,numeric)", function.Of2(decimal.DivTrunc))
	t.Func("%(numeric,numeric) mod(numeric,numeric)", function.Of2(decimal.Mod))
	t.Func("@(numeric) abs(numeric)", function.Pure1(decimal.Abs))
	t.Func("numeric_inc(numeric)", function.Of1(numeric.FromInt(1).Add))
	t.Func("sign(numeric)", function.Pure1(numericSign))
	t.Func("round(numeric) round(numeric,int4)", rescaled(decimal.Round))
	t.Func("trunc(numeric) trunc(numeric,int4)", rescaled(decimal.Trunc))
	t.Func("ceil(numeric) ceiling(numeric)", function.Of1(func(v decimal) (decimal, error) { return wholeToward(v, 1) }))
	t.Func("floor(numeric)", function.Of1(func(v decimal) (decimal, error) { return wholeToward(v, -1) }))
	t.Func("scale(numeric)", scaleOf(decimal.Scale))
	t.Func("min_scale(numeric)", scaleOf(decimal.MinScale))
	t.Func("trim_scale(numeric)", function.Pure1(func(v decimal) decimal { return v.Trunc(v.MinScale()) }))
	t.Func("gcd(numeric,numeric)", function.Pure2(decimal.GCD))
	t.Func("lcm(numeric,numeric)", function.Of2(numericLCM))
	t.Func("factorial(int8)", function.Of1(factorial))
	t.Func("sqrt(numeric)", function.Of1(decimal.Sqrt))
	t.Func("exp(numeric)", function.Of1(decimal.Exp))
	t.Func("ln(numeric)", function.Of1(decimal.Ln))
	t.Func("log(numeric) log10(numeric)", function.Of1(func(v decimal) (decimal, error) { return v.Log(numeric.FromInt(10)) }))
	t.Func("log(numeric,numeric)", function.Of2(func(base, v decimal) (decimal, error) { return v.Log(base) }))
	t.Func("^(numeric,numeric) power(numeric,numeric) pow(numeric,numeric)", function.Of2(decimal.Pow))
}

func numericSign(v decimal) decimal {
	if v.IsNaN() {
		return v
	}
	return numeric.FromInt(int64(v.Sign()))
}

// rescaled implements round or trunc, whose scale is 0 unless it is given.
func rescaled(rescale func(decimal, int) decimal) function.Eval {
	return func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		scale := 0
		if len(args) > 1 {
			scale = int(args[1].(int64))
		}
		return rescale(args[0].(decimal), scale).Checked()
	}
}

// wholeToward rounds up for the direction 1, and down for -1.
func wholeToward(v decimal, direction int) (decimal, error) {
	whole := v.Trunc(0)
	if v.Cmp(whole) == direction {
		return whole.Add(numeric.FromInt(int64(direction)))
	}
	return whole, nil
}

func scaleOf(measure func(decimal) int) function.Eval {
	return function.Pure1(func(v decimal) types.Datum {
		if !v.IsFinite() {
			return nil
		}
		return int64(measure(v))
	})
}

func numericLCM(a, b decimal) (decimal, error) {
	divisor := a.GCD(b)
	if divisor.IsZero() {
		return divisor, nil
	}
	factor, err := a.DivTrunc(divisor)
	if err != nil {
		return factor, err
	}
	product, err := factor.Mul(b)
	return product.Abs().Round(divisor.Scale()), err
}

func factorial(n int64) (decimal, error) {
	const largest = 32177 // the next has more digits than a numeric holds
	switch {
	case n < 0:
		return decimal{}, errRange("factorial of a negative number is undefined")
	case n > largest:
		return decimal{}, errRange("value overflows numeric format")
	}
	return numeric.New(new(big.Int).MulRange(1, n), 0), nil
}
