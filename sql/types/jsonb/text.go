package jsonb

import (
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// String returns the value as PostgreSQL prints it.
func (v Value) String() string { return string(v.AppendText(nil)) }

// AppendText appends the value as PostgreSQL prints it.
func (v Value) AppendText(buf []byte) []byte {
	start := len(buf)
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
			buf = bounded(elem.AppendText(buf), start)
		}
		return append(buf, ']')
	case Object:
		buf = append(buf, '{')
		for i, m := range v.Members() {
			if i > 0 {
				buf = append(buf, ", "...)
			}
			buf = bounded(m.Value.AppendText(append(AppendQuoted(buf, m.Key), ": "...)), start)
		}
		return append(buf, '}')
	}
	return append(buf, "null"...)
}

// bounded ends a text that began at start and has outgrown PostgreSQL's largest: the eight bytes 1e131071 print as
// that many digits. AppendText has no error to return, so sqlerr.Recover takes this one.
func bounded(buf []byte, start int) []byte {
	const maxBytes = 1 << 30
	if len(buf)-start > maxBytes {
		panic(sqlerr.New(sqlerr.ProgramLimitExceeded, "requested length too large"))
	}
	return buf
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
