package warehouse

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
)

const maxNameBytes = 63

// chooseName makes a name as PostgreSQL does: table_columns_suffix, cut to fit, with a number after it if need be.
func chooseName(table string, columns []string, suffix string, taken func(name string) bool) string {
	for pass := 0; ; pass++ {
		numbered := suffix
		if pass > 0 {
			numbered += strconv.Itoa(pass)
		}
		if name := joinName(table, strings.Join(columns, "_"), numbered); !taken(name) {
			return name
		}
	}
}

// joinName shortens the longer of the first two parts until all fit.
func joinName(first, second, suffix string) string {
	room := maxNameBytes - len(suffix) - 1
	if second != "" {
		room--
	}
	a, b := len(first), len(second)
	for a+b > room {
		if a > b {
			a--
		} else {
			b--
		}
	}
	if second == "" {
		return clip(first, a) + "_" + suffix
	}
	return clip(first, a) + "_" + clip(second, b) + "_" + suffix
}

func clip(name string, bytes int) string {
	for bytes < len(name) && !utf8.RuneStart(name[bytes]) {
		bytes--
	}
	return name[:bytes]
}

// indexLabels returns what an index's columns add to its name. A repeated label gets a number.
func indexLabels(keys []ddl.IndexKey, include []string) (labels []string) {
	add := func(label string) {
		numbered := label
		for i := 1; slices.Contains(labels, numbered); i++ {
			numbered = label + strconv.Itoa(i)
		}
		labels = append(labels, numbered)
	}
	for _, key := range keys {
		switch {
		case key.Expression == nil:
			add(key.Column)
		case key.Label != "":
			add(key.Label)
		default:
			add("expr")
		}
	}
	for _, name := range include {
		add(name)
	}
	return labels
}

// title returns, for example, "table orders", with the schema if that is not on the search path.
func (op *operation) title(o *object) string {
	name := parser.QuoteName(o.Name)
	if schema := cmp.Or(op.object(o.Schema), op.base.object(o.Schema)); schema != nil && !o.temporary && !slices.Contains(op.work.SearchPath(), schema.Name) {
		name = parser.QuoteName(schema.Name) + "." + name
	}
	return noun(o.Kind) + " " + name
}
