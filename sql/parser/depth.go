package parser

import "github.com/pgweir/pgweir/sql/sqlerr"

const (
	// maxDepth bounds the height of a syntax tree. pg_query walks the tree by recursion in C,
	// and some ten thousand levels overflow its stack, which ends the process.
	maxDepth = 2000
	// groupDepth is what a pair of brackets or a CASE counts for; a subquery is several levels of tree.
	groupDepth = 2
	// maxTokens bounds the tree's size, and with it the parser's memory.
	maxTokens = 5_000_000
)

// effect is what a token does to the height of the tree.
type effect uint8

const (
	noEffect  effect = iota
	deepens          // an operator: one more level within its list item
	between          // the same, and the next AND belongs to it
	separates        // starts a sibling, which the grammar keeps in a flat list
	conjoins         // AND, which separates unless BETWEEN waits for it
	chains           // a set operation or join: one more level above all that its brackets hold
	opens
	closes
	opensCase
	closesCase
)

var effects = map[string]effect{
	"not": deepens, "is": deepens, "isnull": deepens, "notnull": deepens, "in": deepens, "like": deepens,
	"ilike": deepens, "similar": deepens, "escape": deepens, "collate": deepens, "at": deepens,
	"operator": deepens, "overlaps": deepens, "between": between,
	",": separates, "or": separates, "when": separates, "then": separates, "else": separates, "and": conjoins,
	"union": chains, "intersect": chains, "except": chains, "join": chains,
	"(": opens, "[": opens, ")": closes, "]": closes, "case": opensCase, "end": closesCase,
}

// group measures what stands between a pair of brackets, or between CASE and END.
type group struct {
	isCase bool
	// operators and inner belong to the current list item: its operators, and its highest nested group.
	operators, inner int
	// finished is the height of the highest earlier item.
	finished      int
	chained       int
	awaitingBound int
}

func (g *group) height() int { return g.chained + max(g.finished, g.operators+g.inner) }

func (g *group) nextItem() {
	g.finished = max(g.finished, g.operators+g.inner)
	g.operators, g.inner = 0, 0
}

// gauge is the stack of open groups. Its estimate is never far below the height of the real tree.
type gauge []group

func (g *gauge) top() *group { return &(*g)[len(*g)-1] }

func (g *gauge) pop() {
	closed := *g.top()
	*g = (*g)[:len(*g)-1]
	outer := g.top()
	if closed.isCase {
		// CASE and END may also be column labels, so what chains between them may belong outside.
		outer.chained += closed.chained
		closed.chained = 0
	}
	outer.inner = max(outer.inner, closed.height()+groupDepth)
}

func (g *gauge) apply(e effect) {
	top := g.top()
	switch e {
	case between:
		top.awaitingBound++
		top.operators++
	case deepens:
		top.operators++
	case conjoins:
		if top.awaitingBound > 0 {
			top.awaitingBound--
		} else {
			top.nextItem()
		}
	case separates:
		top.nextItem()
	case chains:
		top.nextItem()
		top.chained++
	case opens, opensCase:
		*g = append(*g, group{isCase: e == opensCase})
	case closes:
		for g.top().isCase {
			g.pop()
		}
		if len(*g) > 1 {
			g.pop()
		}
	case closesCase:
		if top.isCase {
			g.pop()
		}
	}
}

// checkSize refuses a statement that is too deep or too long for the grammar to parse safely.
func checkSize(text string) error {
	g := make(gauge, 1, 8)
	s := scanner{text: text}
	var previous token
	for count := 0; ; count++ {
		t := s.next()
		switch {
		case count > maxTokens:
			return tooLong()
		case g.top().height()+groupDepth*(len(g)-1) > maxDepth:
			return tooDeep()
		case t.kind != endOfText:
			g.apply(effectOf(previous, t))
		case len(g) > 1:
			g.pop()
		default:
			return nil
		}
		previous = t
	}
}

func effectOf(previous, t token) effect {
	switch {
	case t.kind == operator:
		return deepens
	case t.kind == punctuation:
		return effects[t.text]
	case t.kind == word && !previous.is(".") && !previous.is("as"): // after these, a keyword is a name
		return effects[foldName(t.text)]
	}
	return noEffect
}

func tooDeep() error {
	return sqlerr.New(sqlerr.StatementTooComplex, "stack depth limit exceeded").
		WithHint("A statement can nest about %d operators, joins or set operations, or %d parentheses.", maxDepth, maxDepth/groupDepth)
}

func tooLong() error {
	return sqlerr.New(sqlerr.ProgramLimitExceeded, "statement is too long").
		WithDetail("The statements of one message can have at most %d tokens.", maxTokens)
}
