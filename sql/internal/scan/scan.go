// Package scan takes numbers and words off the front of a string by the rules of C,
// which PostgreSQL's input forms inherit.
package scan

import (
	"math"
	"strconv"
	"strings"
)

// Spaces are the characters of C's isspace.
const Spaces = " \t\n\r\v\f"

// IsSpace reports whether c is one of Spaces.
func IsSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c >= '0' && c <= '9' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// IsAlnum reports whether c is an ASCII letter or digit.
func IsAlnum(c byte) bool { return IsDigit(c) || IsLetter(c) }

// DigitValue returns the value of a digit in a base up to 16, or 16 for any other character.
func DigitValue(c byte) int {
	switch {
	case IsDigit(c):
		return int(c - '0')
	case c|0x20 >= 'a' && c|0x20 <= 'f':
		return int(c|0x20-'a') + 10
	}
	return 16
}

// First returns the first byte of s, or 0 if it is empty.
func First(s string) byte {
	if s == "" {
		return 0
	}
	return s[0]
}

// While splits s before the first byte that fails the test.
func While(s string, test func(byte) bool) (head, rest string) {
	end := 0
	for end < len(s) && test(s[end]) {
		end++
	}
	return s[:end], s[end:]
}

// SkipSpaces drops the leading white space.
func SkipSpaces(s string) string {
	_, rest := While(s, IsSpace)
	return rest
}

// CutFold is strings.CutPrefix without regard to case.
func CutFold(s, prefix string) (rest string, found bool) {
	if len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) {
		return s[len(prefix):], true
	}
	return s, false
}

// Sign takes an optional + or -.
func Sign(s string) (negative bool, rest string) {
	if c := First(s); c == '+' || c == '-' {
		return c == '-', s[1:]
	}
	return false, s
}

// Int takes a signed decimal integer of so many bits. Without one it returns 0 and all of s.
func Int(s string, bits int) (n int, rest string, inRange bool) {
	start := SkipSpaces(s)
	_, unsigned := Sign(start)
	digits, rest := While(unsigned, IsDigit)
	if digits == "" {
		return 0, s, true
	}
	value, err := strconv.ParseInt(start[:len(start)-len(rest)], 10, bits)
	return int(value), rest, err == nil
}

// Float takes a decimal or hexadecimal float of so many bits, an infinity or NaN. Without one it
// returns 0 and all of s. A number that rounds to zero or to infinity is out of range.
func Float(s string, bits int) (f float64, rest string, inRange bool) {
	negative, body := Sign(s)
	if rest, ok := CutFold(body, "nan"); ok {
		return math.NaN(), rest, true
	}
	if rest, ok := CutFold(body, "inf"); ok {
		rest, _ = CutFold(rest, "inity")
		if negative {
			return math.Inf(-1), rest, true
		}
		return math.Inf(1), rest, true
	}
	isDigit, marker, implied := IsDigit, "e", ""
	if digits, ok := CutFold(body, "0x"); ok && DigitValue(First(strings.TrimPrefix(digits, "."))) < 16 {
		body, isDigit, marker, implied = digits, func(c byte) bool { return DigitValue(c) < 16 }, "p", "p0"
	}
	_, rest = While(body, isDigit)
	_, rest = While(strings.TrimPrefix(rest, "."), isDigit)
	mantissa := body[:len(body)-len(rest)]
	if mantissa == "" || mantissa == "." {
		return 0, s, true
	}
	if exponent, ok := CutFold(rest, marker); ok {
		if _, exponent = Sign(exponent); IsDigit(First(exponent)) {
			_, rest = While(exponent, IsDigit)
			implied = ""
		}
	}
	f, err := strconv.ParseFloat(s[:len(s)-len(rest)]+implied, bits)
	return f, rest, err == nil && (f != 0 || strings.Trim(mantissa, "0.") == "")
}
