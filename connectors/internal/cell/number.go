package cell

import (
	"bytes"
	"math"

	"github.com/pgweir/pgweir/sql/types/numeric"
)

func isDigit(c byte) bool { return c-'0' < 10 }

// digits splits off the digits at the start.
func digits(text []byte) (run, rest []byte) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

// readInteger takes only the form in which a bigint prints, so that 007 and +47 stay text.
func readInteger(text []byte) (int64, bool) {
	negative := len(text) > 1 && text[0] == '-'
	limit := uint64(math.MaxInt64)
	if negative {
		text, limit = text[1:], limit+1
	}
	if len(text) == 0 || len(text) > 19 || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	var n uint64
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	if negative {
		return int64(-n), n <= limit
	}
	return int64(n), n <= limit
}

// readShortDecimal reads one such as -12.50 whose digits fit in 64 bits, without a copy of the text.
func readShortDecimal(text []byte) (_ numeric.Value, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	var n int64
	whole, scale := len(text), 0
	for i, c := range text {
		if isDigit(c) {
			n = n*10 + int64(c-'0')
		} else if c == '.' && whole == len(text) {
			whole, scale = i, len(text)-i-1
		} else {
			return numeric.Value{}, false
		}
	}
	if negative {
		n = -n
	}
	return numeric.FromScaled(n, scale), whole > 0 && whole+scale <= 18
}

func cutAny(text []byte, prefixes ...string) (prefix string, rest []byte) {
	for _, p := range prefixes {
		if len(text) >= len(p) && string(text[:len(p)]) == p {
			return p, text[len(p):]
		}
	}
	return "", text
}

// appendNumber appends PostgreSQL's spelling of a number with a decimal mark, whose thousands may be grouped.
func appendNumber(out, text []byte, mark Shape) (_ []byte, ok bool) {
	decimal, grouping := ".", ","
	if mark == Comma {
		decimal, grouping = ",", "."
	}
	sign, text := cutAny(text, "-", "\u2212")
	if sign == "" && bytes.Contains(text, []byte(decimal)) { // accountants write (7.25) and 7.25-, but (7) is a footnote
		if last := len(text) - 1; text[0] == '(' && text[last] == ')' {
			sign, text = "-", text[1:last]
		} else if text[last] == '-' {
			sign, text = "-", text[:last]
		}
	}
	if sign != "" {
		out = append(out, '-')
	}
	whole, text := digits(text)
	if len(whole) > 1 && whole[0] == '0' {
		return out, false
	}
	out = append(out, whole...)
	if len(text) > 3 && len(whole) > 0 && len(whole) <= 3 && whole[0] != '0' {
		separator, _ := cutAny(text, grouping, " ", "\u00a0", "\u202f", "'", "\u2019")
		groups := 0
		for ; separator != "" && bytes.HasPrefix(text, []byte(separator)); groups++ {
			var group []byte
			if group, text = digits(text[len(separator):]); len(group) != 3 {
				return out, false
			}
			out = append(out, group...)
		}
		// These could as well be the address 192.168.100.200, or the telephone number 555 123 456.
		if len(text) == 0 && (separator == "." && groups == 3 || separator == " " && groups > 1 && len(whole) == 3) {
			return out, false
		}
	}
	point, text := cutAny(text, decimal)
	fraction, text := digits(text)
	if (point == "") != (len(fraction) == 0) || len(whole)+len(fraction) == 0 {
		return out, false
	} else if point != "" {
		out = append(append(out, '.'), fraction...)
	}
	if len(text) == 0 {
		return out, true
	}
	// 12E3, with neither a mark nor a sign, is more often a code than a number.
	e, exponent := cutAny(text, "e+", "e-", "E+", "E-", "e", "E")
	exponent, rest := digits(exponent)
	return append(out, text...), (len(e) == 2 || e != "" && point != "") && len(exponent) > 0 && len(exponent) <= 3 && len(rest) == 0
}
