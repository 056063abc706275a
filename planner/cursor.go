package planner

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/execute"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Cursor streams a statement's result. Work advances only as rows are taken.
type Cursor interface {
	// Next returns the next row in PostgreSQL's formats, valid until the next call, or io.EOF. A nil value is NULL.
	Next() ([][]byte, error)
	// Suspend says that the client may take no rows for a while, so that other queries need not wait for this one.
	Suspend()
	// Tag returns the tag of a command, or "" for a query, whose tag is SELECT and its row count.
	Tag() string
	Close()
}

type cursor struct {
	ctx  context.Context
	tag  string
	rows catalog.WireRows
	run  *execute.Run
}

func (c *cursor) Next() (row [][]byte, err error) {
	defer sqlerr.Recover(&err, "execution")
	if row, err = c.rows.Next(); err != nil && !execute.AtEnd(err) {
		err = c.cause(err)
	}
	return row, err
}

// cause returns why the statement was cancelled, if it was: whatever failed then only followed from that.
// An error that wraps io.EOF loses that cause, so that nobody takes it for the end of the rows.
func (c *cursor) cause(err error) error {
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	return sqlerr.From(err).WithoutCause()
}

func (c *cursor) Tag() string { return c.tag }

func (c *cursor) Suspend() {
	if c.run != nil {
		c.run.Suspend()
	}
}

func (c *cursor) Close() {
	if c.rows != nil {
		c.rows.Close()
	}
	if c.run != nil {
		c.run.Close()
	}
	c.rows, c.run = nil, nil
}

// longRow is the size from which one row may take noticeable time to print.
const longRow = 1 << 20

// encoder puts rows into PostgreSQL's formats.
type encoder struct {
	execute.Rows
	codecs []types.Codec
	binary []bool
	format *types.Format
	buffer []byte
	row    [][]byte
}

func newEncoder(rows execute.Rows, columns []plan.Column, binary []bool, format *types.Format) *encoder {
	// The buffer is never nil, so that an empty value differs from NULL.
	e := &encoder{Rows: rows, binary: binary, format: format, buffer: []byte{}, row: make([][]byte, len(columns))}
	for _, c := range columns {
		e.codecs = append(e.codecs, c.Type.Codec())
	}
	return e
}

func (e *encoder) Next() ([][]byte, error) {
	values, err := e.Rows.Next()
	if err != nil {
		return nil, err
	}
	e.buffer = e.buffer[:0]
	for i, codec := range e.codecs {
		start := len(e.buffer)
		switch {
		case values[i] == nil:
			e.row[i] = nil
			continue
		case e.binary != nil && e.binary[i]:
			e.buffer = codec.AppendBinary(e.buffer, values[i])
		default:
			e.buffer = codec.AppendText(e.buffer, values[i], e.format)
		}
		if e.row[i] = e.buffer[start:]; len(e.buffer) > longRow && e.format.Context != nil && e.format.Context.Err() != nil {
			return nil, context.Cause(e.format.Context)
		}
	}
	return e.row, nil
}
