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
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgweir/pgweir/connectors/lake/internal/chunk"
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
	for _, column := range r.chunks {
		if column != nil {
			_ = column.Close() // it only frees buffers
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
	for i, source := range r.chunks {
		var err error
		if arrays[i], err = r.column(source, r.schema.Field(i).Type, int(rows)); err != nil {
			return nil, r.damaged(err)
		}
	}
	return array.NewRecordBatch(r.schema, arrays, rows), nil
}

func (r *reader) column(source file.ColumnChunkReader, t arrow.DataType, rows int) (_ arrow.Array, err error) {
	defer sqlerr.Recover(&err, "decoding")
	levels := r.levels[:rows]
	clear(levels)
	var offsets []int32
	var values []byte
	switch t.ID() {
	case arrow.BOOL:
		values, err = chunk.Bits(source, levels)
	case arrow.INT16:
		values, err = readShorts(source, levels)
	case arrow.INT32, arrow.DATE32:
		values, err = chunk.Fixed[int32](source, levels)
	case arrow.INT64, arrow.DECIMAL64:
		values, err = chunk.Fixed[int64](source, levels)
	case arrow.FLOAT32:
		values, err = chunk.Fixed[float32](source, levels)
	case arrow.FLOAT64:
		values, err = chunk.Fixed[float64](source, levels)
	case arrow.DECIMAL128:
		values, err = readWideDecimals(source, levels)
	default:
		if r.bytes == nil {
			r.bytes = make([]parquet.ByteArray, batch.Rows)
		}
		offsets, values, err = chunk.Bytes(source, levels, r.bytes)
	}
	if err != nil {
		return nil, err
	}
	return chunk.Array(t, levels, offsets, values), nil
}

func readShorts(source file.ColumnChunkReader, levels []int16) ([]byte, error) {
	values, err := chunk.Values[int32](source, levels)
	shorts := make([]int16, len(values))
	for i, value := range values {
		shorts[i] = int16(value)
	}
	return arrow.GetBytes(shorts), err
}

func readWideDecimals(source file.ColumnChunkReader, levels []int16) ([]byte, error) {
	values, err := chunk.Values[parquet.FixedLenByteArray](source, levels)
	words := make([]uint64, 2*len(values))
	for i, value := range values {
		if value != nil {
			words[2*i], words[2*i+1] = binary.BigEndian.Uint64(value[8:]), binary.BigEndian.Uint64(value)
		}
	}
	return arrow.GetBytes(words), err
}
