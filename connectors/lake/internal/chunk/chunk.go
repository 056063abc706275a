// Package chunk reads flat Parquet columns into Arrow's buffers.
//
// Each function reads as many rows as levels has, and sets a row's level to 0 for NULL and 1 otherwise.
// A nil column leaves the levels as they are, and gives zero values.
package chunk

import (
	"errors"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
)

// ErrShort says that a column has fewer values than its row group has rows.
var ErrShort = errors.New("a column ends early")

// Reader is a column of the physical type T.
type Reader[T any] interface {
	ReadBatch(count int64, values []T, definitions, repetitions []int16) (int64, int, error)
}

// prepare sets the levels of a required column, which has none of its own.
func prepare(column file.ColumnChunkReader, levels []int16) {
	if column != nil && column.Descriptor().MaxDefinitionLevel() == 0 {
		for i := range levels {
			levels[i] = 1
		}
	}
}

// Values returns a value for each row: the zero value for NULL.
func Values[T any](column file.ColumnChunkReader, levels []int16) ([]T, error) {
	values := make([]T, len(levels))
	if column == nil {
		return values, nil
	}
	prepare(column, levels)
	rows, present, err := column.(Reader[T]).ReadBatch(int64(len(levels)), values, levels, nil)
	if err == nil && int(rows) != len(levels) {
		err = errors.Join(ErrShort, column.Err())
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

// Fixed returns the buffer of a column whose values Arrow holds as Parquet does.
func Fixed[T int32 | int64 | float32 | float64](column file.ColumnChunkReader, levels []int16) ([]byte, error) {
	values, err := Values[T](column, levels)
	return arrow.GetBytes(values), err
}

// Bits returns the buffer of a Boolean column.
func Bits(column file.ColumnChunkReader, levels []int16) ([]byte, error) {
	values, err := Values[bool](column, levels)
	return pack(values, true), err
}

// Bytes returns a column of byte arrays, end to end. It reads a page at a time, so that each value is copied only once.
// room has a place for each row.
func Bytes(column file.ColumnChunkReader, levels []int16, room []parquet.ByteArray) (offsets []int32, all []byte, _ error) {
	offsets = make([]int32, len(levels)+1)
	prepare(column, levels)
	for row := 0; row < len(levels) && column != nil; {
		rows, present, err := column.(*file.ByteArrayColumnChunkReader).ReadBatchInPage(int64(len(levels)-row), room, levels[row:], nil)
		if err != nil || rows == 0 {
			return nil, nil, errors.Join(ErrShort, err, column.Err())
		}
		values, size := room[:present], 0
		for _, value := range values {
			size += len(value)
		}
		if len(all)+size >= 1<<31 {
			return nil, nil, errors.New("a column has more than 2 GB in one batch of rows")
		}
		all = slices.Grow(all, size)
		for end := row + int(rows); row < end; row++ {
			if levels[row] != 0 {
				all, values = append(all, values[0]...), values[1:]
			}
			offsets[row+1] = int32(len(all))
		}
	}
	return offsets, all, nil
}

// Array makes an array of what was read. offsets is nil for values of a fixed size.
func Array(t arrow.DataType, levels []int16, offsets []int32, values []byte) arrow.Array {
	buffers, nulls := []*memory.Buffer{nil}, 0
	for _, level := range levels {
		nulls += 1 - int(level)
	}
	if nulls > 0 {
		buffers[0] = memory.NewBufferBytes(pack(levels, 1))
	}
	if offsets != nil {
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(offsets)))
	}
	return array.MakeFromData(array.NewData(t, len(levels), append(buffers, memory.NewBufferBytes(values)), nil, nulls, 0))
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
