package dialect

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// DuckDB returns the dialect of the local engine. It holds values as package batch lays them out,
// so it is exact only for a plan that the engine has lowered to that layout.
func DuckDB() *Dialect {
	return &Dialect{
		name: function.DuckDB, features: append(sharedFeatures(), semiJoins),
		computes: func(types.Type) bool { return true }, typeName: duckType, literal: duckLiteral,
	}
}

// decimalWidth has one digit more than the numbers need, since all nines stand for NaN.
func decimalWidth(wide bool) int {
	if wide {
		return batch.Digits128 + 1
	}
	return batch.Digits64 + 1
}

func duckType(t types.Type) string {
	if scale, wide, ok := batch.Decimal(t); ok {
		return fmt.Sprintf("DECIMAL(%d,%d)", decimalWidth(wide), scale)
	}
	switch t.OID {
	case types.Bool:
		return "BOOLEAN"
	case types.Int2:
		return "SMALLINT"
	case types.Int4:
		return "INTEGER"
	case types.Int8, types.ObjectID, types.Time, types.Timestamp, types.Timestamptz:
		return "BIGINT"
	case types.Float4:
		return "FLOAT"
	case types.Float8:
		return "DOUBLE"
	case types.Text, types.Varchar, types.Bpchar, types.Name, types.JSON:
		return "VARCHAR"
	case types.Date:
		return "DATE"
	}
	return "BLOB"
}

func duckLiteral(t types.Type, value types.Datum) string {
	name := duckType(t)
	text := fmt.Sprint(value)
	switch v := value.(type) {
	case float64:
		text = strconv.FormatFloat(v, 'g', -1, 64)
	case datetime.Date:
		if text = map[datetime.Date]string{datetime.DateInfinity: "infinity", datetime.DateNegInfinity: "-infinity"}[v]; text == "" {
			return fmt.Sprintf("(DATE '2000-01-01' + CAST('%d' AS INTEGER))", int32(v))
		}
	case datetime.Time:
		text = strconv.FormatInt(int64(v), 10)
	case datetime.Timestamp:
		text = strconv.FormatInt(int64(v), 10)
	case numeric.Value:
		if scale, wide, ok := batch.Decimal(t); ok && v.IsNaN() {
			text = strings.Repeat("9", decimalWidth(wide)-scale) + "." + strings.Repeat("9", scale)
		}
	}
	if name == "BLOB" {
		return fmt.Sprintf("from_hex('%x')", t.Codec().AppendBinary(nil, value))
	}
	return "CAST(" + quoteText(text) + " AS " + name + ")"
}
