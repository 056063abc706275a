package dialect

import (
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/internal/spell"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

func (w *writer) spelling(f *function.Function) string {
	spelling := f.Spellings[w.name]
	if w.defining && (spelling == "" || w.private != "" && strings.Contains(spelling, w.private)) {
		spelling = f.Spellings[spell.StoredKey(w.name)]
	}
	if spelling == "" || w.lacks != nil && w.lacks(f) {
		w.refuse("a %s source does not compute %s as the gateway must", w.name, f.Signature())
	}
	return spelling
}

// callSpelling prefers a spelling for the field that a call names.
func (w *writer) callSpelling(e *plan.Call) string {
	if len(e.Args) > 0 {
		if constant, fixed := e.Args[0].(*plan.Const); fixed {
			if field, ok := constant.Value.(string); ok && e.Func.Spellings[spell.FieldKey(w.name, field)] != "" {
				return e.Func.Spellings[spell.FieldKey(w.name, field)]
			}
		}
	}
	return w.spelling(e.Func)
}

func (w *writer) call(e *plan.Call) value {
	if e.Func.Role == function.NextValue && w.catalog != "" && w.tables == nil {
		return value{sql: definer{w}.nextValue(e)}
	}
	template, args := w.callSpelling(e), w.exprs(e.Args)
	if template == spell.Quotient {
		args[0].digits, args[1].digits = digitsIn(e.Args[0], args[0]), digitsIn(e.Args[1], args[1])
		return w.quotient(args[0], args[1])
	}
	if e.T.OID != types.Bool {
		w.needType(e.T)
	}
	collation := w.arguments(e.Func, e.Args, args)
	if e.Func.Variadic != 0 && (e.Func.Variadic != types.Any || e.Spread) {
		args[len(args)-1].sql = "VARIADIC " + args[len(args)-1].sql
	}
	v := value{sql: w.fill(template, e, args), collation: typeCollation(e.T, collation), digits: w.measure(e.Func, e.Args, args, e.T)}
	if template == "$1" {
		v.origin, v.stored, v.notNull = args[0].origin, args[0].stored, args[0].notNull
	}
	return v
}

// fill replaces a template's placeholders. It never looks into what it has put in.
func (w *writer) fill(template string, e *plan.Call, args []value) string {
	var sql strings.Builder
	used := map[int]bool{}
	number := func(text string) int {
		template = strings.TrimLeft(text, "0123456789")
		n, _ := strconv.Atoi(text[:len(text)-len(template)])
		if used[n] {
			w.repeat(args[n-1].sql)
		}
		used[n] = true
		return n - 1
	}
	for {
		before, after, found := strings.Cut(template, "$")
		if sql.WriteString(before); !found {
			return sql.String()
		}
		switch template = after[1:]; after[0] {
		case '*':
			sql.WriteString(joinValues(args))
		case 't':
			sql.WriteString(w.typeName(e.T))
		case 's':
			i := number(template)
			sql.WriteString(w.asText(e.Args[i].Type(), args[i]))
		case 'p':
			sql.WriteString(w.pattern(e.Args[number(template)]))
		default:
			sql.WriteString(args[number(after)].sql)
		}
	}
}

func (w *writer) asText(t types.Type, v value) string {
	if !oneOf(types.Int2, types.Int4, types.Int8)(t) {
		w.refuse("a %s source does not print type %s as PostgreSQL does", w.name, t.OID)
	}
	return apply(w.integerText, v.sql)
}

func (w *writer) pattern(e plan.Expr) string {
	c, _ := e.(*plan.Const)
	if c == nil || c.Value == nil {
		w.refuse("a computed pattern is not sent to a %s source", w.name)
	}
	pattern := c.Value.(string)
	if escapes := len(pattern) - len(strings.TrimRight(pattern, `\`)); escapes%2 == 1 {
		w.refuse("the pattern ends with its escape character")
	}
	return w.bare(&plan.Const{Value: w.likePattern(pattern), T: c.T})
}
