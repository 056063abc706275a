package sqldb

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
)

// controlWait is how long a source may take over a step that must not be left half done.
const controlWait = 30 * time.Second

// control runs such steps, whether or not the statement is cancelled.
func (c Conn) control(statements ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), controlWait)
	defer cancel()
	_, err := c.Exec(ctx, statements...)
	if err != nil && ctx.Err() != nil {
		return c.Translate(err)
	}
	return err
}

type snapshot struct {
	conn          Conn
	inTransaction bool
	current       *rows
}

// NewSnapshot takes over a connection. begin starts a transaction, which a statement of one query does not need.
func NewSnapshot(ctx context.Context, conn Conn, options catalog.SnapshotOptions, begin ...string) (catalog.Snapshot, error) {
	if options.Several {
		if _, err := conn.Exec(ctx, begin...); err != nil {
			conn.Release(false)
			return nil, err
		}
	}
	return &snapshot{conn: conn, inTransaction: options.Several}, nil
}

func (s *snapshot) Query(ctx context.Context, q dialect.Query) (_ batch.Reader, err error) {
	s.closeRows()
	if s.current, err = s.conn.read(ctx, q); err != nil {
		return nil, err
	}
	return sqlsource.NewReader(q.Columns, s.current), nil
}

func (s *snapshot) closeRows() {
	if s.current != nil {
		s.current.Close()
	}
}

func (s *snapshot) Close() {
	s.closeRows()
	s.conn.Release(!s.inTransaction || s.conn.control("ROLLBACK") == nil)
}
