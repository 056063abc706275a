package lake

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
)

// Described is a table that answers DESCRIBE HISTORY and DESCRIBE DETAIL. Only the gateway's own connectors implement it.
type Described interface {
	seal.Interface
	plan.Table
	// Location returns the URL of the table's folder.
	Location() string
	// History returns the commits that the table still knows, newest first. A negative limit is none.
	History(ctx context.Context, limit int64) ([]Commit, error)
	Detail(ctx context.Context) (*Detail, error)
}

// Commit is one version in a table's history.
type Commit struct {
	Version int64
	Time    time.Time
	// Info is what its writer recorded, under the names of Delta's commitInfo, such as "operation".
	Info map[string]json.RawMessage
}

// Detail is a table's definition and size. A time that is unknown is nil. Its lists and maps are shared.
type Detail struct {
	Format, ID                   string
	Name, Description            *string
	Created, Modified            *time.Time
	PartitionColumns             []string
	ClusteringColumns            []string
	Files, Bytes                 int64
	Properties                   map[string]string
	ReaderVersion, WriterVersion int
	Features                     []string
}
