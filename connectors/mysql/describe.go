package mysql

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
)

const (
	viewsSQL = `SELECT TABLE_NAME, VIEW_DEFINITION FROM information_schema.VIEWS WHERE %s`
	// A foreign key to another database is left out.
	foreignKeysSQL = `
SELECT k.TABLE_NAME, k.CONSTRAINT_NAME, k.ORDINAL_POSITION, k.COLUMN_NAME, k.REFERENCED_TABLE_NAME, k.REFERENCED_COLUMN_NAME, r.DELETE_RULE, r.UPDATE_RULE
FROM (SELECT DISTINCT * FROM information_schema.KEY_COLUMN_USAGE WHERE %[1]s AND REFERENCED_TABLE_SCHEMA = TABLE_SCHEMA) k
JOIN information_schema.REFERENTIAL_CONSTRAINTS r
  ON r.CONSTRAINT_SCHEMA = k.TABLE_SCHEMA AND r.TABLE_NAME = k.TABLE_NAME AND r.CONSTRAINT_NAME = k.CONSTRAINT_NAME
ORDER BY k.CONSTRAINT_NAME, k.ORDINAL_POSITION`
)

func (s *source) DescribeNamespaces(ctx context.Context) (described []catalog.NamespaceDescription, err error) {
	err = s.inspect(ctx, func(i inspector) (err error) {
		described, err = i.DescribeNamespaces(ctx)
		return err
	})
	return described, err
}

func (s *source) DescribeRelations(ctx context.Context, selection catalog.Selection) (described []*catalog.Relation, err error) {
	err = s.inspect(ctx, func(i inspector) (err error) {
		described, err = i.DescribeRelations(ctx, selection)
		return err
	})
	return described, err
}

func (i inspector) DescribeNamespaces(ctx context.Context) (described []catalog.NamespaceDescription, _ error) {
	names, err := i.ReadNamespaces(ctx)
	for _, name := range names {
		described = append(described, catalog.NamespaceDescription{Name: name})
	}
	return described, err
}

func (i inspector) DescribeRelations(ctx context.Context, selection catalog.Selection) (described []*catalog.Relation, err error) {
	namespaces := selection.Namespaces
	if namespaces == nil {
		if namespaces, err = i.ReadNamespaces(ctx); err != nil {
			return nil, err
		}
	}
	for _, namespace := range namespaces {
		d := description{inspector: i, namespace: namespace, byName: map[string]*catalog.Relation{}}
		if err := d.read(ctx, selection); err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(d.byName)) {
			if selection.Picks(d.byName[name]) {
				described = append(described, d.byName[name])
			}
		}
	}
	return described, nil
}

// description is a database's relations, while they are read.
type description struct {
	inspector
	namespace string
	byName    map[string]*catalog.Relation
}

func (d description) read(ctx context.Context, selection catalog.Selection) (err error) {
	wants := func(detail catalog.Detail) bool { return selection.Detail&detail != 0 }
	var foreignKeys map[string][][]string
	if wants(catalog.WithKeys) {
		if foreignKeys, err = d.about(ctx, foreignKeysSQL, d.namespace, nil); err != nil {
			return err
		}
	}
	tables, err := d.needed(ctx, selection.Names, foreignKeys)
	if err != nil {
		return err
	}
	for _, part := range []struct {
		wanted bool
		query  string
		add    func(*catalog.Relation, [][]string)
	}{
		{true, tableFactsSQL, addFacts},
		{wants(catalog.WithColumns | catalog.WithIndexNames | catalog.WithKeys), columnsSQL, d.addColumns},
		{wants(catalog.WithIndexNames | catalog.WithKeys), indexesSQL, addIndexes},
		{wants(catalog.WithQuery), viewsSQL, func(r *catalog.Relation, rows [][]string) { r.Query.SQL = " " + rows[0][1] + ";" }},
	} {
		if !part.wanted {
			continue
		}
		found, err := d.about(ctx, part.query, d.namespace, tables)
		if err != nil {
			return err
		}
		for name, rows := range found {
			if part.query == tableFactsSQL {
				d.byName[name] = &catalog.Relation{RelationName: catalog.RelationName{Namespace: d.namespace, Name: name}}
			}
			if r := d.byName[name]; r != nil {
				part.add(r, rows)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(foreignKeys)) {
		for _, key := range sqldb.Runs(foreignKeys[name], startsIndex) {
			addForeignKey(d.byName[name], d.byName[key[0][4]], key)
		}
	}
	return nil
}

// needed returns the tables that have one of some names or may have an index of one, and their neighbours by foreign keys.
func (d description) needed(ctx context.Context, names []string, foreignKeys map[string][][]string) ([]string, error) {
	if names == nil {
		return nil, nil
	}
	all, err := d.ReadTables(ctx, d.namespace)
	named := slices.DeleteFunc(all, func(table string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name+"_", table+"_") })
	})
	tables := append([]string{}, named...)
	for _, rows := range foreignKeys {
		for _, row := range rows {
			if slices.Contains(named, row[0]) || slices.Contains(named, row[4]) {
				tables = append(tables, row[0], row[4])
			}
		}
	}
	return tables, err
}

func addFacts(r *catalog.Relation, rows [][]string) {
	if facts := rows[0]; isView(facts) {
		r.Kind, r.Rows = ddl.View, -1
	} else {
		r.Kind, r.Rows, r.Comment, r.Bytes = ddl.Table, float64(number(facts[2])), facts[4], int64(number(facts[5]))
	}
}

func (d description) addColumns(r *catalog.Relation, rows [][]string) {
	for ordinal, row := range rows {
		remote := columnFrom(row)
		read := d.describe(remote, false)
		c := catalog.Column{Number: ordinal + 1, Name: read.Name, Type: read.Type, NotNull: read.NotNull, Comment: remote.comment}
		switch {
		case strings.Contains(remote.extra, "auto_increment"):
			c.Identity = ddl.ByDefault
		case remote.fallback == "" || remote.fallback == "NULL" && d.server.MariaDB:
		case d.server.MariaDB || strings.Contains(remote.extra, "default_generated") || remote.precision > 0:
			c.Default.SQL = remote.fallback
		default: // MySQL leaves out the quotes
			c.Default.SQL = parser.QuoteString(remote.fallback)
		}
		r.Columns = append(r.Columns, c)
	}
}

// addIndexes starts each name with the table's, since only within that is it unique. It leaves out an index on an expression.
func addIndexes(r *catalog.Relation, all [][]string) {
	for _, rows := range sqldb.Runs(all, startsIndex) {
		name := rows[0][1]
		index := catalog.Index{Name: name, Method: "btree", Unique: rows[0][4] == "0", Primary: name == primaryIndex}
		if index.Primary {
			index.Name = r.Name + "_pkey"
		} else if !strings.HasPrefix(name, r.Name+"_") {
			index.Name = r.Name + "_" + name
		}
		for _, row := range rows {
			direction := function.Direction{Descending: row[6] == "D", NullsFirst: row[6] == "D"}
			index.Keys = append(index.Keys, catalog.IndexKey{Number: sqldb.ColumnNumber(r, row[3]), Direction: direction})
		}
		switch {
		case slices.Contains(sqldb.KeyNumbers(index), 0):
		case index.Primary:
			sqldb.AddKey(r, ddl.PrimaryKey, index)
		case index.Unique:
			sqldb.AddKey(r, ddl.Unique, index)
		default:
			r.Indexes = append(r.Indexes, index)
		}
	}
}

// addForeignKey leaves out one that refers to no unique key, which InnoDB allows.
func addForeignKey(r, target *catalog.Relation, rows [][]string) {
	if r == nil || target == nil {
		return
	}
	key := catalog.Constraint{
		Kind: ddl.ForeignKey, Name: rows[0][1], References: target.RelationName, OnDelete: ddl.Reaction(rows[0][6]), OnUpdate: ddl.Reaction(rows[0][7]),
	}
	for _, row := range rows {
		key.Columns, key.Referenced = append(key.Columns, sqldb.ColumnNumber(r, row[3])), append(key.Referenced, sqldb.ColumnNumber(target, row[5]))
	}
	for _, index := range target.Indexes {
		if index.Unique && slices.Equal(sqldb.KeyNumbers(index), key.Referenced) {
			key.Index = index.Name
			r.Constraints, target.ReferencedBy = append(r.Constraints, key), append(target.ReferencedBy, r.RelationName)
			return
		}
	}
}
