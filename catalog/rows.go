package catalog

import (
	"context"
	"errors"
	"time"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// RowTable is a table that is changed row by row, in the Tx of the View that found it. The planner works out the rows,
// with their defaults, and checks them against the schema. UPDATE, DELETE and MERGE need a FileTable.
type RowTable interface {
	plan.Table
	// Change starts one statement's changes, or returns ErrStale.
	Change(ctx context.Context, work Work, intent Intent) (RowWriter, error)
}

// ErrStale says that what a statement was about to change has moved on since its View was taken, and that it has
// changed nothing. The statement is analyzed again on a new View.
var ErrStale = errors.New("the statement's view of a catalog is out of date")

// Intent says what a statement may do to a table.
type Intent struct {
	// Verb is the statement.
	Verb                      plan.Verb
	Inserts, Updates, Deletes bool
	// Assigned are the columns that an update may change.
	Assigned []int
}

// RowWriter takes one statement's changes. A row has every column of the schema, and is valid during the call.
// No position comes twice.
type RowWriter interface {
	Insert(row []types.Datum) error
	Update(at plan.Position, old, row []types.Datum) error
	// Delete is given the old row only by a KeyedWriter's wish.
	Delete(at plan.Position, old []types.Datum) error
	// Finish adds the changes to the transaction.
	Finish() error
	// Close frees the writer, and undoes what was not finished.
	Close()
}

// KeyedWriter is a RowWriter whose table has keys, and so takes ON CONFLICT.
// An Insert that fails with 23505 leaves it as it was.
type KeyedWriter interface {
	// WantsDeleted reports whether Delete needs the old row.
	WantsDeleted() bool
	// Arbitrate picks the unique indexes that FindConflict consults.
	Arbitrate(target ConflictTarget) error
	// FindConflict finds a row that has one of row's keys. fresh says that this writer added it, and at is then void.
	FindConflict(row []types.Datum) (at plan.Position, found, fresh bool, err error)
}

// ConflictTarget names a constraint, or recognizes unique indexes. The zero value means all of them.
type ConflictTarget struct {
	Constraint string
	// Matches is given an index's keys, and its condition or nil.
	Matches func(keys []ddl.IndexKey, where *ddl.Expression) bool
}

// Work is what a running statement offers to the catalog that it changes.
type Work interface {
	plan.Runner
	function.Env
	// Complete returns a function that computes a row's generated columns, and checks NOT NULL and CHECK.
	Complete(table plan.Table) (func(row []types.Datum) error, error)
	// Notice sends the client a NOTICE.
	Notice(notice *sqlerr.Error)
	// InTransactionBlock reports whether the client has said BEGIN.
	InTransactionBlock() bool
	// LockTimeout is the longest wait for a lock, or 0 for no limit.
	LockTimeout() time.Duration
}
