package lake

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

type reader struct {
	ctx    context.Context
	path   string
	file   *os.File
	schema *arrow.Schema
	// chunks has nil for a column that the file lacks.
	chunks []file.ColumnChunkReader
	left   int64
	levels []int16
	bytes  []parquet.ByteArray
}

// Open reads columns of a file that a Writer made with this many rows. One that the file lacks is all NULL.
// An empty path is a file without columns.
func Open(ctx context.Context, path string, columns []Column, rows int64) (batch.Reader, error) {
	r := &reader{ctx: ctx, path: path, left: rows, chunks: make([]file.ColumnChunkReader, len(columns)), levels: make([]int16, batch.Rows)}
	fields := make([]arrow.Field, len(columns))
	for i, c := range columns {
		fields[i] = arrow.Field{Name: "c" + strconv.Itoa(i), Type: batch.ArrowType(c.Type), Nullable: true}
	}
	r.schema = arrow.NewSchema(fields, nil)
	if len(columns) == 0 || path == "" {
		return r, nil
	}
	var err error
	if r.file, err = os.Open(path); err != nil {
		return nil, FileError("open a data file", err)
	}
	if err := r.findChunks(columns); err != nil {
		r.Close()
		return nil, r.damaged(err)
	}
	return r, nil
}

func (r *reader) findChunks(columns []Column) (err error) {
	defer sqlerr.Recover(&err, "decoding")
	source, err := file.NewParquetReader(r.file)
	if err != nil {
		return err
	}
	if source.NumRowGroups() != 1 || source.NumRows() != r.left {
		return errors.New("it has other rows than were written")
	}
	group, stored := source.RowGroup(0), source.MetaData().Schema
	indexes := map[int]int{}
	for i := range stored.NumColumns() {
		indexes[int(stored.Column(i).SchemaNode().FieldID())] = i
	}
	for i, c := range columns {
		if index, found := indexes[c.ID]; found && err == nil {
			r.chunks[i], err = group.Column(index)
		}
	}
	return err
}

func (r *reader) damaged(err error) error {
	return sqlerr.New(sqlerr.DataCorrupted, "could not read the data file %s: %v", r.path, err)
}

func (r *reader) Close() {
	for _, chunk := range r.chunks {
		if chunk != nil {
			_ = chunk.Close() // it only frees buffers
		}
	}
	if r.file != nil {
		_ = r.file.Close() // it was only read
	}
	r.chunks, r.file = nil, nil
}

func (r *reader) Next() (arrow.RecordBatch, error) {
	if r.left == 0 {
		return nil, io.EOF
	}
	if err := context.Cause(r.ctx); err != nil {
		return nil, err
	}
	rows := min(r.left, batch.Rows)
	r.left -= rows
	arrays := make([]arrow.Array, len(r.chunks))
	for i, chunk := range r.chunks {
		var err error
		if arrays[i], err = r.column(chunk, r.schema.Field(i).Type, int(rows)); err != nil {
			return nil, r.damaged(err)
		}
	}
	return array.NewRecordBatch(r.schema, arrays, rows), nil
}

func (r *reader) column(chunk file.ColumnChunkReader, t arrow.DataType, rows int) (_ arrow.Array, err error) {
	defer sqlerr.Recover(&err, "decoding")
	levels := r.levels[:rows]
	clear(levels)
	buffers := []*memory.Buffer{nil}
	var values []byte
	switch t.ID() {
	case arrow.BOOL:
		values, err = readBits(chunk, levels)
	case arrow.INT16:
		values, err = readShorts(chunk, levels)
	case arrow.INT32, arrow.DATE32:
		values, err = readFixed[int32](chunk, levels)
	case arrow.INT64, arrow.DECIMAL64:
		values, err = readFixed[int64](chunk, levels)
	case arrow.FLOAT32:
		values, err = readFixed[float32](chunk, levels)
	case arrow.FLOAT64:
		values, err = readFixed[float64](chunk, levels)
	case arrow.DECIMAL128:
		values, err = readWideDecimals(chunk, levels)
	default:
		offsets := make([]int32, rows+1)
		values, err = r.readBytes(chunk, levels, offsets)
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(offsets)))
	}
	if err != nil {
		return nil, err
	}
	nulls := 0
	for _, level := range levels {
		nulls += 1 - int(level)
	}
	if nulls > 0 {
		buffers[0] = memory.NewBufferBytes(pack(levels, 1))
	}
	return array.MakeFromData(array.NewData(t, rows, append(buffers, memory.NewBufferBytes(values)), nil, nulls, 0)), nil
}

// pack returns a bitmap of whole words, with a bit for each item that equals set.
func pack[T comparable](items []T, set T) []byte {
	bits := make([]byte, (len(items)+63)/64*8)
	for i, item := range items {
		if item == set {
			bitutil.SetBit(bits, i)
		}
	}
	return bits
}

var errShort = errors.New("a column ends early")

// read fills levels, and returns a value for each row: the zero value for NULL.
func read[T any](chunk file.ColumnChunkReader, levels []int16) ([]T, error) {
	values := make([]T, len(levels))
	if chunk == nil {
		return values, nil
	}
	rows, present, err := chunk.(interface {
		ReadBatch(int64, []T, []int16, []int16) (int64, int, error)
	}).ReadBatch(int64(len(levels)), values, levels, nil)
	if err == nil && int(rows) != len(levels) {
		err = errors.Join(errShort, chunk.Err())
	}
	var null T
	for row := len(levels) - 1; row >= present && err == nil; row-- {
		if levels[row] == 0 {
			values[row] = null
		} else {
			present--
			values[row] = values[present]
		}
	}
	return values, err
}

func readFixed[T fixed](chunk file.ColumnChunkReader, levels []int16) ([]byte, error) {
	values, err := read[T](chunk, levels)
	return arrow.GetBytes(values), err
}

func readBits(chunk file.ColumnChunkReader, levels []int16) ([]byte, error) {
	values, err := read[bool](chunk, levels)
	return pack(values, true), err
}

func readShorts(chunk file.ColumnChunkReader, levels []int16) ([]byte, error) {
	values, err := read[int32](chunk, levels)
	shorts := make([]int16, len(values))
	for i, value := range values {
		shorts[i] = int16(value)
	}
	return arrow.GetBytes(shorts), err
}

func readWideDecimals(chunk file.ColumnChunkReader, levels []int16) ([]byte, error) {
	values, err := read[parquet.FixedLenByteArray](chunk, levels)
	words := make([]uint64, 2*len(values))
	for i, value := range values {
		if value != nil {
			words[2*i], words[2*i+1] = binary.BigEndian.Uint64(value[8:]), binary.BigEndian.Uint64(value)
		}
	}
	return arrow.GetBytes(words), err
}

// readBytes reads a page at a time, so that each value is copied only once.
func (r *reader) readBytes(chunk file.ColumnChunkReader, levels []int16, offsets []int32) ([]byte, error) {
	if r.bytes == nil {
		r.bytes = make([]parquet.ByteArray, batch.Rows)
	}
	var all []byte
	for row := 0; row < len(levels) && chunk != nil; {
		rows, present, err := chunk.(*file.ByteArrayColumnChunkReader).ReadBatchInPage(int64(len(levels)-row), r.bytes, levels[row:], nil)
		if err != nil || rows == 0 {
			return nil, errors.Join(errShort, err, chunk.Err())
		}
		values, size := r.bytes[:present], len(all)
		for _, value := range values {
			size += len(value)
		}
		all = append(make([]byte, 0, size), all...)
		for end := row + int(rows); row < end; row++ {
			if levels[row] != 0 {
				all, values = append(all, values[0]...), values[1:]
			}
			offsets[row+1] = int32(len(all))
		}
	}
	return all, nil
}
