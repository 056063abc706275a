package dialect

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// SQLite returns the dialect of a SQLite file, whose connection has the functions of package sqlite.
// A boolean is 0 or 1 there, and a date or a timestamp is its shortest ISO text, in UTC, which sorts as the values do.
func SQLite() *Dialect {
	return &Dialect{
		name: function.SQLite,
		features: []feature{
			filters, joins, projections, conditionals, aggregates, sorting, limits, nullsOrder, plainSubqueries, deepReferences,
			writes, definitions, upserts, insertReturning, updateReturning, deleteReturning, joinedReturning, selfReadingDeletes, simultaneousSets,
		},
		computes: oneOf(types.Bool, types.Int2, types.Int4, types.Int8, types.Float8, types.Text, types.Varchar, types.Bytea,
			types.Date, types.Timestamp, types.Timestamptz),
		typeName: sqliteAffinity, literal: sqliteLiteral, temporary: "temp.", private: "pgweir_",
		// A column may be named true.
		bareNull: true, numericTruth: true, eagerLogic: true,
		integerText: "CAST($1 AS TEXT)", likePattern: glob, defaultRow: "DEFAULT VALUES", longestRepeat: 1 << 13,
		tables: &plainTables{
			columnType: sqliteColumnType, numbered: "INTEGER NOT NULL", numbersKeyAlone: true,
			drops: []ddl.Kind{ddl.Table, ddl.View, ddl.Index}, truncate: "DELETE FROM",
		},
	}
}

// sqliteTypes avoids INTEGER, which as a primary key would turn NULL into a new number.
var sqliteTypes = map[types.OID]string{
	types.Bool: "BOOLEAN", types.Int2: "SMALLINT", types.Int4: "INT", types.Int8: "BIGINT", types.Float4: "REAL", types.Float8: "REAL",
	types.Numeric: "NUMERIC", types.Bytea: "BLOB", types.Date: "DATE", types.Timestamp: "TIMESTAMP", types.Timestamptz: "TIMESTAMPTZ",
	types.Text: "TEXT", types.Varchar: "TEXT", types.Bpchar: "TEXT", types.Name: "TEXT",
	types.UUID: "TEXT", types.Time: "TEXT", types.JSON: "TEXT", types.JSONB: "TEXT",
}

func sqliteColumnType(t types.Type, _ bool) string {
	if _, scale, ok := t.Digits(); ok {
		return word(scale >= 0, strings.ToUpper(t.String()))
	}
	return sqliteTypes[t.OID]
}

// sqliteAffinity keeps a numeric as text, which a column of any other affinity would round.
func sqliteAffinity(t types.Type) string {
	if t.OID == types.Numeric {
		return "TEXT"
	}
	return sqliteTypes[t.OID]
}

func sqliteLiteral(t types.Type, value types.Datum) string {
	switch v := value.(type) {
	case bool:
		return word(v, "1") + word(!v, "0")
	case int64:
		return signed(strconv.FormatInt(v, 10))
	case float64:
		return sqliteFloat(v)
	case numeric.Value:
		return word(v.IsFinite(), quoteText(v.String()))
	case []byte:
		return fmt.Sprintf("X'%x'", v)
	}
	text, ok := plainText(t, value)
	return word(ok, quoteText(text))
}

// sqliteFloat leaves to SQLite only the numbers with few digits, since it may misread the last bit of others.
func sqliteFloat(f float64) string {
	const fewDigits = 10
	text := strconv.FormatFloat(f, 'f', -1, 64)
	switch {
	case math.IsNaN(f):
		return ""
	case len(text) > fewDigits || math.IsInf(f, 0):
		return "pgweir_float(" + quoteText(strconv.FormatFloat(f, 'g', -1, 64)) + ")"
	}
	return signed(text + word(!strings.Contains(text, "."), ".0"))
}

// glob turns a pattern of LIKE into one of GLOB, which unlike SQLite's LIKE heeds case.
func glob(pattern string) string {
	var out strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case !escaped && r == '\\':
			escaped = true
			continue
		case !escaped && r == '%':
			out.WriteByte('*')
		case !escaped && r == '_':
			out.WriteByte('?')
		case r == '*' || r == '?' || r == '[':
			out.WriteString("[" + string(r) + "]")
		default:
			out.WriteRune(r)
		}
		escaped = false
	}
	return out.String()
}
