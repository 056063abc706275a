package system

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/oids"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/types"
)

// query is one reading of a system relation. It turns what is wanted of the key columns into few and narrow calls to the sources.
type query struct {
	*snapshot
	table *Table
	// viewer is the catalog that is being described.
	viewer string
	wants  map[string]Want
	// own leaves out the namespaces of other catalogs, unless an oid asks for them.
	own bool
}

// accepts reports whether a value is wanted in all of some columns.
func (q *query) accepts(columns string, value types.Datum) bool {
	for column := range strings.FieldsSeq(columns) {
		if w := q.wants[column]; w.Values != nil && !slices.Contains(w.Values, value) || w.Test != nil && !w.Test(value) {
			return false
		}
	}
	return true
}

// listed returns the shortest list of values that is wanted of any of some columns, or nil.
func listed[T any](q *query, columns string) (values []T) {
	for column := range strings.FieldsSeq(columns) {
		if wanted := q.wants[column].Values; wanted != nil && (values == nil || len(wanted) < len(values)) {
			values = make([]T, 0, len(wanted))
			for _, value := range wanted {
				if typed, ok := value.(T); ok {
					values = append(values, typed)
				}
			}
		}
	}
	return values
}

func (q *query) oids(columns string) []uint32 {
	numbers := listed[int64](q, columns)
	if numbers == nil {
		return nil
	}
	wanted := make([]uint32, len(numbers))
	for i, n := range numbers {
		wanted[i] = uint32(n)
	}
	return wanted
}

func (q *query) wantsSpace(n *space) bool {
	return q.accepts(q.table.keys.space, int64(n.oid)) && q.accepts(q.table.keys.spaceName, n.nameIn(q.viewer))
}

// wantedSpaces does not even list the other catalogs if no name or oid that is wanted could be theirs.
func (q *query) wantedSpaces() []*space {
	names, numbers := listed[string](q, q.table.keys.spaceName), q.oids(q.table.keys.space)
	own := q.own || names != nil && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ".") }) ||
		numbers != nil && !slices.ContainsFunc(numbers, func(oid uint32) bool { return oid >= oids.First })
	return slices.DeleteFunc(q.spaces(q.viewer, own), func(n *space) bool { return !q.wantsSpace(n) })
}

// relations returns the wanted ones with some details, and with those whose index is wanted.
func (q *query) relations(detail catalog.Detail) []*relation {
	return q.relationsAmong(q.oids(q.table.keys.class), detail)
}

// relationsAmong is relations for the oids of a list, unless that is nil.
func (q *query) relationsAmong(wanted []uint32, detail catalog.Detail) (found []*relation) {
	if wanted == nil {
		found = q.relationsByName(detail & catalog.WithIndexNames)
	}
	seen := map[*relation]bool{}
	for _, c := range q.classesOf(wanted, q.viewer) {
		if !seen[c.relation] && (c.space.isIn(q.viewer) || q.viewer == catalog.BuiltinName) {
			found, seen[c.relation] = append(found, c.relation), true
		}
	}
	require(found, detail)
	return found
}

func (q *query) relationsByName(detail catalog.Detail) (found []*relation) {
	key := q.table.keys.name
	names, spaces := listed[string](q, key), q.wantedSpaces()
	if names != nil && len(names) == 0 {
		return nil
	}
	if len(spaces) == 1 && names != nil { // this is worth asking even a source that the mirror has
		spaces[0].source.readNames(spaces, names, false)
	}
	for len(spaces) > 0 {
		src, count := spaces[0].source, 1
		for count < len(spaces) && spaces[count].source == src {
			count++
		}
		found, spaces = append(found, src.find(spaces[:count], names, detail)...), spaces[count:]
	}
	if names != nil {
		return found
	}
	return slices.DeleteFunc(found, func(r *relation) bool {
		return !q.accepts(key, r.Name) && !slices.ContainsFunc(r.Indexes, func(x catalog.Index) bool { return q.accepts(key, x.Name) })
	})
}

// ofKind returns the wanted relations of some kinds, with some details.
func (q *query) ofKind(detail catalog.Detail, kinds ...ddl.Kind) []*relation {
	found := slices.DeleteFunc(q.relations(0), func(r *relation) bool { return !slices.Contains(kinds, r.Kind) })
	require(found, detail)
	return found
}

// eachOfKind yields the relations of some kinds.
func eachOfKind(detail catalog.Detail, kinds ...ddl.Kind) func(*query, func(item)) {
	return func(q *query, yield func(item)) {
		for _, r := range q.ofKind(detail, kinds...) {
			yield(item{class: r.own()})
		}
	}
}

func (r *relation) indexClasses() (classes []*class) {
	for _, x := range r.Indexes {
		if c := r.indexNamed[x.Name]; c != nil {
			classes = append(classes, c)
		}
	}
	return classes
}

// eachIndex yields the indexes of the wanted relations.
func eachIndex(q *query, yield func(item)) {
	for _, r := range q.relations(catalog.WithKeys | catalog.WithIndexNames) {
		for _, c := range r.indexClasses() {
			yield(item{class: c})
		}
	}
}

// builtinRows returns the wanted built-in rows of a relation of pg_catalog. Each pair is a column of the query and its name there.
func (q *query) builtinRows(relation string, pairs ...string) []stock.Row {
	table := stock.Of(relation)
	for pair := range slices.Chunk(pairs, 2) {
		if values := q.wants[pair[0]].Values; values != nil {
			var rows []stock.Row
			for _, value := range values {
				rows = append(rows, table.Where(pair[1], value)...)
			}
			return rows
		}
	}
	return table.Rows
}

// builtinTable defines a relation that has only built-in rows, which some columns can find.
func builtinTable(rows float64, columns ...string) definition {
	var pairs []string
	for _, column := range columns {
		pairs = append(pairs, column, column)
	}
	return definition{rows: rows, keys: keys{other: strings.Join(columns, " ")}, each: func(q *query, yield func(item)) {
		for _, row := range q.builtinRows(q.table.name.Table, pairs...) {
			yield(item{builtin: row})
		}
	}}
}

// records defines a relation of a few rows, which list gives by column.
func records(list func(q *query) []fields) definition {
	return definition{rows: 10, each: func(q *query, yield func(item)) {
		for _, record := range list(q) {
			yield(item{record: record})
		}
	}}
}

// The fields that many relations have.

func viewerName(it item) any   { return it.viewer }
func spaceOID(it item) any     { return it.space.oid }
func spaceName(it item) any    { return it.space.nameIn(it.viewer) }
func classOID(it item) any     { return it.class.classOID }
func className(it item) any    { return it.class.className }
func tableOID(it item) any     { return it.class.oid }
func tableName(it item) any    { return it.class.Name }
func ownerOID(it item) any     { return it.owner(it.class.Owner).OID }
func ownerName(it item) any    { return it.owner(it.class.Owner).Name }
func columnName(it item) any   { return it.column.Name }
func columnNumber(it item) any { return it.column.Number }
