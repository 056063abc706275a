// Package planner takes a parsed statement to its rows.
package planner

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Config is what a Planner is built from.
type Config struct {
	Functions  *function.Registry
	Rules      Rules
	Strategies []Strategy
	// MemoryLimit is the local engine's budget in bytes, over all queries.
	MemoryLimit int64
	// SpillDir is where the local engine spills. The planner empties it at start.
	SpillDir string
}

// Rules are the injected rules of each phase, in the order in which they run.
type Rules struct {
	// Resolution rules are offered each plan.UnresolvedTable and plan.UnresolvedFunction,
	// and then the whole plan until nothing changes.
	Resolution []Rule
	// PostHoc rules run once, after resolution.
	PostHoc []Rule
	// Check rules run last, and only refuse.
	Check []Check
	// Optimizer rules run with the built-in ones, and never change a plan's meaning.
	Optimizer []Rule
}

// Rule rewrites a whole plan. It returns the node that it was given when it has nothing to do.
type Rule struct {
	Name  string
	Apply func(ctx context.Context, s Session, n plan.Node) (plan.Node, error)
}

// Check refuses a plan by returning an error.
type Check struct {
	Name  string
	Apply func(ctx context.Context, s Session, n plan.Node) error
}

// Strategy says how an extension's own nodes run. Plan returns nil for a node that is not its own.
type Strategy struct {
	Name string
	Plan func(n plan.Node) Command
}

// Command runs a statement that is not a query.
type Command func(ctx context.Context, s Session, run plan.Runner) (Outcome, error)

// Outcome is the result of a Command.
type Outcome struct {
	// Tag is the command tag, such as "CREATE CATALOG".
	Tag string
	// Rows match the node's columns.
	Rows [][]types.Datum
}

// Session is one client's state, as one statement sees it.
type Session interface {
	function.Env
	catalog.Resolver
}

// Planner analyzes and runs statements. It is safe for concurrent use.
type Planner struct{}

// New returns a planner.
func New(config Config) (*Planner, error) { return &Planner{}, nil }

// Close releases the local engine.
func (p *Planner) Close() {}

// Statement is an analyzed statement. It may run while the Session that analyzed it holds its catalogs.
type Statement struct {
	Params []types.Type
	// ReturnsRows tells a query without columns from a command.
	ReturnsRows bool
	Columns     []plan.Column
}

// Analyze resolves a parsed statement, and runs nothing. params are the declared parameter types,
// with 0 for one to infer; nil forbids parameters, as the simple protocol does.
func (p *Planner) Analyze(ctx context.Context, s Session, parsed plan.Node, params []types.OID) (*Statement, error) {
	panic("pending")
}

// Execute starts a statement. binary has the format of each column, and nil means text.
// ctx governs the whole life of the cursor; cancel it with a cause to choose the error.
func (p *Planner) Execute(ctx context.Context, s Session, stmt *Statement, args []types.Datum, binary []bool) (Cursor, error) {
	panic("pending")
}

// Cursor streams a statement's result. Work advances only as rows are taken.
type Cursor interface {
	// Next returns the next row in PostgreSQL's formats, valid until the next call, or io.EOF. A nil value is NULL.
	Next() ([][]byte, error)
	// Suspend says that the client may take no rows for a while, so that other queries need not wait for this one.
	Suspend()
	// Tag returns the tag of a command, or "" for a query, whose tag is SELECT and its row count.
	Tag() string
	Close()
}
