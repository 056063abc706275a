package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/plan"
)

// Resolver finds tables for one statement, and keeps their catalogs open until that statement ends.
type Resolver interface {
	// Table resolves a name of one to three parts from the session's current catalog and search path.
	// A name that does not resolve is an error 42P01 or 3D000, with a hint if it looks misspelt.
	Table(ctx context.Context, name []string) (plan.Table, error)
}
