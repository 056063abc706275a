package numeric

import (
	"bytes"
	"encoding/binary"
	"math/big"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// PostgreSQL holds a number as groups of four digits, aligned at the decimal point. The weight of a
// group is its power of 10000. Both the binary form and the scales of inexact results depend on them.
const (
	groupDigits = 4
	groupBase   = 10000
)

// The sign words of the binary form.
const (
	signPositive    = 0x0000
	signNegative    = 0x4000
	signNaN         = 0xC000
	signInfinity    = 0xD000
	signNegInfinity = 0xF000
	// infinityScale is what PostgreSQL sends as the scale of an infinity.
	infinityScale = 0x20
)

const headerSize = 8

// appendGroups appends the groups of v up to the last that is not zero, and returns the weight of the first.
func (v Value) appendGroups(groups []uint16) (_ []uint16, weight int) {
	if v.IsZero() || !v.IsFinite() {
		return groups, 0
	}
	var scratch [20]byte
	digits := v.appendDigits(scratch[:0])
	exponent := len(digits) - v.Scale() - 1
	place := exponent & (groupDigits - 1)
	group := uint16(0)
	for _, digit := range bytes.TrimRight(digits, "0") {
		group += uint16(digit-'0') * uint16(smallPowers[place])
		if place--; place < 0 {
			groups, group, place = append(groups, group), 0, groupDigits-1
		}
	}
	if group != 0 {
		groups = append(groups, group)
	}
	return groups, exponent >> 2
}

// leadingGroups approximates |v| by at most n groups, as lead * 10000^weight.
func (v Value) leadingGroups(n int) (weight int, lead float64) {
	var scratch [6]uint16
	groups, weight := v.appendGroups(scratch[:0])
	groups = groups[:min(n, len(groups))]
	for _, group := range groups {
		lead = lead*groupBase + float64(group)
	}
	return weight - max(len(groups)-1, 0), lead
}

// AppendBinary appends PostgreSQL's binary form.
func (v Value) AppendBinary(buf []byte) []byte {
	var scratch [6]uint16
	groups, weight := v.appendGroups(scratch[:0])
	sign, scale := signPositive, v.Scale()
	switch {
	case v.IsNaN():
		sign = signNaN
	case v.form == infinite:
		sign, scale = signInfinity, infinityScale
	case v.form == negInfinite:
		sign, scale = signNegInfinity, infinityScale
	case v.Sign() < 0:
		sign = signNegative
	}
	for _, word := range [...]int{len(groups), weight, sign, scale} {
		buf = binary.BigEndian.AppendUint16(buf, uint16(word))
	}
	for _, group := range groups {
		buf = binary.BigEndian.AppendUint16(buf, group)
	}
	return buf
}

// Decode reads PostgreSQL's binary form. Digits beyond the stated scale are cut off.
func Decode(data []byte) (Value, error) {
	word := func(i int) int { return int(binary.BigEndian.Uint16(data[2*i:])) }
	if len(data) < headerSize || len(data) != headerSize+2*word(0) {
		return Value{}, errBinary("length")
	}
	count, weight, sign, scale := word(0), int(int16(word(1))), word(2), word(3)
	switch sign {
	case signNaN:
		return NaN(), nil
	case signInfinity:
		return Infinity(1), nil
	case signNegInfinity:
		return Infinity(-1), nil
	case signPositive, signNegative:
	default:
		return Value{}, errBinary("sign")
	}
	if scale > maxScale {
		return Value{}, errBinary("scale")
	}
	// Groups gather in small, and move to large four at a time.
	var small int64
	var large *big.Int
	pending := 0
	for i := range count {
		group := word(headerSize/2 + i)
		if group >= groupBase {
			return Value{}, errBinary("digit")
		}
		if pending == 4*groupDigits {
			large, small, pending = appendSmall(large, small, pending), 0, 0
		}
		small, pending = small*groupBase+int64(group), pending+groupDigits
	}
	stored := (count - 1 - weight) * groupDigits
	var v Value
	if large == nil {
		v = FromScaled(small, stored)
	} else {
		v = adopt(appendSmall(large, small, pending), stored)
	}
	if sign == signNegative {
		v = v.Neg()
	}
	return v.Trunc(scale), nil
}

// appendSmall returns head, which may be nil, followed by the n digits of tail.
func appendSmall(head *big.Int, tail int64, n int) *big.Int {
	if head == nil {
		return big.NewInt(tail)
	}
	return head.Add(head.Mul(head, pow10(n)), big.NewInt(tail))
}

func errBinary(part string) error {
	return sqlerr.New(sqlerr.InvalidBinaryRepresentation, `invalid %s in external "numeric" value`, part)
}

// AppendKey appends bytes that order as Cmp does. No key is a prefix of another.
func (v Value) AppendKey(buf []byte) []byte {
	const zeroClass = 0x80
	if !v.IsFinite() {
		return append(buf, byte(zeroClass+2*int(v.form)))
	}
	buf = append(buf, byte(zeroClass+v.Sign()))
	if v.IsZero() {
		return buf
	}
	var scratch [6]uint16
	groups, weight := v.appendGroups(scratch[:0])
	var flip uint16
	if v.Sign() < 0 {
		flip = 0xffff
	}
	buf = binary.BigEndian.AppendUint16(buf, uint16(weight)^0x8000^flip)
	for _, group := range groups {
		buf = binary.BigEndian.AppendUint16(buf, (group+0x100)^flip) // the offset keeps it above the end mark
	}
	return append(buf, byte(flip))
}
