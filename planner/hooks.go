package planner

import (
	"context"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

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
	// Defined functions hear of DDL that has run, in its transaction.
	Defined []func(ctx context.Context, s Session, statement ddl.Statement) error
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
