// Package parser turns SQL text into plan nodes, through a chain of parsers that ends in PostgreSQL's grammar.
//
// An extension writes a [Builder], and reads its statement with a [Cursor]. [Split], [Chain], [Template] and [Unread] are exported for the
// server. No signature has the grammar's own types, so that its version can change.
package parser

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Statement is the text of one statement, which may end in a semicolon.
type Statement struct {
	Text string
	// Offset is where Text starts within the text that it was cut from, in bytes. Error positions add it.
	Offset int
	// asOf is set only at the end of the chain, once its clauses are cut out of Text.
	asOf *map[int32]plan.AsOf
	// trace is set for a statement that stands inside another.
	trace *trace
	// known is what the grammar answers for its own text, without reading it.
	known *plan.Unbound
}

// Parser parses one statement. It is called from many sessions at once.
type Parser func(Statement) (plan.Node, error)

// Builder makes a parser that takes its own statements and hands the rest to next, as they are or rewritten.
type Builder func(next Parser) Parser

// Split cuts a message into its statements, and leaves out the empty ones. It judges only the encoding:
// a malformed token stays in its statement, for a parser to report.
func Split(message string) ([]Statement, error) {
	if err := CheckEncoding(message); err != nil {
		return nil, err
	}
	var (
		statements []Statement
		previous   token
		nesting    nesting
	)
	start := -1
	for s, count := (scanner{text: message, backticks: true}), 0; ; count++ {
		if count > maxTokens { // every statement is parsed before the first runs
			return nil, tooLong()
		}
		t := s.next()
		if t.kind == endOfText || t.is(";") && nesting.outermost() {
			if start >= 0 {
				statements = append(statements, Statement{Text: message[start:t.end()], Offset: start})
			}
			if t.kind == endOfText {
				return statements, nil
			}
			start = -1
		} else if start < 0 {
			start = t.start
		}
		nesting.track(previous, t)
		previous = t
	}
}

// nesting follows the constructs inside which a semicolon does not end the statement:
// parentheses (CREATE RULE) and BEGIN ATOMIC … END.
type nesting struct{ parentheses, blocks int }

func (n *nesting) outermost() bool { return n.parentheses == 0 && n.blocks == 0 }

func (n *nesting) track(previous, t token) {
	switch {
	case t.is("("):
		n.parentheses++
	case t.is(")") && n.parentheses > 0:
		n.parentheses--
	case t.is("atomic") && previous.is("begin"), t.is("case") && n.blocks > 0:
		n.blocks++
	case t.is("end") && n.blocks > 0:
		n.blocks--
	}
}

// CheckEncoding refuses text that is not UTF-8 or holds a NUL byte.
func CheckEncoding(text string) error {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		text = text[size:]
	}
	var shown []string
	for _, b := range []byte(text[:min(len(text), claimedLength(text[0]))]) {
		shown = append(shown, fmt.Sprintf("0x%02x", b))
	}
	return sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": %s`, strings.Join(shown, " "))
}

// claimedLength returns the length of the UTF-8 sequence that a byte would start.
func claimedLength(lead byte) int {
	switch {
	case lead&0xe0 == 0xc0:
		return 2
	case lead&0xf0 == 0xe0:
		return 3
	case lead&0xf8 == 0xf0:
		return 4
	}
	return 1
}
