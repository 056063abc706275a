package sqlite

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

const tablesSQL = `
SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`

// tableSQL also says whether a column may have a collation: only the table's definition tells.
const tableSQL = `
SELECT type, type = 'view' OR sql LIKE '%collate%', (SELECT encoding FROM pragma_encoding)
FROM sqlite_schema WHERE type IN ('table', 'view') AND name = ?1`

// columnsSQL knows the rowid by its being a primary key without an index. Any other key may hold NULLs.
const columnsSQL = `
WITH col AS (
  SELECT *, pk = 1 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS is_rowid
  FROM pragma_table_xinfo(?1) WHERE hidden <> 1
)
SELECT name, type, "notnull" OR is_rowid, pk, is_rowid OR cid IN (
  SELECT i.cid FROM pragma_index_list(?1) l, pragma_index_info(l.name) i WHERE i.seqno = 0 AND NOT l.partial)
FROM col ORDER BY cid`

// countedRows is the size up to which a table's rows are counted rather than estimated.
const countedRows = 10_000

func (s *source) ReadNamespaces(ctx context.Context) ([]string, error) {
	if err := s.Ping(ctx); err != nil {
		return nil, err
	}
	return []string{namespace}, nil
}

func (s *source) ReadTables(ctx context.Context, in string) ([]string, error) {
	if in != namespace {
		return nil, nil
	}
	found, err := s.readAll(ctx, tablesSQL)
	return slices.Concat(found...), err
}

func (s *source) ReadSchema(ctx context.Context, in, table string) (*plan.Schema, error) {
	if in != namespace {
		return nil, nil
	}
	found, err := s.readAll(ctx, tableSQL, table)
	if len(found) == 0 {
		return nil, err
	}
	isTable, collated, encoding := found[0][0] == "table", found[0][1] == "1", found[0][2]
	if encoding != "UTF-8" { // SQLite would order its text differently.
		return nil, sqlerr.Unsupported(`the encoding %s of catalog "%s"`, encoding, s.name)
	}
	columns, err := s.readAll(ctx, columnsSQL, table)
	if err != nil {
		return nil, err
	}
	schema, keyIsSound := &plan.Schema{}, true
	for i, row := range columns {
		c := plan.TableColumn{Name: row[0], NotNull: row[2] == "1"}
		c.Type, c.Read = columnType(row[1])
		c.Stats.Indexed = row[4] == "1" && c.Read == ""
		if row[3] != "0" {
			schema.PrimaryKey = append(schema.PrimaryKey, i)
			// Two stored values may be read as one, for example two spellings of a date.
			keyIsSound = keyIsSound && c.NotNull && c.Read == ""
		}
		if c.Type.OID == types.Text && collated {
			c.Read = cmp.Or(c.Read, "$1") + " COLLATE BINARY"
		}
		schema.Columns = append(schema.Columns, c)
	}
	if !keyIsSound {
		schema.PrimaryKey = nil
	}
	if isTable {
		schema.Rows = s.estimateRows(ctx, table)
	}
	return schema, nil
}

// estimateRows takes the first answer of a bounded count, ANALYZE's figure and the range of the rowids.
func (s *source) estimateRows(ctx context.Context, table string) float64 {
	ask := func(query string, args ...any) (n float64) {
		if found, _ := s.readAll(ctx, query, args...); len(found) > 0 {
			n, _ = strconv.ParseFloat(found[0][0], 64)
		}
		return n
	}
	from := " FROM " + sqlsource.QuoteName(table)
	if n := ask("SELECT count(*) FROM (SELECT 1"+from+" LIMIT ?1)", countedRows); n < countedRows {
		return max(n, 1)
	}
	n := ask("SELECT coalesce(max(CAST(stat AS INTEGER)), 0) FROM sqlite_stat1 WHERE tbl = ?1", table)
	if n == 0 {
		n = ask("SELECT (SELECT max(rowid)" + from + ") - (SELECT min(rowid)" + from + ") + 1")
	}
	return max(n, countedRows)
}

var (
	integerType = regexp.MustCompile(`\b(TINY|SMALL|MEDIUM|BIG|U)?INT(EGER|\d+)?\b`)
	decimalType = regexp.MustCompile(`^(?:DECIMAL|NUMERIC)\s*(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?$`)
)

// columnType maps a declared type, and says how to read the column.
func columnType(declared string) (t types.Type, read string) {
	// The driver guesses at a value that comes straight from a column declared as a boolean or a date.
	const asStored = "+$1"
	declared = strings.ToUpper(declared)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
	}
	switch name, _, _ := strings.Cut(declared, "("); strings.TrimSpace(name) {
	case "BOOL", "BOOLEAN":
		return types.Of(types.Bool), asStored
	case "DATE":
		return types.Of(types.Date), asStored
	case "DATETIME", "TIMESTAMP":
		return types.Of(types.Timestamp), asStored
	}
	switch digits := decimalType.FindStringSubmatch(declared); {
	case digits != nil:
		precision, _ := strconv.Atoi(digits[1])
		scale, _ := strconv.Atoi(digits[2])
		if t, err := types.WithModifiers(types.Numeric, []int{precision, scale}); err == nil {
			return t, ""
		}
		return types.Of(types.Numeric), ""
	case integerType.MatchString(declared):
		return types.Of(types.Int8), ""
	case has("INT"): // SQLite gives POINT and INTERVAL the affinity of integers, so they need the cast.
	case has("CHAR", "CLOB", "TEXT"):
		return types.Of(types.Text), ""
	case has("BLOB", "BINARY", "BYTEA"):
		return types.Of(types.Bytea), ""
	case has("REAL", "FLOA", "DOUB"): //nolint:misspell // SQLite looks for these four letters
		return types.Of(types.Float8), ""
	}
	return types.Of(types.Text), "CAST($1 AS TEXT)"
}

// readAll runs a query of the connector's own, which yields no NULL.
func (s *source) readAll(ctx context.Context, query string, args ...any) ([][]string, error) {
	result, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, s.translate(ctx, err)
	}
	defer result.Close()
	var all [][]string
	names, err := result.Columns()
	for err == nil && result.Next() {
		row, targets := make([]string, len(names)), make([]any, len(names))
		for i := range row {
			targets[i] = &row[i]
		}
		all, err = append(all, row), result.Scan(targets...)
	}
	if err = cmp.Or(err, result.Err()); err != nil {
		return nil, s.translate(ctx, err)
	}
	return all, nil
}
