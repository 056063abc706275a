package sqldb

import (
	"context"
	"database/sql/driver"
	"io"

	"github.com/pgweir/pgweir/connectors/internal/spool"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/types"
)

// result is a running query. It frees its connection at its end, or when it is closed.
type result struct {
	conn   Conn
	ctx    context.Context
	rows   driver.Rows
	values []driver.Value
	// stop ends the query early, and unwatch says that it has ended.
	stop, unwatch func()
	// err is why there are no more rows.
	err error
}

func (c Conn) query(ctx context.Context, sql string, args []string) (*result, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	named := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	running, stop := context.WithCancel(ctx)
	watched, unwatch := c.Watch(running)
	rows, err := c.QueryContext(watched, sql, named)
	if err != nil {
		unwatch()
		stop()
		return nil, c.failure(ctx, err)
	}
	return &result{conn: c, ctx: ctx, rows: rows, values: make([]driver.Value, len(rows.Columns())), stop: stop, unwatch: unwatch}, nil
}

// fetch reads the next row into values, or returns io.EOF.
func (r *result) fetch() error {
	if r.err != nil {
		return r.err
	}
	switch err := r.rows.Next(r.values); {
	case err == io.EOF: //nolint:errorlint // wrapped, it is a failure
		r.end(io.EOF)
	case err != nil:
		r.end(r.conn.failure(r.ctx, err))
	}
	return r.err
}

func (r *result) end(cause error) {
	if r.err == nil {
		r.err = cause
		_ = r.rows.Close() // a failure shows at the connection's next use
		r.unwatch()
		r.stop()
	}
}

func (r *result) Close() {
	r.stop()
	r.end(context.Canceled)
}

// rows are a result's values in the types of a query.
type rows struct {
	*result
	decoders []func(driver.Value) (types.Datum, error)
	row      []types.Datum
}

func (c Conn) read(ctx context.Context, q dialect.Query) (*rows, error) {
	result, err := c.query(ctx, q.SQL, nil)
	if err != nil {
		return nil, err
	}
	r := &rows{result: result, row: make([]types.Datum, len(q.Columns))}
	for i, t := range q.Columns {
		r.decoders = append(r.decoders, c.Decoder(t, q.Origins[i]))
	}
	return r, nil
}

// next fills row, or returns io.EOF.
func (r *rows) next() error {
	err := r.fetch()
	for i := 0; err == nil && i < len(r.row); i++ {
		if r.row[i] = nil; r.values[i] != nil {
			r.row[i], err = r.decoders[i](r.values[i])
		}
	}
	return err
}

func (r *rows) AppendNext(b *batch.Builder) error {
	if err := r.next(); err != nil {
		return err
	}
	return b.Append(r.row)
}

// spool runs a query to its end, and keeps its rows with each column in text, or in binary where binary says so.
func (c Conn) spool(ctx context.Context, q dialect.Query, format *types.Format, binary []bool) (_ spooled, count int64, err error) {
	r, err := c.read(ctx, q)
	if err != nil {
		return spooled{}, 0, err
	}
	defer r.Close()
	kept, encoder := spooled{&spool.Rows{Spool: spool.New(ctx)}}, spool.NewEncoder(q.Columns, format, binary)
	var buf []byte
	for ; err == nil; count++ {
		if err = r.next(); err == io.EOF { //nolint:errorlint // wrapped, it is a failure
			return kept, count, nil
		} else if err == nil {
			buf = encoder.AppendRow(buf[:0], r.row)
			_, err = kept.Write(buf)
		}
	}
	kept.Close()
	return spooled{}, 0, err
}

type spooled struct{ *spool.Rows }

// AppendNext needs rows in binary.
func (s spooled) AppendNext(b *batch.Builder) error {
	row, err := s.Next()
	if err != nil {
		return err
	}
	return b.AppendWire(row)
}
