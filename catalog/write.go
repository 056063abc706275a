package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/types"
)

// SQLWriter is a Plugin that is the SQLSource of its tables, and can change them.
type SQLWriter interface {
	SQLSource
	// BeginWrite reserves a connection until the transaction ends.
	BeginWrite(ctx context.Context) (SQLTransaction, error)
}

// SQLTransaction is a READ COMMITTED transaction at a source. One that takes DDL is a Definer, and a Tx whose View is
// nil until it has defined something.
type SQLTransaction interface {
	Participant
	// Snapshot reads what the transaction has written. A result that is open does not keep the transaction busy.
	Snapshot(format *types.Format) Snapshot
	// Exec runs a statement to its end, and returns its rows and how many it changed. Then it drops the staged tables.
	Exec(ctx context.Context, q dialect.Query, format *types.Format, binary []bool) (WireRows, int64, error)
	// Load adds rows to columns of a table as COPY does, and returns how many.
	Load(ctx context.Context, table plan.Table, ordinals []int, rows Load) (int64, error)
	// Stage puts rows in a temporary table with the columns c1, c2…, for the next Exec to read.
	Stage(ctx context.Context, name string, rows Load) error
}

// Load is rows on their way to a source.
type Load struct {
	Columns []types.Type
	// Produce passes each row to emit, which does not keep it.
	Produce func(emit func(row []types.Datum) error) error
	// ReadsSource says that Produce reads through the same transaction, and so must finish first.
	ReadsSource bool
	// Locks says that the statement will change rows as Produce has read them, so that no one else may meanwhile.
	Locks bool
	// Target is the table that the statement changes.
	Target plan.TableName
	Format *types.Format
}

// Access is a statement's way to its sources, within its session's transaction.
type Access interface {
	seal.Interface
	// Read returns the statement's view of a source.
	Read(ctx context.Context, source SQLSource, options SnapshotOptions) (Snapshot, error)
	// Claim says why a statement, such as INSERT, may not change an object. It precedes every change.
	Claim(name plan.TableName, statement string) error
	// Scope resolves catalogs and namespaces for this statement.
	Scope() *Scope
}
