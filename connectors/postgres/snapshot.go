package postgres

import (
	"context"
	"io"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

const (
	beginSQL  = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; "
	exportSQL = "SELECT pg_export_snapshot(); "
	// The savepoint lets the transaction, and so its view of the data, outlive a query that was stopped early.
	saveSQL   = "SAVEPOINT start"
	resumeSQL = "ROLLBACK TO start"

	transactionIdle, transactionFailed = 'I', 'E'
)

// snapshot is one statement's connection.
type snapshot struct {
	source  *source
	options catalog.SnapshotOptions
	// begin starts the connection's transaction, if it needs one.
	begin string
	// exported names the transaction's view of the data to other connections, if it is shared.
	exported string
	conn     *pgxpool.Conn
	// settled says that the connection has answered a query, or is a replacement. It is not replaced then.
	settled bool
	current *rows
}

func (s *source) begin(ctx context.Context, options catalog.SnapshotOptions) (*snapshot, error) {
	if options.Format == nil {
		options.Format = types.DefaultFormat()
	}
	snap := &snapshot{source: s, options: options}
	if options.Shared {
		snap.begin = beginSQL + exportSQL + saveSQL
	} else if options.Several {
		snap.begin = beginSQL + saveSQL
	}
	return snap, snap.connect(ctx)
}

func (s *snapshot) wire() *pgconn.PgConn { return s.conn.Conn().PgConn() }

func (s *snapshot) connect(ctx context.Context) (err error) {
	if s.conn, err = s.source.acquire(ctx); err != nil {
		return err
	}
	err = setFormat(ctx, s.wire(), s.options.Format)
	if err == nil && s.begin != "" {
		var results []*pgconn.Result
		if results, err = s.wire().Exec(ctx, s.begin).ReadAll(); s.options.Shared && len(results) > 1 && len(results[1].Rows) == 1 {
			s.exported = string(results[1].Rows[0][0])
		}
	}
	if err == nil {
		return nil
	}
	if s.stale(ctx) {
		return s.reconnect(ctx)
	}
	s.Close()
	return s.source.translate(ctx, err)
}

// stale reports whether a failure means that the connection broke while it lay in the pool.
func (s *snapshot) stale(ctx context.Context) bool {
	return !s.settled && s.wire().IsClosed() && ctx.Err() == nil
}

// reconnect drops the idle connections too: whatever broke this one has likely broken them.
func (s *snapshot) reconnect(ctx context.Context) error {
	s.Close()
	s.source.pool.Reset()
	s.settled = true
	return s.connect(ctx)
}

func (s *snapshot) Close() {
	if s.conn == nil {
		return
	}
	s.closeRows()
	if wire := s.wire(); !wire.IsClosed() && wire.TxStatus() != transactionIdle {
		ctx, cancel := context.WithTimeout(context.Background(), answerWait)
		defer cancel()
		_ = wire.Exec(ctx, "ROLLBACK").Close() // The pool drops a connection that is not idle.
	}
	s.source.release(s.conn)
	s.conn = nil
}

func (s *snapshot) closeRows() {
	if s.current != nil {
		s.current.Close()
		s.current = nil
	}
}

func (s *snapshot) Query(ctx context.Context, q dialect.Query) (batch.Reader, error) {
	r, err := s.query(ctx, q, allBinary())
	if err != nil {
		return nil, err
	}
	return sqlsource.NewReader(q.Columns, decoded{r, s.source}), nil
}

func allBinary() []int16 { return []int16{pgproto3.BinaryFormat} }

func wireFormats(q dialect.Query, binary []bool) []int16 {
	formats := make([]int16, len(q.Columns))
	for i := range formats {
		if i < len(binary) && binary[i] {
			formats[i] = pgproto3.BinaryFormat
		}
	}
	return formats
}

func (s *snapshot) QueryWire(ctx context.Context, q dialect.Query, binary []bool) (catalog.WireRows, error) {
	r, err := s.query(ctx, q, wireFormats(q, binary))
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (s *snapshot) query(ctx context.Context, q dialect.Query, resultFormats []int16) (*rows, error) {
	req := request{sql: q.SQL, paramFormats: []int16{pgproto3.BinaryFormat}, resultFormats: resultFormats}
	req.repeats = q.Repeats && s.begin == "" // in a transaction, an outdated statement would end it
	for _, p := range q.Params {
		var value []byte // NULL
		if p.Value != nil {
			value = p.Type.Codec().AppendBinary([]byte{}, p.Value)
		}
		req.params, req.paramTypes = append(req.params, value), append(req.paramTypes, uint32(p.Type.OID))
	}
	r, err := s.run(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := s.source.checkColumns(r.result.FieldDescriptions(), q.Columns); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (s *source) checkColumns(fields []pgconn.FieldDescription, columns []types.Type) error {
	if len(fields) != len(columns) {
		return s.changed("It sent %d columns instead of %d.", len(fields), len(columns))
	}
	for i, field := range fields {
		if got := types.OID(field.DataTypeOID); got != columns[i].OID {
			return s.changed("Column %d is of type %s instead of %s.", i+1, got, columns[i].OID)
		}
		// A numeric is held and printed at the scale that the plan knows.
		got := types.Type{OID: types.Numeric, Mod: field.TypeModifier}
		if want := columns[i]; want.OID == types.Numeric && got.Mod != want.Mod && got.Mod != types.NoMod && want.Mod != types.NoMod {
			return s.changed("Column %d is of type %s instead of %s.", i+1, got, want)
		}
	}
	return nil
}

// changed is the error for a result that does not fit the cached metadata.
func (s *source) changed(detail string, args ...any) error {
	s.Refresh()
	return sqlerr.New(sqlerr.DatatypeMismatch, `catalog "%s" sent a result of unexpected types`, s.name).
		WithDetail(detail, args...).WithHint("If a table was just altered there, run the statement again.")
}

type request struct {
	sql                         string
	params                      [][]byte
	paramTypes                  []uint32
	paramFormats, resultFormats []int16
	repeats                     bool
}

// run starts a query, and waits for the description of its result.
func (s *snapshot) run(ctx context.Context, req request) (*rows, error) {
	if s.conn == nil {
		return nil, sqlerr.New(sqlerr.ConnectionDoesNotExist, `the connection to catalog "%s" is closed`, s.source.name)
	}
	s.closeRows()
	if s.options.Several && s.wire().TxStatus() == transactionFailed {
		if err := s.wire().Exec(ctx, resumeSQL).Close(); err != nil {
			return nil, s.source.translate(ctx, err)
		}
	}
	r := &rows{source: s.source}
	r.ctx, r.stop = context.WithCancel(ctx)
	var err error
	if r.result, err = start(r.ctx, s.wire(), req); err != nil {
		r.err = s.source.translate(ctx, err)
		r.stop()
	} else if r.result.FieldDescriptions() != nil {
		s.settled, s.current = true, r
		return r, nil
	} else {
		r.finish()
	}
	switch {
	case r.err == io.EOF: //nolint:errorlint // a statement without RETURNING has no rows to describe
		return r, nil
	case req.repeats && outdated(r.err):
		delete(preparedOn(s.wire()).bySQL, req.sql)
		req.repeats = false
		return s.run(ctx, req)
	case !s.stale(ctx):
		return nil, r.err
	}
	if err := s.reconnect(ctx); err != nil {
		return nil, err
	}
	return s.run(ctx, req)
}
