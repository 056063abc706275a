package protocol

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgproto3/v2"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// hungUp is what receive returns once the server has closed the connection.
const hungUp = "(hung up)"

// client sends raw messages, and spells those that it receives.
type client struct {
	t        *testing.T
	socket   net.Conn
	frontend *pgproto3.Frontend
	key      pgproto3.BackendKeyData
}

func dial(t *testing.T, address string) *client {
	socket, err := net.Dial("tcp", address)
	harness.Must(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	harness.Must(t, socket.SetDeadline(time.Now().Add(time.Minute)))
	return &client{t: t, socket: socket, frontend: pgproto3.NewFrontend(pgproto3.NewChunkReader(socket), socket)}
}

func bytesOf(message pgproto3.FrontendMessage) []byte {
	data, err := message.Encode(nil)
	if err != nil {
		panic(err)
	}
	return data
}

func (c *client) write(data []byte) {
	_, err := c.socket.Write(data)
	harness.Must(c.t, err)
}

func (c *client) start(parameters map[string]string) {
	c.write(bytesOf(&pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersionNumber, Parameters: parameters}))
}

func (c *client) login() []string {
	c.start(map[string]string{"user": "postgres"})
	return c.untilReady()
}

func (c *client) untilReady() (answers []string) {
	for {
		answer := c.receive()
		if answers = append(answers, answer); answer == hungUp || strings.HasPrefix(answer, "ReadyForQuery") {
			return answers
		}
	}
}

func (c *client) receive() string {
	message, err := c.frontend.Receive()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		c.t.Fatal("the server does not answer")
	}
	if err != nil {
		return hungUp
	}
	words := []string{strings.TrimPrefix(fmt.Sprintf("%T", message), "*pgproto3.")}
	add := func(format string, args ...any) { words = append(words, fmt.Sprintf(format, args...)) }
	switch m := message.(type) {
	case *pgproto3.BackendKeyData:
		c.key = *m
	case *pgproto3.AuthenticationSASLContinue:
		add("%s", m.Data)
	case *pgproto3.CommandComplete:
		add("%s", m.CommandTag)
	case *pgproto3.DataRow:
		for _, value := range m.Values {
			if value == nil {
				add("NULL")
			} else {
				add("%q", value)
			}
		}
	case *pgproto3.ErrorResponse:
		if words = []string{m.Severity, m.Code, m.Message}; m.Position != 0 {
			add("(at %d)", m.Position)
		}
	case *pgproto3.NoticeResponse:
		words = []string{m.Severity, m.Code, m.Message}
	case *pgproto3.ParameterDescription:
		add("%v", m.ParameterOIDs)
	case *pgproto3.ParameterStatus:
		add("%s=%q", m.Name, m.Value)
	case *pgproto3.ReadyForQuery:
		add("%c", m.TxStatus)
	case *pgproto3.RowDescription:
		for _, f := range m.Fields {
			add("%s(oid=%d size=%d mod=%d format=%d)", f.Name, f.DataTypeOID, f.DataTypeSize, f.TypeModifier, f.Format)
		}
	}
	return strings.Join(words, " ")
}
