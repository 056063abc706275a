package numeric

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Parse reads PostgreSQL's input forms: decimals with an exponent, 0x, 0o and 0b integers,
// underscores between digits, NaN and the infinities.
func Parse(text string) (Value, error) {
	if v, ok := parseShort(text); ok {
		return v, nil
	}
	trimmed := strings.ToLower(strings.Trim(text, " \t\n\r\v\f"))
	s, sign := cutSign(trimmed)
	switch {
	case trimmed == "nan":
		return NaN(), nil
	case s == "inf" || s == "infinity":
		return Infinity(sign), nil
	}
	number, ok := scanLiteral(s)
	if !ok {
		return Value{}, sqlerr.New(sqlerr.InvalidTextRepresentation, `invalid input syntax for type numeric: "%s"`, text)
	}
	v, err := number.value()
	if sign < 0 {
		v = v.Neg()
	}
	return v, err
}

// parseShort reads the commonest form quickly: digits that fit an int64, with a point among them or a minus before them.
func parseShort(text string) (Value, bool) {
	const mostDigits = 18
	digits, negative := strings.CutPrefix(text, "-")
	if digits == "" || digits == "." || len(digits) > mostDigits {
		return Value{}, false
	}
	var n int64
	scale := -1
	for i := range len(digits) {
		switch c := digits[i]; {
		case c >= '0' && c <= '9':
			n = n*10 + int64(c-'0')
		case c == '.' && scale < 0:
			scale = len(digits) - i - 1
		default:
			return Value{}, false
		}
	}
	if negative {
		n = -n
	}
	return FromScaled(n, max(scale, 0)), true
}

// literal is an unsigned number as it was written: digits / 10^scale.
type literal struct {
	digits      string
	base, scale int
}

func scanLiteral(s string) (literal, bool) {
	if len(s) > 2 && s[0] == '0' {
		if i := strings.IndexByte("box", s[1]); i >= 0 {
			base := [...]int{2, 8, 16}[i]
			digits, rest := cutDigits(strings.TrimPrefix(s[2:], "_"), base)
			return literal{digits: digits, base: base}, digits != "" && rest == ""
		}
	}
	whole, s := cutDigits(s, 10)
	fraction := ""
	if rest, ok := strings.CutPrefix(s, "."); ok {
		fraction, s = cutDigits(rest, 10)
	}
	number := literal{digits: whole + fraction, base: 10, scale: len(fraction)}
	if rest, ok := strings.CutPrefix(s, "e"); ok {
		rest, sign := cutSign(rest)
		digits, rest := cutDigits(rest, 10)
		exponent, _ := strconv.ParseInt(digits, 10, 32) // saturates, and value refuses what is that far out
		number.scale -= sign * int(exponent)
		return number, number.digits != "" && digits != "" && rest == ""
	}
	return number, number.digits != "" && s == ""
}

func (l literal) value() (Value, error) {
	digits := strings.TrimLeft(l.digits, "0")
	limit := maxWholeDigits
	if l.base < 10 {
		limit *= 4
	}
	switch {
	case l.scale > maxScale || l.scale < -math.MaxInt32/2 || digits != "" && len(digits)-l.scale > limit:
		return Value{}, errOverflow()
	case digits == "":
		return FromScaled(0, max(l.scale, 0)), nil
	case l.base == 10 && len(digits) <= maxSmallDigits:
		coefficient, _ := strconv.ParseInt(digits, 10, 64)
		return FromScaled(coefficient, l.scale), nil
	}
	coefficient, _ := new(big.Int).SetString(digits, l.base)
	return adopt(coefficient, l.scale).Checked()
}

func cutSign(s string) (rest string, sign int) {
	if rest, ok := strings.CutPrefix(s, "-"); ok {
		return rest, -1
	}
	return strings.TrimPrefix(s, "+"), 1
}

// cutDigits takes the leading digits of s, dropping each underscore that stands between two of them.
func cutDigits(s string, base int) (digits, rest string) {
	isDigit := func(i int) bool { return i < len(s) && strings.IndexByte("0123456789abcdef"[:base], s[i]) >= 0 }
	end := 0
	for isDigit(end) || end > 0 && isDigit(end+1) && s[end] == '_' {
		end++
	}
	return strings.ReplaceAll(s[:end], "_", ""), s[end:]
}

// String returns the text form.
func (v Value) String() string { return string(v.AppendText(nil)) }

// AppendText appends the text form.
func (v Value) AppendText(buf []byte) []byte {
	if v.IsNaN() {
		return append(buf, "NaN"...)
	}
	if v.Sign() < 0 {
		buf = append(buf, '-')
	}
	if !v.IsFinite() {
		return append(buf, "Infinity"...)
	}
	var scratch [20]byte
	digits := v.appendDigits(scratch[:0])
	whole := len(digits) - v.Scale()
	if whole > 0 {
		buf, digits = append(buf, digits[:whole]...), digits[whole:]
	} else {
		buf = append(buf, '0')
	}
	if v.scale > 0 {
		buf = append(buf, '.')
	}
	for range -whole {
		buf = append(buf, '0')
	}
	return append(buf, digits...)
}

// appendDigits appends the coefficient without its sign.
func (v Value) appendDigits(buf []byte) []byte {
	if v.large != nil {
		return append(buf, strings.TrimPrefix(v.large.String(), "-")...)
	}
	return strconv.AppendInt(buf, max(v.small, -v.small), 10)
}
