package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
)

// Resolver finds tables for one statement, and keeps their catalogs open until that statement ends.
type Resolver interface {
	// Table resolves a name of one to three parts from the session's current catalog and search path.
	// A name that does not resolve is an error 42P01 or 3D000, with a hint if it looks misspelt.
	Table(ctx context.Context, name []string) (plan.Table, error)
}

// Ownership is what a Guard is asked for where no privilege will do.
const Ownership = "OWNERSHIP"

// Guard knows the rights of a statement's role. A function's Env is one too.
type Guard interface {
	seal.Interface
	// Require fails with 42501 unless the role has one of some privileges, spelled as in GRANT, on a relation,
	// a schema or a catalog. The parts of the name that do not apply are empty.
	Require(ctx context.Context, name plan.TableName, anyOf ...string) error
}
