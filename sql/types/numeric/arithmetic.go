package numeric

import (
	"math"
	"math/big"
	"math/bits"
)

const (
	// minSignificant is the fewest significant digits of an inexact result.
	minSignificant = 16
	// maxInexactScale caps the scale of an inexact result.
	maxInexactScale = 1000
)

// Neg returns -v.
func (v Value) Neg() Value {
	switch {
	case v.large != nil:
		v.large = new(big.Int).Neg(v.large)
	case !v.IsNaN():
		v.small, v.form = -v.small, -v.form
	}
	return v
}

// Abs returns the absolute value.
func (v Value) Abs() Value {
	if v.Sign() < 0 {
		return v.Neg()
	}
	return v
}

// Add returns v + w at the greater of their scales.
func (v Value) Add(w Value) (Value, error) {
	if a, b, scale, ok := alignSmall(v, w); ok && (a+b > a) == (b > 0) {
		return FromScaled(a+b, scale), nil
	}
	switch {
	case v.IsFinite() && w.IsFinite():
		a, b, scale := align(v, w)
		return adopt(new(big.Int).Add(a, b), scale).Checked()
	case v.IsFinite():
		return w, nil
	case w.IsFinite() || v.form == w.form:
		return v, nil
	}
	return NaN(), nil
}

// Sub returns v - w at the greater of their scales.
func (v Value) Sub(w Value) (Value, error) { return v.Add(w.Neg()) }

// Mul returns v * w at the sum of their scales.
func (v Value) Mul(w Value) (Value, error) {
	if !v.IsFinite() || !w.IsFinite() {
		if sign := v.Sign() * w.Sign(); sign != 0 {
			return Infinity(sign), nil
		}
		return NaN(), nil
	}
	product := v.times(w)
	if product.scale > maxScale {
		product = product.Round(maxScale)
	}
	return product.Checked()
}

// times is the exact product of two finite values, without limits.
func (v Value) times(w Value) Value {
	scale := v.Scale() + w.Scale()
	if product, ok := mulSmall(v.small, w.small); ok && v.isSmall() && w.isSmall() {
		return FromScaled(product, scale)
	}
	return adopt(new(big.Int).Mul(v.view(), w.view()), scale)
}

func mulSmall(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	return a * b, high == 0 && low <= math.MaxInt64
}

// Div returns v / w, rounded to the scale that quotientScale picks.
func (v Value) Div(w Value) (Value, error) { return v.divScale(w, quotientScale(v, w)) }

// quotientScale returns the scale of v / w: at least 16 significant digits, and no less than either's scale.
func quotientScale(v, w Value) int {
	vWeight, vLead := v.leadingGroups(1)
	wWeight, wLead := w.leadingGroups(1)
	weight := vWeight - wWeight
	if vLead <= wLead {
		weight--
	}
	return inexactScale(weight*groupDigits, v.Scale(), w.Scale())
}

// inexactScale picks the scale of a result whose first digit is near 10^exponent, from operands of scales a and b.
func inexactScale(exponent, a, b int) int {
	return min(max(minSignificant-exponent, a, b), maxInexactScale)
}

// divScale returns v / w, rounded to a scale that is not negative.
func (v Value) divScale(w Value, scale int) (Value, error) { return v.divide(w, scale, halfAway) }

// DivTrunc returns the whole part of v / w.
func (v Value) DivTrunc(w Value) (Value, error) { return v.divide(w, 0, towardZero) }

func (v Value) divide(w Value, scale int, mode rounding) (Value, error) {
	switch {
	case v.IsNaN() || w.IsNaN() || !v.IsFinite() && !w.IsFinite():
		return NaN(), nil
	case w.IsZero():
		return Value{}, errDivisionByZero()
	case !v.IsFinite():
		return Infinity(v.Sign() * w.Sign()), nil
	case !w.IsFinite():
		return Value{}, nil
	}
	up := scale + w.Scale() - v.Scale()
	return adopt(quotient(shift(v.view(), max(up, 0)), shift(w.view(), max(-up, 0)), mode), scale).Checked()
}

// Mod returns the remainder of DivTrunc, which has the sign of v.
func (v Value) Mod(w Value) (Value, error) {
	switch {
	case w.IsZero() && !v.IsNaN():
		return Value{}, errDivisionByZero()
	case !v.IsFinite() || w.IsNaN():
		return NaN(), nil
	case !w.IsFinite():
		return v, nil
	}
	if a, b, scale, ok := alignSmall(v, w); ok {
		return FromScaled(a%b, scale), nil
	}
	a, b, scale := align(v, w)
	return adopt(new(big.Int).Rem(a, b), scale), nil
}

// GCD returns the greatest common divisor, or NaN unless both values are finite.
func (v Value) GCD(w Value) Value {
	if !v.IsFinite() || !w.IsFinite() {
		return NaN()
	}
	a, b, scale := align(v, w)
	return adopt(new(big.Int).GCD(nil, nil, a, b), scale)
}

type rounding bool

const (
	halfAway   rounding = true
	towardZero rounding = false
)

func quotient(a, b *big.Int, mode rounding) *big.Int {
	q, r := new(big.Int).QuoRem(a, b, new(big.Int))
	if mode == halfAway && r.Lsh(r, 1).CmpAbs(b) >= 0 {
		q.Add(q, big.NewInt(int64(a.Sign()*b.Sign())))
	}
	return q
}

// Round rounds to a scale, ties away from zero, or pads with zeros. A negative scale rounds whole digits.
func (v Value) Round(scale int) Value { return v.rescale(scale, halfAway) }

// Trunc is Round toward zero.
func (v Value) Trunc(scale int) Value { return v.rescale(scale, towardZero) }

func (v Value) rescale(scale int, mode rounding) Value {
	scale = min(max(scale, -maxWholeDigits-1), maxScale)
	drop := v.Scale() - scale
	switch {
	case !v.IsFinite() || drop == 0:
		return v
	case drop < 0:
		if padded, ok := shiftSmall(v.small, -drop); ok && v.isSmall() {
			return FromScaled(padded, scale)
		}
		return adopt(shift(v.view(), -drop), scale)
	case v.isSmall() && drop <= maxSmallDigits:
		unit := smallPowers[drop]
		kept := v.small / unit
		if mode == halfAway {
			kept += v.small % unit * 2 / unit
		}
		return FromScaled(kept, scale)
	}
	return adopt(quotient(v.view(), pow10(drop), mode), scale)
}
