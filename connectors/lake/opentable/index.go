package opentable

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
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

// DescribeIndexes adds a table's indexes to its description, which has its columns.
func DescribeIndexes(t Table, r *catalog.Relation) {
	for _, x := range Indexes(t) {
		for _, c := range r.Columns {
			if x.Ordinal >= 0 && c.Name == t.Schema().Columns[x.Ordinal].Name {
				r.Indexes = append(r.Indexes, catalog.Index{Name: x.Name, Method: x.Method, Keys: []catalog.IndexKey{{Number: c.Number}}})
			}
		}
	}
}

// FileID names the same rows for as long as the table lives, even if their path is used again.
type FileID struct {
	// Path is that of the plan.DataFile.
	Path string
	// Added is the format's record of when the file joined the table.
	Size, Added int64
}
