package tablefile

import (
	"bufio"
	"io"
	"math"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// The most rows and buffered bytes of a row group.
const (
	groupRows  = 128 << 10
	groupBytes = 64 << 20
)

// Summary is what a column's values span.
type Summary struct {
	// Min and Max are stored values. They are nil for a nested or binary column, and for one that holds NaN.
	Min, Max any
	Nulls    int64
	// compare is nil once the range is not kept.
	compare func(a, b any) int
}

// Writer writes a Parquet file that any engine can read.
type Writer struct {
	// Rows and Columns describe what has been appended.
	Rows    int64
	Columns []Summary

	open   func() (io.Writer, error)
	out    *bufio.Writer
	file   *file.Writer
	schema *schema.Schema
	root   *node
	sinks  []*sink
	// buffered counts the bytes in the sinks, and flushed the rows before those. The sinks keep the room of the largest group.
	buffered, largest int
	flushed           int64
}

// NewWriter starts a file. It calls open when it has its first row group, so that many can wait without a descriptor.
func NewWriter(fields []Field, open func() (io.Writer, error)) (*Writer, error) {
	root, err := (&Field{Type: Type{Kind: Struct, Fields: fields}}).node("schema", true)
	if err != nil {
		return nil, err
	}
	w := &Writer{open: open, schema: schema.NewSchema(root.(*schema.GroupNode)), Columns: make([]Summary, len(fields))}
	w.root = layoutOf(w.schema)
	for i := range w.schema.NumColumns() {
		w.sinks = append(w.sinks, newSink(w.schema.Column(i)))
	}
	for i := range fields {
		if t := &fields[i].Type; !t.Nested() && t.Kind != Binary {
			w.Columns[i].compare = t.Compare()
		}
	}
	return w, nil
}

// Append adds a row of stored values, of which it keeps no bytes. None is NULL where its field is required.
func (w *Writer) Append(row []any) error {
	w.shred(w.root, row, 0, 0)
	for i, value := range row {
		w.Columns[i].add(value)
	}
	if w.Rows++; w.Rows-w.flushed >= groupRows || w.buffered >= groupBytes {
		return w.guard(w.flush)
	}
	return nil
}

func (s *Summary) add(value any) {
	keep := func() any {
		if text, ok := value.(string); ok {
			return strings.Clone(text)
		}
		return value
	}
	switch number, _ := value.(float64); {
	case value == nil:
		s.Nulls++
	case s.compare == nil:
	case math.IsNaN(number):
		s.Min, s.Max, s.compare = nil, nil, nil
	case s.Max == nil:
		s.Min = keep()
		s.Max = s.Min
	case s.compare(value, s.Max) > 0:
		s.Max = keep()
	case s.compare(value, s.Min) < 0:
		s.Min = keep()
	}
}

// Buffered returns the bytes of memory that the writer holds for rows.
func (w *Writer) Buffered() int { return max(w.buffered, w.largest) }

// Size returns the bytes that have been written.
func (w *Writer) Size() int64 {
	if w.file == nil {
		return 0
	}
	return w.file.TotalBytesWritten()
}

// Close ends the file.
func (w *Writer) Close() error {
	return w.guard(func() error {
		if err := w.flush(); err != nil {
			return err
		}
		return w.file.Close()
	})
}

// guard prefers the output's own error, which the library flattens into text or a panic.
func (w *Writer) guard(encode func() error) (err error) {
	defer func() {
		if w.out != nil {
			if failed := w.out.Flush(); failed != nil {
				err = failed
			}
		}
	}()
	defer sqlerr.Recover(&err, "encoding a data file")
	return encode()
}

func (w *Writer) flush() error {
	if w.file == nil {
		if err := w.start(); err != nil {
			return err
		}
	}
	if w.flushed == w.Rows {
		return nil
	}
	w.flushed, w.buffered, w.largest = w.Rows, 0, w.Buffered()
	group, err := w.file.AppendRowGroupChecked()
	if err != nil {
		return err
	}
	for _, s := range w.sinks {
		column, err := group.NextColumn()
		if err == nil {
			err = s.flush(column)
		}
		if err != nil {
			return err
		}
	}
	return group.Close()
}

func (w *Writer) start() error {
	out, err := w.open()
	if err != nil {
		return err
	}
	properties := []parquet.WriterProperty{parquet.WithCompression(compress.Codecs.Snappy), parquet.WithDictionaryDefault(false)}
	for i := range w.schema.NumColumns() {
		// A dictionary of floats could take -0 for 0, and readers misjudge floats by statistics that leave out NaN.
		switch c := w.schema.Column(i); c.PhysicalType() {
		case parquet.Types.ByteArray:
			properties = append(properties, parquet.WithDictionaryFor(c.Path(), true))
		case parquet.Types.Float, parquet.Types.Double:
			properties = append(properties, parquet.WithStatsFor(c.Path(), false))
		}
	}
	w.out = bufio.NewWriterSize(out, 64<<10)
	w.file, err = file.NewParquetWriterWithError(w.out, w.schema.Root(), file.WithWriterProps(parquet.NewWriterProperties(properties...)))
	return err
}
