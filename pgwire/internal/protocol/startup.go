package protocol

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// The codes that a first message has in the place of a protocol version.
const (
	cancelRequestCode = 80877102
	sslRequestCode    = 80877103
	gssRequestCode    = 80877104
)

// Key names a session in a cancel request.
type Key struct {
	ID     uint32
	Secret [4]byte
}

// Parameter is one name and value of a start-up message.
type Parameter struct{ Name, Value string }

// Startup is what a client opens with: a request to cancel, or the parameters of a session.
type Startup struct {
	Cancel     *Key
	Parameters []Parameter
}

// ReceiveStartup reads the client's first message. It declines GSS, TLS without a config, and protocol versions after 3.0.
func (c *Conn) ReceiveStartup(ctx context.Context, config *tls.Config) (Startup, error) {
	asked := map[uint32]bool{}
	for {
		body, err := c.readBody(maxLoginMessage)
		if err != nil {
			return Startup{}, err
		}
		if len(body) < 4 {
			return Startup{}, violation("invalid length of startup packet")
		}
		code, body := binary.BigEndian.Uint32(body), body[4:]
		switch {
		case code == cancelRequestCode && len(body) == 8:
			return Startup{Cancel: &Key{ID: binary.BigEndian.Uint32(body), Secret: [4]byte(body[4:])}}, nil
		case code == sslRequestCode && config != nil && !asked[code]:
			asked[sslRequestCode], asked[gssRequestCode] = true, true
			if err := c.encrypt(ctx, config); err != nil {
				return Startup{}, err
			}
		case (code == sslRequestCode || code == gssRequestCode) && !asked[code]:
			asked[code] = true
			c.out = append(c.out, 'N')
			if err := c.Flush(); err != nil {
				return Startup{}, err
			}
		case code>>16 == 3:
			return c.readParameters(string(body), uint16(code))
		default:
			return Startup{}, sqlerr.New(sqlerr.FeatureNotSupported,
				"unsupported frontend protocol %d.%d: server supports 3.0 to 3.0", code>>16, uint16(code))
		}
	}
}

func (c *Conn) readParameters(body string, minorVersion uint16) (Startup, error) {
	var (
		startup Startup
		unknown []string
	)
	for body != "\x00" {
		name, rest, _ := strings.Cut(body, "\x00")
		value, rest, ended := strings.Cut(rest, "\x00")
		if !ended || name == "" {
			return Startup{}, violation("invalid startup packet layout: expected terminator as last byte")
		}
		if body = rest; strings.HasPrefix(name, "_pq_.") {
			unknown = append(unknown, name)
		} else {
			startup.Parameters = append(startup.Parameters, Parameter{name, value})
		}
	}
	if minorVersion > 0 || unknown != nil {
		// Despite the field's name, PostgreSQL sends the whole version here, and libpq expects that.
		c.Send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: pgproto3.ProtocolVersion30, UnrecognizedOptions: unknown})
	}
	return startup, nil
}
