// Package stock has what every PostgreSQL 16 database starts with: the shapes of the system relations, and the
// rows of the built-in types, functions and operators. data/write.sql writes its files.
package stock

import (
	"embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

//go:embed data/*.tsv
var files embed.FS

// Relation is a system table or view.
type Relation struct {
	OID, Namespace, RowType uint32
	Name                    string
	View                    bool
	Columns                 []plan.TableColumn
}

// Relations returns every system relation, in the order of their oids.
var Relations = sync.OnceValue(func() (all []*Relation) {
	number := func(s string) int {
		n, _ := strconv.Atoi(s)
		return n
	}
	for _, f := range read("relations")[1:] {
		if oid := uint32(number(f[0])); all == nil || all[len(all)-1].OID != oid {
			all = append(all, &Relation{OID: oid, Namespace: uint32(number(f[1])), Name: f[2], View: f[3] == "v", RowType: uint32(number(f[4]))})
		}
		r, t := all[len(all)-1], types.Type{OID: types.OID(number(f[6])), Mod: int32(number(f[7]))}
		r.Columns = append(r.Columns, plan.TableColumn{Name: f[5], Type: t, NotNull: f[8] == "t"})
	}
	return all
})

// Keywords returns the rows of pg_get_keywords, as text.
func Keywords() [][]string { return read("keywords")[1:] }

// read returns the lines of a file, which must exist, split into fields.
func read(name string) (lines [][]string) {
	data, _ := files.ReadFile("data/" + name + ".tsv")
	for line := range strings.Lines(string(data)) {
		lines = append(lines, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return lines
}

// Table is the built-in rows of a relation of pg_catalog. They are shared, so never change them.
type Table struct {
	columns map[string]int
	Rows    []Row
	// indexes holds, for each column, a function that returns its rows by value.
	indexes []func() map[types.Datum][]Row
}

// Row is a row of a Table.
type Row struct {
	table  *Table
	values []types.Datum
}

var tables = func() map[string]func() *Table {
	byName := map[string]func() *Table{}
	entries, _ := files.ReadDir("data")
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".tsv")
		byName[name] = sync.OnceValue(func() *Table { return load(name) })
	}
	return byName
}()

// Of returns the built-in rows of a relation, or nil if it has none. A pg_node_tree holds plain SQL.
func Of(relation string) *Table {
	if table := tables[relation]; table != nil {
		return table()
	}
	return nil
}

func load(name string) *Table {
	lines, t := read(name), &Table{columns: map[string]int{}}
	columns := Relations()[slices.IndexFunc(Relations(), func(r *Relation) bool { return r.Name == name })].Columns
	var codecs []types.Codec
	for i, column := range lines[0] {
		declared := columns[slices.IndexFunc(columns, func(c plan.TableColumn) bool { return c.Name == column })].Type
		if declared.OID == types.NodeTree {
			declared = types.Of(types.Text)
		}
		t.columns[column], codecs = i, append(codecs, declared.Codec())
		t.indexes = append(t.indexes, sync.OnceValue(func() map[types.Datum][]Row {
			index := map[types.Datum][]Row{}
			for _, row := range t.Rows {
				index[row.values[i]] = append(index[row.values[i]], row)
			}
			return index
		}))
	}
	for _, fields := range lines[1:] {
		row := Row{t, make([]types.Datum, len(fields))}
		for i, field := range fields {
			if field == `\N` {
				continue
			}
			var err error
			if row.values[i], err = codecs[i].Parse(strings.ReplaceAll(field, `\\`, `\`), nil); err != nil {
				panic("the built-in rows of " + name + " are damaged: " + err.Error())
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Where returns the rows with a value in a column of names or numbers.
func (t *Table) Where(column string, value types.Datum) []Row {
	return t.indexes[t.columns[column]]()[value]
}

// ByOID returns the row with an oid, if there is one.
func (t *Table) ByOID(oid uint32) (Row, bool) {
	if rows := t.Where("oid", int64(oid)); rows != nil {
		return rows[0], true
	}
	return Row{}, false
}

// Get returns a column's value, and false if the row has no such column.
func (r Row) Get(column string) (types.Datum, bool) {
	if r.table == nil {
		return nil, false
	}
	i, found := r.table.columns[column]
	return r.values[i], found
}

func get[T any](r Row, column string) T {
	value, _ := r.Get(column)
	typed, _ := value.(T)
	return typed
}

// Text returns a column of text, and "" for NULL.
func (r Row) Text(column string) string { return get[string](r, column) }

// OID returns a column of oids or small integers.
func (r Row) OID(column string) uint32 { return uint32(get[int64](r, column)) }

// Char returns a column of type "char".
func (r Row) Char(column string) byte { return get[byte](r, column) }

// Is returns a Boolean column.
func (r Row) Is(column string) bool { return get[bool](r, column) }

// List returns the elements of an array, and none for NULL.
func (r Row) List(column string) []types.Datum {
	if array := get[*types.Array](r, column); array != nil {
		return array.Elems
	}
	return nil
}
