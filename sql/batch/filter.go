package batch

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// Take returns the rows of a batch that have these numbers.
// Arrow's own filter lacks 64-bit decimals, and misplaces the values of booleans with NULLs.
func Take(rows arrow.RecordBatch, numbers []int) arrow.RecordBatch {
	columns := make([]arrow.Array, rows.NumCols())
	for i, column := range rows.Columns() {
		columns[i] = take(column, numbers)
	}
	return array.NewRecordBatch(rows.Schema(), columns, int64(len(numbers)))
}

func take(column arrow.Array, numbers []int) arrow.Array {
	buffers, nulls := []*memory.Buffer{nil}, 0
	if column.NullN() > 0 {
		valid := takeBits(column.IsValid, numbers)
		buffers[0], nulls = memory.NewBufferBytes(valid), len(numbers)-bitutil.CountSetBits(valid, 0, len(numbers))
	}
	var values []byte
	switch c := column.(type) {
	case *array.Boolean:
		values = takeBits(c.Value, numbers)
	case array.BinaryLike:
		all, offsets := c.Data().Buffers()[2].Bytes(), make([]int32, len(numbers)+1)
		values = make([]byte, 0, len(c.ValueBytes()))
		for i, n := range numbers {
			values = append(values, all[c.ValueOffset64(n):][:c.ValueLen(n)]...)
			offsets[i+1] = int32(len(values))
		}
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(offsets)))
	default:
		width := column.DataType().(arrow.FixedWidthDataType).Bytes()
		all := column.Data().Buffers()[1].Bytes()[column.Data().Offset()*width:]
		values = make([]byte, 0, width*len(numbers))
		for _, n := range numbers {
			values = append(values, all[n*width:][:width]...)
		}
	}
	return array.MakeFromData(array.NewData(column.DataType(), len(numbers), append(buffers, memory.NewBufferBytes(values)), nil, nulls, 0))
}

// takeBits returns a bitmap of whole words.
func takeBits(isSet func(int) bool, numbers []int) []byte {
	bits := make([]byte, (len(numbers)+63)/64*8)
	for i, n := range numbers {
		bitutil.SetBitTo(bits, i, isSet(n))
	}
	return bits
}
