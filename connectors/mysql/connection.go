package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/puddle/v2"

	"github.com/pgweir/pgweir/connectors/internal/pooling"
	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// killDelay spares a query that is about to end the connection that it takes to stop it.
	killDelay = 20 * time.Millisecond
	// answerWait is how long a source may take to stop a query before its connection is dropped.
	answerWait = 3 * time.Second
)

// driverConn is what the driver's connections can do.
type driverConn interface {
	driver.Conn
	driver.ExecerContext
	driver.QueryerContext
	driver.SessionResetter
	driver.Validator
}

// connection is a sqldb.Link.
type connection struct {
	driverConn
	source *source
	socket *socket
	// id is the server's, once it is known.
	id uint64
	// pooled is nil for a connection that serves one purpose and is then closed.
	pooled *puddle.Resource[*connection]
}

func (s *source) dial(ctx context.Context) (*connection, error) {
	ctx, cancel := context.WithTimeout(ctx, s.connectTimeout)
	defer cancel()
	c, err := s.open(ctx)
	if err != nil {
		return nil, sqlsource.Unreachable(s.name, err)
	}
	return c, nil
}

// open returns the driver's own error.
func (s *source) open(ctx context.Context) (*connection, error) {
	c := &connection{source: s, socket: &socket{}}
	conn, err := s.connector.Connect(context.WithValue(ctx, socketKey{}, c.socket))
	if err != nil {
		return nil, err
	}
	c.driverConn = conn.(driverConn)
	return c, nil
}

// connect returns a connection that is set up.
func (s *source) connect(ctx context.Context) (*connection, error) {
	c, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, pooling.Wait, sqlsource.Unreachable(s.name, errors.New("the server does not answer")))
	defer cancel()
	if err := c.setUp(ctx); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func (c *connection) conn() sqldb.Conn {
	return sqldb.Conn{Engine: engine{c.source, &c.socket.line}, Link: c}
}

// setUp pins what the planner's SQL relies on, whatever the server's own settings are.
func (c *connection) setUp(ctx context.Context) error {
	facts, err := c.conn().ReadAll(ctx, "SELECT VERSION(), CONNECTION_ID(), CONCAT(CONNECTION_ID(), "+serverSQL+")")
	if err != nil {
		return err
	}
	if len(facts) != 1 || len(facts[0]) != 3 {
		return sqlsource.Unreachable(c.source.name, errors.New("the server does not describe itself as MySQL does"))
	}
	var major, minor, patch int
	_, _ = fmt.Sscanf(facts[0][0], "%d.%d.%d", &major, &minor, &patch) // what is missing is too old
	kind, version := dialect.MySQLServer{MariaDB: strings.Contains(facts[0][0], "MariaDB")}, major*10000+minor*100+patch
	if version < 80017 || kind.MariaDB && version < 100500 {
		return sqlerr.Unsupported(`version %s of the server of catalog "%s"`, facts[0][0], c.source.name).
			WithHint("It must be MySQL 8.0.17 or MariaDB 10.5, or later.")
	}
	mode, further := "STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES", ""
	if kind.MariaDB {
		// Its cache of subqueries takes 'a' and 'A' for the same argument.
		mode, further = mode+",SIMULTANEOUS_ASSIGNMENT,TIME_ROUND_FRACTIONAL", ", optimizer_switch = 'subquery_cache=off'"
	}
	// A client that is slow to take rows, or holds a cursor, keeps the server waiting to write.
	_, err = c.conn().Exec(ctx, "SET sql_mode = '"+mode+"'", fmt.Sprintf(`SET NAMES utf8mb4 COLLATE %s, time_zone = '+00:00', lc_messages = 'en_US',
		autocommit = 1, completion_type = 0, sql_auto_is_null = 0, sql_safe_updates = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615,
		max_sort_length = %d, sort_buffer_size = CAST(GREATEST(@@sort_buffer_size, 2097152) AS UNSIGNED), net_write_timeout = 86400%s`,
		kind.Collation(), 4*dialect.MySQLSortedLength+8, further))
	c.id, _ = strconv.ParseUint(facts[0][1], 10, 64)
	c.watch(facts[0][2])
	if known := c.source.server.Load(); known == nil || known.MySQLServer != kind {
		c.source.server.Store(&server{kind, dialect.MySQL(kind)})
	}
	return err
}

// acquire replaces, unnoticed, a connection that broke while it was idle.
func (s *source) acquire(ctx context.Context) (sqldb.Conn, error) {
	wait, cancel := context.WithTimeout(ctx, pooling.Wait)
	defer cancel()
	for {
		pooled, err := s.pool.Acquire(wait)
		switch {
		case err != nil && ctx.Err() != nil:
			return sqldb.Conn{}, context.Cause(ctx)
		case err != nil && wait.Err() != nil:
			return sqldb.Conn{}, pooling.Exhausted(s.name, s.poolSize)
		case err != nil:
			return sqldb.Conn{}, err
		}
		c := pooled.Value()
		if c.pooled == nil || pooled.IdleDuration() < pooling.IdleLifetime && c.ResetSession(wait) == nil {
			c.pooled = pooled
			return c.conn(), nil
		}
		pooled.Destroy()
	}
}

func (c *connection) Release(clean bool) {
	switch {
	case c.pooled == nil:
		_ = c.Close()
	case clean && c.IsValid():
		c.pooled.Release()
	default:
		c.pooled.Destroy()
	}
}

// Watch stops a query by KILL QUERY, which leaves the connection and its transaction usable. The driver would only
// close its socket, and the server would compute on. done waits for the last KILL, so that no later query is hit.
func (c *connection) Watch(ctx context.Context) (context.Context, func()) {
	if c.id == 0 {
		return ctx, func() {}
	}
	watched, drop := context.WithCancel(context.WithoutCancel(ctx))
	ended, stopped := make(chan struct{}), make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		defer close(stopped)
		patient, cancel := context.WithTimeout(context.Background(), answerWait)
		defer cancel()
		for delay := killDelay; patient.Err() == nil; delay *= 2 { // one may arrive before its query
			select {
			case <-ended:
				return
			case <-patient.Done():
			case <-time.After(delay):
				c.kill(patient)
			}
		}
		drop()
	})
	return watched, func() {
		if close(ended); !unwatch() {
			<-stopped
		}
		drop()
	}
}

// kill needs no privilege, since the query is the same user's. If it fails, the connection is dropped in the end.
func (c *connection) kill(ctx context.Context) {
	if other, err := c.source.dial(ctx); err == nil {
		_, _ = other.ExecContext(ctx, fmt.Sprint("KILL QUERY ", c.id), nil)
		_ = other.Close()
	}
}
