// Package stall ends the wait for a source that has stopped answering without closing its connections.
package stall

import (
	"context"
	"net"
	"time"
)

const (
	// Option is the catalog option that says after about how many seconds a source counts as stalled. 0 means never.
	Option = "stall_timeout"
	// DefaultSeconds is its default.
	DefaultSeconds = 30
)

// Dial opens a connection.
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

// Impatient is for a server that never has reason to be silent for long. Its connections fail
// once nothing has moved either way for timeout, unless that is 0.
func Impatient(dial Dial, timeout time.Duration) Dial {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil || timeout == 0 {
			return conn, err
		}
		return impatientConn{conn, timeout}, nil
	}
}

type impatientConn struct {
	net.Conn
	timeout time.Duration
}

func (c impatientConn) Read(to []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout)) // the read reports a closed socket
	return c.Conn.Read(to)
}

// Write also gives more time to a read, which an HTTP client starts before it has sent its request.
func (c impatientConn) Write(data []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout)) // as in Read
	return c.Conn.Write(data)
}
