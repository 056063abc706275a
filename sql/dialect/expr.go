package dialect

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// maxLiteralArray is the longest array that is written out; a longer one travels as a parameter.
const maxLiteralArray = 100

// expr writes an expression, in parentheses wherever precedence could matter.
func (w *writer) expr(e plan.Expr) value {
	switch e := e.(type) {
	case *plan.ColumnRef:
		w.needType(e.T)
		return w.column(e)
	case *plan.Const:
		return w.constant(e)
	case *plan.Call:
		return w.call(e)
	case *plan.Param:
		return w.parameter(e)
	case *plan.Logic:
		return w.logic(e)
	case *plan.Not:
		return value{sql: "(NOT " + w.expr(e.Arg).sql + ")"}
	case *plan.IsNull:
		return value{sql: "(" + w.expr(e.Arg).sql + " IS NULL)"}
	case *plan.Case:
		return w.caseExpr(e)
	case *plan.Coalesce:
		w.need(conditionals)
		w.needUnguarded(e.Args)
		args := w.exprs(e.Args)
		collation := w.reconcile(e.Args, args, false)
		return value{sql: "COALESCE(" + joinValues(args) + ")", collation: collation, digits: w.either(e.Args, args, e.T)}
	case *plan.Quantified:
		return w.quantified(e)
	case *plan.Subquery:
		return w.subquery(e)
	case *plan.AggregateCall:
		return w.aggregateCall(e)
	case *plan.Grouping:
		return value{sql: "GROUPING(" + w.columnList(e.Keys) + ")"}
	}
	w.refuse("a value that is computed once and used several times stays local")
	return value{}
}

func (w *writer) logic(e *plan.Logic) value {
	args := sqlOf(w.exprs(e.Args))
	sql := "(" + strings.Join(args, " "+e.Keyword()+" ") + ")"
	if w.eagerLogic && slices.ContainsFunc(e.Args[1:], plan.CanFail) { // an earlier term may be a later one's guard
		var settled string
		for _, arg := range args[:len(args)-1] {
			w.repeat(arg)
			settled += " WHEN " + word(!e.Or, "NOT ") + arg + " THEN " + w.truth(e.Or)
		}
		sql = "(CASE" + settled + " ELSE " + sql + " END)"
	}
	return value{sql: sql}
}

// repeat refuses to write long SQL a second time.
func (w *writer) repeat(sql string) {
	if w.longestRepeat > 0 && len(sql) > w.longestRepeat {
		w.refuse("the expression would be too long for a %s source", w.name)
	}
}

func (w *writer) exprs(exprs []plan.Expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = w.expr(e)
	}
	return values
}

// conjuncts writes a condition under which NULL and FALSE mean the same.
func (w *writer) conjuncts(cond plan.Expr) (written []string) {
	for _, conjunct := range plan.Conjuncts(cond) {
		exact := w.expr(conjunct).sql
		written = append(append(written, w.lookups(conjunct)...), exact)
	}
	return written
}

func sqlOf(values []value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.sql
	}
	return texts
}

func joinValues(values []value) string { return strings.Join(sqlOf(values), ", ") }

func (w *writer) needType(t types.Type) {
	if !w.computes(t) {
		w.refuse("a %s source does not compute with type %s as PostgreSQL does", w.name, t.OID)
	}
}

func (w *writer) column(ref *plan.ColumnRef) value {
	v, ok := w.values[ref.ID]
	if !ok {
		w.refuse("it reads a column of an enclosing query that runs locally")
	}
	return v
}

func (w *writer) constant(c *plan.Const) value {
	if truth, ok := c.Value.(bool); ok {
		return value{sql: w.truth(truth)}
	}
	w.needType(c.T)
	v := value{collation: typeCollation(c.T, "")}
	switch array, _ := c.Value.(*types.Array); {
	case c.Value == nil:
		v.sql = w.Literal(c.T, nil)
	case w.unsignedZero && c.Value == 0.0 && math.Signbit(c.Value.(float64)):
		w.refuse("a %s source would drop the sign of -0", w.name)
	case w.text == neverBytes && !isASCII(c):
		w.refuse("the source's encoding may lack a character of a constant")
	case array != nil && len(array.Elems) > maxLiteralArray && w.has(arrays) && !w.defining:
		w.params = append(w.params, Param{Type: c.T, Value: c.Value})
		v.sql = fmt.Sprint("$", len(w.params))
	default:
		if v.sql, v.digits = w.bare(c), w.digitsOf(c); c.T.Collatable() {
			v.sql = apply(w.exactText, v.sql)
		}
	}
	return v
}

// bare spells a constant that takes its collation from what it meets.
func (w *writer) bare(c *plan.Const) string {
	sql := w.Literal(c.T, c.Value)
	if w.defining && w.tables != nil && w.tables.text != nil && c.Value != nil && (c.T.Collatable() || oneOf(types.JSON, types.JSONB)(c.T)) {
		text, _ := plainText(c.T, c.Value)
		sql = w.tables.text(text)
	}
	if sql == "" || w.defining && w.private != "" && strings.HasPrefix(sql, w.private) {
		w.refuse("a %s source cannot hold one of the constants of type %s", w.name, c.T.OID)
	}
	return sql
}

func (w *writer) caseExpr(e *plan.Case) value {
	w.need(conditionals)
	w.needUnguarded(e.Args)
	args := w.exprs(e.Args)
	collation, last := w.reconcile(e.Args, args, false), len(args)-1
	var sql strings.Builder
	outcomes, results := []plan.Expr{e.Args[last]}, []value{args[last]}
	for i := 0; i < last; i += 2 {
		sql.WriteString(" WHEN " + args[i].sql + " THEN " + args[i+1].sql)
		outcomes, results = append(outcomes, e.Args[i+1]), append(results, args[i+1])
	}
	return value{sql: "(CASE" + sql.String() + " ELSE " + args[last].sql + " END)", collation: collation, digits: w.either(outcomes, results, e.T)}
}

func (w *writer) quantified(e *plan.Quantified) value {
	w.spelling(e.Op)
	if w.has(arrays) {
		args := w.exprs(e.Operands())
		w.arguments(e.Op, e.Operands(), args)
		if _, isSubquery := e.Array.(*plan.Subquery); isSubquery {
			args[1].sql = "CAST(" + args[1].sql + " AS " + w.typeName(e.Array.Type()) + ")" // or it would compare with the rows
		}
		return value{sql: fmt.Sprintf("(%s %s %s (%s))", args[0].sql, e.Op.Name, e.Keyword(), args[1].sql)}
	}
	return value{sql: w.inList(w.expr(e.Left).sql, e, func(item *plan.Const) string {
		if w.exactText != "" { // the left side has settled the collation
			return w.bare(item)
		}
		return w.constant(item).sql
	})}
}

func (w *writer) inList(left string, e *plan.Quantified, spell func(*plan.Const) string) string {
	list, ok := e.InList()
	if !ok || w.distributed && (len(list) > longestList || !w.groups(e.Left.Type()) || !w.groups(e.Array.Type().Elem())) {
		w.need(arrays)
	}
	return "(" + left + word(e.All, " NOT") + " IN (" + listOf(list, func(item types.Datum) string {
		return spell(&plan.Const{Value: item, T: e.Array.Type().Elem()})
	}) + "))"
}
