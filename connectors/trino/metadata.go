package trino

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
)

// inspector reads the metadata of one of the cluster's catalogs.
type inspector struct {
	source *source
	// catalog is empty if there is none to read.
	catalog string
	// estimates says that a table's kind and statistics are wanted too.
	estimates bool
}

const (
	// keepsScaleSQL tries the rules for decimals that the dialect relies on, since a cluster may have others.
	keepsScaleSQL = `typeof(CAST(1 AS DECIMAL(38,10)) * CAST(1 AS DECIMAL(38,10))) = 'decimal(38,20)'
  AND typeof(CAST(1 AS DECIMAL(38,10)) + CAST(1 AS DECIMAL(38,0))) = 'decimal(38,10)'
  AND typeof(CAST(1 AS DECIMAL(38,10)) / CAST(1 AS DECIMAL(38,2))) = 'decimal(38,10)'`
	// statisticsWait is how long a statement waits for estimates, which some connectors compute from every file.
	statisticsWait = 3 * time.Second
)

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func (i inspector) location(namespace, table string) string {
	return sqlsource.QuoteName(i.catalog) + "." + sqlsource.QuoteName(namespace) + "." + sqlsource.QuoteName(table)
}

// about reads a view of information_schema, for some tables of some schemas. A nil list allows any.
func (i inspector) about(ctx context.Context, columns, view string, namespaces, tables []string, order string) ([][]string, error) {
	cond := "table_schema <> 'information_schema'"
	for column, names := range map[string][]string{"table_schema": namespaces, "table_name": tables} {
		if names == nil {
			continue
		}
		// Trino has only names in lower case, and takes an empty one for an error.
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" || name != strings.ToLower(name) })
		if len(names) == 0 {
			return nil, nil
		}
		for at, name := range names {
			names[at] = quoteText(name)
		}
		cond += " AND " + column + " IN (" + strings.Join(names, ", ") + ")"
	}
	if i.catalog == "" {
		return nil, nil
	}
	return i.source.readAll(ctx, "SELECT "+columns+" FROM "+i.location("information_schema", view)+" WHERE "+cond+" ORDER BY "+order)
}

func (i inspector) ReadNamespaces(ctx context.Context) ([]string, error) {
	if i.catalog == "" {
		return nil, nil
	}
	found, err := i.source.readAll(ctx, "SELECT schema_name FROM "+i.location("information_schema", "schemata"))
	return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Concat(found...), catalog.IsSystemSchema))), err
}

func (i inspector) ReadTables(ctx context.Context, namespace string) ([]string, error) {
	found, err := i.about(ctx, "table_name", "tables", []string{namespace}, nil, "1")
	return slices.Concat(found...), err
}

func (i inspector) ReadSchema(ctx context.Context, namespace, table string) (*plan.Schema, error) {
	columns, err := i.about(ctx, "column_name, data_type, is_nullable, "+keepsScaleSQL, "columns", []string{namespace}, []string{table}, "ordinal_position")
	if len(columns) == 0 {
		return nil, err
	}
	if facts, known := (dialect.TrinoServer{KeepsScale: columns[0][3] == "true"}), i.source.server.Load(); known == nil || known.TrinoServer != facts {
		i.source.server.Store(&server{facts, dialect.Trino(facts)})
	}
	schema := &plan.Schema{}
	for _, row := range columns {
		c := describe(row[0], row[1])
		c.NotNull = row[2] == "NO"
		schema.Columns = append(schema.Columns, c)
	}
	if !i.estimates {
		return schema, nil
	}
	kinds, err := i.about(ctx, "table_type", "tables", []string{namespace}, []string{table}, "1")
	if len(kinds) > 0 && kinds[0][0] == "VIEW" {
		schema.Kind = "view"
	}
	i.estimate(ctx, schema, i.location(namespace, table))
	return schema, err
}

// estimate adds what SHOW STATS knows, if it answers in time.
func (i inspector) estimate(ctx context.Context, schema *plan.Schema, location string) {
	const name, distinct, nullFraction, rowCount = 0, 2, 3, 4
	ctx, cancel := context.WithTimeout(ctx, statisticsWait)
	defer cancel()
	found, _ := i.source.readAll(ctx, "SHOW STATS FOR "+location)
	number := func(text string) float64 {
		n, _ := strconv.ParseFloat(text, 64) // what is unknown is 0
		return n
	}
	for _, row := range found {
		if at := slices.IndexFunc(schema.Columns, func(c plan.TableColumn) bool { return c.Name == row[name] }); at >= 0 {
			schema.Columns[at].Stats = plan.ColumnStats{Distinct: number(row[distinct]), NullFraction: number(row[nullFraction])}
		} else if row[name] == "" {
			schema.Rows = number(row[rowCount])
		}
	}
}

func (i inspector) DescribeNamespaces(ctx context.Context) (described []catalog.NamespaceDescription, _ error) {
	names, err := i.ReadNamespaces(ctx)
	for _, name := range names {
		described = append(described, catalog.NamespaceDescription{Name: name})
	}
	return described, err
}

func (i inspector) DescribeRelations(ctx context.Context, selection catalog.Selection) (described []*catalog.Relation, _ error) {
	tables, err := i.about(ctx, "table_schema, table_name, table_type", "tables", selection.Namespaces, selection.Names, "1, 2")
	byName := map[[2]string]*catalog.Relation{}
	for _, row := range tables {
		r := &catalog.Relation{RelationName: catalog.RelationName{Namespace: row[0], Name: row[1]}, Kind: ddl.Table, Rows: -1}
		if row[2] == "VIEW" {
			r.Kind = ddl.View
		}
		described, byName[[2]string(row)] = append(described, r), r
	}
	if len(tables) == 0 || selection.Detail&catalog.WithColumns == 0 {
		return described, err
	}
	columns, err := i.about(ctx, "table_schema, table_name, column_name, data_type, is_nullable, comment", "columns",
		selection.Namespaces, selection.Names, "1, 2, ordinal_position")
	for _, row := range columns {
		if r := byName[[2]string(row)]; r != nil {
			r.Columns = append(r.Columns, catalog.Column{
				Number: len(r.Columns) + 1, Name: row[2], Type: describe(row[2], row[3]).Type, NotNull: row[4] == "NO", Comment: row[5],
			})
		}
	}
	return described, err
}
