// Package plan is the typed, immutable tree of a statement. Columns have unique ids; nothing matches by name.
//
// A rule reads and rewrites a plan with [Walk], [Transform] and their kin. A later release may add nodes and expressions, so a rule must
// leave alone those that it does not know. An extension may add a [Node] of its own, but no [Expr]. The nodes of SET, BEGIN, PREPARE
// and the like go from the parser straight to the session.
package plan

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/types"
)

// Node is one step of a plan. A node is a pointer, and never changes once made.
type Node interface {
	Columns() []Column
	Children() []Node
	// WithChildren returns a copy with other children.
	WithChildren(children []Node) Node
}

// Public is an extension's node that is not for superusers alone, as any other is. Its command asks for the rights that it needs.
type Public interface {
	Node
	// IsPublic reports whether any role may start the command.
	IsPublic() bool
}

// ColumnID identifies a column within one statement.
type ColumnID int32

// Column is one output of a node.
type Column struct {
	ID   ColumnID
	Name string
	Type types.Type
}

// Leaf gives a node without children or columns the first two methods of Node.
type Leaf struct{}

// Columns returns nothing.
func (Leaf) Columns() []Column { return nil }

// Children returns nothing.
func (Leaf) Children() []Node { return nil }

// Unbound is ordinary SQL as parsed, before names and types are resolved. The analyzer replaces it,
// wherever it stands in a tree.
type Unbound struct {
	Leaf
	// Tree is the grammar's own tree, which only the analyzer reads.
	Tree any
	Text string
	// Offset is where Text starts within the statement, in bytes. Error positions add it.
	Offset int
	// AsOf has the clauses that were cut out of Text, by the offset of the name that each followed.
	AsOf map[int32]AsOf
	// Query, if set, is an extension's statement that stands for the query of DECLARE, COPY or CREATE TABLE AS.
	Query Node
}

// WithChildren returns n.
func (n *Unbound) WithChildren([]Node) Node { return n }

// Explain is EXPLAIN.
type Explain struct {
	Input                           Node
	Analyze, Verbose, Verify, Rules bool
	Parsing                         Parsing
}

// Parsing says how a statement was parsed. Parsers go by the names of their extensions.
type Parsing struct {
	// Parser made the node, from text that Rewriters had changed.
	Parser    string
	Rewriters []string
	Time      time.Duration
}

// Columns returns the one column of text.
func (n *Explain) Columns() []Column {
	return []Column{{Name: "QUERY PLAN", Type: types.Of(types.Text)}}
}

// Children returns the explained statement.
func (n *Explain) Children() []Node { return []Node{n.Input} }

// WithChildren explains another statement.
func (n *Explain) WithChildren(children []Node) Node {
	c := *n
	c.Input = children[0]
	return &c
}

// Runner lets a command run a query in the command's own transaction.
type Runner interface {
	seal.Interface
	// Query calls each for every row of a parsed or bound query. The row is valid during the call.
	Query(ctx context.Context, query Node, each func(row []types.Datum) error) error
	// Compile prepares an expression over rows of a schema. Its value is converted to t as an assignment
	// would be, unless t is the zero Type. It returns the type of the result.
	Compile(sql string, schema *Schema, t types.Type) (func(row []types.Datum) (types.Datum, error), types.Type, error)
}
