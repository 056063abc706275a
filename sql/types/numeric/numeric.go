// Package numeric implements PostgreSQL's exact decimal numbers.
package numeric

import (
	"cmp"
	"math"
	"math/big"
	"strconv"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Value is an immutable decimal of any size with a display scale, or NaN, or an infinity.
// The zero Value is 0.
type Value struct {
	// The coefficient is in small, unless its magnitude exceeds math.MaxInt64.
	small int64
	large *big.Int
	scale int32
	form  form
}

// form is numbered in PostgreSQL's sort order.
type form int8

const (
	negInfinite form = iota - 1
	finite
	infinite
	notANumber
)

// The limits of PostgreSQL's storage format.
const (
	// maxScale is the most digits after the decimal point.
	maxScale = 16383
	// maxWholeDigits is the most digits before it.
	maxWholeDigits = 131072
)

// maxSmallDigits is the most digits that always fit in an int64.
const maxSmallDigits = 18

var smallPowers = [maxSmallDigits + 1]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// NaN returns the value that is not a number. It equals itself and sorts last.
func NaN() Value { return Value{form: notANumber} }

// Infinity returns -Infinity for a negative sign, and Infinity for any other.
func Infinity(sign int) Value {
	if sign < 0 {
		return Value{form: negInfinite}
	}
	return Value{form: infinite}
}

// FromInt returns n with scale 0.
func FromInt(n int64) Value { return FromScaled(n, 0) }

// FromScaled is New for a coefficient that fits in 64 bits.
func FromScaled(coefficient int64, scale int) Value {
	if coefficient == math.MinInt64 || scale < 0 {
		return adopt(big.NewInt(coefficient), scale)
	}
	return Value{small: coefficient, scale: int32(scale)}
}

// New returns coefficient / 10^scale. A negative scale gives a whole number with scale 0.
func New(coefficient *big.Int, scale int) Value { return adopt(new(big.Int).Set(coefficient), scale) }

// adopt is New for a coefficient that nothing else refers to.
func adopt(coefficient *big.Int, scale int) Value {
	if scale < 0 {
		coefficient, scale = shift(coefficient, -scale), 0
	}
	if coefficient.BitLen() < 64 {
		return Value{small: coefficient.Int64(), scale: int32(scale)}
	}
	return Value{large: coefficient, scale: int32(scale)}
}

// IsNaN reports whether v is NaN.
func (v Value) IsNaN() bool { return v.form == notANumber }

// IsFinite reports whether v is neither NaN nor an infinity.
func (v Value) IsFinite() bool { return v.form == finite }

// IsZero reports whether v is 0 at any scale.
func (v Value) IsZero() bool { return v.isSmall() && v.small == 0 }

// isWhole reports whether v is finite and has no fraction.
func (v Value) isWhole() bool { return v.IsFinite() && v.MinScale() == 0 }

func (v Value) isSmall() bool { return v.form == finite && v.large == nil }

// Sign returns -1, 0 or 1. The sign of NaN is 0.
func (v Value) Sign() int {
	switch {
	case v.IsNaN():
		return 0
	case !v.IsFinite():
		return int(v.form)
	case v.large != nil:
		return v.large.Sign()
	}
	return cmp.Compare(v.small, 0)
}

// Scale returns the number of digits shown after the decimal point.
func (v Value) Scale() int { return int(v.scale) }

// MinScale returns the smallest scale that shows v exactly.
func (v Value) MinScale() int {
	if v.IsZero() || v.scale == 0 {
		return 0
	}
	var scratch [20]byte
	digits, scale := v.appendDigits(scratch[:0]), v.Scale()
	for i := len(digits) - 1; scale > 0 && digits[i] == '0'; i-- {
		scale--
	}
	return scale
}

// Coefficient returns a finite v times 10^Scale. The caller may change the result.
func (v Value) Coefficient() *big.Int { return new(big.Int).Set(v.view()) }

// Unscaled is Coefficient without allocation, and reports false if v is not finite or it does not fit.
func (v Value) Unscaled() (int64, bool) { return v.small, v.isSmall() }

// view returns the coefficient, which must not be changed.
func (v Value) view() *big.Int {
	if v.large != nil {
		return v.large
	}
	return big.NewInt(v.small)
}

// Cmp orders two values, whatever their scales, with NaN above Infinity.
func (v Value) Cmp(w Value) int {
	if !v.IsFinite() || !w.IsFinite() {
		return cmp.Compare(v.form, w.form)
	}
	if a, b, _, ok := alignSmall(v, w); ok {
		return cmp.Compare(a, b)
	}
	a, b, _ := align(v, w)
	return a.Cmp(b)
}

// Int64 rounds v to a whole number, and reports whether that fits.
func (v Value) Int64() (int64, bool) {
	v = v.Round(0)
	if v.large != nil {
		return v.large.Int64(), v.large.IsInt64()
	}
	return v.small, v.IsFinite()
}

// Float64 returns the nearest float, which is infinite if v is beyond their range.
func (v Value) Float64() float64 {
	if v.isSmall() && max(v.small, -v.small) < 1<<53 && v.scale <= maxSmallDigits {
		return float64(v.small) / float64(smallPowers[v.scale]) // both are exact, so this rounds once
	}
	f, _ := strconv.ParseFloat(v.String(), 64) // a range error comes with the infinity that we want
	return f
}

// Magnitude returns the number of digits before the decimal point of a finite v that is not zero.
// Below 1 it is minus the number of zeros that follow the point.
func (v Value) Magnitude() int {
	var scratch [20]byte
	return len(v.appendDigits(scratch[:0])) - v.Scale()
}

// Checked returns v, or an error if it is beyond the limits of the format.
func (v Value) Checked() (Value, error) {
	// A digit takes more than 3.3219 bits, which spares all but the very largest values the counting.
	if v.scale > maxScale || v.large != nil && v.large.BitLen() > maxWholeDigits*33219/10000 && v.Magnitude() > maxWholeDigits {
		return Value{}, errOverflow()
	}
	return v, nil
}

// Constrain fits v to numeric(precision, scale).
func (v Value) Constrain(precision, scale int) (Value, error) {
	if v.IsNaN() {
		return v, nil
	}
	v = v.Round(scale)
	if v.IsZero() || v.IsFinite() && v.Magnitude() <= precision-scale {
		return v, nil
	}
	limit := "must round to an absolute value less than 10^" + strconv.Itoa(precision-scale)
	if !v.IsFinite() {
		limit = "cannot hold an infinite value"
	} else if precision == scale {
		limit = "must round to an absolute value less than 1"
	}
	return Value{}, sqlerr.New(sqlerr.NumericValueOutOfRange, "numeric field overflow").
		WithDetail("A field with precision %d, scale %d %s.", precision, scale, limit)
}

func errOverflow() error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, "value overflows numeric format")
}

func errDivisionByZero() error { return sqlerr.New(sqlerr.DivisionByZero, "division by zero") }

func pow10(n int) *big.Int {
	if n <= maxSmallDigits {
		return big.NewInt(smallPowers[n])
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// shift returns x times 10^n, which is x itself for n = 0.
func shift(x *big.Int, n int) *big.Int {
	if n == 0 || x.Sign() == 0 {
		return x
	}
	power := pow10(n)
	return power.Mul(power, x)
}

// shiftSmall returns x times 10^n, and whether that fits.
func shiftSmall(x int64, n int) (int64, bool) {
	if n == 0 {
		return x, true
	}
	if n > maxSmallDigits {
		return 0, x == 0
	}
	return mulSmall(x, smallPowers[n])
}

// align returns the coefficients of two finite values at the greater of their scales. They must not be changed.
func align(v, w Value) (a, b *big.Int, scale int) {
	scale = max(v.Scale(), w.Scale())
	return shift(v.view(), scale-v.Scale()), shift(w.view(), scale-w.Scale()), scale
}

func alignSmall(v, w Value) (a, b int64, scale int, ok bool) {
	scale = max(v.Scale(), w.Scale())
	a, aFits := shiftSmall(v.small, scale-v.Scale())
	b, bFits := shiftSmall(w.small, scale-w.Scale())
	return a, b, scale, v.isSmall() && w.isSmall() && aFits && bFits
}
