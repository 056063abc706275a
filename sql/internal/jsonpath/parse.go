package jsonpath

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/regex"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/jsonb"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// Parse reads a path.
func Parse(text string) (*Path, error) {
	tokens, err := tokenize(text)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 1 {
		return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, `invalid input syntax for type jsonpath: "%s"`, text)
	}
	p := &parser{tokens: tokens}
	path := &Path{strict: !p.accept("lax") && p.accept("strict")}
	path.root = p.operation(0)
	p.require(p.peek().kind == endToken)
	return path, p.err
}

// parser keeps its first error, after which it sees only the end of the input.
type parser struct {
	tokens []token
	err    error
	// filters and subscripts count those that enclose the next token.
	filters, subscripts int
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) take() token {
	t := p.peek()
	if t.kind != endToken {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) fail(err error) {
	if p.err == nil && err != nil {
		p.err, p.tokens = err, []token{{}}
	}
}

func (p *parser) require(ok bool) {
	if !ok && p.peek().kind == endToken {
		p.fail(syntaxError("syntax error at end"))
	} else if !ok {
		p.fail(syntaxError(`syntax error at or near "%s"`, p.peek().text))
	}
}

// syntax returns the symbol or the keyword that a token may be.
func (t token) syntax() string {
	if t.kind != symbolToken && t.kind != wordToken {
		return ""
	}
	return strings.ToLower(t.text)
}

func (p *parser) accept(syntax string) bool {
	found := p.peek().syntax() == syntax
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(syntax string) { p.require(p.accept(syntax)) }

func (p *parser) text() string {
	p.require(p.peek().kind == stringToken)
	return p.take().text
}

// operand checks that n is a predicate, or that it is none.
func (p *parser) operand(n *node, predicate bool) *node {
	p.require(n.isPredicate() == predicate)
	return n
}

func (p *parser) parenthesized(predicate bool) *node {
	p.expect("(")
	n := p.operand(p.operation(0), predicate)
	p.expect(")")
	return n
}

var infixKinds = map[string]kind{
	"||": or, "&&": and, "starts": startsWith, "like_regex": likeRegex,
	"==": comparison, "!=": comparison, "<": comparison, "<=": comparison, ">": comparison, ">=": comparison,
	"+": arithmetic, "-": arithmetic, "*": arithmetic, "/": arithmetic, "%": arithmetic,
}

// operation reads an expression or a predicate whose operators have a precedence above the given one.
func (p *parser) operation(above int) *node {
	left := p.unary()
	for {
		kind, isInfix := infixKinds[p.peek().syntax()]
		n := &node{kind: kind, text: p.peek().syntax()}
		precedence := n.precedence()
		if kind == likeRegex { // It binds as a comparison does, but prints without parentheses.
			precedence = (&node{kind: comparison}).precedence()
		}
		if !isInfix || precedence <= above {
			return left
		}
		logical := kind == or || kind == and
		n.args = []*node{p.operand(left, logical)}
		switch p.take(); kind {
		case likeRegex:
			p.regex(n)
		case startsWith:
			p.expect("with")
			p.require(p.peek().kind == stringToken || p.peek().kind == variableToken)
			n.text, n.args = "starts with", append(n.args, p.primary())
		default:
			n.args = append(n.args, p.operand(p.operation(precedence), logical))
		}
		left = n
	}
}

func (p *parser) regex(n *node) {
	n.value, n.text = jsonb.NewString(p.text()), ""
	var flags string
	if p.accept("flag") {
		flags = p.text()
	}
	const known = "ismxq"
	if rest := strings.TrimLeft(flags, known); rest != "" {
		p.fail(sqlerr.New(sqlerr.SyntaxError, "invalid input syntax for type jsonpath").
			WithDetail(`Unrecognized flag character "%.1s" in LIKE_REGEX predicate.`, rest))
	}
	has := func(flag rune) bool { return strings.ContainsRune(n.text, flag) }
	for _, flag := range known {
		if strings.ContainsRune(flags, flag) {
			n.text += string(flag)
		}
	}
	var options regex.Options
	if has('i') {
		options.Set('i')
	}
	switch {
	case has('q'):
		options.Set('q')
	case has('x'):
		p.fail(sqlerr.New(sqlerr.FeatureNotSupported, `XQuery "x" flag (expanded regular expressions) is not implemented`))
	default: // s lets a dot match a newline, and m lets ^ and $ match beside one.
		options.Set(map[string]rune{"": 'p', "s": 's', "m": 'n', "sm": 'w'}[strings.TrimPrefix(n.text, "i")])
	}
	var err error
	n.pattern, err = regex.Compile(n.value.Str(), options)
	p.fail(err)
}

func (p *parser) unary() *node {
	switch syntax := p.peek().syntax(); {
	case p.accept("!"):
		if p.peek().syntax() == "exists" {
			return &node{kind: not, args: []*node{p.unary()}}
		}
		return &node{kind: not, args: []*node{p.parenthesized(true)}}
	case p.accept("exists"):
		return &node{kind: exists, args: []*node{p.parenthesized(false)}}
	case p.accept("+") || p.accept("-"):
		arg := p.operand(p.unary(), false)
		if arg.kind != literal || arg.value.Kind() != jsonb.Number || arg.next != nil {
			return &node{kind: sign, text: syntax, args: []*node{arg}}
		}
		if syntax == "-" {
			arg.value = jsonb.NewNumber(arg.value.Number().Neg())
		}
		return arg
	case p.accept("("):
		n := p.operation(0)
		if p.expect(")"); n.isPredicate() && p.accept("is") {
			p.expect("unknown")
			return &node{kind: isUnknown, args: []*node{n}}
		}
		return p.accessors(n)
	}
	return p.accessors(p.primary())
}

func (p *parser) primary() *node {
	n := &node{text: p.peek().syntax()}
	switch t := p.peek(); {
	case t.kind == stringToken:
		n.value = jsonb.NewString(t.text)
	case t.kind == variableToken:
		n.kind, n.text = variable, t.text
	case t.kind == numberToken:
		number, err := numeric.Parse(t.text)
		n.value = jsonb.NewNumber(number)
		p.fail(err)
	case t.text == "true" || t.text == "false":
		n.value = jsonb.NewBool(t.text == "true")
	case n.text == "$":
		n.kind = document
	case n.text == "@":
		if n.kind = current; p.filters == 0 {
			p.fail(sqlerr.New(sqlerr.SyntaxError, "@ is not allowed in root expressions"))
		}
	case n.text == "last":
		if n.kind = last; p.subscripts == 0 {
			p.fail(sqlerr.New(sqlerr.SyntaxError, "LAST is allowed only in array subscripts"))
		}
	default:
		p.require(t.text == "null")
	}
	p.take()
	return n
}

// accessors adds those that follow to the end of a chain.
func (p *parser) accessors(head *node) *node {
	for tail := head; ; tail = tail.next {
		switch {
		case tail.next != nil:
		case p.accept("."):
			tail.next = p.dotted()
		case p.accept("["):
			tail.next = p.bracketed()
		case p.accept("?"):
			p.filters++
			tail.next = &node{kind: filter, args: []*node{p.parenthesized(true)}}
			p.filters--
		default:
			return head
		}
	}
}

func (p *parser) dotted() *node {
	if p.accept("*") {
		return &node{kind: anyMember, text: ".*"}
	}
	if p.accept("**") {
		n := &node{kind: descendants, to: lastLevel}
		if p.accept("{") {
			n.from = p.level()
			if n.to = n.from; p.accept("to") {
				n.to = p.level()
			}
			p.expect("}")
		}
		return n
	}
	p.require(p.peek().kind == wordToken || p.peek().kind == stringToken)
	name := p.take()
	isMethod := slices.Contains([]string{"abs", "ceiling", "datetime", "double", "floor", "keyvalue", "size", "type"}, name.syntax())
	if !isMethod || !p.accept("(") {
		return &node{kind: member, text: name.text}
	}
	n := &node{kind: method, text: name.syntax()}
	if n.text == "datetime" && p.peek().kind == stringToken {
		n.args = []*node{p.primary()}
	}
	p.expect(")")
	return n
}

func (p *parser) level() int {
	if p.accept("last") {
		return lastLevel
	}
	level, err := strconv.ParseInt(p.peek().text, 0, 32)
	p.require(p.peek().kind == numberToken && err == nil)
	p.take()
	return int(level)
}

func (p *parser) bracketed() *node {
	defer p.expect("]")
	if p.accept("*") {
		return &node{kind: anyElement, text: "[*]"}
	}
	n := &node{kind: subscripts}
	p.subscripts++
	for more := true; more; more = p.accept(",") {
		if n.args = append(n.args, p.operand(p.operation(0), false), nil); p.accept("to") {
			n.args[len(n.args)-1] = p.operand(p.operation(0), false)
		}
	}
	p.subscripts--
	return n
}
