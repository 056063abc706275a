// Package protocol reads and writes the messages of PostgreSQL's wire protocol. It knows no SQL.
package protocol

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// maxMessage is the largest message from a client that has logged in, and maxLoginMessage before that.
	maxMessage      = 64 << 20
	maxLoginMessage = 10_000
	// bufferSize is how much is read, and written, at a time.
	bufferSize = 64 << 10
)

var (
	// ErrInterrupted ends a Receive after Interrupt.
	ErrInterrupted = errors.New("the connection was interrupted")
	// ErrMalformed is the cause of an error about one message's content. The next message can still be read.
	ErrMalformed = errors.New("invalid message format")
)

// Conn is the server's end of a connection. One goroutine uses it, except where a method says otherwise.
//
// It frames messages itself and leaves their content to pgproto3, whose Backend allocates whatever length
// a header claims, and cannot watch the socket while a statement runs.
type Conn struct {
	socket net.Conn
	// wire is the socket, or TLS over it. Deadlines are set on the socket, which other goroutines may reach.
	wire        net.Conn
	in          *bufio.Reader
	body        []byte
	interrupted atomic.Bool
	hasDeadline bool
	watch       watch

	out      []byte
	writeErr error
}

// NewConn wraps a socket.
func NewConn(socket net.Conn) *Conn {
	return &Conn{socket: socket, wire: socket, in: bufio.NewReaderSize(socket, bufferSize)}
}

// Interrupt fails every Receive, now or later, that would have to wait for the client. Any goroutine may call it.
func (c *Conn) Interrupt() {
	c.interrupted.Store(true)
	_ = c.socket.SetReadDeadline(time.Now()) // fails only if the socket is closed, which interrupts too
}

// farewellTimeout is how long a client may take to read why its connection ends.
const farewellTimeout = time.Second

// Abandon is Interrupt, and also fails the writes that the client does not take soon. Any goroutine may call it.
func (c *Conn) Abandon() {
	c.Interrupt()
	_ = c.socket.SetWriteDeadline(time.Now().Add(farewellTimeout)) // as in Interrupt
}

// Client returns the client's address, which is not valid unless the connection is TCP.
func (c *Conn) Client() netip.AddrPort {
	tcp, _ := c.socket.RemoteAddr().(*net.TCPAddr)
	return tcp.AddrPort()
}

var frontendMessages = map[byte]func() pgproto3.FrontendMessage{
	'B': func() pgproto3.FrontendMessage { return &pgproto3.Bind{} },
	'C': func() pgproto3.FrontendMessage { return &pgproto3.Close{} },
	'D': func() pgproto3.FrontendMessage { return &pgproto3.Describe{} },
	'E': func() pgproto3.FrontendMessage { return &pgproto3.Execute{} },
	'F': func() pgproto3.FrontendMessage { return &pgproto3.FunctionCall{} },
	'H': func() pgproto3.FrontendMessage { return &pgproto3.Flush{} },
	'P': func() pgproto3.FrontendMessage { return &pgproto3.Parse{} },
	'Q': func() pgproto3.FrontendMessage { return &pgproto3.Query{} },
	'S': func() pgproto3.FrontendMessage { return &pgproto3.Sync{} },
	'X': func() pgproto3.FrontendMessage { return &pgproto3.Terminate{} },
	'c': func() pgproto3.FrontendMessage { return &pgproto3.CopyDone{} },
	'd': func() pgproto3.FrontendMessage { return &pgproto3.CopyData{} },
	'f': func() pgproto3.FrontendMessage { return &pgproto3.CopyFail{} },
}

// Receive returns the next message, whose bytes are valid until the next call. If patience is positive and
// passes first, the error is os.ErrDeadlineExceeded. With ErrMalformed, the message has only its type.
func (c *Conn) Receive(patience time.Duration) (pgproto3.FrontendMessage, error) {
	if patience > 0 {
		c.setReadDeadline(time.Now().Add(patience))
	} else if c.hasDeadline {
		c.setReadDeadline(time.Time{})
	}
	kind, err := c.in.ReadByte()
	if err != nil {
		return nil, c.readError(err)
	}
	newMessage, known := frontendMessages[kind]
	if !known {
		return nil, violation("invalid frontend message type %d", kind)
	}
	body, err := c.readBody(maxMessage)
	if err != nil {
		return nil, c.readError(err)
	}
	message := newMessage()
	if err := decode(message, body); err != nil {
		return newMessage(), violation("%w", ErrMalformed)
	}
	return message, nil
}

func decode(message pgproto3.FrontendMessage, body []byte) (err error) {
	defer sqlerr.Recover(&err, "decoding a message")
	return message.Decode(body)
}

func (c *Conn) setReadDeadline(deadline time.Time) {
	c.hasDeadline = !deadline.IsZero()
	_ = c.socket.SetReadDeadline(deadline) // the next read reports a closed socket
	if c.interrupted.Load() {
		c.Interrupt()
	}
}

func (c *Conn) readError(err error) error {
	if c.interrupted.Load() && errors.Is(err, os.ErrDeadlineExceeded) {
		return ErrInterrupted
	}
	return err
}

// readBody reads a length and what it counts. Memory grows with the bytes that arrive, not with the claim.
func (c *Conn) readBody(limit int) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(c.in, header[:]); err != nil {
		return nil, err
	}
	length := int(int32(binary.BigEndian.Uint32(header[:]))) - len(header)
	if length < 0 || length > limit {
		return nil, violation("invalid message length").WithDetail("A message can have at most %d bytes.", limit)
	}
	body := c.body[:0]
	for len(body) < length {
		have := len(body)
		more := min(length-have, max(have, bufferSize))
		body = slices.Grow(body, more)[:have+more]
		if _, err := io.ReadFull(c.in, body[have:]); err != nil {
			return nil, err
		}
	}
	if cap(body) <= bufferSize {
		c.body = body
	}
	return body, nil
}

// Await returns when the next Receive need not wait for its first byte, or when ctx ends.
func (c *Conn) Await(ctx context.Context) {
	if c.in.Buffered() > 0 {
		return
	}
	c.setReadDeadline(time.Time{})
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(woken)
		_ = c.socket.SetReadDeadline(time.Now()) // fails only if the socket is closed, which wakes too
	})
	_, _ = c.in.Peek(1) // Receive meets the same failure
	if !stop() {
		<-woken
		c.hasDeadline = true
	}
}

func violation(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.ProtocolViolation, format, args...)
}
