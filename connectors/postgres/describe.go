package postgres

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/types"
)

const userNamespace = `nspname !~ '^pg_' AND nspname <> 'information_schema'`

const describeNamespacesSQL = `
SELECT oid, nspname, pg_catalog.obj_description(oid, 'pg_namespace') FROM pg_catalog.pg_namespace WHERE ` + userNamespace

const describeRelationsSQL = `
SELECT c.oid, nspname, relname, relkind, reltuples, relispopulated, description
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
  LEFT JOIN pg_catalog.pg_description ON (objoid, classoid, objsubid) = (c.oid, c.tableoid, 0)
WHERE relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND ` + userNamespace

// pickSQL holds of a relation if it, or one of its indexes, has one of some values in a column.
const pickSQL = ` AND c.oid IN (SELECT coalesce(indrelid, x.oid) FROM pg_catalog.pg_class x
  LEFT JOIN pg_catalog.pg_index ON indexrelid = x.oid WHERE x.%s = ANY ($%d))`

func (s *source) DescribeNamespaces(ctx context.Context) ([]catalog.NamespaceDescription, error) {
	snap, err := s.beginMetadata(ctx)
	if err != nil {
		return nil, err
	}
	defer snap.Close()
	return describer(snap.readAll).DescribeNamespaces(ctx)
}

func (s *source) DescribeRelations(ctx context.Context, selection catalog.Selection) ([]*catalog.Relation, error) {
	snap, err := s.begin(ctx, catalog.SnapshotOptions{Format: types.DefaultFormat(), Several: selection.Detail != 0})
	if err != nil {
		return nil, err
	}
	defer snap.Close()
	return describer(snap.readAll).DescribeRelations(ctx, selection)
}

// describer is a catalog.Describer on one connection. It runs a query as readAll does.
type describer func(ctx context.Context, sql string, params ...string) ([][]string, error)

func (read describer) DescribeNamespaces(ctx context.Context) (described []catalog.NamespaceDescription, err error) {
	found, err := read(ctx, describeNamespacesSQL)
	for _, row := range found {
		described = append(described, catalog.NamespaceDescription{ID: objectID(row[0]), Name: row[1], Comment: row[2]})
	}
	return described, err
}

func (read describer) DescribeRelations(ctx context.Context, selection catalog.Selection) ([]*catalog.Relation, error) {
	sql, params := selectRelations(selection)
	found, err := read(ctx, sql, params...)
	if len(found) == 0 {
		return nil, err
	}
	kinds := map[string]ddl.Kind{
		"r": ddl.Table, "p": ddl.Table, "f": ddl.Table, "v": ddl.View, "m": ddl.MaterializedView, "S": ddl.Sequence,
	}
	described, byOID, oids := make([]*catalog.Relation, len(found)), map[string]*catalog.Relation{}, make([]string, len(found))
	for i, row := range found {
		described[i] = &catalog.Relation{
			RelationName: relationName(row), Kind: kinds[row[3]], Rows: number(row[4]), Unpopulated: row[5] == "f", Comment: row[6],
		}
		byOID[row[0]], oids[i] = described[i], row[0]
	}
	for _, part := range relationParts() {
		if selection.Detail&part.detail == 0 {
			continue
		}
		rows, err := read(ctx, part.sql, "{"+strings.Join(oids, ",")+"}")
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			part.add(byOID[row[0]], row[1:])
		}
	}
	return described, nil
}

func selectRelations(selection catalog.Selection) (sql string, params []string) {
	sql = describeRelationsSQL
	if selection.Namespaces != nil {
		params = append(params, arrayLiteral(types.Text, selection.Namespaces))
		sql += " AND nspname = ANY ($1)"
	}
	if selection.Names != nil {
		params = append(params, arrayLiteral(types.Text, selection.Names))
		sql += fmt.Sprintf(pickSQL, "relname", len(params))
	}
	if selection.IDs != nil {
		ids := make([]int64, len(selection.IDs))
		for i, id := range selection.IDs {
			ids[i] = int64(id)
		}
		params = append(params, arrayLiteral(types.ObjectID, ids))
		sql += fmt.Sprintf(pickSQL, "oid", len(params))
	}
	return sql + " ORDER BY c.oid", params
}

func arrayLiteral[T any](elem types.OID, values []T) string {
	elems := make([]types.Datum, len(values))
	for i, value := range values {
		elems[i] = value
	}
	return string(types.Of(elem).Array().Codec().AppendText(nil, types.NewArray(elems), nil))
}

// relationName reads the oid, the namespace and the name with which a row starts.
func relationName(row []string) catalog.RelationName {
	return catalog.RelationName{ID: objectID(row[0]), Namespace: row[1], Name: row[2]}
}

func objectID(text string) uint32 { return uint32(integer(text)) }

func integer(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// columnNumbers reads an array of them.
func columnNumbers(text string) (numbers []int) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("{,}", r) }) {
		numbers = append(numbers, int(integer(item)))
	}
	return numbers
}
