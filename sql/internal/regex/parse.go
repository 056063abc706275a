package regex

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// The causes of an invalid expression, in PostgreSQL's words.
const (
	badBackref    = "invalid backreference number"
	badBraces     = "braces {} not balanced"
	badBrackets   = "brackets [] not balanced"
	badClass      = "invalid character class"
	badCollating  = "invalid collating element"
	badCount      = "invalid repetition count(s)"
	badEscape     = `invalid escape \ sequence`
	badOption     = "invalid embedded option"
	badParens     = "parentheses () not balanced"
	badQuantifier = "quantifier operand invalid"
	badRange      = "invalid character range"
	tooComplex    = "regular expression is too complex"
)

const (
	maxCount = 255
	// maxAtoms also bounds the depth of the tree, and so of every recursion over it.
	maxAtoms = 50_000
	digits   = "0123456789"
)

type parser struct {
	Options
	rest string
	// groups has nil for a group that is still open.
	groups       []*node
	atoms        int
	inLookaround bool
	// err is the first failure. It also empties rest, which ends every loop.
	err error
}

func (p *parser) fail(cause string) { p.abort(invalid(cause)) }

func (p *parser) abort(err error) {
	if p.rest = ""; p.err == nil {
		p.err = err
	}
}

func (p *parser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// at reports whether one of the ASCII characters comes next.
func (p *parser) at(chars string) bool {
	return p.rest != "" && strings.IndexByte(chars, p.rest[0]) >= 0
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

// skipSpace skips the white space and the comments of the expanded syntax.
func (p *parser) skipSpace() {
	for p.expanded && p.at(" \t\n\v\f\r#") {
		if p.next() == '#' {
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		}
	}
}

func (p *parser) skipComments() {
	for p.skipSpace(); p.accept("(?#"); p.skipSpace() {
		_, p.rest, _ = strings.Cut(p.rest, ")")
	}
}

func (p *parser) parse() *node {
	if p.literal && (p.expanded || p.stopAtNewline || p.anchorAtNewline) {
		p.fail("invalid argument to regex function")
	}
	if !p.literal && !p.posix {
		p.prefixes()
	}
	if p.posix {
		p.abort(sqlerr.Unsupported("the basic or extended syntax of regular expressions (flag b or e)"))
	}
	if p.literal {
		text := &node{kind: kindSequence}
		for p.rest != "" && p.count() {
			text.children = append(text.children, p.char(p.next()))
		}
		return text
	}
	root := p.alternation()
	if p.rest != "" {
		p.fail(badParens)
	}
	return root
}

func (p *parser) prefixes() {
	if p.literal = p.accept("***="); p.literal {
		return
	}
	if p.accept("***?") {
		p.fail("invalid regexp (reg version 0.8)")
	}
	p.accept("***:")
	if len(p.rest) < 3 || p.rest[:2] != "(?" || !isLetter(rune(p.rest[2])) {
		return
	}
	for p.rest = p.rest[2:]; !p.accept(")") && p.err == nil; {
		if !p.Set(p.next()) {
			p.fail(badOption)
		}
	}
}

func (p *parser) count() bool {
	if p.atoms++; p.atoms > maxAtoms {
		p.fail(tooComplex)
	}
	return p.err == nil
}

func (p *parser) alternation() *node {
	var branches []*node
	for more := true; more; more = p.accept("|") {
		var pieces []piece
		for p.skipComments(); p.count() && p.rest != "" && !p.at("|)"); p.skipComments() {
			pieces = append(pieces, p.piece())
		}
		branches = append(branches, branch(pieces))
	}
	return alternation(branches)
}

func (p *parser) piece() piece {
	if p.at("*+?") || p.acceptBound() {
		p.fail(badQuantifier)
	}
	atom := p.atom()
	result := piece{atom: atom, min: 1, max: 1, prefers: prefersLonger}
	switch p.skipComments(); {
	case atom.kind == kindAssert || atom.kind == kindLook:
		return piece{atom: atom, min: 1, max: 1}
	case p.accept("*"):
		result.min, result.max = 0, unbounded
	case p.accept("+"):
		result.max = unbounded
	case p.accept("?"):
		result.min = 0
	case p.acceptBound():
		p.bound(&result)
	default:
		return piece{atom: atom, min: 1, max: 1}
	}
	if p.accept("?") && result.prefers != 0 {
		result.prefers = prefersShorter
	}
	return result
}

// acceptBound takes a { if a digit follows. Any other is an ordinary character.
func (p *parser) acceptBound() bool {
	before := p.rest
	if p.accept("{") {
		if p.skipSpace(); p.at(digits) {
			return true
		}
	}
	p.rest = before
	return false
}

func (p *parser) bound(result *piece) {
	number := func() int {
		n := 0
		for ; p.at(digits) && n <= maxCount; p.skipSpace() {
			n = n*10 + int(p.next()-'0')
		}
		if n > maxCount {
			p.fail(badCount)
		}
		return n
	}
	result.min = number()
	if !p.accept(",") {
		result.max, result.prefers = result.min, 0
	} else if p.skipSpace(); p.at(digits) {
		result.max = number()
	} else {
		result.max = unbounded
	}
	if p.rest == "" {
		p.fail(badBraces)
	}
	if !p.accept("}") || result.max != unbounded && result.min > result.max {
		p.fail(badCount)
	}
}

func (p *parser) atom() *node {
	switch {
	case p.accept("[[:<:]]"):
		return assertion('m')
	case p.accept("[[:>:]]"):
		return assertion('M')
	}
	switch r := p.next(); {
	case r == '(':
		return p.parenthesized()
	case r == '[':
		return &node{chars: p.bracket()}
	case r == '.':
		return &node{chars: p.complement(&charSet{})}
	case r == '\\':
		return p.escape()
	case (r == '^' || r == '$') && p.anchorAtNewline:
		return assertion(r)
	case r == '^':
		return assertion('A')
	case r == '$':
		return assertion('Z')
	default:
		return p.char(r)
	}
}

func (p *parser) char(r rune) *node {
	chars := &charSet{}
	chars.add(r, r, p.ignoreCase)
	return &node{chars: chars}
}

func (p *parser) parenthesized() *node {
	n, outer := &node{kind: kindSequence}, p.inLookaround
	switch {
	case p.accept("?:"):
	case p.accept("?"):
		n.kind, n.behind, n.negated, p.inLookaround = kindLook, p.accept("<"), p.accept("!"), true
		if !n.negated && !p.accept("=") {
			p.fail(badQuantifier)
		}
	case !p.inLookaround:
		p.groups = append(p.groups, nil)
		n.kind, n.flags, n.group = kindGroup, hasGroup, len(p.groups)
	}
	inner := p.alternation()
	if p.inLookaround = outer; !p.accept(")") {
		p.fail(badParens)
	}
	n.children = []*node{inner}
	if n.kind != kindLook {
		n.flags |= inner.flags
	}
	if n.kind == kindGroup {
		p.groups[n.group-1] = n
	}
	return n
}

// escape reads what follows a backslash.
func (p *parser) escape() *node {
	switch {
	case p.at("AZmMyY"):
		return assertion(p.next())
	case p.at(classEscapes):
		return &node{chars: escapeClass(p.next())}
	}
	group := p.backrefNumber()
	if group == 0 {
		return p.char(p.escapedChar())
	}
	if p.inLookaround || group > len(p.groups) || p.groups[group-1] == nil {
		p.fail(badBackref)
		return &node{kind: kindSequence}
	}
	return &node{kind: kindBackref, flags: hasBackref, target: p.groups[group-1]}
}

// backrefNumber takes a single digit, or several if there are that many groups. Otherwise they are octal.
func (p *parser) backrefNumber() int {
	rest := strings.TrimLeft(p.rest, digits)
	number := p.rest[:len(p.rest)-len(rest)]
	n, err := strconv.Atoi(number)
	if err != nil || number[0] == '0' || len(number) > 1 && n > len(p.groups) {
		return 0
	}
	p.rest = rest
	return n
}

func (p *parser) escapedChar() rune {
	switch {
	case p.rest == "":
		p.fail(badEscape)
		return 0
	case p.at(digits):
		if p.at("4567") { // Three digits would exceed a byte.
			return p.code(8, 1, 2)
		}
		return p.code(8, 1, 3)
	case p.at("abBefnrtv"):
		return rune("\a\b\\\x1b\f\n\r\t\v"[strings.IndexRune("abBefnrtv", p.next())])
	}
	switch r := p.next(); {
	case r == 'c' && p.rest != "":
		return p.next() & 0x1f
	case r == 'u':
		return p.code(16, 4, 4)
	case r == 'U':
		return p.code(16, 8, 8)
	case r == 'x':
		return p.code(16, 1, maxCount)
	case isLetter(r):
		p.fail(badEscape)
		return 0
	default:
		return r
	}
}

// code reads a character's number.
func (p *parser) code(base, least, most int) rune {
	const maxCode = 0x7ffffffe
	var code uint32
	n := 0
	for ; n < most && p.rest != ""; n++ {
		digit, err := strconv.ParseUint(p.rest[:1], base, 8)
		if err != nil {
			break
		}
		code, p.rest = code*uint32(base)+uint32(digit), p.rest[1:]
	}
	if n < least || code > maxCode {
		p.fail(badEscape)
		return 0
	}
	return rune(code)
}
