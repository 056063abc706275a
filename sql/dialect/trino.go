package dialect

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// TrinoServer holds the facts about a Trino cluster that decide what it may be sent.
type TrinoServer struct {
	// KeepsScale says that arithmetic on decimals fails where it runs out of digits, and never drops any after the point.
	KeepsScale bool
}

var trinoDecimals = decimalLimits{precision: 38, scale: 38, checked: true}

// Trino returns the dialect of a Trino cluster, whose session is in UTC. A char(n) is a varchar without its padding there.
func Trino(server TrinoServer) *Dialect {
	// NaN equals nothing there, and -0 sorts before 0.
	noFloat := func(t types.Type) bool { return !oneOf(types.Float4, types.Float8)(t) }
	return &Dialect{
		name: function.Trino,
		features: []feature{
			filters, joins, fullJoins, projections, conditionals, aggregates, groupingSets, windows, sorting, limits,
			setOperations, valueLists, plainSubqueries, deepReferences, nullsOrder,
		},
		computes: func(t types.Type) bool { return trinoType(t) != "" }, sorts: noFloat, groups: noFloat,
		lacks: func(f *function.Function) bool {
			return !server.KeepsScale && f.Result == types.Numeric && (f.Kind == function.Operator || f.Role == function.Avg)
		},
		typeName: trinoType, literal: trinoLiteral, decimals: &trinoDecimals, distributed: true, unpadded: true,
		integerText: "CAST($1 AS VARCHAR)", likePattern: trinoPattern, longestRepeat: 1 << 13,
		// The name of a zone would leave open which instant an hour means that the clocks repeat.
		outgoing: map[types.OID]string{types.Timestamptz: "at_timezone($1, 'UTC')"},
	}
}

var trinoTypes = map[types.OID]string{
	types.Bool: "BOOLEAN", types.Int2: "SMALLINT", types.Int4: "INTEGER", types.Int8: "BIGINT", types.Float4: "REAL", types.Float8: "DOUBLE",
	types.Numeric: "DECIMAL(1)", types.Text: "VARCHAR", types.Varchar: "VARCHAR", types.Bpchar: "VARCHAR", types.Bytea: "VARBINARY", types.UUID: "UUID",
	types.Date: "DATE", types.Time: "TIME(6)", types.Timestamp: "TIMESTAMP(6)", types.Timestamptz: "TIMESTAMP(6) WITH TIME ZONE",
}

// trinoType returns "" for a type that Trino lacks. That of an unconstrained numeric serves only for NULL.
func trinoType(t types.Type) string {
	if precision, scale, ok := t.Digits(); ok {
		return word(scale >= 0 && scale <= precision && precision <= trinoDecimals.precision, fmt.Sprintf("DECIMAL(%d,%d)", precision, scale))
	}
	return trinoTypes[t.OID]
}

func trinoLiteral(t types.Type, value types.Datum) string {
	switch v := value.(type) {
	case bool:
		return strings.ToUpper(strconv.FormatBool(v))
	case int64:
		return word(v == math.MinInt64, fmt.Sprintf("BIGINT '%d'", v)) + word(v != math.MinInt64, signed(strconv.FormatInt(v, 10)))
	case float64:
		if t.OID == types.Float4 { // by way of a double, which holds it exactly
			return "CAST(" + trinoLiteral(types.Of(types.Float8), v) + " AS REAL)"
		}
		return "DOUBLE " + quoteText(strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), "Inf", "Infinity", 1))
	case numeric.Value:
		if d := numberDigits(v); !d.known || d.whole+d.scale > trinoDecimals.precision {
			return ""
		}
		return "DECIMAL " + quoteText(v.String())
	case []byte:
		return fmt.Sprintf("X'%x'", v)
	case datetime.Time:
		if v == datetime.MicrosPerDay {
			return ""
		}
	}
	text, ok := plainText(t, value)
	if t.OID == types.Timestamptz {
		text, t.OID = text+" UTC", types.Timestamp
	}
	keyword, _, _ := strings.Cut(trinoTypes[t.OID], "(")
	return word(ok, word(keyword != "VARCHAR", keyword+" ")+quoteText(text))
}

// trinoPattern drops the escapes before ordinary characters, which Trino does not take.
func trinoPattern(pattern string) string {
	var out strings.Builder
	escaped := false
	for _, r := range pattern {
		if escaped && strings.ContainsRune(`\%_`, r) {
			out.WriteByte('\\')
		}
		if escaped = !escaped && r == '\\'; !escaped {
			out.WriteRune(r)
		}
	}
	return out.String()
}
