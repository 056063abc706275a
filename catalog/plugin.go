package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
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
