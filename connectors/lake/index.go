package lake

import (
	"cmp"
	"slices"
	"strings"
)

// Index is a secondary index of one column, which an extension keeps. The property METHOD.index.NAME.column declares it,
// and METHOD.index.NAME.field lets it follow its column through renames.
type Index struct {
	Method, Name string
	// Ordinal is -1 if the table, as it is seen, lacks the column.
	Ordinal int
}

const indexInfix, columnSuffix, fieldSuffix = ".index.", ".column", ".field"

// Keys returns the names of the index's properties.
func (x Index) Keys() (column, field string) {
	prefix := x.Method + indexInfix + x.Name
	return prefix + columnSuffix, prefix + fieldSuffix
}

// Properties returns those that declare the index.
func (x Index) Properties(t Table) map[string]string {
	column, field := x.Keys()
	return map[string]string{column: t.Schema().Columns[x.Ordinal].Name, field: t.ColumnKey(x.Ordinal)}
}

// Indexes returns those that a table's properties declare, in the order of their names.
func Indexes(t Table) (indexes []Index) {
	properties := t.Properties()
	for key, column := range properties {
		prefix, declares := strings.CutSuffix(key, columnSuffix)
		method, name, _ := strings.Cut(prefix, indexInfix)
		if !declares || name == "" || strings.Contains(method, ".") {
			continue
		}
		x := Index{Method: method, Name: name, Ordinal: -1}
		field, follows := properties[prefix+fieldSuffix]
		for i, c := range t.Schema().Columns {
			if follows && t.ColumnKey(i) == field || !follows && c.Name == column {
				x.Ordinal = i
			}
		}
		indexes = append(indexes, x)
	}
	slices.SortFunc(indexes, func(a, b Index) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Method, b.Method)) })
	return indexes
}
