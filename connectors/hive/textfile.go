package hive

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/internal/textfile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

func (f *textFormat) open(ctx context.Context, file dataFile, fields []tablefile.Field, ordinals []int, _ func([]plan.Bounds) bool) (batch.Reader, error) {
	content, err := textfile.Open(ctx, file.path, file.version)
	if err != nil {
		return nil, err
	}
	r := &textReader{textFormat: f, ctx: ctx, path: file.path, content: content, fields: fields, ordinals: ordinals}
	r.lines = bufio.NewScanner(content)
	r.lines.Buffer(make([]byte, 64<<10), types.MaxValueBytes)
	r.lines.Split(scanLine)
	columns := make([]types.Type, len(ordinals))
	for i, ordinal := range ordinals {
		columns[i] = fields[ordinal].Type.SQL()
	}
	r.builder = batch.NewBuilder(columns)
	return r, nil
}

// scanLine ends a line at a line feed, a carriage return or both.
func scanLine(data []byte, atEnd bool) (advance int, line []byte, _ error) {
	switch i := bytes.IndexAny(data, "\r\n"); {
	case i < 0 && atEnd && len(data) > 0:
		return len(data), data, nil
	case i < 0, data[i] == '\r' && i+1 == len(data) && !atEnd:
		return 0, nil, nil
	case bytes.HasPrefix(data[i:], []byte("\r\n")):
		return i + 2, data[:i], nil
	default:
		return i + 1, data[:i], nil
	}
}

type textReader struct {
	*textFormat
	ctx      context.Context
	path     storage.Path
	content  *textfile.File
	lines    *bufio.Scanner
	fields   []tablefile.Field
	ordinals []int
	builder  *batch.Builder

	// read counts the lines so far, and held has the last of them, which may turn out to be the footer.
	read int
	held []string
}

func (r *textReader) Close() { r.content.Close() }

func (r *textReader) failure(err error) error { return textfile.Failure(r.path, err) }

func (r *textReader) Next() (_ arrow.RecordBatch, err error) {
	row, limit := make([]types.Datum, len(r.ordinals)), r.columns+1
	if r.takesRest {
		limit--
	}
	var parts []string
	for !r.builder.Full() && r.lines.Scan() {
		line := r.lines.Text()
		if r.read++; r.read == 1 {
			line = strings.TrimPrefix(line, "\uFEFF")
		}
		if r.read <= r.header {
			continue
		} else if r.footer > 0 {
			if r.held = append(r.held, line); len(r.held) <= r.footer {
				continue
			}
			line, r.held = r.held[0], r.held[1:]
		}
		parts = r.split(parts[:0], line, 0, limit)
		for i, ordinal := range r.ordinals {
			field := &r.fields[ordinal]
			stored := field.Missing
			if !field.Constant && ordinal < len(parts) {
				stored = r.value(&field.Type, parts[ordinal], 1)
			}
			if row[i], err = field.Type.ToSQL(stored); err != nil {
				return nil, r.failure(fmt.Errorf("line %d: %w", r.read, err))
			}
		}
		if err := r.builder.Append(row); err != nil {
			return nil, r.failure(err)
		}
	}
	if err := r.lines.Err(); err != nil {
		return nil, r.failure(err)
	} else if r.builder.Len() == 0 {
		return nil, io.EOF
	}
	return r.builder.Finish(), context.Cause(r.ctx)
}
