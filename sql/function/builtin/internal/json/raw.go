package json

import (
	"strings"

	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

const space = " \t\n\r"

// raw is the valid text of a JSON value, without space around it.
type raw string

// item is an element of an array, or with its key a member of an object.
type item struct {
	key   string
	value raw
}

func rawOf(d types.Datum) raw { return raw(strings.Trim(d.(string), space)) }

// decodable is rawOf for the functions that decode strings. In PostgreSQL they fail on any string
// of the document that text cannot hold, and so text and items need not.
func decodable(d types.Datum) (raw, error) {
	r := rawOf(d)
	if !strings.Contains(string(r), `\u`) {
		return r, nil
	}
	for s := string(r); s != ""; {
		n := tokenLen(s)
		if s[0] == '"' {
			if _, err := jsonb.Parse(s[:n]); err != nil {
				return "", err
			}
		}
		s = s[n:]
	}
	return r, nil
}

func (r raw) kind() jsonb.Kind {
	switch r[0] {
	case '{':
		return jsonb.Object
	case '[':
		return jsonb.Array
	case '"':
		return jsonb.String
	case 't', 'f':
		return jsonb.Bool
	case 'n':
		return jsonb.Null
	}
	return jsonb.Number
}

// tokenLen returns the length of the string or the word at the start of s, and 1 for anything else.
func tokenLen(s string) int {
	if s[0] != '"' {
		if n := strings.IndexAny(s, "{}[],:"+space); n >= 0 {
			return max(n, 1)
		}
		return len(s)
	}
	i := 1
	for ; s[i] != '"'; i++ {
		if s[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// cutValue returns the value at the start of s, and s from the next value or closing bracket on.
func cutValue(s string) (raw, string) {
	n := 0
	for depth := 0; n == 0 || depth > 0; n += tokenLen(s[n:]) {
		switch s[n] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return raw(s[:n]), strings.TrimLeft(s[n:], ",:"+space)
}

// items returns what an array or an object holds, as written, and nothing for a scalar.
func (r raw) items() (items []item) {
	kind := r.kind()
	if kind < jsonb.Array {
		return nil
	}
	for s := strings.TrimLeft(string(r[1:]), space); len(s) > 1; {
		var it item
		if it.value, s = cutValue(s); kind == jsonb.Object {
			it.key = it.value.unquoted()
			it.value, s = cutValue(s)
		}
		items = append(items, it)
	}
	return items
}

func (r raw) unquoted() string {
	if !strings.Contains(string(r), `\`) {
		return string(r[1 : len(r)-1])
	}
	v, _ := jsonb.Parse(string(r))
	return v.Str()
}

// datum returns the value as json.
func (r raw) datum() types.Datum { return string(r) }

// text returns the value as ->> does.
func (r raw) text() types.Datum {
	switch r.kind() {
	case jsonb.Null:
		return nil
	case jsonb.String:
		return r.unquoted()
	}
	return string(r)
}

func quote(s string) string { return string(jsonb.AppendQuoted(nil, s)) }
