package postgres

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

const namespacesSQL = `
SELECT nspname FROM pg_catalog.pg_namespace WHERE ` + userNamespace + ` ORDER BY 1`

const relationsSQL = `
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
WHERE nspname = $1 AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S')`

const tablesSQL = `SELECT relname` + relationsSQL + ` AND relkind <> 'S' ORDER BY 1`

// relationSQL also says whether the constraints hold for every row that a query sees.
// They need not in a foreign table, nor in the children of an inherited one.
// Ranges of blocks are read without a scan of the whole table from version 14, by a role that may read ctid.
const relationSQL = `
SELECT c.oid, reltuples, relkind = 'p' OR relkind = 'r' AND NOT relhassubclass,
  relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity, relkind,
  CASE WHEN relkind = 'r' AND NOT relhassubclass AND current_setting('server_version_num')::int >= 140000
    AND has_table_privilege(c.oid, 'SELECT') THEN relpages ELSE 0 END` + relationsSQL + ` AND relname = $2`

var relationKinds = map[string]string{"p": "partitioned table", "v": "view", "m": "materialized view", "f": "foreign table", "S": "sequence"}

// columnsSQL follows each column's type through domains, and through one array, to the last step.
const columnsSQL = `
WITH RECURSIVE step (attnum, depth, type, mod, in_array) AS (
  SELECT attnum, 0, atttypid, atttypmod, false FROM pg_catalog.pg_attribute
  WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped
  UNION ALL
  SELECT attnum, depth + 1, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
    greatest(mod, typtypmod), in_array OR typtype <> 'd'
  FROM step, LATERAL (SELECT * FROM pg_catalog.pg_type WHERE oid = type OFFSET 0) t
  WHERE typtype = 'd' OR NOT in_array AND t.oid = (SELECT typarray FROM pg_catalog.pg_type e WHERE e.oid = t.typelem)
)
SELECT DISTINCT ON (attnum) attname, atttypid, type, mod, in_array,
  attnotnull AND NOT EXISTS (SELECT FROM pg_catalog.pg_constraint
    WHERE conrelid = $1 AND contype = 'n' AND NOT convalidated AND attnum = ANY (conkey)),
  CASE WHEN collnamespace <> 'pg_catalog'::regnamespace THEN collnamespace::regnamespace::text || '.' || collname
    WHEN collname <> 'default' THEN collname::text END,
  NOT collisdeterministic,
  (SELECT array_position(conkey, attnum) FROM pg_catalog.pg_constraint WHERE conrelid = $1 AND contype = 'p' AND NOT condeferrable),
  attnum IN (SELECT indkey[0] FROM pg_catalog.pg_index JOIN pg_catalog.pg_class i ON i.oid = indexrelid
    JOIN pg_catalog.pg_am am ON am.oid = relam WHERE indrelid = $1 AND indisvalid AND indpred IS NULL AND amname IN ('btree', 'hash')),
  pg_catalog.format_type(atttypid, -1), coalesce(to_json(pg_attribute) ->> 'attgenerated', '') <> '', attidentity = 'a', attnum
FROM step JOIN pg_catalog.pg_attribute USING (attnum) LEFT JOIN pg_catalog.pg_collation co ON co.oid = attcollation
WHERE attrelid = $1 ORDER BY attnum, depth DESC`

func (s *source) ReadNamespaces(ctx context.Context) ([]string, error) {
	return s.readNames(ctx, namespacesSQL)
}

func (s *source) ReadTables(ctx context.Context, namespace string) ([]string, error) {
	return s.readNames(ctx, tablesSQL, namespace)
}

func (s *source) readNames(ctx context.Context, sql string, params ...string) ([]string, error) {
	snap, err := s.beginMetadata(ctx)
	if err != nil {
		return nil, err
	}
	defer snap.Close()
	return snap.readNames(ctx, sql, params...)
}

func (s *snapshot) readNames(ctx context.Context, sql string, params ...string) ([]string, error) {
	found, err := s.readAll(ctx, sql, params...)
	names := make([]string, len(found))
	for i, row := range found {
		names[i] = row[0]
	}
	return names, err
}

func (s *source) ReadSchema(ctx context.Context, namespace, table string) (*plan.Schema, error) {
	snap, err := s.beginMetadata(ctx)
	if err != nil {
		return nil, err
	}
	defer snap.Close()
	return snap.readSchema(ctx, namespace, table)
}

func (s *snapshot) readSchema(ctx context.Context, namespace, table string) (*plan.Schema, error) {
	relation, err := s.readAll(ctx, relationSQL, namespace, table)
	if len(relation) == 0 {
		return nil, err
	}
	oid, tuples, constrained := relation[0][0], relation[0][1], relation[0][2] == "t"
	columns, err := s.readAll(ctx, columnsSQL, oid)
	if err != nil {
		return nil, err
	}
	schema := &plan.Schema{ID: objectID(oid), Kind: relationKinds[relation[0][4]], Rows: number(tuples), Loadable: relation[0][3] == "t"}
	schema.Blocks = integer(relation[0][5])
	keyColumns := map[int]int{}
	for i, row := range columns {
		c := remoteColumn{
			name: row[0], declared: types.OID(number(row[1])),
			base: types.Type{OID: types.OID(number(row[2])), Mod: int32(number(row[3]))}, inArray: row[4] == "t",
			collation: row[6], nondeterministic: row[7] == "t", typeName: row[10],
		}.describe()
		c.NotNull, c.Stats.Indexed = constrained && row[5] == "t", row[9] == "t" && c.Read == ""
		c.Generated, c.AlwaysIdentity, c.Number = row[11] == "t", row[12] == "t", int(integer(row[13]))
		if constrained && row[8] != "" {
			keyColumns[int(number(row[8]))] = i
		}
		schema.Columns = append(schema.Columns, c)
	}
	for position := range len(keyColumns) {
		schema.PrimaryKey = append(schema.PrimaryKey, keyColumns[position+1])
	}
	s.addStatistics(ctx, namespace, table, schema)
	return schema, nil
}

// remoteColumn is a column as the source declares it.
type remoteColumn struct {
	name     string
	declared types.OID
	typeName string
	// base is the type below any domains; with inArray, that of the elements.
	base             types.Type
	inArray          bool
	collation        string
	nondeterministic bool
}

// readAsText calls the type's output function, which a cast to text need not do.
// IS NULL would also be true of a composite value whose fields are all NULL.
const readAsText = `CASE pg_catalog.num_nulls($1) WHEN 0 THEN pg_catalog.concat($1) END`

func (r remoteColumn) describe() plan.TableColumn {
	c := plan.TableColumn{Name: r.name, Type: r.base, Collation: r.collation}
	if r.inArray {
		c.Type.OID = r.base.OID.Array()
	}
	switch {
	case r.base.IsArray() || !c.Type.Supported():
		c.Type, c.Read, c.SourceType = types.Of(types.Text), readAsText, r.typeName
	case c.Type.OID != r.declared:
		c.Read = `CAST($1 AS pg_catalog."` + c.Type.OID.Name() + `")`
	}
	if r.nondeterministic {
		c.Read, c.Collation = cmp.Or(c.Read, "$1")+` COLLATE "C"`, "C"
	}
	return c
}

// readAll runs a query of the connector's own. Values are text, and NULL is empty.
func (s *snapshot) readAll(ctx context.Context, sql string, params ...string) ([][]string, error) {
	r, err := s.run(ctx, request{sql: sql, params: textParams(params)})
	if err != nil {
		return nil, err
	}
	var all [][]string
	for {
		values, err := r.Next()
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		row := make([]string, len(values))
		for i, value := range values {
			row[i] = string(value)
		}
		all = append(all, row)
	}
}

// number reads what readAll returned for a number. NULL is 0.
func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}
