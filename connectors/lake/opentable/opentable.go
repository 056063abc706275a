// Package opentable holds what the connectors of open table formats, such as Delta and Iceberg, have in common.
package opentable

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Caller is the session that runs a command.
type Caller interface {
	User() string
	// LockTimeout is the longest wait for a lock, or 0 for no limit.
	LockTimeout() time.Duration
}

// Acquire takes a lock, which is a channel with room for one. A timeout of 0 is no limit.
func Acquire(ctx context.Context, lock chan struct{}, timeout time.Duration) error {
	var expired <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}
	select {
	case lock <- struct{}{}:
		return nil
	case <-expired:
		return sqlerr.New(sqlerr.LockNotAvailable, "canceling statement due to lock timeout")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Skip makes a notice of an error, for IF EXISTS or IF NOT EXISTS.
func Skip(client interface{ Notice(*sqlerr.Error) }, allowed bool, err *sqlerr.Error) error {
	if !allowed {
		return err
	}
	code := sqlerr.SuccessfulCompletion
	if err.Code == sqlerr.DuplicateSchema || err.Code == sqlerr.DuplicateTable {
		code = err.Code
	}
	client.Notice(sqlerr.New(code, "%s, skipping", err.Message))
	return nil
}

// UnknownOutcome says of a commit whose connection broke that it may have succeeded.
func UnknownOutcome(err error) error {
	if sqlerr.Is(err, sqlerr.ConnectionFailure) {
		return sqlerr.New(sqlerr.TransactionResolutionUnknown, "%s", sqlerr.From(err).Message).WithHint("The commit may have succeeded. DESCRIBE HISTORY tells.")
	}
	return err
}

// Table is a Delta or an Iceberg table, for an extension that keeps something beside it.
type Table interface {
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
