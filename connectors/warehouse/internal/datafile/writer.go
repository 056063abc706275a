package datafile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Writer writes one Parquet file of one row group, which it holds in memory until Close.
// It encodes on a goroutine of its own, while the caller prepares more rows.
type Writer struct {
	batches chan arrow.RecordBatch
	done    chan error
	dropped bool
}

// Create starts a new file. With durable, it is on disk once Close returns, though its folder has yet to be synced.
func Create(path string, columns []Column, durable bool) *Writer {
	const backlog = 4
	w := &Writer{batches: make(chan arrow.RecordBatch, backlog), done: make(chan error, 1)}
	go func() {
		err := w.write(path, columns, durable)
		for range w.batches { // after a failure, Append must not block
		}
		w.done <- err
	}()
	return w
}

// Append adds a batch, which it keeps. Close reports any failure.
func (w *Writer) Append(rows arrow.RecordBatch) { w.batches <- rows }

// Close ends the file. After a failure, a part of it may be left.
func (w *Writer) Close() error {
	close(w.batches)
	return <-w.done
}

// Abort gives the file up. It may be left empty.
func (w *Writer) Abort() {
	w.dropped = true
	_ = w.Close() // nobody wants the file
}

func (w *Writer) write(path string, columns []Column, durable bool) (err error) {
	defer sqlerr.Recover(&err, "writing a data file")
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return sqlerr.FileError("create a data file", err)
	}
	// The library flattens some errors of its sink into text. The buffer keeps the first, with its errno.
	buffered := bufio.NewWriterSize(out, 256<<10)
	err = w.encode(buffered, columns)
	if flushed := buffered.Flush(); flushed != nil {
		err = flushed
	}
	if err == nil && durable && !w.dropped {
		err = out.Sync()
	}
	return sqlerr.FileError("write a data file", errors.Join(err, out.Close()))
}

func (w *Writer) encode(out *bufio.Writer, columns []Column) (err error) {
	defer sqlerr.Recover(&err, "encoding")
	properties := []parquet.WriterProperty{
		parquet.WithCompression(compress.Codecs.Lz4Raw), parquet.WithStats(false), parquet.WithDictionaryDefault(false),
	}
	fields := make(schema.FieldList, len(columns))
	for i, c := range columns {
		if fields[i], err = c.node(); err != nil {
			return err
		}
		// A dictionary of floats could take -0 for 0, and one of integers costs more time than it saves space.
		if fields[i].(*schema.PrimitiveNode).PhysicalType() == parquet.Types.ByteArray {
			properties = append(properties, parquet.WithDictionaryFor(fields[i].Name(), true))
		}
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1)
	if err != nil {
		return err
	}
	writer, err := file.NewParquetWriterWithError(out, root, file.WithWriterProps(parquet.NewWriterProperties(properties...)))
	if err != nil {
		return err
	}
	group, err := writer.AppendBufferedRowGroupChecked()
	if err != nil {
		return err
	}
	var e encoder
	for rows := range w.batches {
		for i, values := range rows.Columns() {
			chunk, err := group.Column(i)
			if err == nil {
				err = e.write(chunk, values)
			}
			if err != nil {
				return err
			}
		}
	}
	if w.dropped {
		return nil
	}
	return writer.Close()
}

// encoder writes columns, and reuses its buffers.
type encoder struct {
	levels []int16
	bytes  []parquet.ByteArray
}

func (e *encoder) write(chunk file.ColumnChunkWriter, values arrow.Array) error {
	e.levels = e.levels[:0]
	for row := range values.Len() {
		if e.levels = append(e.levels, 1); values.IsNull(row) {
			e.levels[row] = 0
		}
	}
	switch a := values.(type) {
	case *array.Boolean:
		return put(chunk, e.levels, nil, a.Value)
	case *array.Int16:
		return put(chunk, e.levels, nil, func(row int) int32 { return int32(a.Value(row)) })
	case *array.Int32, *array.Date32:
		return putFixed[int32](chunk, e.levels, a)
	case *array.Int64, *array.Decimal64:
		return putFixed[int64](chunk, e.levels, a)
	case *array.Float32:
		return putFixed[float32](chunk, e.levels, a)
	case *array.Float64:
		return putFixed[float64](chunk, e.levels, a)
	case *array.Decimal128:
		buffer := make([]byte, 0, a.Len()*arrow.Decimal128SizeBytes)
		return put(chunk, e.levels, nil, func(row int) parquet.FixedLenByteArray {
			n, start := a.Value(row), len(buffer)
			buffer = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(buffer, uint64(n.HighBits())), n.LowBits())
			return buffer[start:]
		})
	}
	if len(e.bytes) < values.Len() {
		e.bytes = make([]parquet.ByteArray, values.Len())
	}
	data := values.Data()
	offsets, all := arrow.GetData[int32](data.Buffers()[1].Bytes())[data.Offset():], data.Buffers()[2].Bytes()
	return put(chunk, e.levels, e.bytes[:0], func(row int) parquet.ByteArray { return all[offsets[row]:offsets[row+1]] })
}

type typedWriter[T any] interface {
	WriteBatch(values []T, definitions, repetitions []int16) (int64, error)
}

// put writes the values that are not NULL. room is a buffer for them, or nil.
func put[T any](chunk file.ColumnChunkWriter, levels []int16, room []T, value func(row int) T) error {
	if room == nil {
		room = make([]T, 0, len(levels))
	}
	for row, level := range levels {
		if level != 0 {
			room = append(room, value(row))
		}
	}
	_, err := chunk.(typedWriter[T]).WriteBatch(room, levels, nil)
	return err
}

type fixed interface {
	int32 | int64 | float32 | float64
}

func putFixed[T fixed](chunk file.ColumnChunkWriter, levels []int16, values arrow.Array) error {
	all := arrow.GetValues[T](values.Data(), 1)
	if values.NullN() > 0 {
		return put(chunk, levels, nil, func(row int) T { return all[row] })
	}
	_, err := chunk.(typedWriter[T]).WriteBatch(all, levels, nil)
	return err
}
