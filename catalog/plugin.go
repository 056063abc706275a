// Package catalog defines what a source of tables implements, and keeps track of the mounted ones.
package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Type is a kind of catalog, as named by TYPE in CREATE CATALOG.
type Type struct {
	// Name is in lower case.
	Name    string
	Options []OptionSpec
	New     func() Plugin
}

// OptionSpec declares one option of a catalog type.
type OptionSpec struct {
	// Key is in lower case.
	Key              string
	Required, Secret bool
}

// Options are a catalog's options. Keys are in lower case, however they were written.
type Options map[string]string

// Plugin is one mounted catalog. It is safe for concurrent use, and its errors name the catalog.
type Plugin interface {
	// Initialize checks the options. It does not contact the source.
	// An *OptionError lets a fault in the configuration file be reported at its line.
	Initialize(name string, options Options) error
	DefaultNamespace() string
	Lookup
	Close() error
}

// Pinger is a Plugin that can try its connection.
type Pinger interface {
	Ping(ctx context.Context) error
}

// Refresher is a Plugin that caches metadata, or a table that came from such a cache.
type Refresher interface {
	// Refresh forgets what is cached.
	Refresh()
}

// ScanTable is a table that is read by plain scans.
type ScanTable interface {
	plan.Table
	Scan(ctx context.Context, request ScanRequest) (batch.Reader, error)
}

// ScanRequest says what a scan should return.
type ScanRequest struct {
	// Columns holds indexes into the table's schema. It may be empty, when only the rows count.
	Columns []int
}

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
