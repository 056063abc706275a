package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// SQLTable is a table of a source that runs SQL.
type SQLTable interface {
	plan.Table
	Source() SQLSource
}

// SQLSource runs the SQL that the planner writes for it. Its tables share one comparable value.
type SQLSource interface {
	// Dialect does not contact the source: what it needs was read with the tables.
	Dialect() *dialect.Dialect
	// Begin reserves a connection for one statement.
	Begin(ctx context.Context, options SnapshotOptions) (Snapshot, error)
}

// SnapshotOptions says how a statement will read a source.
type SnapshotOptions struct {
	// Several says that more than one query follows, and that all must see the same data.
	Several bool
	// Shared says that SharedSnapshot.QueryParts follows.
	Shared bool
	// Format holds the session's settings, by which the source must compute and print.
	Format *types.Format
}

// Snapshot is one statement's view of a source. It runs one query at a time.
type Snapshot interface {
	// Query runs q. Cancelling ctx stops the work at the source.
	Query(ctx context.Context, q dialect.Query) (batch.Reader, error)
	Close()
}

// SharedSnapshot is a Snapshot that further connections can join.
type SharedSnapshot interface {
	// QueryParts gives the rows of several queries of one table, in any order, using at most so many connections.
	QueryParts(ctx context.Context, table plan.TableName, parts []dialect.Query, connections int) batch.Reader
}

// WireSnapshot is a Snapshot whose source speaks PostgreSQL's formats, so that its rows can go to the client undecoded.
type WireSnapshot interface {
	// QueryWire runs q with each column in text, or in binary where binary says so.
	QueryWire(ctx context.Context, q dialect.Query, binary []bool) (WireRows, error)
}

// WireRows is a stream of rows in PostgreSQL's formats.
type WireRows interface {
	// Next returns the next row, valid until the next call, or io.EOF. A nil value is NULL.
	Next() ([][]byte, error)
	Close()
}
