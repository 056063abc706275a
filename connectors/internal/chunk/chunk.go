// Package chunk reads flat Parquet columns into Arrow's layout, a block of rows at a time.
//
// It decodes the plain and dictionary encodings itself: the library would look up every row's value,
// where a scan wants a dictionary checked and tested once, and most rows of most columns never looked at.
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

	"github.com/pgweir/pgweir/sql/batch"
)

// BlockRows is the most rows that a Column is asked for at once.
const BlockRows = 8 * batch.Rows

// ErrShort says that a column has fewer values than its row group has rows.
var ErrShort = errors.New("a column ends early")

// Column is one column of a row group.
type Column interface {
	// Ahead returns how many rows, at least one, the next Read or Skip may take. It spoils what was read before.
	Ahead() (int, error)
	Read(rows int) (batch.Coded, error)
	Skip(rows int) error
	Close()
}

// Layout says how a column's physical values become Arrow's.
type Layout struct {
	Type arrow.DataType
	// Convert checks values that lie end to end, and returns Arrow's buffer of them. It may change them in place.
	// offsets is nil for values of a fixed size, and a Boolean is one byte. A nil Convert takes them as they are.
	Convert func(offsets []int32, values []byte) ([]byte, error)
}

// array makes an array of n values without NULLs.
func (l Layout) array(n int, offsets []int32, values []byte) (_ arrow.Array, err error) {
	if l.Convert != nil {
		if values, err = l.Convert(offsets, values); err != nil {
			return nil, err
		}
	}
	buffers := []*memory.Buffer{nil}
	if offsets != nil {
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(offsets)))
	}
	if fixed, ok := l.Type.(arrow.FixedWidthDataType); ok != (offsets == nil) || ok && len(values) != (n*fixed.BitWidth()+7)/8 {
		return nil, errors.New("its values are of another size than its type's")
	}
	return array.MakeFromData(array.NewData(l.Type, n, append(buffers, memory.NewBufferBytes(values)), nil, 0, 0)), nil
}

// Bits is the Convert of a Boolean column.
func Bits(_ []int32, values []byte) ([]byte, error) {
	bits := make([]byte, (len(values)+7)/8)
	for i, value := range values {
		bitutil.SetBitTo(bits, i, value != 0)
	}
	return bits, nil
}

// Open starts to read a column that is neither nested nor repeated.
func Open(group *file.RowGroupReader, index int, layout Layout) (Column, error) {
	about, err := group.MetaData().ColumnChunk(index)
	if err != nil {
		return nil, err
	}
	// A chunk lists the encodings of its levels too.
	e, column := parquet.Encodings, group.MetaData().Schema.Column(index)
	known := []parquet.Encoding{e.Plain, e.PlainDict, e.RLEDict, e.RLE, e.BitPacked}
	unusual := slices.ContainsFunc(about.Encodings(), func(used parquet.Encoding) bool { return !slices.Contains(known, used) })
	optional := column.MaxDefinitionLevel() > 0
	if unusual || column.PhysicalType() == parquet.Types.Boolean || optional && !slices.Contains(about.Encodings(), e.RLE) && slices.Contains(about.Encodings(), e.BitPacked) {
		return openWithLibrary(group, index, layout)
	}
	c := &paged{layout: layout, optional: optional}
	switch column.PhysicalType() {
	case parquet.Types.ByteArray:
	case parquet.Types.FixedLenByteArray:
		c.width = column.TypeLength()
	default:
		c.width = column.PhysicalType().ByteSize()
	}
	c.pages, err = group.GetColumnPageReader(index)
	return c, err
}

// Constant returns a column with the one value of an array, or its NULL, in every row.
func Constant(value arrow.Array) Column {
	return &constant{batch.Coded{Values: array.NewSlice(value, 0, int64(1-value.NullN())), Nulls: value.NullN() > 0}}
}

type constant struct{ batch.Coded }

func (c *constant) Ahead() (int, error) { return BlockRows, nil }
func (c *constant) Skip(int) error      { return nil }
func (c *constant) Close()              {}

func (c *constant) Read(rows int) (batch.Coded, error) {
	if len(c.Codes) < rows {
		c.Codes = slices.Repeat([]int32{int32(c.Values.Len() - 1)}, rows)
	}
	return batch.Coded{Values: c.Values, Codes: c.Codes[:rows], Nulls: c.Nulls}, nil
}

// sized returns n elements of any value, in room if they fit.
func sized[T any](room []T, n int) []T { return slices.Grow(room[:0], max(n, 1))[:n] }

// spread turns definition levels into codes: -1 for NULL, and for any other row the next of codes, or its number if that is nil.
func spread[Level int16 | int32](out []int32, levels []Level, codes []int32) {
	next := int32(0)
	for i, level := range levels {
		switch {
		case level == 0:
			out[i] = -1
			continue
		case codes == nil:
			out[i] = next
		default:
			out[i] = codes[next]
		}
		next++
	}
}
