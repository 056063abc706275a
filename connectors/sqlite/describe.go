package sqlite

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const describeRelationsSQL = `
SELECT name, type, sql FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`

// The other queries take a JSON array of names, and start each row with one of them.
const (
	describeColumnsSQL = `
SELECT t.value, c.name, c.type, c."notnull" OR c.pk = 1 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.value) WHERE origin = 'pk'),
  coalesce(c.dflt_value, ''), c.pk
FROM json_each(?1) t, pragma_table_xinfo(t.value) c WHERE c.hidden <> 1 ORDER BY t.key, c.cid`

	// SQLite keeps the expressions of an index only in its SQL, so an index that has any is left out.
	describeIndexesSQL = `
SELECT t.value, l.name, l."unique", l.origin, c.name, c."desc"
FROM json_each(?1) t, pragma_index_list(t.value) l, pragma_index_xinfo(l.name) c
WHERE c.key AND l.origin <> 'pk' AND NOT l.partial AND NOT EXISTS (SELECT 1 FROM pragma_index_info(l.name) WHERE cid < 0)
ORDER BY t.key, l.seq DESC, c.seqno`

	describeForeignKeysSQL = `
SELECT t.value, f.seq, s.name, f."from", coalesce(f."to", ''), f.on_delete, f.on_update
FROM json_each(?1) t, pragma_foreign_key_list(t.value) f JOIN sqlite_schema s ON s.type = 'table' AND s.name = f."table" COLLATE NOCASE
ORDER BY t.key, f.id DESC, f.seq`
)

var viewHead = regexp.MustCompile(`(?is)^.*?\bAS\b\s*`)

func (s inspector) DescribeNamespaces(ctx context.Context) ([]catalog.NamespaceDescription, error) {
	_, err := s.ReadNamespaces(ctx)
	return []catalog.NamespaceDescription{{Name: namespace}}, err
}

// DescribeRelations describes the whole file, which is quick, and which keys between its tables need.
func (s inspector) DescribeRelations(ctx context.Context, selection catalog.Selection) ([]*catalog.Relation, error) {
	found, err := s.readAll(ctx, describeRelationsSQL)
	if err != nil {
		return nil, err
	}
	d := description{inspector: s, byName: map[string]*catalog.Relation{}}
	var described []*catalog.Relation
	for _, row := range found {
		r := &catalog.Relation{RelationName: catalog.RelationName{Namespace: namespace, Name: row[0]}, Kind: ddl.Table, Rows: -1}
		if row[1] == "view" {
			r.Kind, r.Query.SQL = ddl.View, " "+viewHead.ReplaceAllString(row[2], "")+";"
		}
		d.byName[r.Name], described = r, append(described, r)
		if r.Kind == ddl.View || strings.HasPrefix(row[2], "CREATE VIRTUAL") {
			d.fragile = append(d.fragile, r.Name)
		} else {
			d.tables = append(d.tables, r.Name)
		}
	}
	if selection.Detail&(catalog.WithColumns|catalog.WithIndexNames) != 0 {
		err = d.complete(ctx, selection)
	}
	return slices.DeleteFunc(described, func(r *catalog.Relation) bool { return !selection.Picks(r) }), err
}

// description is a file's relations, while they are read.
type description struct {
	inspector
	byName map[string]*catalog.Relation
	// fragile are the views and the virtual tables, whose columns SQLite may fail to work out.
	tables, fragile []string
}

func (d description) complete(ctx context.Context, selection catalog.Selection) error {
	for _, name := range d.fragile {
		if !selection.Picks(d.byName[name]) {
			continue
		}
		if err := d.each(ctx, describeColumnsSQL, []string{name}, addColumns); ctx.Err() != nil || sqlerr.Is(err, sqlerr.LockNotAvailable) {
			return err
		}
	}
	if err := d.each(ctx, describeColumnsSQL, d.tables, addColumns); err != nil {
		return err
	}
	if err := d.each(ctx, describeIndexesSQL, d.tables, addIndexes); err != nil {
		return err
	}
	return d.each(ctx, describeForeignKeysSQL, d.tables, d.addForeignKeys)
}

// each runs a query, and gives each relation its rows.
func (d description) each(ctx context.Context, query string, names []string, add func(*catalog.Relation, [][]string)) error {
	list, _ := json.Marshal(append([]string{}, names...)) // strings always have a JSON form
	found, err := d.readAll(ctx, query, string(list))
	for _, rows := range sqldb.Runs(found, func(previous, row []string) bool { return row[0] != previous[0] }) {
		if r := d.byName[rows[0][0]]; r != nil {
			add(r, rows)
		}
	}
	return err
}

func addColumns(r *catalog.Relation, rows [][]string) {
	byPosition := map[string]int{}
	for i, row := range rows {
		t, _ := columnType(row[2])
		r.Columns = append(r.Columns, catalog.Column{Number: i + 1, Name: row[1], Type: t, NotNull: row[3] == "1", Default: catalog.Expression{SQL: row[4]}})
		byPosition[row[5]] = i + 1
	}
	key := catalog.Index{Name: r.Name + "_pkey", Method: "btree", Unique: true, Primary: true}
	for position := 1; byPosition[strconv.Itoa(position)] != 0; position++ {
		key.Keys = append(key.Keys, catalog.IndexKey{Number: byPosition[strconv.Itoa(position)]})
	}
	if key.Keys != nil {
		sqldb.AddKey(r, ddl.PrimaryKey, key)
	}
}

// addIndexes names the index of a UNIQUE constraint as PostgreSQL would.
func addIndexes(r *catalog.Relation, all [][]string) {
	for _, rows := range sqldb.Runs(all, func(previous, row []string) bool { return row[1] != previous[1] }) {
		index, generated := catalog.Index{Name: rows[0][1], Method: "btree", Unique: rows[0][2] == "1"}, r.Name
		for _, row := range rows {
			direction := function.Direction{Descending: row[5] == "1", NullsFirst: row[5] == "1"}
			index.Keys, generated = append(index.Keys, catalog.IndexKey{Number: sqldb.ColumnNumber(r, row[4]), Direction: direction}), generated+"_"+row[4]
		}
		if rows[0][3] == "u" {
			index.Name = generated + "_key"
			sqldb.AddKey(r, ddl.Unique, index)
		} else {
			r.Indexes = append(r.Indexes, index)
		}
	}
}

// addForeignKeys leaves out one that refers to no key, which SQLite lets a table declare.
func (d description) addForeignKeys(r *catalog.Relation, all [][]string) {
	for _, rows := range sqldb.Runs(all, func(_, row []string) bool { return row[1] == "0" }) {
		target := d.byName[rows[0][2]]
		if target == nil {
			continue
		}
		key := catalog.Constraint{
			Kind: ddl.ForeignKey, Name: r.Name, References: target.RelationName, OnDelete: ddl.Reaction(rows[0][5]), OnUpdate: ddl.Reaction(rows[0][6]),
		}
		for _, row := range rows {
			key.Name += "_" + row[3]
			key.Columns, key.Referenced = append(key.Columns, sqldb.ColumnNumber(r, row[3])), append(key.Referenced, sqldb.ColumnNumber(target, row[4]))
		}
		for _, index := range target.Indexes {
			numbers := sqldb.KeyNumbers(index)
			if rows[0][4] == "" && index.Primary && len(numbers) == len(rows) {
				key.Referenced = numbers
			}
			if index.Unique && slices.Equal(slices.Sorted(slices.Values(numbers)), slices.Sorted(slices.Values(key.Referenced))) {
				key.Name, key.Index = key.Name+"_fkey", index.Name
				r.Constraints, target.ReferencedBy = append(r.Constraints, key), append(target.ReferencedBy, r.RelationName)
				break
			}
		}
	}
}
