// Package jsonpath reads, prints and evaluates the SQL/JSON path language of PostgreSQL 16.
package jsonpath

import (
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/regex"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// Path is a parsed path. It is not safe for concurrent use.
type Path struct {
	strict bool
	root   *node
}

type kind uint8

const (
	literal  kind = iota
	variable      // $name
	document      // $
	current       // @
	last

	member      // .name
	anyMember   // .*
	anyElement  // [*]
	subscripts  // [a, b to c]
	descendants // .**
	filter      // ?(…)
	method      // .name()

	sign
	arithmetic

	// The kinds from here on are predicates.
	or
	and
	comparison
	startsWith
	likeRegex
	not
	isUnknown
	exists
)

// node yields items, each of which goes on to next.
type node struct {
	kind kind
	// text is a name, an operator, or the flags of a regular expression.
	text  string
	value jsonb.Value
	// args are the operands. Subscripts have two each, the second nil unless it is a range.
	args     []*node
	from, to int // the levels of descendants
	pattern  *regex.Regexp
	next     *node
}

// lastLevel is the level of descendants that is written "last".
const lastLevel = math.MaxInt

func (n *node) isPredicate() bool { return n.kind >= or && n.next == nil }

// precedence says how tightly an operator binds.
func (n *node) precedence() int {
	switch {
	case n.kind == or:
		return 1
	case n.kind == and:
		return 2
	case n.kind == comparison || n.kind == startsWith:
		return 3
	case n.kind == arithmetic && strings.Contains("+-", n.text):
		return 4
	case n.kind == arithmetic:
		return 5
	case n.kind == sign:
		return 6
	}
	return 7
}

// String returns the path as PostgreSQL prints it.
func (p *Path) String() string { return p.print(&printer{}) }

// Exact is String with the parentheses that PostgreSQL loses in 1 + ($ * 2).abs(), so that it reads back the same.
func (p *Path) Exact() string { return p.print(&printer{exact: true}) }

func (p *Path) print(out *printer) string {
	if p.strict {
		out.WriteString("strict ")
	}
	out.chain(p.root, true)
	return out.String()
}

type printer struct {
	strings.Builder
	exact bool
}

func quote(s string) string { return jsonb.NewString(s).String() }

func (p *printer) chain(n *node, parenthesize bool) {
	isOperator := n.kind >= sign && n.kind <= likeRegex
	isNumber := n.kind == literal && n.value.Kind() == jsonb.Number
	if isOperator && parenthesize || n.next != nil && (isNumber || p.exact && n.kind >= sign) {
		p.WriteByte('(')
		p.node(n)
		p.WriteByte(')')
	} else {
		p.node(n)
	}
	for n = n.next; n != nil; n = n.next {
		p.node(n)
	}
}

func (p *printer) node(n *node) {
	operand := func(i int) { p.chain(n.args[i], n.args[i].precedence() <= n.precedence()) }
	enclosed := func(before, after string) {
		p.WriteString(before)
		for _, arg := range n.args {
			p.chain(arg, false)
		}
		p.WriteString(after)
	}
	switch n.kind {
	case literal:
		p.WriteString(n.value.String())
	case variable:
		p.WriteString("$" + quote(n.text))
	case member:
		p.WriteString("." + quote(n.text))
	case document, current, last, anyMember, anyElement:
		p.WriteString(n.text)
	case subscripts:
		p.subscripts(n.args)
	case descendants:
		p.WriteString(".**" + levels(n.from, n.to))
	case filter:
		enclosed("?(", ")")
	case method:
		enclosed("."+n.text+"(", ")")
	case not:
		enclosed("!(", ")")
	case isUnknown:
		enclosed("(", ") is unknown")
	case exists:
		enclosed("exists (", ")")
	case sign:
		p.WriteString(n.text)
		operand(0)
	case likeRegex:
		operand(0)
		if p.WriteString(" like_regex " + n.value.String()); n.text != "" {
			p.WriteString(" flag " + quote(n.text))
		}
	default:
		operand(0)
		p.WriteString(" " + n.text + " ")
		operand(1)
	}
}

func (p *printer) subscripts(bounds []*node) {
	for i, bound := range bounds {
		switch {
		case bound == nil:
			continue
		case i == 0:
			p.WriteByte('[')
		case i%2 == 0:
			p.WriteByte(',')
		default:
			p.WriteString(" to ")
		}
		p.chain(bound, false)
	}
	p.WriteByte(']')
}

func levels(from, to int) string {
	name := func(level int) string {
		if level == lastLevel {
			return "last"
		}
		return strconv.Itoa(level)
	}
	switch {
	case from == 0 && to == lastLevel:
		return ""
	case from == to:
		return "{" + name(from) + "}"
	}
	return "{" + name(from) + " to " + name(to) + "}"
}
