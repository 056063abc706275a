package mysql

import (
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// remoteColumn is a column as the source declares it.
type remoteColumn struct {
	table, name string
	// kind is a type's bare name, such as int, and declared is all of it, such as int(10) unsigned.
	kind, declared           string
	length, precision, scale int
	charset, collation       string
	notNull                  bool
	extra, fallback, comment string
}

const columnsSQL = `
SELECT TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION, COALESCE(NUMERIC_SCALE, DATETIME_PRECISION),
  CHARACTER_SET_NAME, COLLATION_NAME, IS_NULLABLE, EXTRA, COLUMN_DEFAULT, COLUMN_COMMENT
FROM information_schema.COLUMNS WHERE %s ORDER BY ORDINAL_POSITION`

func columnFrom(row []string) remoteColumn {
	return remoteColumn{
		table: row[0], name: row[1], kind: strings.ToLower(row[2]), declared: strings.ToLower(row[3]),
		length: number(row[4]), precision: number(row[5]), scale: number(row[6]), charset: row[7], collation: row[8],
		notNull: row[9] == "NO", extra: strings.ToLower(row[10]), fallback: row[11], comment: row[12],
	}
}

// number reads what the source returned for one. NULL is 0.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func (r remoteColumn) generated() bool {
	return strings.Contains(r.extra, "virtual generated") || strings.Contains(r.extra, "stored generated")
}

// integers has the type of each kind, and of its unsigned form.
var integers = map[string][2]types.Type{
	"tinyint": {types.Of(types.Int2), types.Of(types.Int2)}, "smallint": {types.Of(types.Int2), types.Of(types.Int4)},
	"mediumint": {types.Of(types.Int4), types.Of(types.Int4)}, "int": {types.Of(types.Int4), types.Of(types.Int8)},
	"bigint": {types.Of(types.Int8), types.NumericOf(20, 0)},
}

var plainTypes = map[string]types.OID{
	"float": types.Float4, "double": types.Float8, "year": types.Int2, "json": types.JSONB, "uuid": types.UUID, "inet4": types.Text, "inet6": types.Text,
	"date": types.Date, "time": types.Time, "datetime": types.Timestamp, "timestamp": types.Timestamptz,
}

func (s settings) columnType(r remoteColumn) types.Type {
	const fullPrecision = 6
	switch oid := plainTypes[r.kind]; {
	case r.declared == "tinyint(1)" && !s.tinyint1IsNumber || r.declared == "bit(1)":
		return types.Of(types.Bool)
	case r.declared == "bit(64)":
		return integers["bigint"][1]
	case integers[r.kind][0].OID != 0 && strings.Contains(r.declared, "unsigned"):
		return integers[r.kind][1]
	case integers[r.kind][0].OID != 0:
		return integers[r.kind][0]
	case r.kind == "bit":
		return types.Of(types.Int8)
	case r.kind == "decimal":
		return types.NumericOf(r.precision, r.scale)
	case (oid == types.Time || oid == types.Timestamp || oid == types.Timestamptz) && r.scale < fullPrecision:
		return types.Type{OID: oid, Mod: int32(r.scale)}
	case oid != 0:
		return types.Of(oid)
	case r.charset == "" || r.charset == "binary": // geometries too
		return types.Of(types.Bytea)
	case r.kind == "char" && r.length > 0:
		return types.WithLength(types.Bpchar, r.length)
	case !strings.HasSuffix(r.kind, "text") && r.length > 0: // ENUM and SET too
		return types.WithLength(types.Varchar, r.length)
	}
	return types.Of(types.Text)
}

// describe says how to read a column. keyed says that an index or the table's partitioning may have it.
func (i inspector) describe(r remoteColumn, keyed bool) plan.TableColumn {
	c := plan.TableColumn{Name: r.name, Type: i.columnType(r), NotNull: r.notNull, Generated: r.generated()}
	label := func(f fault) string { return string(f) + " " + sqldb.Label(r.table, r.name) }
	forms, exactText := plan.ColumnForms{Keyed: keyed}, "CONVERT($1 USING utf8mb4) COLLATE "+i.server.Collation()
	switch oid := c.Type.OID; {
	case r.kind == "bit" || r.kind == "year": // the one would be read as bytes, and the other would equal its last two digits
		forms.Exact, forms.Fetch = "$1 + 0", "$1 + 0"
		if r.kind == "year" {
			forms.Lookup = "$1"
		}
	case oid == types.Float4 || oid == types.Float8 && strings.Contains(r.declared, "("): // these would print fewer digits than they have
		forms.Exact, forms.Fetch = "$1 * 1e0", "$1 * 1e0"
	case oid == types.Bool:
		forms.Lookup, forms.Unreadable = "$1", "$1 NOT BETWEEN 0 AND 1"
		forms.Exact = failWhere(forms.Unreadable, "$1", label(notBoolean))
	case oid == types.Time:
		forms.Lookup, forms.Unreadable = "$1", "$1 NOT BETWEEN TIME '00:00:00' AND TIME '24:00:00'"
		forms.Exact = failWhere(forms.Unreadable, "$1", label(longTime))
	case oid == types.Date || oid == types.Timestamp || oid == types.Timestamptz:
		invalid, least := "YEAR($1) = 0 OR MONTH($1) = 0 OR DAY($1) NOT BETWEEN 1 AND DAY(LAST_DAY($1))", "'0001-01-01'"
		if oid == types.Timestamptz {
			invalid, least = "YEAR($1) = 0", "'1970-01-01 00:00:01'"
		}
		if forms.Lookup = "$1"; i.zeroDatesAreNull {
			forms.Exact, c.NotNull = "IF("+invalid+", NULL, $1)", false
		} else {
			forms.Exact, forms.Unreadable = failWhere(invalid, "$1", label(zeroDate)), "$1 < "+least
		}
	case oid == types.Bytea && !strings.HasSuffix(r.kind, "binary") && !strings.HasSuffix(r.kind, "blob"):
		forms.Exact = "CAST($1 AS BINARY)"
	case !c.Type.Collatable() || r.collation == i.server.Collation() && (r.kind == "varchar" || oid == types.Text):
	case r.collation == "":
		forms.Exact = exactText
	default:
		c.Collation, forms.Exact, forms.Lookup = r.collation, exactText, "CONVERT($1 USING "+r.charset+") COLLATE "+r.collation
	}
	c.Forms = forms
	return c
}
