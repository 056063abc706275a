package mysql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Each query has a %s for a condition on the schema and the table, and starts each row with the table's name.
const (
	tablesSQL = `
SELECT TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES WHERE %s AND TABLE_TYPE NOT IN ('SEQUENCE', 'TEMPORARY')`
	tableFactsSQL = `
SELECT TABLE_NAME, TABLE_TYPE, TABLE_ROWS, CREATE_OPTIONS, TABLE_COMMENT, DATA_LENGTH
FROM information_schema.TABLES WHERE %s AND TABLE_TYPE NOT IN ('SEQUENCE', 'TEMPORARY')`
	indexesSQL = `
SELECT TABLE_NAME, INDEX_NAME, SEQ_IN_INDEX, COLUMN_NAME, NON_UNIQUE, CARDINALITY, COLLATION, INDEX_TYPE
FROM information_schema.STATISTICS WHERE %s ORDER BY INDEX_NAME, SEQ_IN_INDEX`
)

const primaryIndex = "PRIMARY"

// inspector reads metadata on one connection.
type inspector struct {
	settings
	server  *server
	readAll sqldb.Reader
}

func (s *source) inspector(read sqldb.Reader) inspector {
	return inspector{s.settings, s.server.Load(), read}
}

func (s *source) inspect(ctx context.Context, work func(inspector) error) error {
	conn, err := s.acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release(true)
	return work(s.inspector(conn.ReadAll))
}

func (s *source) ReadNamespaces(ctx context.Context) (names []string, err error) {
	err = s.inspect(ctx, func(i inspector) (err error) {
		names, err = i.ReadNamespaces(ctx)
		return err
	})
	return names, err
}

func (s *source) ReadTables(ctx context.Context, namespace string) (names []string, err error) {
	err = s.inspect(ctx, func(i inspector) (err error) {
		names, err = i.ReadTables(ctx, namespace)
		return err
	})
	return names, err
}

func (s *source) ReadSchema(ctx context.Context, namespace, table string) (schema *plan.Schema, err error) {
	err = s.inspect(ctx, func(i inspector) (err error) {
		schema, err = i.ReadSchema(ctx, namespace, table)
		return err
	})
	return schema, err
}

// hidden reports whether a database is the server's own, and not the one that the URL names.
func (s settings) hidden(namespace string) bool {
	return namespace == "information_schema" || namespace != s.database && slices.Contains([]string{"mysql", "performance_schema", "sys"}, namespace)
}

func (i inspector) ReadNamespaces(ctx context.Context) ([]string, error) {
	found, err := i.readAll(ctx, "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA")
	return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Concat(found...), i.hidden))), err
}

// about runs a query for some tables of a schema, or with nil for all, and returns the rows by table.
func (i inspector) about(ctx context.Context, query, namespace string, tables []string) (map[string][][]string, error) {
	// No name has a character beyond three bytes, and to compare one with such a name is an error.
	impossible := func(name string) bool { return strings.ContainsFunc(name, func(r rune) bool { return r > 0xFFFF }) }
	literal := func(name string) string { return i.server.dialect.Literal(types.Of(types.Text), name) }
	var names []string
	for _, table := range tables {
		if !impossible(table) {
			names = append(names, literal(table))
		}
	}
	if i.hidden(namespace) || impossible(namespace) || tables != nil && names == nil {
		return nil, nil
	}
	// An equality spares the server opening other tables. It may ignore case, so the exact test follows.
	cond := "TABLE_SCHEMA = " + literal(namespace) + " AND CAST(TABLE_SCHEMA AS BINARY) = CAST(" + literal(namespace) + " AS BINARY)"
	if len(names) == 1 {
		cond += " AND TABLE_NAME = " + names[0]
	} else if names != nil {
		cond += " AND TABLE_NAME IN (" + strings.Join(names, ", ") + ")"
	}
	found, err := i.readAll(ctx, fmt.Sprintf(query, cond))
	byTable := map[string][][]string{}
	for _, row := range found {
		byTable[row[0]] = append(byTable[row[0]], row)
	}
	return byTable, err
}

func (i inspector) ReadTables(ctx context.Context, namespace string) (names []string, _ error) {
	found, err := i.about(ctx, tablesSQL, namespace, nil)
	for name := range found {
		names = append(names, name)
	}
	slices.Sort(names)
	return names, err
}

func isView(facts []string) bool { return strings.HasSuffix(facts[1], "VIEW") }

func (i inspector) ReadSchema(ctx context.Context, namespace, table string) (*plan.Schema, error) {
	var found [3][][]string
	for at, query := range []string{tableFactsSQL, columnsSQL, indexesSQL} {
		rows, err := i.about(ctx, query, namespace, []string{table})
		if found[at] = rows[table]; err != nil || found[0] == nil {
			return nil, err
		}
	}
	facts, columns, keys := found[0][0], found[1], found[2]
	schema := &plan.Schema{Loadable: true, ChangedByKey: true}
	if quote := i.server.dialect.QuoteName; isView(facts) {
		schema.Kind = "view"
	} else {
		schema.Rows = i.readAll.EstimateRows(ctx, quote(namespace)+"."+quote(table), func() float64 { return float64(number(facts[2])) })
	}
	ordinals := map[string]int{}
	for ordinal, row := range columns {
		r := columnFrom(row)
		keyed := isView(facts) || strings.Contains(facts[3], "partitioned") || slices.ContainsFunc(keys, func(key []string) bool { return key[3] == r.name })
		schema.Columns, ordinals[r.name] = append(schema.Columns, i.describe(r, keyed)), ordinal
	}
	keyIsSound := true
	for _, index := range sqldb.Runs(keys, startsIndex) {
		if first, visible := ordinals[index[0][3]]; visible && index[0][7] != "FULLTEXT" {
			stats, distinct := &schema.Columns[first].Stats, float64(number(index[0][5]))
			if len(index) == 1 && index[0][4] == "0" {
				distinct = schema.Rows
			} else if schema.Rows < sqldb.CountedRows {
				distinct = 0
			}
			stats.Indexed, stats.Distinct = true, min(max(stats.Distinct, distinct), schema.Rows)
		}
		for _, key := range index {
			if ordinal, visible := ordinals[key[3]]; key[1] == primaryIndex {
				schema.PrimaryKey, keyIsSound = append(schema.PrimaryKey, ordinal), keyIsSound && visible && schema.Columns[ordinal].NotNull
			}
		}
	}
	if !keyIsSound {
		schema.PrimaryKey = nil
	}
	return schema, nil
}

func startsIndex(_, key []string) bool { return key[2] == "1" }
