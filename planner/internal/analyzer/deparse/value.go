package deparse

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// kind says when a printed expression needs parentheses, if it is printed pretty.
type kind uint8

const (
	atom     kind = iota // never: a column, a constant, or anything like a function call
	operator             // by precedence
	test                 // IS NULL, IS DISTINCT FROM or a subquery
	and
	or
	not
	other // always
)

// fragment is a printed expression.
type fragment struct {
	text string
	kind kind
	// symbol is an operator's.
	symbol string
}

// compound puts parentheses around an expression, unless pretty leaves those to its parent.
func (p *printer) compound(k kind, symbol string, parts ...string) fragment {
	return fragment{cat(only(!p.pretty, "("), cat(parts...), only(!p.pretty, ")")), k, symbol}
}

// within returns a fragment as the left or right operand of another.
func (p *printer) within(f, parent fragment, left bool) string {
	priority := map[string]int{"+": 1, "-": 1, "*": 2, "/": 2, "%": 2}
	logical := parent.kind == and || parent.kind == or
	simple := f.kind == atom
	switch f.kind {
	case operator, test:
		own, outer := priority[f.symbol], priority[parent.symbol]
		simple = logical || parent.kind == not || outer > 0 && (own > outer || own == outer && left)
	case and, not:
		simple = logical
	case or:
		simple = parent.kind == or
	}
	if simple || !p.pretty {
		return f.text
	}
	return cat("(", f.text, ")")
}

func typeName(t types.Type) string {
	if scalar := t.Scalar(); scalar.OID == types.Bpchar && t.Mod == types.NoMod {
		return "bpchar" + only(t.IsArray(), "[]") // "character" would mean character(1)
	}
	return t.String()
}

// cast is like a function call, but for a cast to or from text, which needs parentheses if its argument does.
func (p *printer) cast(f fragment, from, to types.Type) fragment {
	cast := fragment{text: cat(only(!p.pretty, "("), p.within(f, fragment{kind: other}, true), only(!p.pretty, ")"), "::", typeName(to))}
	if f.kind != atom && (from.Collatable() || to.Collatable()) && from.OID != types.Bool {
		cast.kind = other
	}
	return cast
}

// constant labels a value with its type, unless it would be read as that type anyway.
func (p *printer) constant(value types.Datum, t types.Type) fragment {
	label := "::" + typeName(t)
	if value == nil {
		return fragment{text: "NULL" + label}
	}
	switch text := string(t.Unconstrained().Codec().AppendText(nil, value, p.format)); {
	case t.OID == types.Bool:
		return fragment{text: only(value == true, "true") + only(value == false, "false")}
	case t.OID == types.Int4 && text[0] != '-':
		return fragment{text: text}
	case t.OID == types.Numeric && text[0] >= '0' && text[0] <= '9' && strings.Contains(text, "."):
		return fragment{text: text + only(t.Mod != types.NoMod, label)}
	default:
		return fragment{text: parser.QuoteString(text) + only(t.OID != types.Unknown, label)}
	}
}

// literal returns a constant without a type as the type that it was given, and anything else as it is.
func (p *printer) literal(e plan.Expr) plan.Expr {
	if typed := p.Converted[e]; typed != nil && e.Type().OID == types.Unknown {
		return typed
	}
	return e
}

// shown prints an expression with the casts that its place has applied.
func (p *printer) shown(node *pg.Node) fragment {
	if c := node.GetCollateClause(); c != nil {
		return p.collated(c, p.shown(c.Arg))
	}
	return p.withCasts(p.bare(node), p.Bound[node])
}

func (p *printer) text(node *pg.Node) string { return p.shown(node).text }

func (p *printer) withCasts(f fragment, e plan.Expr) fragment {
	for e = p.literal(e); p.Converted[e] != nil; e = p.Converted[e] {
		f = p.cast(f, e.Type(), p.Converted[e].Type())
	}
	return f
}

// hidingCast prints an expression without them.
func (p *printer) hidingCast(node *pg.Node) fragment {
	f := p.bare(node)
	if p.Converted[p.literal(p.Bound[node])] != nil {
		return fragment{text: p.within(f, fragment{kind: other}, true)}
	}
	return f
}

// value prints what the binder has made, which is either some node's or a column.
func (p *printer) value(e plan.Expr) fragment {
	if node := p.nodes[e]; node != nil {
		return p.shown(node)
	}
	return p.column(e)
}

func (p *printer) column(e plan.Expr) fragment {
	c, known := p.columnOf(e)
	giveUpIf(!known)
	return fragment{text: only(p.qualified && c.Entry != nil, parser.QuoteName(p.names[c.Entry])+".") + parser.QuoteName(c.Name)}
}

func (p *printer) columnOf(e plan.Expr) (c Column, known bool) {
	if ref, ok := e.(*plan.ColumnRef); ok {
		c, known = p.Columns[ref.ID]
	} else if node := p.nodes[e]; node == nil || node.GetColumnRef() != nil {
		for _, merged := range p.Merged {
			if plan.SameExpr(merged.Expr, e) {
				return Column{Name: merged.Name}, true
			}
		}
	}
	return c, known
}

// rowOf returns the entry of FROM that a name has stood for the whole row of, or nil.
func (p *printer) rowOf(e plan.Expr) (entry *pg.Node) {
	if _, isColumn := p.columnOf(e); isColumn || p.nodes[e].GetColumnRef() == nil || e.Type().OID != types.Record {
		return nil
	}
	for id := range plan.Reads(e) {
		if c, known := p.Columns[id]; known {
			giveUpIf(entry != nil && entry != c.Entry)
			entry = c.Entry
		}
	}
	return entry
}

// rowLabel returns the cast that keeps a whole row in a select list from being read as its columns.
func (p *printer) rowLabel(e plan.Expr) string {
	entry := p.rowOf(e)
	if table := p.Tables[entry.GetRangeVar()]; table != nil {
		return "::" + qualified(table)
	}
	return only(entry != nil, "::record")
}

func (p *printer) typeCast(node *pg.Node) fragment {
	arg, t := node.GetTypeCast().Arg, p.Bound[node].Type()
	from := p.Bound[arg]
	switch {
	case from == nil: // an array, which took its type from the cast
		return p.array(arg.GetAArrayExpr(), t)
	case from.Type().OID == types.Unknown:
		typed, ok := p.literal(from).(*plan.Const)
		giveUpIf(!ok)
		return p.constant(typed.Value, t)
	case from == p.Bound[node]:
		return p.bare(arg)
	}
	if c, ok := from.(*plan.Const); ok && c.T.OID == t.OID && c.T.Mod == types.NoMod {
		return p.constant(c.Value, t)
	}
	return p.cast(p.bare(arg), from.Type(), t)
}

func (p *printer) array(a *pg.A_ArrayExpr, t types.Type) fragment {
	giveUpIf(a == nil || slices.ContainsFunc(a.Elements, func(node *pg.Node) bool { return p.Bound[node] == nil }))
	return fragment{text: cat("ARRAY[", list(a.Elements, p.text), "]", only(len(a.Elements) == 0, "::"+typeName(t)))}
}
