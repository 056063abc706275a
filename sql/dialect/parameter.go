package dialect

import (
	"fmt"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// parameter writes a parameter whose argument comes later. It has one number wherever it stands, as GROUP BY needs.
func (w *writer) parameter(p *plan.Param) value {
	if w.name != function.Postgres || w.text == neverBytes || w.defining {
		w.refuse("the source must see a parameter's value to be known to take it")
	}
	w.needType(p.Type())
	i := slices.IndexFunc(w.params, func(known Param) bool { return known.Number == p.Number })
	if i < 0 {
		i, w.params = len(w.params), append(w.params, Param{Type: p.Type(), Number: p.Number})
	}
	return value{sql: fmt.Sprint("$", i+1), collation: typeCollation(p.Type(), "")}
}
