// Package formatting implements to_char, to_date, to_timestamp and to_number, in the C locale.
package formatting

import (
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/types"
)

// Register implements the family.
func Register(t define.Table) {
	t.Func("to_char(timestamp,text)", templated(parseDateTemplate, timestampToChar))
	t.Func("to_char(timestamptz,text)", templated(parseDateTemplate, timestamptzToChar))
	t.Func("to_char(interval,text)", templated(parseDateTemplate, intervalToChar))
	t.Func("to_date(text,text)", templated(parseDateTemplate, toDate))
	t.Func("to_timestamp(text,text)", templated(parseDateTemplate, toTimestamp))

	// A source might have another lc_numeric.
	t.Func("to_char(numeric,text)", templated(parseNumberTemplate, numericToChar)).Local()
	t.Func("to_char(int4,text)", templated(parseNumberTemplate, int4ToChar)).Local()
	t.Func("to_char(int8,text)", templated(parseNumberTemplate, int8ToChar)).Local()
	t.Func("to_char(float4,text)", templated(parseNumberTemplate, floatToChar(32))).Local()
	t.Func("to_char(float8,text)", templated(parseNumberTemplate, floatToChar(64))).Local()
	t.Func("to_number(text,text)", templated(parseNumberTemplate, toNumber)).Local()
}

type cachedTemplate[T any] struct {
	text     string
	template T
}

// templated adapts a function of a value and a template, which is parsed once for all the rows that share it.
func templated[T, V any](parse func(string) (T, error), apply func(*function.Call, T, V) (types.Datum, error)) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		text := args[1].(string)
		cached, ok := c.Cache.(cachedTemplate[T])
		if !ok || cached.text != text {
			template, err := parse(text)
			if err != nil {
				return nil, err
			}
			cached = cachedTemplate[T]{text, template}
			c.Cache = cached
		}
		return apply(c, cached.template, args[0].(V))
	}
}

// cutLiteral takes one character of a template, or a string in double quotes.
func cutLiteral(s string) (literal, rest string, quoted bool) {
	if s[0] != '"' {
		if strings.HasPrefix(s, `\"`) {
			s = s[1:]
		}
		rest = skipChars(s, 1)
		return s[:len(s)-len(rest)], rest, false
	}
	var text []byte
	for rest = s[1:]; rest != "" && rest[0] != '"'; rest = rest[1:] {
		if rest[0] == '\\' && len(rest) > 1 {
			rest = rest[1:]
		}
		text = append(text, rest[0])
	}
	return string(text), skipChars(rest, 1), true
}

func skipChars(s string, count int) string {
	for range count {
		_, size := utf8.DecodeRuneInString(s)
		s = s[size:]
	}
	return s
}

// ordinalSuffix returns st, nd, rd or th for a number, in the case of the pattern TH or th.
func ordinalSuffix(digits, pattern string) string {
	suffix, last := "th", digits[len(digits)-1]
	if isTeen := len(digits) > 1 && digits[len(digits)-2] == '1'; !isTeen && last >= '1' && last <= '3' {
		suffix = [...]string{"st", "nd", "rd"}[last-'1']
	}
	return inCaseOf(pattern, suffix)
}

// inCaseOf writes a word in upper or lower case if the pattern is so written, and otherwise as it is.
func inCaseOf(pattern, word string) string {
	switch pattern {
	case strings.ToUpper(pattern):
		return strings.ToUpper(word)
	case strings.ToLower(pattern):
		return strings.ToLower(word)
	}
	return word
}

// roman writes a number from 1 to 3999.
func roman(n int) string {
	return strings.Repeat("M", n/1000) +
		[...]string{"", "C", "CC", "CCC", "CD", "D", "DC", "DCC", "DCCC", "CM"}[n/100%10] +
		[...]string{"", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"}[n/10%10] +
		[...]string{"", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"}[n%10]
}
