package dialect

import (
	"slices"
	"strconv"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// SQLite returns the dialect of a SQLite file. Only integers and text mean there what they mean in PostgreSQL.
func SQLite() *Dialect {
	return &Dialect{
		name: function.SQLite, features: []feature{filters, joins, aggregates, sorting, limits},
		computes: func(t types.Type) bool {
			return slices.Contains([]types.OID{types.Int2, types.Int4, types.Int8, types.Text, types.Varchar}, t.OID)
		},
		typeName: func(t types.Type) string {
			if t.Collatable() {
				return "TEXT"
			}
			return "INTEGER"
		},
		literal: func(_ types.Type, value types.Datum) string {
			if n, ok := value.(int64); ok {
				return "(" + strconv.FormatInt(n, 10) + ")"
			}
			return quoteText(value.(string))
		},
	}
}
