package session

import (
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func copyFormats(binary bool, columns int) (overall byte, each []uint16) {
	each = make([]uint16, columns)
	if binary {
		overall = pgproto3.BinaryFormat
	}
	for i := range each {
		each[i] = uint16(overall)
	}
	return overall, each
}

func (e *env) SendCopy(binary bool, columns int, produce func(send func([]byte) error) error) error {
	conn := e.session.conn
	overall, each := copyFormats(binary, columns)
	conn.Send(&pgproto3.CopyOutResponse{OverallFormat: overall, ColumnFormatCodes: each})
	err := produce(func(data []byte) error {
		if len(data) > 0 {
			conn.Send(&pgproto3.CopyData{Data: data})
		}
		return errors.Join(conn.Err(), context.Cause(e.ctx))
	})
	if err == nil {
		conn.Send(&pgproto3.CopyDone{})
	}
	return err
}

func (e *env) ReceiveCopy(binary bool, columns int) io.Reader {
	s := e.session
	s.conn.StopWatching() // from here on, reading shows whether the client is there
	overall, each := copyFormats(binary, columns)
	s.conn.Send(&pgproto3.CopyInResponse{OverallFormat: overall, ColumnFormatCodes: each})
	return &copyReader{env: e, err: s.conn.Flush()}
}

// copyReader joins the client's CopyData messages.
type copyReader struct {
	env  *env
	data []byte
	err  error
}

func (r *copyReader) Read(buf []byte) (int, error) {
	for len(r.data) == 0 && r.err == nil {
		r.data, r.err = r.receive()
	}
	if len(r.data) == 0 {
		return 0, r.err
	}
	n := copy(buf, r.data)
	r.data = r.data[n:]
	return n, nil
}

func (r *copyReader) receive() ([]byte, error) {
	s := r.env.session
	if s.conn.Await(r.env.ctx); r.env.ctx.Err() != nil {
		return nil, context.Cause(r.env.ctx)
	}
	message, err := s.conn.Receive(0)
	switch m := message.(type) {
	case *pgproto3.CopyData:
		return m.Data, err
	case *pgproto3.CopyDone:
		return nil, io.EOF
	case *pgproto3.CopyFail:
		return nil, sqlerr.New(sqlerr.QueryCanceled, "COPY from stdin failed: %s", m.Message)
	case *pgproto3.Flush, *pgproto3.Sync: // a driver may send these before it knows that the statement is a COPY
		return nil, nil
	}
	// The session cannot go on: what the client sends next could not be told from the data.
	fatal := ErrHangup
	if errors.Is(err, protocol.ErrInterrupted) {
		fatal = ErrShutdown
	} else if message != nil {
		fatal = sqlerr.New(sqlerr.ProtocolViolation, "unexpected message during COPY from stdin")
	}
	s.end(fatal)
	return nil, fatal
}
