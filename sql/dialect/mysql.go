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

// MySQLSortedLength is the most characters of text by which a MySQL source is asked to sort or group.
// The connection's max_sort_length has to cover them.
const MySQLSortedLength = 1024

// MySQLServer holds the facts about a MySQL or MariaDB source that decide what it may be sent.
type MySQLServer struct{ MariaDB bool }

// Collation names the one that compares by bytes, trailing spaces too.
func (s MySQLServer) Collation() string {
	if s.MariaDB {
		return "utf8mb4_nopad_bin"
	}
	return "utf8mb4_0900_bin"
}

var mysqlDecimals = decimalLimits{precision: 65, scale: 30}

// MySQL returns the dialect of a MySQL or MariaDB source, whose connection is strict, is in UTC and has the server's Collation.
func MySQL(server MySQLServer) *Dialect {
	d := &Dialect{
		name: function.MySQL,
		features: []feature{
			filters, joins, projections, conditionals, aggregates, sorting, limits,
			writes, definitions, defaultValues, targetsInJoins,
		},
		computes: oneOf(types.Bool, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric, types.Text,
			types.Varchar, types.Bpchar, types.Bytea, types.Date, types.Timestamp, types.Timestamptz),
		sorts: mysqlSorts,
		// It tells 0 from -0.
		groups:   func(t types.Type) bool { return mysqlSorts(t) && !oneOf(types.Float4, types.Float8)(t) },
		typeName: server.heldType, literal: mysqlLiteral, nameQuote: "`", bareNull: true, unpadded: true, unsignedZero: true, decimals: &mysqlDecimals,
		exactText: "$1 COLLATE " + server.Collation(), integerText: "CAST(CAST($1 AS SIGNED) AS CHAR) COLLATE " + server.Collation(),
		likePattern: func(pattern string) string { return pattern },
		defaultRow:  "() VALUES ()", longestRepeat: 1 << 13, private: "@@",
		tables: &plainTables{
			columnType: server.columnType, text: server.definedText, numbered: "$1 NOT NULL AUTO_INCREMENT", schemas: true,
			drops: []ddl.Kind{ddl.Table, ddl.View, ddl.Schema}, truncate: "TRUNCATE TABLE",
		},
	}
	if server.MariaDB { // MySQL 9.6 loses rows at an IN list of times, and at some subqueries beside an outer join
		common := d.computes
		d.computes = func(t types.Type) bool { return common(t) || t.OID == types.Time }
		d.features = append(d.features, plainSubqueries, insertReturning, deleteReturning, simultaneousSets)
	} else { // it may round the last microsecond of a day up to the next
		d.lacks = func(f *function.Function) bool {
			return f.Kind == function.Cast && f.Args[0] == types.Timestamp && f.Result == types.Date
		}
	}
	return d
}

func mysqlSorts(t types.Type) bool {
	length, bounded := t.Length()
	return bounded && length <= MySQLSortedLength || !t.Collatable() && t.OID != types.Bytea
}

// mysqlTypes has those without a modifier. An unconstrained numeric gets the most digits that there are.
var mysqlTypes = map[types.OID]string{
	types.Bool: "BOOLEAN", types.Int2: "SMALLINT", types.Int4: "INT", types.Int8: "BIGINT", types.Float4: "FLOAT", types.Float8: "DOUBLE",
	types.Numeric: "DECIMAL(65,30)", types.Bytea: "LONGBLOB", types.Date: "DATE", types.JSON: "JSON", types.JSONB: "JSON",
	types.Text: "LONGTEXT", types.Varchar: "LONGTEXT", types.Bpchar: "LONGTEXT", types.Name: "VARCHAR(63)", types.UUID: "VARCHAR(36)",
	types.Time: "TIME(6)", types.Timestamp: "DATETIME(6)", types.Timestamptz: "TIMESTAMP(6)",
}

// heldType is that of a column which only passes values on, and so need not have the narrow range of TIMESTAMP.
func (s MySQLServer) heldType(t types.Type) string {
	if t.OID == types.Timestamptz {
		t.OID = types.Timestamp
	}
	if t.OID != types.Numeric {
		t = t.Unconstrained() // the lengths of VARCHARs count towards the size of a row
	}
	return s.columnType(t, false)
}

func (s MySQLServer) columnType(t types.Type, keyed bool) string {
	const longestChar, longestVarchar, keyLength = 255, 4000, 255
	name := mysqlTypes[t.OID]
	length, bounded := t.Length()
	switch precision, scale, ok := t.Digits(); {
	case ok && (scale < 0 || scale > precision || !mysqlDecimals.hold(digits{known: true, whole: precision - scale, scale: scale})):
		return ""
	case ok:
		name = fmt.Sprintf("DECIMAL(%d,%d)", precision, scale)
	case bounded && t.OID == types.Bpchar && length <= longestChar:
		name = fmt.Sprintf("CHAR(%d)", length)
	case bounded && length <= longestVarchar:
		name = fmt.Sprintf("VARCHAR(%d)", length)
	case keyed && name == "LONGTEXT":
		name = fmt.Sprintf("VARCHAR(%d)", keyLength)
	case keyed && name == "LONGBLOB":
		name = fmt.Sprintf("VARBINARY(%d)", keyLength)
	case t.Mod != types.NoMod:
		name = strings.Replace(name, "(6)", fmt.Sprintf("(%d)", t.Mod), 1)
	}
	if name != "" && t.Collatable() || t.OID == types.UUID {
		name += " CHARACTER SET utf8mb4 COLLATE " + s.Collation()
	}
	return name
}

// definedText is in hexadecimal unless it is plain, since the servers lose quotes and backslashes when they store an expression.
func (s MySQLServer) definedText(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '\'' || r == '\\' }) {
		return quoteText(text)
	}
	return fmt.Sprintf("(CONVERT(X'%x' USING utf8mb4) COLLATE %s)", text, s.Collation())
}

func mysqlLiteral(t types.Type, value types.Datum) string {
	switch v := value.(type) {
	case bool:
		return strings.ToUpper(strconv.FormatBool(v))
	case int64:
		return signed(strconv.FormatInt(v, 10))
	case float64:
		return word(!math.IsNaN(v) && !math.IsInf(v, 0), signed(strconv.FormatFloat(v, 'e', -1, 64)))
	case numeric.Value:
		return word(v.IsFinite() && mysqlDecimals.hold(numberDigits(v)), signed(v.String()))
	case []byte:
		return fmt.Sprintf("X'%x'", v)
	}
	text, ok := plainText(t, value)
	keyword := map[types.OID]string{types.Date: "DATE ", types.Time: "TIME ", types.Timestamp: "TIMESTAMP ", types.Timestamptz: "TIMESTAMP "}[t.OID]
	if strings.Contains(text, `\`) { // in quotes, what a backslash means would depend on sql_mode
		return fmt.Sprintf("_utf8mb4 X'%x'", text)
	}
	return word(ok, keyword+quoteText(text))
}

// signed keeps a minus sign from meeting another, with which it could begin a comment.
func signed(number string) string {
	if number[0] == '-' {
		return "(" + number + ")"
	}
	return number
}
