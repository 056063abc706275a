package explain

import (
	"fmt"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

func joined[T any](items []T, text func(T) string) string {
	return strings.Join(texts(items, text), ", ")
}

func texts[T any](items []T, text func(T) string) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = text(item)
	}
	return all
}

func (p *printer) list(exprs []plan.Expr) string { return joined(exprs, p.expr) }

func (p *printer) name(id plan.ColumnID) string {
	if name := p.names[id]; name != "" && name != "?column?" {
		return name
	}
	return fmt.Sprint("#", id)
}

func (p *printer) sortKey(key plan.SortKey) string {
	if key.Descending {
		return p.expr(key.Expr) + " DESC"
	}
	return p.expr(key.Expr)
}

// expr prints an expression for people; nothing reads it back.
func (p *printer) expr(e plan.Expr) string {
	args := texts(e.Operands(), p.expr)
	name := strings.ToUpper(strings.TrimPrefix(fmt.Sprintf("%T", e), "*plan."))
	switch e := e.(type) {
	case *plan.ColumnRef:
		return p.name(e.ID)
	case *plan.Const:
		return p.constant(e)
	case *plan.Logic:
		return "(" + strings.Join(args, " "+e.Keyword()+" ") + ")"
	case *plan.IsNull:
		return "(" + args[0] + " IS NULL)"
	case *plan.Quantified:
		return fmt.Sprintf("(%s %s %s (%s))", args[0], e.Op.Name, e.Keyword(), args[1])
	case *plan.Call:
		if name = e.Func.Name; e.Func.Kind == function.Cast {
			return args[0] + "::" + e.T.String()
		}
		if e.Func.Kind == function.Operator && len(args) == 2 {
			return fmt.Sprintf("(%s %s %s)", args[0], name, args[1])
		}
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func (p *printer) constant(c *plan.Const) string {
	const longest = 60
	if c.Value == nil {
		return "NULL"
	}
	if truth, ok := c.Value.(bool); ok {
		return fmt.Sprint(truth)
	}
	text := []rune(string(c.T.Codec().AppendText(nil, c.Value, p.format)))
	if len(text) > longest {
		text = append(text[:longest], '…')
	}
	if c.T.OID.Category() == types.CategoryNumeric {
		return string(text)
	}
	return "'" + strings.ReplaceAll(string(text), "'", "''") + "'"
}
