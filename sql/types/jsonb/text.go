package jsonb

import (
	"strconv"
	"strings"
)

// String returns the value as PostgreSQL prints it.
func (v Value) String() string { return string(v.AppendText(nil)) }

// AppendText appends the value as PostgreSQL prints it.
func (v Value) AppendText(buf []byte) []byte {
	switch v.Kind() {
	case String:
		return AppendQuoted(buf, v.Str())
	case Number:
		return v.Number().AppendText(buf)
	case Bool:
		return strconv.AppendBool(buf, v.Bool())
	case Array:
		buf = append(buf, '[')
		for i, elem := range v.Elems() {
			if i > 0 {
				buf = append(buf, ", "...)
			}
			buf = elem.AppendText(buf)
		}
		return append(buf, ']')
	case Object:
		buf = append(buf, '{')
		for i, m := range v.Members() {
			if i > 0 {
				buf = append(buf, ", "...)
			}
			buf = m.Value.AppendText(append(AppendQuoted(buf, m.Key), ": "...))
		}
		return append(buf, '}')
	}
	return append(buf, "null"...)
}

// The characters that have a short escape, and the letter of each.
const (
	escapedChars  = "\"\\\b\f\n\r\t/"
	escapeLetters = `"\bfnrt/`
)

// AppendQuoted appends s as a JSON string.
func AppendQuoted(buf []byte, s string) []byte {
	const hex = "0123456789abcdef"
	buf = append(buf, '"')
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			buf = append(buf, c)
		} else if short := strings.IndexByte(escapedChars, c); short >= 0 {
			buf = append(buf, '\\', escapeLetters[short])
		} else {
			buf = append(buf, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(buf, '"')
}
