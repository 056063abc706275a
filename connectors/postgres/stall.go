package postgres

import (
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/connectors/internal/stall"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// lineKey is where a connection keeps its *stall.Line.
	lineKey = "line"
	// serverSQL tells this server from the others behind one address, which have the same process ids.
	serverSQL   = `'@' || extract(epoch FROM pg_catalog.pg_postmaster_start_time())`
	unservedSQL = `SELECT pid || ` + serverSQL + ` FROM pg_catalog.pg_stat_activity WHERE state LIKE 'idle%' OR wait_event = 'ClientWrite'`
)

// addLine gives a connection that is about to be made a stall.Line. That lies above pgx's own reader, which may read ahead while nobody waits.
func addLine(_ context.Context, config *pgx.ConnConfig) error {
	line, build := &stall.Line{}, config.BuildFrontend
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		streams := line.Through(r, w)
		return build(streams, streams)
	}
	config.AfterConnect = func(_ context.Context, conn *pgconn.PgConn) error {
		conn.CustomData()[lineKey] = line
		return nil
	}
	return nil
}

func lineOf(conn *pgx.Conn) *stall.Line { return conn.PgConn().CustomData()[lineKey].(*stall.Line) }

func (s *source) watch(conn *pgx.Conn, id string) {
	socket := conn.PgConn().Conn()
	s.watchdog.Watch(lineOf(conn), id, func() {
		s.pool.Reset() // whatever holds this connection likely holds the idle ones
		_ = socket.Close()
	})
}

// dialAside opens a connection that the pool does not count.
func (s *source) dialAside(ctx context.Context) (*pgconn.PgConn, error) {
	config := s.pool.Config().ConnConfig.Config
	config.ConnectTimeout, config.BuildContextWatcherHandler = 0, func(c *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.DeadlineContextWatcherHandler{Conn: c.Conn()}
	}
	return pgconn.ConnectConfig(ctx, &config)
}

// pingAside is for a full pool. The server may have no more room than that, and its saying so shows that it is up.
func (s *source) pingAside(ctx context.Context) error {
	conn, err := s.dialAside(ctx)
	if err == nil {
		_ = conn.Close(ctx) // it has answered
	} else if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || sqlerr.Code(refusal.Code) != sqlerr.TooManyConnections {
		return sqlsource.Unreachable(s.name, lastCause(err))
	}
	return nil
}

// probe is a stall.Probe.
func (s *source) probe(ctx context.Context) (ids []string, _ error) {
	conn, err := s.dialAside(ctx)
	if err != nil {
		return nil, lastCause(err)
	}
	defer conn.Close(ctx)
	for _, row := range conn.ExecParams(ctx, unservedSQL, nil, nil, nil, nil).Read().Rows {
		ids = append(ids, string(row[0]))
	}
	return ids, nil
}
