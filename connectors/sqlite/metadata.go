package sqlite

import (
	"context"
	"regexp"
	"slices"

	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const tablesSQL = `
SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`

const tableSQL = `
SELECT type, sql, (SELECT encoding FROM pragma_encoding), (SELECT strict FROM pragma_table_list(?1) WHERE schema = 'main')
FROM sqlite_schema WHERE type IN ('table', 'view') AND name = ?1`

// columnsSQL knows the rowid by its being a primary key without an index. Any other key may hold NULLs.
const columnsSQL = `
WITH col AS (
  SELECT *, pk = 1 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS is_rowid
  FROM pragma_table_xinfo(?1) WHERE hidden <> 1
)
SELECT name, type, "notnull" OR is_rowid, pk, is_rowid, hidden > 1,
  (SELECT min(i.seqno) FROM pragma_index_list(?1) l, pragma_index_info(l.name) i WHERE i.cid = col.cid)
FROM col ORDER BY cid`

// Only a table's definition tells whether a column may have a collation, and whether that is one of SQLite's own.
var (
	collateClause  = regexp.MustCompile(`(?i)collate`)
	knownCollation = regexp.MustCompile(`(?i)collate\W+(binary|nocase|rtrim)\b`)
)

// inspector reads a file's metadata, as it is committed or as a transaction sees it.
type inspector struct {
	name    string
	readAll sqldb.Reader
}

func (s inspector) ReadNamespaces(ctx context.Context) ([]string, error) {
	if _, err := s.ReadTables(ctx, namespace); err != nil {
		return nil, err
	}
	return []string{namespace}, nil
}

func (s inspector) ReadTables(ctx context.Context, in string) ([]string, error) {
	if in != namespace {
		return nil, nil
	}
	found, err := s.readAll(ctx, tablesSQL)
	return slices.Concat(found...), err
}

func (s inspector) ReadSchema(ctx context.Context, in, table string) (*plan.Schema, error) {
	if in != namespace {
		return nil, nil
	}
	found, err := s.readAll(ctx, tableSQL, table)
	if len(found) == 0 {
		return nil, err
	}
	isView, definition, encoding, strict := found[0][0] == "view", found[0][1], found[0][2], found[0][3] == "1"
	if encoding != "UTF-8" { // SQLite would order its text differently.
		return nil, sqlerr.Unsupported(`the encoding %s of catalog "%s"`, encoding, s.name)
	}
	columns, err := s.readAll(ctx, columnsSQL, table)
	if err != nil {
		return nil, err
	}
	schema, keyIsSound := &plan.Schema{Loadable: true, ChangedByKey: true}, true
	for i, row := range columns {
		isRowID := row[4] == "1"
		c := storedColumn{
			table: table, name: row[0], declared: row[1], enforced: strict || isRowID, keyed: isView || row[6] != "",
			collated: isView || collateClause.MatchString(definition), oddlyCollated: collateClause.MatchString(knownCollation.ReplaceAllString(definition, "")),
		}.describe()
		// Two stored values may be read as one, for example two spellings of a date.
		asStored := c.Read == "" && c.Forms.Fetch == ""
		c.NotNull, c.Generated, c.Stats.Indexed = row[2] == "1", row[5] == "1", asStored && (isRowID || row[6] == "0")
		if row[3] != "0" {
			schema.PrimaryKey, keyIsSound = append(schema.PrimaryKey, i), keyIsSound && c.NotNull && asStored
		}
		schema.Columns = append(schema.Columns, c)
	}
	if !keyIsSound {
		schema.PrimaryKey = nil
	}
	if isView {
		schema.Kind = "view"
	} else {
		schema.Rows = s.estimateRows(ctx, table)
	}
	return schema, nil
}

// estimateRows goes by ANALYZE's figure, or else by the range of the rowids.
func (s inspector) estimateRows(ctx context.Context, table string) float64 {
	quoted := sqlsource.QuoteName(table)
	return s.readAll.EstimateRows(ctx, quoted, func() float64 {
		if n := s.readAll.Number(ctx, "SELECT max(CAST(stat AS INTEGER)) FROM sqlite_stat1 WHERE tbl = ?1", table); n > 0 {
			return n
		}
		return s.readAll.Number(ctx, "SELECT (SELECT max(rowid) FROM "+quoted+") - (SELECT min(rowid) FROM "+quoted+") + 1")
	})
}
