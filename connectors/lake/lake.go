// Package lake is what an extension sees of a Delta or an Iceberg table: its folder, properties, indexes and history.
package lake

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
)

// Table is a Delta or an Iceberg table, for an extension that keeps something beside it.
// Only the gateway's own connectors implement it.
type Table interface {
	seal.Interface
	catalog.PartTable
	// Committed is false while only the transaction that creates the table sees it.
	Committed() bool
	// Identify tells one of the table's files from all that it has had or will have.
	Identify(file *plan.DataFile) FileID
	// Folder returns where the table lies, with the means to reach it.
	Folder() storage.Path
	// ColumnKey returns the name that a column has in the table's files, whatever it is called now.
	ColumnKey(ordinal int) string
	// Properties returns a copy of the table's properties. An earlier version has those of today.
	Properties() map[string]string
	// SetProperties sets some and removes others, in the statement's transaction. It may return catalog.ErrStale.
	SetProperties(ctx context.Context, caller Caller, set map[string]string, remove []string) error
}

// Caller is the session that runs a command.
type Caller interface {
	User() string
	// LockTimeout is the longest wait for a lock, or 0 for no limit.
	LockTimeout() time.Duration
}

// FileID names the same rows for as long as the table lives, even if their path is used again.
type FileID struct {
	// Path is that of the plan.DataFile.
	Path string
	// Added is the format's record of when the file joined the table.
	Size, Added int64
}
