package hive

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
)

// textFormat is the layout of LazySimpleSerDe's files.
type textFormat struct {
	// separators has one for each level of nesting.
	separators []byte
	// escape is empty, or one byte. With escapesLines, n and r after it are line ends.
	escape, null            string
	escapesLines, takesRest bool
	header, footer, columns int
}

func newTextFormat(properties map[string]string, columns int) *textFormat {
	// A delimiter may be given as the number of its byte.
	delimiter := func(fallback byte, keys ...string) byte {
		for _, key := range keys {
			if n, err := strconv.ParseInt(properties[key], 10, 8); err == nil {
				return byte(n)
			} else if properties[key] != "" {
				return byte([]rune(properties[key])[0])
			}
		}
		return fallback
	}
	isOn := func(key string) bool { return strings.EqualFold(properties[key], "true") }
	f := &textFormat{null: `\N`, columns: columns, escapesLines: isOn("serialization.escape.crlf"), takesRest: isOn("serialization.last.column.takes.rest")}
	f.separators = []byte{
		delimiter(1, "field.delim", "serialization.format"), delimiter(2, "collection.delim", "colelction.delim"), // Hive 2 spells it so
		delimiter(3, "mapkey.delim"), 4, 5, 6, 7, 8, 11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31,
	}
	if _, given := properties["escape.delim"]; given {
		f.escape = string([]byte{delimiter('\\', "escape.delim")})
	}
	if null, given := properties["serialization.null.format"]; given {
		f.null = null
	}
	// Without a number, nothing is skipped.
	f.header, _ = strconv.Atoi(properties["skip.header.line.count"])
	f.footer, _ = strconv.Atoi(properties["skip.footer.line.count"])
	return f
}

// split appends the parts of a value to parts. The last of at most limit parts takes the rest.
func (f *textFormat) split(parts []string, text string, level, limit int) []string {
	separator, start := f.separators[min(level, len(f.separators)-1)], 0
	for i := 0; i < len(text) && len(parts)+1 < limit; i++ {
		if text[i] == separator {
			parts, start = append(parts, text[start:i]), i+1
		} else if f.escape != "" && text[i] == f.escape[0] {
			i++
		}
	}
	return append(parts, text[start:])
}

func (f *textFormat) unescape(text string) string {
	if f.escape == "" || !strings.Contains(text, f.escape) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == f.escape[0] && i+1 < len(text) {
			i++
			if c = text[i]; f.escapesLines {
				c = cmp.Or(map[byte]byte{'n': '\n', 'r': '\r'}[c], c)
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}

// value reads a stored value, whose own parts are separated at a level.
func (f *textFormat) value(t *tablefile.Type, text string, level int) any {
	switch {
	case text == f.null:
		return nil
	case t.Kind == tablefile.String:
		return scalarOf(t, f.unescape(text))
	case !t.Nested():
		return scalarOf(t, text)
	case text == "" && t.Kind != tablefile.Struct:
		return []any{}
	}
	parts := f.split(nil, text, level, math.MaxInt)
	if t.Kind == tablefile.Map {
		return f.entries(t, parts, level+1)
	}
	var values []any
	for i, part := range parts {
		if t.Kind == tablefile.List {
			values = append(values, f.value(&t.Fields[0].Type, part, level+1))
		} else if i < len(t.Fields) {
			values = append(values, f.value(&t.Fields[i].Type, part, level+1))
		}
	}
	return append(values, make([]any, max(len(t.Fields)-len(values), 0))...)
}

// entries reads those of a map. The first of a key counts, and none whose key is NULL.
func (f *textFormat) entries(t *tablefile.Type, parts []string, level int) []any {
	entries, seen := []any{}, map[string]bool{}
	for _, part := range parts {
		pair := append(f.split(nil, part, level, 2), f.null)
		if key := f.value(&t.Fields[0].Type, pair[0], level+1); key != nil && !seen[fmt.Sprint(key)] {
			entries, seen[fmt.Sprint(key)] = append(entries, []any{key, f.value(&t.Fields[1].Type, pair[1], level+1)}), true
		}
	}
	return entries
}
