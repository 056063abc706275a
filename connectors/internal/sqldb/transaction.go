package sqldb

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/spool"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// TransactionSQL has the statements that differ between databases.
type TransactionSQL struct {
	Begin []string
	// Staging, if set, returns what must precede the temporary tables for a change of a table.
	Staging func(target plan.TableName) string
	// DropTemporary goes before a temporary table's name.
	DropTemporary string
	// Lock follows a query whose rows are to stay as they are.
	Lock string
}

// Transaction is a catalog.SQLTransaction. Every result is spooled, so that its connection is always free for the next use.
type Transaction struct {
	catalogName string
	conn        Conn
	sql         TransactionSQL
	// turn is held while the connection is in use: the feeds of one query run side by side.
	turn  chan struct{}
	ended bool
	// broken says that the source has lost a savepoint, and with it the transaction.
	broken bool
	// staged are the temporary tables that the next Exec reads.
	staged  []string
	locking atomic.Bool
	loaded  int64

	// Changed says that a statement may have changed rows.
	Changed bool
	// Savepoints counts those that there are.
	Savepoints int
}

// Begin takes over a connection.
func Begin(ctx context.Context, catalogName string, conn Conn, sql TransactionSQL) (*Transaction, error) {
	if _, err := conn.Exec(ctx, sql.Begin...); err != nil {
		conn.Release(false)
		return nil, err
	}
	return &Transaction{catalogName: catalogName, conn: conn, sql: sql, turn: make(chan struct{}, 1)}, nil
}

// Use runs work alone on the connection.
func (t *Transaction) Use(ctx context.Context, work func(Conn) error) error {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if t.ended {
		return sqlerr.New(sqlerr.InvalidTransactionState, `the transaction in catalog "%s" has ended`, t.catalogName)
	}
	return work(t.conn)
}

// ReadAll is that of the connection.
func (t *Transaction) ReadAll(ctx context.Context, sql string, args ...string) (all [][]string, err error) {
	err = t.Use(ctx, func(c Conn) (err error) {
		all, err = c.ReadAll(ctx, sql, args...)
		return err
	})
	return all, err
}

// Run is the connection's Exec.
func (t *Transaction) Run(ctx context.Context, statements ...string) (changed int64, err error) {
	err = t.Use(ctx, func(c Conn) (err error) {
		changed, err = c.Exec(ctx, statements...)
		return err
	})
	return changed, err
}

// Definition returns the SQL of DDL, or the error 0A000.
func (t *Transaction) Definition(statement ddl.Statement) ([]string, error) {
	sql, err := t.conn.Dialect().Define(statement)
	if refusal, ok := errors.AsType[*dialect.Refusal](err); ok {
		return nil, sqlerr.Unsupported("this %s in catalog %q", statement.Tag(), t.catalogName).WithDetail("%s.", refusal.Reason)
	}
	return sql, err
}

func (t *Transaction) savepoint(ctx context.Context, verb string, index, remaining int) error {
	return t.Use(ctx, func(c Conn) error {
		t.Savepoints = remaining
		err := c.control(fmt.Sprint(verb, " s", index))
		if err != nil && !sqlerr.Is(err, sqlerr.ConnectionFailure) {
			// A deadlock, a full disk or a cancel can make a source undo the whole transaction.
			err = t.rolledBack().WithDetail("%v", err)
		}
		t.broken = t.broken || err != nil
		return err
	})
}

func (t *Transaction) rolledBack() *sqlerr.Error {
	return sqlerr.New(sqlerr.TransactionRollback, `the transaction in catalog "%s" had failed, and was rolled back`, t.catalogName)
}

func (t *Transaction) Savepoint(ctx context.Context, index int) error {
	return t.savepoint(ctx, "SAVEPOINT", index, index+1)
}

func (t *Transaction) RollbackTo(ctx context.Context, index int) error {
	if err := t.savepoint(ctx, "ROLLBACK TO SAVEPOINT", index, index+1); err != nil {
		return err
	}
	return t.Use(ctx, func(Conn) error { return t.dropStaged() })
}

func (t *Transaction) Release(ctx context.Context, index int) error {
	return t.savepoint(ctx, "RELEASE SAVEPOINT", index, index)
}

func (t *Transaction) End(ctx context.Context, commit bool) error {
	return t.Use(context.WithoutCancel(ctx), func(c Conn) (err error) {
		t.ended = true
		if commit && t.broken {
			err = t.rolledBack()
		} else if commit {
			if _, err = c.Exec(context.WithoutCancel(ctx), "COMMIT"); sqlerr.Is(err, sqlerr.ConnectionFailure) {
				err = sqlerr.New(sqlerr.TransactionResolutionUnknown, `lost the connection to catalog "%s" while committing`, t.catalogName).
					WithDetail("The transaction may or may not have been committed.")
			}
		}
		// Closing a connection rolls back too.
		c.Release((commit && err == nil || c.control("ROLLBACK") == nil) && t.dropStaged() == nil)
		return err
	})
}

func (t *Transaction) dropStaged() error {
	var drops []string
	for _, table := range t.staged {
		drops = append(drops, t.sql.DropTemporary+" IF EXISTS "+table)
	}
	t.staged = nil
	return t.conn.control(drops...)
}

func (t *Transaction) Exec(ctx context.Context, q dialect.Query, format *types.Format, binary []bool) (_ catalog.WireRows, changed int64, err error) {
	returned := spooled{&spool.Rows{Spool: spool.New(ctx)}}
	t.Changed = true
	if err := t.Use(ctx, func(c Conn) error {
		if len(q.Columns) == 0 {
			changed, err = c.Exec(ctx, q.SQL)
		} else {
			returned, changed, err = c.spool(ctx, q, format, binary)
		}
		if err == nil {
			if err = t.dropStaged(); err != nil {
				returned.Close()
			}
		}
		return err
	}); err != nil {
		return nil, 0, err
	}
	return returned, changed, nil
}

func (t *Transaction) Snapshot(*types.Format) catalog.Snapshot { return reading{t} }

// reading is a statement's view through a transaction.
type reading struct{ tx *Transaction }

func (reading) Close() {}

func (r reading) Query(ctx context.Context, q dialect.Query) (reader batch.Reader, err error) {
	if r.tx.locking.Load() {
		q.SQL += r.tx.sql.Lock
	}
	err = r.tx.Use(ctx, func(c Conn) error {
		rows, _, err := c.spool(ctx, q, nil, nil)
		if err == nil {
			reader = sqlsource.NewReader(q.Columns, rows)
		}
		return err
	})
	return reader, err
}
