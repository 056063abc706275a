package sqlsource

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// Rows is a query's result, row by row.
type Rows interface {
	// AppendNext adds the next row to b, or returns io.EOF.
	AppendNext(b *batch.Builder) error
	Close()
}

// NewReader gathers rows into batches.
func NewReader(columns []types.Type, rows Rows) batch.Reader {
	return &reader{rows: rows, builder: batch.NewBuilder(columns)}
}

type reader struct {
	rows    Rows
	builder *batch.Builder
	err     error
}

func (r *reader) Next() (arrow.RecordBatch, error) {
	for r.err == nil && !r.builder.Full() {
		r.err = r.rows.AppendNext(r.builder)
	}
	if r.err == nil || errors.Is(r.err, io.EOF) && r.builder.Len() > 0 {
		return r.builder.Finish(), nil
	}
	return nil, r.err
}

func (r *reader) Close() { r.rows.Close() }
