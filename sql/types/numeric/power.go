package numeric

import (
	"cmp"
	"math"
	"math/big"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// guardDigits are the extra digits of intermediate results.
	guardDigits = 8
	// maxExpArgument is the x from which PostgreSQL says that e^x overflows, and e^-x is zero.
	maxExpArgument = 6000
	// log10E is PostgreSQL's rounding of the constant, on which result scales depend.
	log10E = 0.434294481903252
)

// Sqrt returns the square root at PostgreSQL's scale.
func (v Value) Sqrt() (Value, error) {
	weight, _ := v.leadingGroups(1)
	return v.SqrtScale(inexactScale(weight*groupDigits/2+1, v.Scale(), 0))
}

// SqrtScale returns the square root, rounded to a scale that is not negative.
func (v Value) SqrtScale(scale int) (Value, error) {
	if v.Sign() < 0 {
		return Value{}, errPower("cannot take square root of a negative number")
	}
	if !v.IsFinite() {
		return v, nil
	}
	work := max(scale+1, (v.Scale()+1)/2)
	return adopt(new(big.Int).Sqrt(shift(v.view(), 2*work-v.Scale())), work).Round(scale), nil
}

// Exp returns e^v.
func (v Value) Exp() (Value, error) {
	switch v.form {
	case negInfinite:
		return Value{}, nil
	case infinite, notANumber:
		return v, nil
	}
	exponent := min(max(v.Float64(), -maxExpArgument), maxExpArgument) * log10E
	return v.expScale(inexactScale(int(exponent), v.Scale(), 0))
}

func (v Value) expScale(scale int) (Value, error) {
	switch x := v.Float64(); {
	case x >= maxExpArgument:
		return Value{}, errOverflow()
	case x <= -maxExpArgument:
		return FromScaled(0, scale), nil
	default:
		return fromFloat(expFloat(v.toFloat(bitsFor(scale+int(x*log10E)))), scale), nil
	}
}

// Ln returns the natural logarithm.
func (v Value) Ln() (Value, error) {
	if err := v.checkLogArgument(); err != nil || !v.IsFinite() {
		return v, err
	}
	return v.lnScale(inexactScale(v.lnExponent(), v.Scale(), 0)), nil
}

func (v Value) lnScale(scale int) Value {
	scale = max(scale, 0)
	return fromFloat(lnFloat(v.toFloat(bitsFor(scale))), scale)
}

func (v Value) checkLogArgument() error {
	switch {
	case v.Sign() < 0:
		return sqlerr.New(sqlerr.InvalidArgumentForLog, "cannot take logarithm of a negative number")
	case v.IsZero():
		return sqlerr.New(sqlerr.InvalidArgumentForLog, "cannot take logarithm of zero")
	}
	return nil
}

// lnExponent estimates the power of ten of ln(v), for a positive v.
func (v Value) lnExponent() int {
	if v.Cmp(FromScaled(9, 1)) >= 0 && v.Cmp(FromScaled(11, 1)) <= 0 {
		excess, _ := v.Sub(FromInt(1)) // near 1, ln(v) is about v - 1
		if excess.IsZero() {
			return 0
		}
		return excess.Magnitude() - 1
	}
	weight, lead := v.leadingGroups(2)
	return int(math.Log10(math.Abs(math.Log(lead) + float64(weight*groupDigits)*math.Ln10)))
}

// Log returns the logarithm of v to a base.
func (v Value) Log(base Value) (Value, error) {
	if v.IsNaN() || base.IsNaN() {
		return NaN(), nil
	}
	if err := cmp.Or(base.checkLogArgument(), v.checkLogArgument()); err != nil {
		return Value{}, err
	}
	switch {
	case !base.IsFinite():
		return v.Div(base)
	case !v.IsFinite():
		return v, nil
	}
	own, ofBase := v.lnExponent(), base.lnExponent()
	scale := inexactScale(own-ofBase, v.Scale(), base.Scale())
	significant := scale + own - ofBase + guardDigits
	return v.lnScale(significant-own).divScale(base.lnScale(significant-ofBase), scale)
}

// Pow returns v raised to a power.
func (v Value) Pow(power Value) (Value, error) {
	switch {
	case v.IsNaN() && power.IsZero() || power.IsNaN() && v.Cmp(FromInt(1)) == 0:
		return FromInt(1), nil
	case v.IsNaN() || power.IsNaN():
		return NaN(), nil
	case v.IsZero() && power.Sign() < 0:
		return Value{}, errPower("zero raised to a negative power is undefined")
	case v.Sign() < 0 && power.IsFinite() && !power.isWhole():
		return Value{}, errPower("a negative number raised to a non-integer power yields a complex result")
	case !v.IsFinite() || !power.IsFinite():
		return v.powInfinite(power), nil
	}
	if n, ok := power.Int64(); ok && n == int64(int32(n)) && power.isWhole() {
		return v.powInt(int(n), power.Scale())
	}
	if v.IsZero() {
		return FromScaled(0, minSignificant), nil
	}
	result, err := v.Abs().powByLogarithm(power)
	if v.Sign() < 0 && power.isOdd() {
		result = result.Neg()
	}
	return result, err
}

func (v Value) isOdd() bool { return v.IsFinite() && v.Trunc(0).view().Bit(0) == 1 }

// powInfinite gives the limit of v^power when either is infinite.
func (v Value) powInfinite(power Value) Value {
	switch growth := v.Abs().Cmp(FromInt(1)) * power.Sign(); {
	case growth == 0:
		return FromInt(1)
	case growth < 0:
		return Value{}
	case power.isOdd():
		return v
	}
	return Infinity(1)
}

func (v Value) powByLogarithm(power Value) (Value, error) {
	lnExponent := v.lnExponent()
	logarithm := func(digits int) Value {
		scale := max(digits+guardDigits-lnExponent, 0)
		return v.lnScale(scale).times(power).Round(scale)
	}
	// A rough pass finds the size of the result, and with it the digits that are needed.
	rough := logarithm(0).Float64()
	if math.Abs(rough) > maxExpArgument+20 {
		if rough > 0 {
			return Value{}, errOverflow()
		}
		return FromScaled(0, maxInexactScale), nil
	}
	exponent := int(rough * log10E)
	scale := inexactScale(exponent, v.Scale(), power.Scale())
	return logarithm(max(scale+exponent, 0)).expScale(scale)
}

// powInt squares and multiplies in decimal, so that a power that is exact stays exact.
func (v Value) powInt(n, powerScale int) (Value, error) {
	exponent := 0.0
	if !v.IsZero() {
		weight, lead := v.leadingGroups(4)
		exponent = float64(n) * (log10(lead) + float64(weight*groupDigits))
	}
	switch {
	case exponent > maxWholeDigits:
		return Value{}, errOverflow()
	case exponent+1 < -maxInexactScale:
		return FromScaled(0, maxInexactScale), nil
	}
	scale := inexactScale(int(exponent), v.Scale(), powerScale)
	significant := scale + int(exponent) + 4*guardDigits // each squaring doubles the error
	multiply := func(a, b Value) Value {
		product := a.times(b)
		if keep := max(significant-product.Magnitude(), 0); keep < product.Scale() {
			return adopt(quotient(product.view(), pow10(product.Scale()-keep), halfAway), keep)
		}
		return product
	}
	result := FromInt(1)
	for rest := max(n, -n); rest > 0; rest >>= 1 {
		if rest&1 == 1 {
			result = multiply(result, v)
		}
		if rest > 1 {
			v = multiply(v, v)
		}
	}
	if n >= 0 {
		return result.Round(scale).Checked()
	}
	return FromInt(1).divScale(result, scale)
}

// log10 is exact for powers of ten, where math.Log10 may fall just short and so change a scale.
func log10(x float64) float64 {
	estimate := math.Log10(x)
	if whole := math.Round(estimate); math.Pow10(int(whole)) == x {
		return whole
	}
	return estimate
}

func errPower(message string) error {
	return sqlerr.New(sqlerr.InvalidArgumentForPowerFunction, "%s", message)
}
