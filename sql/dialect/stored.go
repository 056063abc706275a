package dialect

import (
	"cmp"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// A source computes with a column in its exact form, which no index serves. So a condition is preceded by a wider one
// on the bare column: under a collation that ignores case, name = 'a' finds 'a' and 'A', and the exact test keeps 'a'.

// storedColumn is a table's column as it is stored.
type storedColumn struct {
	bare, collation string
	plan.ColumnForms
}

func (w *writer) tableColumn(qualifier string, table plan.Table, ordinal int) value {
	column := table.Schema().Columns[ordinal]
	bare := qualifier + "." + w.quote(column.Name)
	v := value{sql: bare, collation: column.Collation, origin: table.Name().Table + "." + column.Name, notNull: column.NotNull}
	if read := cmp.Or(column.Forms.Exact, column.Read); read != "" {
		v.sql = apply(read, bare)
	}
	if column.Forms.Exact != "" {
		v.stored = &storedColumn{bare: bare, collation: column.Collation, ColumnForms: column.Forms}
	}
	return v
}

// fetch spares the columns that only leave the source their exact forms.
func (w *writer) fetch(columns []plan.Column) {
	for _, c := range columns {
		if v := w.values[c.ID]; v.stored != nil {
			v.sql = apply(v.stored.Fetch, v.stored.bare)
			w.values[c.ID] = v
		}
	}
}

// lookedUp returns the column that e is, if an index could find its values.
func (w *writer) lookedUp(e plan.Expr) *storedColumn {
	switch e := e.(type) {
	case *plan.Call:
		if e.Func.Spellings[w.name] == "$1" {
			return w.lookedUp(e.Args[0])
		}
	case *plan.ColumnRef:
		if c := w.values[e.ID].stored; c != nil && c.Lookup != "" {
			return c
		}
	}
	return nil
}

// lookups returns conditions on bare columns that are true wherever cond, which has been written, is.
func (w *writer) lookups(cond plan.Expr) (conds []string) {
	switch e := cond.(type) {
	case *plan.Logic:
		for _, arg := range e.Args {
			if implied := w.lookups(arg); len(implied) > 0 {
				conds = append(conds, strings.Join(implied, " AND "))
			} else if e.Or {
				return nil
			}
		}
		if e.Or {
			return []string{"(" + strings.Join(conds, " OR ") + ")"}
		}
	case *plan.Quantified:
		if c := w.lookedUp(e.Left); c != nil && c.Keyed && !e.All {
			return c.orUnreadable(w.inList(c.bare, e, func(item *plan.Const) string { return w.sought(c, item) }))
		}
	case *plan.Call:
		if len(e.Args) == 2 && !plan.HasSubquery(e) {
			return w.comparisonLookups(e)
		}
	}
	return conds
}

func (w *writer) comparisonLookups(e *plan.Call) (conds []string) {
	role := e.Func.Role
	for side, arg := range e.Args {
		c, other := w.lookedUp(arg), e.Args[1-side]
		if c == nil {
			continue
		}
		compare := func(sql string) string {
			args := make([]value, 2)
			args[side].sql, args[1-side].sql = c.bare, sql
			return w.fill(w.spelling(e.Func), e, args)
		}
		constant, fixed := other.(*plan.Const)
		ordered := role >= function.Less && role <= function.GreaterEqual && c.collation == ""
		matched := e.Func.Name == "~~" && c.collation == "" // under some collations, MariaDB's index misses 'x🙂' for 'x%'
		switch twin := w.lookedUp(other); {
		case fixed && c.Keyed && (role == function.Equal || ordered || matched):
			return c.orUnreadable(compare(w.sought(c, constant)))
		case fixed || role != function.Equal:
		case twin != nil && twin.Lookup == c.Lookup:
			return []string{compare(twin.bare)}
		default:
			conds = append(conds, compare(apply(c.Lookup, w.expr(other).sql)))
		}
	}
	return conds
}

// sought spells a constant to compare a bare column with. Any character set has ASCII.
func (w *writer) sought(c *storedColumn, constant *plan.Const) string {
	if constant.Value == nil || isASCII(constant) {
		return w.bare(constant)
	}
	return apply(c.Lookup, w.bare(constant))
}

// orUnreadable lets through the values that are an error, so that a condition does not hide them.
func (c *storedColumn) orUnreadable(cond string) []string {
	if c.Unreadable != "" {
		cond = "(" + cond + " OR " + apply(c.Unreadable, c.bare) + ")"
	}
	return []string{cond}
}
