package chunk

import (
	"cmp"
	"errors"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgweir/pgweir/sql/batch"
)

// Reader is the library's column of the physical type T.
type Reader[T any] interface {
	ReadBatch(count int64, values []T, definitions, repetitions []int16) (int64, int, error)
}

// OpenReader returns the library's reader of a column.
func OpenReader(group *file.RowGroupReader, index int) (file.ColumnChunkReader, error) {
	column, err := group.Column(index)
	if column == nil || err != nil {
		return nil, cmp.Or(err, errors.New("its physical type is unknown"))
	}
	return column, nil
}

// decoded is a column in any encoding, which the library decodes.
type decoded[T any] struct {
	source file.ColumnChunkReader
	layout Layout
	// add appends the bytes of the one value in a slice.
	add func([]byte, []T) []byte

	levels         []int16
	room           []T
	codes, offsets []int32
	bytes          []byte
}

func openWithLibrary(group *file.RowGroupReader, index int, layout Layout) (Column, error) {
	source, err := OpenReader(group, index)
	if err != nil {
		return nil, err
	}
	switch p := parquet.Types; source.Type() {
	case p.Boolean:
		return newDecoded(source, layout, func(all []byte, one []bool) []byte {
			if one[0] {
				return append(all, 1)
			}
			return append(all, 0)
		}), nil
	case p.Int32:
		return newDecoded(source, layout, addNumber[int32]), nil
	case p.Int64:
		return newDecoded(source, layout, addNumber[int64]), nil
	case p.Float:
		return newDecoded(source, layout, addNumber[float32]), nil
	case p.Double:
		return newDecoded(source, layout, addNumber[float64]), nil
	case p.Int96:
		return newDecoded(source, layout, func(all []byte, one []parquet.Int96) []byte { return append(all, one[0][:]...) }), nil
	case p.ByteArray:
		return newDecoded(source, layout, addBytes[parquet.ByteArray]), nil
	}
	return newDecoded(source, layout, addBytes[parquet.FixedLenByteArray]), nil
}

func addNumber[T arrow.FixedWidthType](all []byte, one []T) []byte {
	return append(all, arrow.GetBytes(one)...)
}

func addBytes[T ~[]byte](all []byte, one []T) []byte { return append(all, one[0]...) }

func newDecoded[T any](source file.ColumnChunkReader, layout Layout, add func([]byte, []T) []byte) Column {
	return &decoded[T]{source: source, layout: layout, add: add}
}

func (c *decoded[T]) Ahead() (int, error) { return batch.Rows, nil }

func (c *decoded[T]) Close() {
	_ = c.source.Close() // it only frees buffers
}

func (c *decoded[T]) Skip(rows int) error {
	_, err := c.fill(rows)
	return err
}

func (c *decoded[T]) fill(rows int) (present int, _ error) {
	c.levels, c.room = sized(c.levels, rows), sized(c.room, rows)
	read, present, err := c.source.(Reader[T]).ReadBatch(int64(rows), c.room, c.levels, nil)
	if err == nil && int(read) != rows {
		err = errors.Join(ErrShort, c.source.Err())
	}
	return present, err
}

func (c *decoded[T]) Read(rows int) (column batch.Coded, err error) {
	present, err := c.fill(rows)
	if err != nil {
		return column, err
	}
	c.bytes, c.offsets = c.bytes[:0], append(c.offsets[:0], 0)
	for i := range present {
		if c.bytes = c.add(c.bytes, c.room[i:i+1]); len(c.bytes) > math.MaxInt32 {
			return column, errors.New("it has more than 2 GB in one batch of rows")
		}
		c.offsets = append(c.offsets, int32(len(c.bytes)))
	}
	if present < rows {
		c.codes = sized(c.codes, rows)
		spread(c.codes, c.levels, nil)
		column.Codes, column.Nulls = c.codes, true
	}
	offsets := c.offsets
	if c.source.Type() != parquet.Types.ByteArray {
		offsets = nil
	}
	column.Values, err = c.layout.array(present, offsets, c.bytes)
	return column, err
}
