package protocol

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Severity is the weight of an error or a notice.
type Severity string

// The severities.
const (
	Notice  Severity = "NOTICE"
	Warning Severity = "WARNING"
	Error   Severity = "ERROR"
	Fatal   Severity = "FATAL"
)

// Send buffers a message. A failure to write sticks, and Flush and Err return it.
func (c *Conn) Send(message pgproto3.BackendMessage) {
	out, err := message.Encode(c.out)
	if err != nil {
		c.writeErr = err
		return
	}
	c.out = out
	c.flushIfFull()
}

// SendRow buffers a row, in which a nil value is NULL. It blocks while the client takes no more.
func (c *Conn) SendRow(values [][]byte) error {
	length := 4 + 2
	for _, value := range values {
		length += 4 + len(value)
	}
	if length > math.MaxInt32 {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a row of %d bytes is too large to send", length)
	}
	out := binary.BigEndian.AppendUint32(append(c.out, 'D'), uint32(length))
	out = binary.BigEndian.AppendUint16(out, uint16(len(values)))
	for _, value := range values {
		if value == nil {
			out = binary.BigEndian.AppendUint32(out, math.MaxUint32)
		} else {
			out = append(binary.BigEndian.AppendUint32(out, uint32(len(value))), value...)
		}
	}
	c.out = out
	c.flushIfFull()
	return c.writeErr
}

// Report buffers an error or a notice. Its Position must already count characters, as the protocol does.
func (c *Conn) Report(severity Severity, e *sqlerr.Error) {
	response := pgproto3.ErrorResponse{
		Severity: string(severity), SeverityUnlocalized: string(severity), Code: string(e.Code),
		Message: wireText(e.Message), Detail: wireText(e.Detail), Hint: wireText(e.Hint),
		Position: int32(e.Position), Routine: e.Routine, Where: wireText(e.Context),
		SchemaName: e.Schema, TableName: e.Table, ColumnName: e.Column, ConstraintName: e.Constraint,
	}
	if severity == Error || severity == Fatal {
		c.Send(&response)
	} else {
		c.Send((*pgproto3.NoticeResponse)(&response))
	}
}

// wireText repairs text that quotes bad input: a NUL would end its field, and a client may choke on invalid UTF-8.
func wireText(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

func (c *Conn) flushIfFull() {
	if len(c.out) >= bufferSize {
		_ = c.Flush() // the error sticks
	}
}

// Flush writes what is buffered.
func (c *Conn) Flush() error {
	if len(c.out) > 0 && c.writeErr == nil {
		_, c.writeErr = c.wire.Write(c.out)
	}
	if c.out = c.out[:0]; cap(c.out) > 4*bufferSize {
		c.out = nil
	}
	return c.writeErr
}

// Err returns the error after which nothing more can be sent, if there was one.
func (c *Conn) Err() error { return c.writeErr }
