package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/connectors/files/internal/text"
	"github.com/pgweir/pgweir/connectors/internal/textfile"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// textSource is an open file of a text format.
type textSource struct {
	*textfile.File
	file   *dataFile
	window *text.Window
	// line returns where the current row starts.
	line func() int
}

func openText(ctx context.Context, f *dataFile, s settings) (*textSource, error) {
	content, err := textfile.Open(ctx, f.path, f.Version)
	if err != nil {
		return nil, err
	}
	encoding, _ := text.Encoding(s.encoding) // nil if none is named
	window := text.NewWindow(content, encoding)
	return &textSource{File: content, file: f, window: window, line: func() int { return window.Line }}, nil
}

func (s *textSource) failure(err error) error {
	return textfile.Failure(s.file.path, fmt.Errorf("line %d: %w", s.line(), err))
}

// sampleRows calls next for each row of a sample, and estimates how many rows the file has.
// A malformed row only ends the sample, since a query may never read this file.
func (s *textSource) sampleRows(ctx context.Context, limit int, next func() error) (float64, error) {
	rows := 0
	for ; rows < limit || limit == 0; rows++ {
		if rows%batch.Rows == 0 && ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		if err := next(); errors.Is(err, io.EOF) {
			return float64(rows), nil
		} else if err != nil && rows > 0 && strings.HasPrefix(string(sqlerr.From(err).Code), "22") {
			break
		} else if err != nil {
			return 0, s.failure(err)
		}
	}
	return float64(rows) * float64(s.file.Size) / float64(max(s.Consumed(), 1)), nil
}

// rowReader makes batches of a text file's rows.
type rowReader struct {
	*textSource
	ctx     context.Context
	builder *batch.Builder
	// next fills a row in PostgreSQL's binary form, or returns io.EOF.
	next func(row [][]byte) error
	row  [][]byte
}

func (s *textSource) rows(ctx context.Context, t *table, ordinals []int, next func(row [][]byte) error) batch.Reader {
	columns := make([]types.Type, len(ordinals))
	for i, ordinal := range ordinals {
		columns[i] = t.columns[ordinal].typ
	}
	return &rowReader{textSource: s, ctx: ctx, builder: batch.NewBuilder(columns), next: next, row: make([][]byte, len(ordinals))}
}

func (r *rowReader) Next() (arrow.RecordBatch, error) {
	for !r.builder.Full() {
		err := r.next(r.row)
		if errors.Is(err, io.EOF) && r.builder.Len() == 0 {
			return nil, io.EOF
		} else if errors.Is(err, io.EOF) {
			break
		} else if err == nil {
			err = r.builder.AppendWire(r.row)
		}
		if err != nil {
			return nil, r.failure(err)
		}
	}
	return r.builder.Finish(), context.Cause(r.ctx)
}

func inColumn(c column, err error) error { return fmt.Errorf("column %q: %w", c.key, err) }

const sampleHint = "Set the option SAMPLE_ROWS to 0 to infer from every row, or declare the columns with CREATE TABLE."

// unfit describes a value that cannot be read.
func (t *table) unfit(c column, err error) error {
	if known := sqlerr.From(err); t.inferred && known.Hint == "" && known.Code == sqlerr.InvalidTextRepresentation {
		err = known.WithHint(sampleHint)
	}
	return inColumn(c, err)
}

// unsampled is the error for a value that an inferred table has no column for.
func unsampled(key string) error {
	return sqlerr.New(sqlerr.BadCopyFileFormat, "%q has a value, but was not in the sample that gave the table its columns", key).WithHint(sampleHint)
}
