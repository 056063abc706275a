package datafile

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgweir/pgweir/connectors/internal/chunk"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// reader is also a catalog.BlockReader, whose file is one part.
type reader struct {
	ctx        context.Context
	path       string
	file       *os.File
	block      chunk.Block
	row, total int64
}

// Open reads columns of a file that a Writer made with this many rows. One that the file lacks is all NULL.
// An empty path is a file without columns.
func Open(ctx context.Context, path string, columns []Column, rows int64) (_ batch.Reader, err error) {
	r := &reader{ctx: ctx, path: path, total: rows}
	fields := make([]arrow.Field, len(columns))
	for i, c := range columns {
		fields[i] = arrow.Field{Name: "c" + strconv.Itoa(i), Type: batch.ArrowType(c.Type), Nullable: true}
	}
	r.block.Schema = arrow.NewSchema(fields, nil)
	if len(columns) > 0 && path != "" {
		if r.file, err = os.Open(path); err != nil {
			return nil, sqlerr.FileError("open a data file", err)
		}
	}
	if err := r.guard(func() error { return r.openColumns(columns) }); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *reader) openColumns(columns []Column) error {
	var group *file.RowGroupReader
	indexes := map[int]int{}
	if r.file != nil {
		source, err := file.NewParquetReader(r.file)
		if err != nil {
			return err
		}
		if source.NumRowGroups() != 1 || source.NumRows() != r.total {
			return errors.New("it has other rows than were written")
		}
		group = source.RowGroup(0)
		for i := range source.MetaData().Schema.NumColumns() {
			indexes[int(source.MetaData().Schema.Column(i).SchemaNode().FieldID())] = i
		}
	}
	for _, c := range columns {
		column, err := nulls(c.Type), error(nil)
		if index, found := indexes[c.ID]; found {
			column, err = chunk.Open(group, index, layoutOf(c.Type))
		}
		if err != nil {
			return err
		}
		r.block.Add(column)
	}
	return nil
}

func nulls(t types.Type) chunk.Column {
	one := batch.NewBuilder([]types.Type{t})
	_ = one.Append([]types.Datum{nil}) // every type has room for NULL
	return chunk.Constant(one.Finish().Column(0))
}

func layoutOf(t types.Type) chunk.Layout {
	layout := chunk.Layout{Type: batch.ArrowType(t)}
	switch layout.Type.ID() {
	case arrow.BOOL:
		layout.Convert = chunk.Bits
	case arrow.INT16:
		layout.Convert = func(_ []int32, data []byte) ([]byte, error) {
			shorts := make([]int16, len(data)/arrow.Int32SizeBytes)
			for i, value := range arrow.GetData[int32](data) {
				shorts[i] = int16(value)
			}
			return arrow.GetBytes(shorts), nil
		}
	case arrow.DECIMAL128: // big-endian in the file
		layout.Convert = func(_ []int32, data []byte) ([]byte, error) {
			for value := range slices.Chunk(data, arrow.Decimal128SizeBytes) {
				slices.Reverse(value)
			}
			return data, nil
		}
	}
	return layout
}

// guard runs code that a damaged file can make panic.
func (r *reader) guard(decode func() error) (err error) {
	defer func() {
		if err != nil {
			err = sqlerr.New(sqlerr.DataCorrupted, "could not read the data file %s: %v", r.path, err)
		}
	}()
	defer sqlerr.Recover(&err, "decoding")
	return decode()
}

func (r *reader) Close() {
	if r.block.Close(); r.file != nil {
		_ = r.file.Close() // it was only read
	}
	r.file = nil
}

func (r *reader) Next() (rows arrow.RecordBatch, err error) {
	if _, err := r.advance(batch.Rows); err != nil {
		return nil, err
	}
	err = r.guard(func() (err error) {
		rows, err = r.block.Batch()
		return err
	})
	return rows, err
}

func (r *reader) Advance(take func(part int) bool) (first int64, rows int, err error) {
	if first = r.row; first == 0 && !take(0) {
		r.row = r.total
	}
	rows, err = r.advance(chunk.BlockRows)
	return first, rows, err
}

func (r *reader) Column(i int) (column batch.Coded, err error) {
	err = r.guard(func() (err error) {
		column, err = r.block.Column(i)
		return err
	})
	return column, err
}

func (r *reader) advance(most int64) (rows int, err error) {
	if r.row == r.total {
		return 0, io.EOF
	}
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	err = r.guard(func() (err error) {
		rows, err = r.block.Advance(min(r.total-r.row, most))
		return err
	})
	r.row += int64(rows)
	return rows, err
}
