package arithmetic

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/libm"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// float is real or double precision. A double has over twice the digits of a real,
// so rounding its sum, product or quotient again gives the right real.
type float struct {
	oid  types.OID
	bits int
}

var (
	float4 = float{types.Float4, 32}
	float8 = float{types.Float8, 64}
)

func isInf(x float64) bool    { return math.IsInf(x, 0) }
func isFinite(x float64) bool { return !isInf(x) && !math.IsNaN(x) }

// fit rounds x to the type. An infinity or a zero is an error unless the operands explain it.
func (f float) fit(x float64, mayBeInfinite, mayBeZero bool) (float64, error) {
	if f.bits == 32 {
		x = float64(float32(x))
	}
	switch {
	case isInf(x) && !mayBeInfinite:
		return 0, errRange("value out of range: overflow")
	case x == 0 && !mayBeZero:
		return 0, errRange("value out of range: underflow")
	}
	return x, nil
}

func (f float) add(a, b float64) (float64, error)      { return f.fit(a+b, isInf(a) || isInf(b), true) }
func (f float) subtract(a, b float64) (float64, error) { return f.add(a, -b) }

func (f float) multiply(a, b float64) (float64, error) {
	return f.fit(a*b, isInf(a) || isInf(b), a == 0 || b == 0)
}

func (f float) divide(a, b float64) (float64, error) {
	if b == 0 && !math.IsNaN(a) {
		return 0, errDivisionByZero()
	}
	return f.fit(a/b, isInf(a), a == 0 || isInf(b))
}

func registerFloats(t define.Table) {
	for args, result := range map[string]float{
		"(float4,float4)": float4, "(float4,float8)": float8, "(float8,float4)": float8, "(float8,float8)": float8,
	} {
		t.Func("+"+args, function.Of2(result.add))
		t.Func("-"+args, function.Of2(result.subtract))
		t.Func("*"+args, function.Of2(result.multiply))
		t.Func("/"+args, function.Of2(result.divide))
	}
	t.Func("+(float4) +(float8)", identity)
	t.Func("-(float4) -(float8)", function.Pure1(func(x float64) float64 { return -x }))
	t.Func("@(float4) @(float8) abs(float4) abs(float8)", function.Pure1(math.Abs))
	t.Func("round(float8)", function.Pure1(math.RoundToEven))
	t.Func("trunc(float8)", function.Pure1(math.Trunc))
	t.Func("ceil(float8) ceiling(float8)", function.Pure1(math.Ceil))
	t.Func("floor(float8)", function.Pure1(math.Floor))
	t.Func("sign(float8)", function.Pure1(floatSign))
	t.Func("|/(float8) sqrt(float8)", function.Of1(squareRoot))
	t.Func("||/(float8) cbrt(float8)", function.Pure1(libm.Cbrt))
	t.Func("^(float8,float8) power(float8,float8) pow(float8,float8)", function.Of2(power))
	t.Func("exp(float8)", function.Of1(func(x float64) (float64, error) { return float8.fit(libm.Exp(x), isInf(x), isInf(x)) }))
	t.Func("ln(float8)", logarithm(libm.Log))
	t.Func("log(float8) log10(float8)", logarithm(libm.Log10))
	t.Func("erf(float8)", function.Pure1(math.Erf))
	t.Func("erfc(float8)", function.Pure1(math.Erfc))
	t.Func("float4send(float4)", binaryForm(types.Float4))
	t.Func("float8send(float8)", binaryForm(types.Float8))
	t.Func("random()", func(*function.Call, []types.Datum) (types.Datum, error) { return rand.Float64(), nil })
	t.Func("random_normal(float8,float8)", function.Pure2(func(mean, deviation float64) float64 {
		return mean + deviation*rand.NormFloat64()
	})).Local()
}

func binaryForm(oid types.OID) function.Eval {
	return function.Pure1(func(x float64) []byte { return types.Of(oid).Codec().AppendBinary(nil, x) })
}

func floatSign(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return float64(cmp.Compare(x, 0))
}

func errPower(message string) error {
	return sqlerr.New(sqlerr.InvalidArgumentForPowerFunction, "%s", message)
}

func squareRoot(x float64) (float64, error) {
	if x < 0 {
		return 0, errPower("cannot take square root of a negative number")
	}
	return math.Sqrt(x), nil
}

func power(x, y float64) (float64, error) {
	switch {
	case x == 0 && y < 0:
		return 0, errPower("zero raised to a negative power is undefined")
	case x < 0 && math.Floor(y) < y:
		return 0, errPower("a negative number raised to a non-integer power yields a complex result")
	case !isFinite(x) || !isFinite(y):
		return math.Pow(x, y), nil
	}
	return float8.fit(libm.Pow(x, y), false, x == 0)
}

func logarithm(log func(float64) float64) function.Eval {
	return function.Of1(func(x float64) (float64, error) {
		switch {
		case x == 0:
			return 0, sqlerr.New(sqlerr.InvalidArgumentForLog, "cannot take logarithm of zero")
		case x < 0:
			return 0, sqlerr.New(sqlerr.InvalidArgumentForLog, "cannot take logarithm of a negative number")
		}
		return log(x), nil
	})
}
