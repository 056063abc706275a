package postgres

import (
	"context"
	"io"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// drainWait is how long a result that is closed early may take to end by itself. A cancel costs a new connection.
const drainWait = 2 * time.Millisecond

// rows is a running query.
type rows struct {
	source *source
	result *pgconn.ResultReader
	ctx    context.Context
	stop   context.CancelFunc
	// changed is the count in the tag of a statement that is over.
	changed int64
	// err is set once the query is over: io.EOF if the source said that the result is complete.
	err error
}

func (r *rows) Next() ([][]byte, error) {
	if r.err == nil {
		if r.result.NextRow() {
			return r.result.Values(), nil
		}
		r.finish()
	}
	return nil, r.err
}

// decoded turns binary rows into batches.
type decoded struct {
	catalog.WireRows
	source *source
}

func (r decoded) AppendNext(b *batch.Builder) error {
	row, err := r.Next()
	if err != nil {
		return err
	}
	if err := b.AppendWire(row); err != nil {
		return r.source.changed("%v.", err)
	}
	return nil
}

func (r *rows) finish() {
	r.err = io.EOF
	tag, err := r.result.Close()
	if r.changed = tag.RowsAffected(); err != nil {
		r.err = r.source.translate(r.ctx, err)
	}
	r.stop()
}

func (r *rows) Close() {
	if r.err != nil {
		return
	}
	timer := time.AfterFunc(drainWait, r.stop)
	defer timer.Stop()
	r.finish()
	r.err = sqlerr.New(sqlerr.InvalidCursorState, `a result of catalog "%s" was closed before its end`, r.source.name)
}
