package mysql

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"syscall"

	"github.com/go-sql-driver/mysql"

	"github.com/pgweir/pgweir/connectors/internal/stall"
	"github.com/pgweir/pgweir/connectors/sqlsource"
)

const (
	// serverSQL tells this server from the others behind one address, which have the same connection ids.
	serverSQL   = `'@', @@hostname, ':', @@port`
	unservedSQL = `SELECT CONCAT(ID, ` + serverSQL + `) FROM information_schema.PROCESSLIST
		WHERE COMMAND = 'Sleep' OR STATE IN ('Writing to net', 'Sending to client')`
)

// socket is a connection's socket, as the watchdog sees it. The driver is given it through the context of Connect.
type socket struct {
	net.Conn
	line    stall.Line
	streams io.ReadWriter
}

type socketKey struct{}

func dialSocket(ctx context.Context, network, address string) (_ net.Conn, err error) {
	s := ctx.Value(socketKey{}).(*socket)
	if s.Conn, err = new(net.Dialer).DialContext(ctx, network, address); err != nil {
		return nil, err
	}
	s.streams = s.line.Through(s.Conn, s.Conn)
	return s, nil
}

func (s *socket) Read(to []byte) (int, error)    { return s.streams.Read(to) }
func (s *socket) Write(data []byte) (int, error) { return s.streams.Write(data) }

// SyscallConn lets the driver see that an idle connection has been closed.
func (s *socket) SyscallConn() (syscall.RawConn, error) { return s.Conn.(syscall.Conn).SyscallConn() }

func (c *connection) watch(id string) {
	c.source.watchdog.Watch(&c.socket.line, id, func() {
		c.source.pool.Reset() // whatever holds this connection likely holds the idle ones
		_ = c.socket.Close()
	})
}

func (c *connection) Close() error {
	c.source.watchdog.Forget(&c.socket.line)
	return c.driverConn.Close()
}

// engine is the source as one connection's sqldb.Engine.
type engine struct {
	*source
	line *stall.Line
}

// Translate knows of a stall, which the driver reports as any other broken connection.
func (e engine) Translate(err error) error {
	if e.line.Stalled() {
		return sqlsource.Lost(e.name, stall.ErrStalled)
	}
	return e.source.Translate(err)
}

// noRoom are the errors for too many connections: of the server, of any user, and of this account.
var noRoom = []uint16{1040, 1203, 1226}

// pingAside is for a full pool. The server may have no more room than that, and its saying so shows that it is up.
func (s *source) pingAside(ctx context.Context) error {
	c, err := s.open(ctx)
	if err == nil {
		_ = c.Close() // it has answered
	} else if refusal, ok := errors.AsType[*mysql.MySQLError](err); !ok || !slices.Contains(noRoom, refusal.Number) {
		return sqlsource.Unreachable(s.name, err)
	}
	return nil
}

// probe is a stall.Probe.
func (s *source) probe(ctx context.Context) (ids []string, _ error) {
	c, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	rows, _ := c.conn().ReadAll(ctx, unservedSQL) // it has been reached
	for _, row := range rows {
		ids = append(ids, row[0])
	}
	return ids, nil
}
