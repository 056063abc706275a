// Package regex matches PostgreSQL's advanced regular expressions, as under collation C.
//
// Go's regexp cannot stand in. Here a whole expression prefers its longest or its shortest match, groups
// divide that match by preferences of their own, and there are back references and lookaround.
// An automaton first finds the match, and the expression's tree then divides it among the groups.
package regex

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Options are the flags of an expression. The zero value is PostgreSQL's default.
type Options struct {
	ignoreCase, expanded, literal bool
	// stopAtNewline keeps . and [^…] from matching a newline; anchorAtNewline lets ^ and $ match beside one.
	stopAtNewline, anchorAtNewline bool
	// posix asks for the basic or the extended syntax.
	posix bool
}

// Set applies a flag letter, and reports whether it is one.
func (o *Options) Set(flag rune) bool {
	switch flag {
	case 'c', 'i':
		o.ignoreCase = flag == 'i'
	case 't', 'x':
		o.expanded = flag == 'x'
	case 'b', 'e', 'q':
		o.literal, o.posix = flag == 'q', flag != 'q'
	case 'm', 'n', 'p', 's', 'w':
		o.stopAtNewline, o.anchorAtNewline = flag != 's' && flag != 'w', flag != 's' && flag != 'p'
	default:
		return false
	}
	return true
}

// Span is a range of bytes. Start is -1 for a group that took no part in a match.
type Span struct{ Start, End int }

// Match holds the span of a whole match, and then those of the groups.
type Match []Span

// Regexp is a compiled expression with the text that it is applied to. It is not safe for concurrent use.
type Regexp struct {
	root       *node
	groups     int
	ignoreCase bool
	machine
	match Match
}

// Compile parses an expression.
func Compile(pattern string, options Options) (*Regexp, error) {
	p := parser{rest: pattern, Options: options}
	root := p.parse()
	if p.err != nil {
		return nil, p.err
	}
	var c compiler
	if c.compile(root, 0, false); len(c.states) > maxStates {
		return nil, invalid(tooComplex)
	}
	return &Regexp{root: root, groups: len(p.groups), ignoreCase: p.ignoreCase, machine: machine{states: c.states}}, nil
}

func invalid(cause string) error {
	return sqlerr.New(sqlerr.InvalidRegularExpression, "invalid regular expression: %s", cause)
}

// Reset sets the text. A search fails soon after ctx ends.
func (re *Regexp) Reset(ctx context.Context, text string) {
	re.ctx, re.text, re.err = ctx, text, nil
	clear(re.behind)
}

// Test reports whether the text has a match.
func (re *Regexp) Test() (bool, error) {
	if re.root.flags&hasBackref != 0 {
		m, err := re.Find(0)
		return m != nil, err
	}
	found := false
	re.run(re.root, 0, len(re.text), true, func(Span) step {
		found = true
		return stop
	})
	return found, re.err
}

// Find returns the first match that starts at or after a byte offset, or nil. Constraints see the whole text.
func (re *Regexp) Find(from int) (Match, error) {
	re.match = slices.Repeat(Match{{Start: -1}}, re.groups+1)
	for re.err == nil && from <= len(re.text) {
		span, found := re.leftmost(from)
		if !found {
			break
		}
		ends := []int{span.End}
		if re.root.flags&hasBackref != 0 { // The automaton accepts more than the expression does.
			ends = re.preferredEnds(re.root, span.Start, len(re.text))
		}
		for _, end := range ends {
			if re.divide(re.root, span.Start, end) && re.err == nil {
				re.match[0] = Span{span.Start, end}
				return re.match, nil
			}
		}
		_, size := utf8.DecodeRuneInString(re.text[span.Start:])
		from = span.Start + max(size, 1)
	}
	return nil, re.err
}

func (re *Regexp) leftmost(from int) (best Span, found bool) {
	re.run(re.root, from, len(re.text), true, func(span Span) step {
		best, found = span, true
		if re.root.flags&prefersShorter != 0 {
			return keepEarlier
		}
		return keepNoLater
	})
	return best, found
}
