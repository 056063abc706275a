package dialect

import (
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// sortKeys leaves constants out: they order nothing, and a number would name a position.
func (w *writer) sortKeys(keys []plan.SortKey) string {
	var written []string
	for _, key := range keys {
		if _, constant := key.Expr.(*plan.Const); !constant {
			written = append(written, w.sortKey(key))
		}
	}
	return strings.Join(written, ", ")
}

func (w *writer) sortKey(key plan.SortKey) string {
	w.needWhole(w.sorts, "sort", key.Expr)
	v := w.ordered(key.Expr.Type(), w.expr(key.Expr))
	if w.has(nullsOrder) {
		return v.sql + direction(key)
	}
	// Such an engine takes NULL for the least value. An index serves only that order.
	sql := v.sql + word(key.Descending, " DESC")
	if v.notNull || key.NullsFirst != key.Descending {
		return sql
	}
	return "(" + v.sql + " IS NULL)" + word(key.NullsFirst, " DESC") + ", " + sql
}

// needWhole refuses a value that the engine would sort or group by only a part of, or otherwise than PostgreSQL.
func (w *writer) needWhole(can func(types.Type) bool, verb string, e plan.Expr) {
	if call, ok := e.(*plan.Call); ok && call.Func.Role == function.Widen {
		e = call.Args[0]
	}
	if can != nil && !can(e.Type()) {
		w.refuse("a %s source does not %s every value of type %s as PostgreSQL does", w.name, verb, e.Type())
	}
}

func direction(key plan.SortKey) (sql string) {
	if key.Descending {
		sql = " DESC"
	}
	if key.NullsFirst {
		return sql + " NULLS FIRST"
	}
	return sql + " NULLS LAST"
}
