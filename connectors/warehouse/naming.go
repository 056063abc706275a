package warehouse

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
)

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
