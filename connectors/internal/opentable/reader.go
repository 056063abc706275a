package opentable

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/sql/plan"
)

// Format is the plugin of an open format. By it another connector reads the format's tables, and the format's package
// need not export the means.
type Format interface {
	// NewReader reads files through stores, which stay the caller's.
	NewReader(stores *Stores) Reader
}

// Reader opens tables that a metastore names. It caches their metadata for as long as it lives.
type Reader interface {
	// Open returns the table that a metadata file describes or, without one, the table at a location. It must not be changed.
	Open(ctx context.Context, name plan.TableName, metadataFile, location string) (Table, error)
}

// Table is all that can be read of a table.
type Table interface {
	lake.Table
	lake.Described
	catalog.VersionedTable
	catalog.DescribedTable
}
