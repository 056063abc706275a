package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
)

// Lookup finds what a catalog holds. Names are exact: the resolver, not the plugin, folds case.
type Lookup interface {
	Namespaces(ctx context.Context) ([]string, error)
	// Tables lists a namespace, and nothing if there is no such namespace.
	Tables(ctx context.Context, namespace string) ([]string, error)
	// Table returns a ScanTable, FileTable, SQLTable, StoredView or Sequence, or nil if there is none of that name.
	Table(ctx context.Context, namespace, name string) (plan.Table, error)
}

// Transactor is a Plugin that keeps transactions of its own. Statements then see it only through a View.
type Transactor interface {
	// Begin is called when a session's transaction first names the catalog, and so has to be cheap.
	Begin(session SessionID) Tx
}

// SessionID tells the sessions of a running gateway apart.
type SessionID uint32

// Participant is one catalog's part in a session's transaction. After a failed statement only a rollback follows.
type Participant interface {
	// Savepoint, RollbackTo and Release name a savepoint by the number of those before it. RollbackTo keeps it.
	Savepoint(ctx context.Context, index int) error
	RollbackTo(ctx context.Context, index int) error
	Release(ctx context.Context, index int) error
	// End commits or rolls back. The transaction is over either way.
	End(ctx context.Context, commit bool) error
}

// Preparer is a Participant with something to make durable before another catalog commits, such as numbers that it gave out.
type Preparer interface {
	Prepare(ctx context.Context) error
}

// Tx is a transaction in a Transactor.
type Tx interface {
	Participant
	// View returns what is committed by now, with the transaction's own changes so far. It does not contact a source.
	View() View
}

// View is a catalog as one statement sees it. It is safe for concurrent use.
type View interface {
	Lookup
	// Close says that the View's tables will not be read any more.
	Close()
}

// Definer is a View, or a SQLTransaction, that takes DDL. It refuses with 0A000 what it does not know.
type Definer interface {
	// Define runs a statement, or returns ErrStale. It returns the number of rows that it stored.
	// The rows of CREATE TABLE AS are not its job: an INSERT follows.
	Define(ctx context.Context, work Work, statement ddl.Statement) (int64, error)
}
