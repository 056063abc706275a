package postgres

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pgweir/pgweir/connectors/internal/pooling"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

const (
	poolWait = pooling.Wait
	// answerWait is how long a source may take over a cancel or a rollback before its connection is dropped.
	answerWait = 3 * time.Second
)

// setUpSQL pins what the planner's SQL relies on, and reads the facts of the dialect. The role's own
// search path stays behind pg_catalog, since functions that the source's views call may depend on it.
const setUpSQL = `
SET standard_conforming_strings = on; SET array_nulls = on; SET transform_null_equals = off;
SET lc_numeric = 'C'; SET lc_monetary = 'C'; SET lc_time = 'C'; SET timezone_abbreviations = 'Default';
SET default_transaction_read_only = on; SET join_collapse_limit = 12; SET from_collapse_limit = 12;
SELECT pg_catalog.set_config('search_path',
  pg_catalog.rtrim(pg_catalog.concat('pg_catalog, ', pg_catalog.current_setting('search_path')), ', '), false);
SELECT current_setting('server_version_num'), current_setting('server_encoding') = 'UTF8',
  datcollate IN ('C', 'POSIX') AND datctype IN ('C', 'POSIX') AND coalesce(to_json(d) ->> 'datlocprovider', 'c') = 'c',
  pg_backend_pid() || ` + serverSQL + `
FROM pg_catalog.pg_database d WHERE datname = current_database()`

func (s *source) setUpConnection(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, poolWait)
	defer cancel()
	results, err := conn.PgConn().Exec(ctx, setUpSQL).ReadAll()
	if err != nil {
		return err
	}
	if len(results) == 0 || len(results[len(results)-1].Rows) != 1 || len(results[len(results)-1].Rows[0]) != 4 {
		return errors.New("the server does not describe its database as PostgreSQL does")
	}
	facts := results[len(results)-1].Rows[0]
	version, _ := strconv.Atoi(string(facts[0]))
	s.dialect.Store(dialect.Postgres(dialect.PostgresServer{
		Version: version, UTF8: string(facts[1]) == "t", CollationC: string(facts[2]) == "t",
	}))
	s.watch(conn, string(facts[3]))
	return nil
}

func (s *source) acquire(ctx context.Context) (*pgxpool.Conn, error) {
	wait := ctx
	if s.takers.Add(1) > s.poolSize { // else it waits at most for a new connection, which has its own time limits
		var cancel context.CancelFunc
		wait, cancel = context.WithTimeout(ctx, poolWait)
		defer cancel()
	}
	conn, err := s.pool.Acquire(wait)
	if err == nil {
		return conn, nil
	}
	switch s.takers.Add(-1); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case wait.Err() != nil && s.pool.Stat().AcquiredConns() > 0:
		return nil, pooling.Exhausted(s.name, int(s.poolSize))
	}
	return nil, sqlsource.Unreachable(s.name, lastCause(err))
}

func (s *source) release(conn *pgxpool.Conn) {
	conn.Release()
	s.takers.Add(-1)
}

// lastCause picks the outcome out of pgx's list of attempts, which has one with TLS and one without.
func lastCause(err error) error {
	if remote, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errors.New(remote.Message)
	}
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		if attempts, ok := inner.(interface{ Unwrap() []error }); ok {
			all := attempts.Unwrap()
			return all[len(all)-1]
		}
	}
	return err
}

// formatSettings are the values of the parameters in setFormatSQL.
type formatSettings [5]string

const setFormatSQL = `SELECT set_config('TimeZone', $1, false), set_config('DateStyle', $2, false),
  set_config('IntervalStyle', $3, false), set_config('extra_float_digits', $4, false), set_config('bytea_output', $5, false)`

// setFormat makes the connection compute and print as the session does, unless it already does.
func setFormat(ctx context.Context, conn *pgconn.PgConn, f *types.Format) error {
	want := formatSettings{f.Zone.Name(), f.DateStyle(), f.IntervalStyle(), strconv.Itoa(f.ExtraFloatDigits), "hex"}
	if f.ByteaEscape {
		want[4] = "escape"
	}
	if have, _ := conn.CustomData()[formatKey].(formatSettings); have == want {
		return nil
	}
	if _, err := conn.ExecParams(ctx, setFormatSQL, textParams(want[:]), nil, nil, nil).Close(); err != nil {
		return err
	}
	conn.CustomData()[formatKey] = want
	return nil
}

// formatKey is where a connection remembers its formatSettings.
const formatKey = "format"

func forgetFormat(conn *pgconn.PgConn) { delete(conn.CustomData(), formatKey) }

func textParams(values []string) [][]byte {
	params := make([][]byte, len(values))
	for i, value := range values {
		params[i] = []byte(value)
	}
	return params
}

// cancelForwarder answers a cancelled context with a CancelRequest, which leaves the connection usable.
// pgx waits for HandleCancel before the connection runs anything else, so no later query is hit.
type cancelForwarder struct{ conn *pgconn.PgConn }

func (c cancelForwarder) HandleCancel(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerWait)
	defer cancel()
	// If either step fails, the query ends with a broken connection instead.
	_ = c.conn.Conn().SetDeadline(time.Now().Add(answerWait))
	_ = c.conn.CancelRequest(ctx)
}

func (c cancelForwarder) HandleUnwatchAfterCancel() { _ = c.conn.Conn().SetDeadline(time.Time{}) }

// translate turns the failure of a query into what the client sees.
func (s *source) translate(ctx context.Context, err error) error {
	remote, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !ok:
		return sqlsource.Lost(s.name, err)
	case remote.SeverityUnlocalized == "FATAL" || remote.SeverityUnlocalized == "PANIC":
		return sqlsource.Lost(s.name, errors.New(remote.Message))
	}
	code := sqlerr.Code(remote.Code)
	if code == sqlerr.UndefinedTable || code == sqlerr.UndefinedColumn || code == sqlerr.UndefinedFunction {
		s.Refresh() // The planner's SQL fitted the cached tables.
	}
	return &sqlerr.Error{
		Code: code, Message: remote.Message, Detail: remote.Detail, Hint: remote.Hint, Context: remote.Where,
		Schema: remote.SchemaName, Table: remote.TableName, Column: remote.ColumnName, Constraint: remote.ConstraintName,
	}
}
