package dialect

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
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
	case *plan.Logic:
		return value{sql: "(" + strings.Join(sqlOf(w.exprs(e.Args)), " "+e.Keyword()+" ") + ")"}
	case *plan.Not:
		return value{sql: "(NOT " + w.expr(e.Arg).sql + ")"}
	case *plan.IsNull:
		return value{sql: "(" + w.expr(e.Arg).sql + " IS NULL)"}
	case *plan.Case:
		return w.caseExpr(e)
	case *plan.Coalesce:
		w.need(conditionals)
		args := w.exprs(e.Args)
		collation := w.reconcile(e.Args, args, false)
		return value{sql: "COALESCE(" + joinValues(args) + ")", collation: collation}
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

func (w *writer) exprs(exprs []plan.Expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = w.expr(e)
	}
	return values
}

func (w *writer) conjuncts(cond plan.Expr) []string { return sqlOf(w.exprs(plan.Conjuncts(cond))) }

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
		return value{sql: strings.ToUpper(strconv.FormatBool(truth))}
	}
	w.needType(c.T)
	v := value{collation: typeCollation(c.T, "")}
	switch array, _ := c.Value.(*types.Array); {
	case c.Value == nil:
		v.sql = "CAST(NULL AS " + w.typeName(c.T) + ")"
	case w.text == neverBytes && !isASCII(c):
		w.refuse("the source's encoding may lack a character of a constant")
	case array != nil && len(array.Elems) > maxLiteralArray && w.has(arrays) && !w.defining:
		w.params = append(w.params, Param{Type: c.T, Value: c.Value})
		v.sql = fmt.Sprint("$", len(w.params))
	default:
		v.sql = w.literal(c.T, c.Value)
	}
	return v
}

func (w *writer) spelling(f *function.Function) string {
	spelling := f.Spellings[w.name]
	if spelling == "" && w.defining {
		spelling = f.Spellings[function.PostgresStored]
	}
	if spelling == "" || w.lacks != nil && w.lacks(f) {
		w.refuse("a %s source does not compute %s as the gateway must", w.name, f.Signature())
	}
	return spelling
}

func (w *writer) call(e *plan.Call) value {
	if e.Func.Role == function.NextValue && w.catalog != "" {
		return value{sql: definer{w}.nextValue(e)}
	}
	template, args := w.spelling(e.Func), w.exprs(e.Args)
	if e.T.OID != types.Bool {
		w.needType(e.T)
	}
	collation := w.arguments(e.Func, e.Args, args)
	if e.Func.Variadic != 0 && (e.Func.Variadic != types.Any || e.Spread) {
		args[len(args)-1].sql = "VARIADIC " + args[len(args)-1].sql
	}
	return value{sql: w.fill(template, args, e.T), collation: typeCollation(e.T, collation)}
}

// fill replaces a template's $n, $* and $t. It never looks into what it has put in.
func (w *writer) fill(template string, args []value, t types.Type) string {
	var sql strings.Builder
	for {
		before, after, found := strings.Cut(template, "$")
		if sql.WriteString(before); !found {
			return sql.String()
		}
		switch template = after[1:]; after[0] {
		case '*':
			sql.WriteString(joinValues(args))
		case 't':
			sql.WriteString(w.typeName(t))
		default:
			template = strings.TrimLeft(after, "0123456789")
			n, _ := strconv.Atoi(after[:len(after)-len(template)])
			sql.WriteString(args[n-1].sql)
		}
	}
}

func (w *writer) caseExpr(e *plan.Case) value {
	w.need(conditionals)
	args := w.exprs(e.Args)
	collation, last := w.reconcile(e.Args, args, false), len(args)-1
	var sql strings.Builder
	for i := 0; i < last; i += 2 {
		sql.WriteString(" WHEN " + args[i].sql + " THEN " + args[i+1].sql)
	}
	return value{sql: "(CASE" + sql.String() + " ELSE " + args[last].sql + " END)", collation: collation}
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
	list, ok := e.InList()
	if !ok {
		w.need(arrays)
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = w.constant(&plan.Const{Value: item, T: e.Array.Type().Elem()}).sql
	}
	operator := " IN ("
	if e.All {
		operator = " NOT IN ("
	}
	return value{sql: "(" + w.expr(e.Left).sql + operator + strings.Join(items, ", ") + "))"}
}

func (w *writer) subquery(e *plan.Subquery) value {
	w.need(subqueries)
	switch e.Kind {
	case plan.ScalarSubquery:
		return value{sql: "(" + w.detached(e.Plan) + ")"}
	case plan.ExistsSubquery:
		return value{sql: "(EXISTS (" + w.render(w.node(e.Plan)) + "))"}
	}
	selecting := func(value plan.Expr) string {
		return w.detached(&plan.Project{Input: e.Plan, Outputs: []plan.Output{{Column: plan.Column{Type: value.Type()}, Expr: value}}})
	}
	if test, ok := e.Comparison(); ok {
		w.spelling(test.Func)
		left := []value{w.expr(test.Args[0])}
		w.arguments(test.Func, test.Args[:1], left)
		return value{sql: fmt.Sprintf("(%s %s ANY (%s))", left[0].sql, test.Func.Name, selecting(test.Args[1]))}
	}
	// TRUE if a row passes; else NULL if a row's test is NULL; else FALSE.
	const anyRow = "(SELECT CASE WHEN bool_or(%[1]s.c1) THEN TRUE WHEN count(*) > count(%[1]s.c1) THEN NULL ELSE FALSE END FROM (%[2]s) AS %[1]s)"
	return value{sql: fmt.Sprintf(anyRow, w.alias("t"), selecting(e.Test))}
}
