package postgres

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/spool"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// transaction is a connection on which a session has written. Every result is spooled, so that it is always free for the next use.
type transaction struct {
	*snapshot
	// turn is held while the connection is in use: the feeds of one query run side by side.
	turn chan struct{}
	// staged are the temporary tables that the next Exec reads.
	staged []string
	// defined is the metadata as this transaction sees it, once it has run DDL.
	defined *sqlsource.Metadata
	// limitsLocks says that lockTimeout was ever sent. That is negative once a rollback has made it uncertain.
	limitsLocks bool
	lockTimeout time.Duration
}

func (s *source) BeginWrite(ctx context.Context) (catalog.SQLTransaction, error) {
	snap := &snapshot{source: s, options: catalog.SnapshotOptions{Format: types.DefaultFormat()}, begin: beginWriteSQL}
	if err := snap.connect(ctx); err != nil {
		return nil, err
	}
	snap.settled = true // a replacement would not have the writes
	return &transaction{snapshot: snap, turn: make(chan struct{}, 1)}, nil
}

const beginWriteSQL = "BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE"

// use runs work alone on the connection, which computes as format says if that is given.
func (t *transaction) use(ctx context.Context, format *types.Format, work func() error) error {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if t.conn == nil {
		return sqlerr.New(sqlerr.InvalidTransactionState, `the transaction in catalog "%s" has ended`, t.source.name)
	}
	if format != nil {
		// Like the savepoint of a read, this is quick, and to cancel it would fail the transaction.
		if err := t.briefly(ctx, func(ctx context.Context) error {
			return cmp.Or(setFormat(ctx, t.wire(), format), t.setLockTimeout(ctx))
		}); err != nil {
			return err
		}
	}
	return work()
}

// setLockTimeout makes the source wait as long as the statement would, or as its own settings say if that has no limit.
func (t *transaction) setLockTimeout(ctx context.Context) error {
	want, value := catalog.LockTimeout(ctx), "DEFAULT"
	if want == t.lockTimeout {
		return nil
	} else if want > 0 {
		value = fmt.Sprint(want.Milliseconds())
	}
	t.lockTimeout, t.limitsLocks = want, true
	return t.wire().Exec(ctx, "SET LOCAL lock_timeout = "+value).Close()
}

// briefly runs a step that must not be left half done. If the source does not answer, the connection is lost.
func (t *transaction) briefly(ctx context.Context, step func(context.Context) error) error {
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), poolWait)
	defer cancel()
	if err := step(patient); err != nil {
		return t.source.translate(context.Background(), err)
	}
	return nil
}

// control runs statements of transaction control.
func (t *transaction) control(ctx context.Context, sql string) error {
	if strings.HasPrefix(sql, "ROLLBACK") {
		forgetFormat(t.wire()) // settings roll back too
		if t.limitsLocks {
			t.lockTimeout = -1
		}
	}
	return t.briefly(ctx, func(ctx context.Context) error { return t.wire().Exec(ctx, sql).Close() })
}

func (t *transaction) Savepoint(ctx context.Context, index int) error {
	return t.use(ctx, nil, func() error { return t.control(ctx, fmt.Sprint("SAVEPOINT s", index)) })
}

func (t *transaction) RollbackTo(ctx context.Context, index int) error {
	if t.staged = nil; t.defined != nil {
		t.defined.Refresh()
	}
	return t.use(ctx, nil, func() error { return t.control(ctx, fmt.Sprint("ROLLBACK TO s", index)) })
}

func (t *transaction) Release(ctx context.Context, index int) error {
	return t.use(ctx, nil, func() error { return t.control(ctx, fmt.Sprint("RELEASE s", index)) })
}

func (t *transaction) End(ctx context.Context, commit bool) error {
	return t.use(context.WithoutCancel(ctx), nil, func() error {
		defer t.Close() // which rolls back what is still open
		defer forgetFormat(t.wire())
		if !commit {
			return nil
		}
		if t.defined != nil {
			defer t.source.Refresh()
		}
		if t.wire().IsClosed() || t.wire().TxStatus() == transactionFailed {
			return sqlerr.New(sqlerr.TransactionRollback, `the transaction in catalog "%s" had failed, and was rolled back`, t.source.name)
		}
		err := t.wire().Exec(ctx, "COMMIT").Close()
		if err != nil && t.wire().IsClosed() {
			return sqlerr.New(sqlerr.TransactionResolutionUnknown, `lost the connection to catalog "%s" while committing`, t.source.name).
				WithDetail("The transaction may or may not have been committed.")
		}
		if err != nil {
			return t.source.translate(ctx, err)
		}
		return nil
	})
}

func (t *transaction) Exec(ctx context.Context, q dialect.Query, format *types.Format, binary []bool) (result catalog.WireRows, changed int64, err error) {
	err = t.use(ctx, format, func() error {
		spooled, n, err := t.spool(ctx, q, wireFormats(q, binary))
		if err == nil && len(t.staged) > 0 {
			if err = t.control(ctx, "DROP TABLE "+strings.Join(t.staged, ", ")); err != nil {
				spooled.Close()
			}
		}
		if t.staged = nil; err == nil {
			result, changed = spooled, n
		}
		return err
	})
	return result, changed, err
}

// spool runs a statement to its end, and returns its rows and the count in its tag.
func (t *transaction) spool(ctx context.Context, q dialect.Query, formats []int16) (*spool.Rows, int64, error) {
	r, err := t.query(ctx, q, formats)
	if err != nil {
		return nil, 0, err
	}
	defer r.Close()
	spooled := &spool.Rows{Spool: spool.New(ctx)}
	var buf []byte
	for err == nil {
		var row [][]byte
		if row, err = r.Next(); err == nil {
			buf = spool.AppendRow(buf[:0], row)
			_, err = spooled.Write(buf)
		}
	}
	if err != io.EOF { //nolint:errorlint // wrapped, it is a failure
		spooled.Close()
		return nil, 0, err
	}
	return spooled, r.changed, nil
}

func (t *transaction) Snapshot(format *types.Format) catalog.Snapshot { return reading{t, format} }

// reading is a statement's view through a transaction.
type reading struct {
	tx     *transaction
	format *types.Format
}

func (reading) Close() {}

func (r reading) QueryWire(ctx context.Context, q dialect.Query, binary []bool) (catalog.WireRows, error) {
	spooled, err := r.read(ctx, q, wireFormats(q, binary))
	if err != nil {
		return nil, err
	}
	return spooled, nil
}

func (r reading) Query(ctx context.Context, q dialect.Query) (batch.Reader, error) {
	spooled, err := r.read(ctx, q, allBinary())
	if err != nil {
		return nil, err
	}
	return sqlsource.NewReader(q.Columns, decoded{spooled, r.tx.source}), nil
}

// read runs under a savepoint: a statement that succeeds may have cancelled a query whose rows it did not need.
func (r reading) read(ctx context.Context, q dialect.Query, formats []int16) (spooled *spool.Rows, err error) {
	t := r.tx
	err = t.use(ctx, r.format, func() error {
		if err := t.control(ctx, "SAVEPOINT reading"); err != nil {
			return err
		}
		if spooled, _, err = t.spool(ctx, q, formats); err != nil {
			_ = t.control(ctx, "ROLLBACK TO reading; RELEASE reading") // if this fails, so does the commit
			return err
		}
		if err := t.control(ctx, "RELEASE reading"); err != nil {
			spooled.Close()
			return err
		}
		return nil
	})
	return spooled, err
}
