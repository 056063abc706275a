// Package sqlgen makes random well-typed queries whose answer SQL determines, and shrinks them.
//
// Three things would leave an answer open, and are avoided. Whatever picks rows by their order is given
// a total one. Floats are added only where no order rounds. And where either of two equal values may be
// shown, such as 1.0 or 1.00, the value is only ever read in a canonical form.
package sqlgen

import (
	"fmt"
	"slices"
	"strings"
)

// node is a piece of a query. One that stands in two places, as a group's key does, shrinks in both.
type node struct {
	// parts are strings and nodes.
	parts []any
	// typ is set for an expression, which any other of that type may replace.
	typ sqlType
	// sealed says that the expressions inside must not take its place.
	sealed bool
	// simpler may also take its place.
	simpler []*node
}

func seq(parts ...any) *node { return &node{parts: parts} }

func typed(t sqlType, parts ...any) *node { return &node{parts: parts, typ: t} }

// optional is a piece without which the query is still valid and determined.
func optional(parts ...any) *node { return &node{parts: parts, simpler: []*node{seq()}} }

func commas(items []*node) *node {
	list := seq()
	for i, item := range items {
		if i > 0 {
			list.parts = append(list.parts, ", ")
		}
		list.parts = append(list.parts, item)
	}
	return list
}

func (n *node) String() string {
	var sql strings.Builder
	n.write(&sql)
	return sql.String()
}

func (n *node) write(sql *strings.Builder) {
	for _, part := range n.parts {
		if child, ok := part.(*node); ok {
			child.write(sql)
		} else {
			fmt.Fprint(sql, part)
		}
	}
}

func (n *node) children() (children []*node) {
	for _, part := range n.parts {
		if child, ok := part.(*node); ok {
			children = append(children, child)
		}
	}
	return children
}

// within returns the expressions of a type inside n that may stand on their own.
func (n *node) within(t sqlType) (found []*node) {
	if n.sealed {
		return nil
	}
	for _, child := range n.children() {
		if child.typ == t {
			found = append(found, child)
		}
		found = append(found, child.within(t)...)
	}
	return found
}

// Query is a generated query.
type Query struct{ root *node }

func (q Query) String() string { return q.root.String() }

// Shrink makes the query as short as it can while keeps holds, which must reject invalid SQL.
func (q Query) Shrink(keeps func(sql string) bool) {
	for q.shrink(q.root, keeps) {
	}
}

func (q Query) shrink(n *node, keeps func(string) bool) (shrunk bool) {
	candidates := slices.Clone(n.simpler)
	if n.typ != "" {
		candidates = append(append(candidates, n.typ.null()), n.within(n.typ)...)
	}
	if n.typ == boolean {
		candidates = slices.Insert(candidates, 0, typed(boolean, "true"))
	}
	for _, candidate := range candidates {
		if original := *n; len(candidate.String()) < len(n.String()) {
			if *n = *candidate; keeps(q.String()) {
				return true
			}
			*n = original
		}
	}
	for _, child := range n.children() {
		shrunk = q.shrink(child, keeps) || shrunk
	}
	return shrunk
}
