package batch

import (
	"encoding/binary"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/pgweir/pgweir/sql/types/numeric"
)

// ToDecimal returns v times 10^scale. It fails unless that is a whole number of at most Digits128 digits.
func ToDecimal(v numeric.Value, scale int) (decimal128.Num, bool) {
	if !v.IsFinite() {
		return decimal128.Num{}, false
	}
	if v.Scale() != scale {
		rounded := v.Round(scale)
		if rounded.Cmp(v) != 0 {
			return decimal128.Num{}, false
		}
		v = rounded
	}
	if small, ok := v.Unscaled(); ok {
		return decimal128.FromI64(small), true
	}
	coefficient := v.Coefficient()
	if coefficient.BitLen() > 126 {
		return decimal128.Num{}, false
	}
	n := decimal128.FromBigInt(coefficient)
	return n, n.FitsInPrecision(Digits128)
}

// FromDecimal returns n divided by 10^scale, with that display scale. It does not know NaN.
func FromDecimal(n decimal128.Num, scale int) numeric.Value {
	if small := int64(n.LowBits()); n.HighBits() == small>>63 {
		return numeric.FromScaled(small, scale)
	}
	return numeric.New(n.BigInt(), scale)
}

// The signs of PostgreSQL's binary numeric.
const (
	wirePositive = 0x0000
	wireNegative = 0x4000
	wireNaN      = 0xc000
)

var powersOfTen = [...]uint64{1, 10, 100, 1000, 10000}

// appendWireDecimal reads a count, the weight of the first digit, a sign and a scale, then base-10000 digits.
func (c *column) appendWireDecimal(v []byte) error {
	in := binary.BigEndian
	if len(v) < 8 || len(v) != 8+2*int(in.Uint16(v)) {
		return malformed(c.typ)
	}
	sign := in.Uint16(v[4:])
	if sign == wireNaN {
		c.appendNaN()
		return nil
	}
	// places counts the decimal digits that are still to be shifted in.
	places := 4*(int(int16(in.Uint16(v[2:])))+1) + c.scale
	if sign != wirePositive && sign != wireNegative || places > Digits128+3 {
		return doesNotFit(c.typ)
	}
	var hi, lo uint64
	for digits := v[8:]; places > 0 || len(digits) > 0; places -= 4 {
		var digit uint64
		if len(digits) > 0 {
			digit, digits = uint64(in.Uint16(digits)), digits[2:]
		}
		shift := uint64(10000)
		if digit >= shift {
			return malformed(c.typ)
		}
		if places < 4 {
			kept := max(places, 0)
			cut := uint32(powersOfTen[4-kept])
			if uint32(digit)%cut != 0 {
				return doesNotFit(c.typ)
			}
			digit, shift = uint64(uint32(digit)/cut), powersOfTen[kept]
		}
		carry, low := bits.Mul64(lo, shift)
		overflow, high := bits.Mul64(hi, shift)
		if overflow != 0 || high >= 1<<62 {
			return doesNotFit(c.typ)
		}
		lo, overflow = bits.Add64(low, digit, 0)
		hi = high + carry + overflow
	}
	const limit64 = 1e17 // 10^Digits64
	n := decimal128.New(int64(hi), lo)
	if (hi != 0 || lo >= limit64) && (c.layout == asDecimal64 || !n.FitsInPrecision(Digits128)) {
		return doesNotFit(c.typ)
	}
	if sign == wireNegative {
		n = n.Negate()
	}
	c.appendDecimal(n)
	return nil
}
