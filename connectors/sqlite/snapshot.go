package sqlite

import (
	"context"
	"database/sql"
	"io"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

type snapshot struct {
	source  *source
	conn    *sql.Conn
	current *sql.Rows
}

func (s *source) Begin(ctx context.Context, options catalog.SnapshotOptions) (catalog.Snapshot, error) {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, s.translate(ctx, err)
	}
	snap := &snapshot{source: s, conn: conn}
	if options.Several {
		if _, err := conn.ExecContext(ctx, "BEGIN"); err != nil {
			snap.Close()
			return nil, s.translate(ctx, err)
		}
	}
	return snap, nil
}

func (s *snapshot) Query(ctx context.Context, q dialect.Query) (batch.Reader, error) {
	s.closeRows()
	result, err := s.conn.QueryContext(ctx, q.SQL) //nolint:rowserrcheck // rows.AppendNext checks it.
	if err != nil {
		return nil, s.source.translate(ctx, err)
	}
	s.current = result
	r := &rows{source: s.source, ctx: ctx, query: q, result: result, values: make([]types.Datum, len(q.Columns))}
	for i := range r.values {
		r.targets = append(r.targets, &r.values[i])
	}
	return sqlsource.NewReader(q.Columns, r), nil
}

func (s *snapshot) closeRows() {
	if s.current != nil {
		_ = s.current.Close()
	}
}

// Close closes the file, which ends the transaction. Nothing was written, so nothing can be lost.
func (s *snapshot) Close() {
	s.closeRows()
	_ = s.conn.Close()
}

type rows struct {
	source  *source
	ctx     context.Context
	query   dialect.Query
	result  *sql.Rows
	values  []types.Datum
	targets []any
}

func (r *rows) AppendNext(b *batch.Builder) error {
	if !r.result.Next() {
		if err := r.result.Err(); err != nil {
			return r.source.translate(r.ctx, err)
		}
		return io.EOF
	}
	if err := r.result.Scan(r.targets...); err != nil {
		return r.source.translate(r.ctx, err)
	}
	for i, stored := range r.values {
		if stored == nil {
			continue
		}
		t, fits := r.query.Columns[i], false
		if r.values[i], fits = convert(stored, t); !fits {
			r.source.Refresh() // The table may have been made anew, with other types.
			return sqlerr.New(sqlerr.DataException, `catalog "%s" holds %s in a column of type %s`, r.source.name, describe(stored), t).
				WithDetail("It is in column %d of: %s", i+1, r.query.SQL).
				WithHint("SQLite does not enforce declared types. Correct the value, or read it through a view that casts it.")
		}
	}
	return b.Append(r.values)
}

func (r *rows) Close() { _ = r.result.Close() }
