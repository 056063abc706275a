package parser

import (
	"strings"
	"time"

	"github.com/pgweir/pgweir/sql/plan"
)

// Link is one parser of a chain, under the name of its extension.
type Link struct {
	Name  string
	Build Builder
}

// grammarName stands for PostgreSQL's grammar where a link's name would.
const grammarName = "postgresql"

// Chain stacks parsers on PostgreSQL's grammar. The last one sees a statement first.
// A statement that stands inside another, such as EXPLAIN, passes through the chain as if it stood alone.
func Chain(links ...Link) Parser {
	parse := traced(grammarName, parsePostgres)
	for _, link := range links {
		parse = traced(link.Name, link.Build(parse))
	}
	return func(s Statement) (plan.Node, error) { return chain(parse).parse(s, maxNesting) }
}

// trace follows one statement down the chain.
type trace struct {
	plan.Parsing
	// asked is the last parser that was given the statement, and text what it was given.
	asked, text string
	node        plan.Node
}

// traced notes in a statement's trace what a parser does with it.
func traced(name string, parse Parser) Parser {
	return func(s Statement) (plan.Node, error) {
		t := s.trace
		if t == nil {
			return parse(s)
		}
		if s.Text != t.text {
			t.Rewriters = append(t.Rewriters, t.asked)
		}
		t.asked, t.text = name, s.Text
		node, err := parse(s)
		if t.Parser != "" && node == t.node {
			return node, err
		}
		t.Parser, t.node = name, node
		// Only the grammar makes these, so the parser has handed on a Statement of its own, which had no trace.
		if unbound, ok := node.(*plan.Unbound); ok && name != grammarName {
			if t.Parser = grammarName; unbound.Text != strings.TrimSuffix(s.Text, ";") {
				t.Rewriters = append(t.Rewriters, name)
			}
		}
		return node, err
	}
}

// follow parses a statement, and says who did.
func (c chain) follow(s Statement, depth int) (plan.Node, plan.Parsing, error) {
	started := time.Now()
	s.trace = &trace{text: s.Text}
	node, err := c.parse(s, depth)
	s.trace.Time = time.Since(started)
	return node, s.trace.Parsing, err
}
