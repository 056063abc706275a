package protocol

import (
	"bytes"
	"errors"
	"io"
	"net"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/xdg-go/scram"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// recording is a client that has sent some bytes, hung up, and reads nothing.
type recording struct {
	net.Conn
	sent *bytes.Reader
}

func (r recording) Read(p []byte) (int, error)  { return r.sent.Read(p) }
func (r recording) Write(p []byte) (int, error) { return len(p), nil }

func connTo(sent []byte) *Conn { return NewConn(recording{sent: bytes.NewReader(sent)}) }

func encoded(f *testing.F, messages ...pgproto3.FrontendMessage) (data []byte) {
	for _, message := range messages {
		var err error
		if data, err = message.Encode(data); err != nil {
			f.Fatal(err)
		}
	}
	return data
}

func requireClearEnd(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, ErrWrongPassword) &&
		!sqlerr.Is(err, sqlerr.ProtocolViolation) && !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
		t.Fatalf("the connection ended with %v", err)
	}
}

// No bytes log in without the password.
func FuzzLogin(f *testing.F) {
	f.Add(encoded(f, &pgproto3.CancelRequest{ProcessID: 1, SecretKey: []byte("1234")}))
	f.Add(encoded(f, &pgproto3.GSSEncRequest{}, &pgproto3.SSLRequest{},
		&pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersion30, Parameters: map[string]string{"user": "a", "_pq_.b": "c"}},
		&pgproto3.SASLInitialResponse{AuthMechanism: scramMechanism, Data: []byte("n,,n=,r=abc")},
		&pgproto3.SASLResponse{Data: []byte("c=biws,r=abc,p=AAAA")}))
	credentials := scram.StoredCredentials{KeyFactors: scram.KeyFactors{Salt: "salt", Iters: 1}, StoredKey: make([]byte, 32), ServerKey: make([]byte, 32)}
	f.Fuzz(func(t *testing.T, sent []byte) {
		c := connTo(sent)
		_, err := c.ReceiveStartup(t.Context(), nil)
		if err == nil {
			err = c.Authenticate(credentials)
		}
		requireClearEnd(t, err)
	})
}

func FuzzMessages(f *testing.F) {
	f.Add(encoded(f, &pgproto3.Query{String: "select 1"}, &pgproto3.CopyData{Data: []byte("a")}, &pgproto3.CopyDone{}, &pgproto3.CopyFail{Message: "no"}))
	f.Add(encoded(f, &pgproto3.Parse{Name: "s", Query: "select $1", ParameterOIDs: []uint32{23}},
		&pgproto3.Bind{PreparedStatement: "s", ParameterFormatCodes: []int16{1}, Parameters: [][]byte{nil, {1}}, ResultFormatCodes: []int16{0}},
		&pgproto3.Describe{ObjectType: 'P'}, &pgproto3.Execute{MaxRows: 1}, &pgproto3.Close{ObjectType: 'S'}, &pgproto3.Flush{}, &pgproto3.Sync{}))
	f.Add(encoded(f, &pgproto3.FunctionCall{Function: 1, ArgFormatCodes: []uint16{0}, Arguments: [][]byte{{1}}}, &pgproto3.Terminate{}))
	f.Fuzz(func(t *testing.T, sent []byte) {
		for c := connTo(sent); ; {
			if message, err := c.Receive(0); err != nil && !errors.Is(err, ErrMalformed) {
				requireClearEnd(t, err)
				return
			} else if message == nil {
				t.Fatal("neither a message nor an end")
			}
		}
	})
}
