package sqlgen

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

// sqlType is the name of a type. Any type whose values behave alike may stand in: varchar for text.
type sqlType string

const (
	boolean  sqlType = "bool"
	integer  sqlType = "int4"
	bigint   sqlType = "int8"
	decimal  sqlType = "numeric"
	text     sqlType = "text"
	interval sqlType = "interval"
)

// sortable lists the types that can be compared, the common ones several times.
var sortable = []sqlType{
	integer, integer, integer, integer, bigint, bigint, "int2", decimal, decimal, decimal, decimal, text, text, text, text,
	boolean, boolean, "float8", "float8", "float4", "bpchar", "date", "date", "time", "timestamp", "timestamptz", interval,
	"bytea", "uuid", "jsonb", "int4[]", "text[]",
}

// canonicalForms has, for each type whose equal values can print differently, a function that makes them the same.
var canonicalForms = map[sqlType][2]string{
	decimal:  {"trim_scale(", ")"},
	"float8": {"(", " + 0::float8)"},
	"float4": {"(", " + 0::float4)"},
	"bpchar": {"(", ")::text::bpchar"},
	interval: {"justify_interval(", ")"},
	"jsonb":  {`regexp_replace((`, `)::text, '\.0+\M|(\.\d*[1-9])0+\M', '\1', 'g')::jsonb`},
}

func (t sqlType) ambiguous() bool { return canonicalForms[t] != [2]string{} }

func (t sqlType) null() *node { return typed(t, "NULL::", t) }

// canonical returns an expression that is the same for all values equal to e's.
func canonical(e *node) *node {
	form := canonicalForms[e.typ]
	return &node{parts: []any{form[0], seq(e.parts...), form[1]}, typ: e.typ, sealed: true}
}

// tableColumns are the columns of every table, beside the unique integer id.
var tableColumns = []struct {
	name string
	typ  sqlType
}{
	{"i2", "int2"}, {"i4", integer}, {"i8", bigint}, {"f4", "float4"}, {"f8", "float8"}, {"n", decimal}, {"d", decimal}, {"wide", decimal},
	{"s", text}, {"vc", text}, {"ch", "bpchar"}, {"ok", boolean}, {"dt", "date"}, {"tm", "time"}, {"ts", "timestamp"}, {"tz", "timestamptz"},
	{"iv", interval}, {"bin", "bytea"}, {"u", "uuid"}, {"jb", "jsonb"}, {"ia", "int4[]"}, {"sa", "text[]"},
	{"js", "json"}, // last, as the one that cannot be compared
}

//go:embed grammar.txt
var grammarFile string

// grammar returns the templates of grammar.txt, by section and then by result type.
var grammar = sync.OnceValue(func() map[string]map[sqlType][]string {
	sections, section := map[string]map[sqlType][]string{}, ""
	for line := range strings.Lines(grammarFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = strings.Trim(line, "[]")
			sections[section] = map[sqlType][]string{}
		default:
			results, templates, _ := strings.Cut(line, ": ")
			for result := range strings.FieldsSeq(results) {
				t := sqlType(result)
				sections[section][t] = append(sections[section][t], strings.Split(templates, " ; ")...)
			}
		}
	}
	return sections
})

var placeholder = regexp.MustCompile(`<([=~]?)([\w\[\]]+)>|<<(.*?)>>`)
