package batch

import (
	"errors"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// Coded is a column whose rows may share values, as those of a Parquet dictionary do.
type Coded struct {
	Values arrow.Array
	// Codes has each row's index into Values, which then has no NULL, or -1 for NULL. Nil means that row i has value i.
	Codes []int32
	// Nulls says that some code may be -1.
	Nulls bool
}

// Picks returns, in room, the index into Values of each of these rows, or -1 for NULL, and whether any may be -1.
// The rows ascend.
func (c Coded) Picks(rows, room []int32) (picks []int32, nulls bool) {
	picks = room[:len(rows)]
	switch {
	case c.Codes != nil && Adjacent(rows):
		return c.Codes[rows[0]:][:len(rows)], c.Nulls
	case c.Codes != nil:
		for i, row := range rows {
			picks[i] = c.Codes[row]
		}
		return picks, c.Nulls
	case c.Values.NullN() == 0:
		return rows, false
	}
	for i, row := range rows {
		if picks[i] = row; c.Values.IsNull(int(row)) {
			picks[i] = -1
		}
	}
	return picks, true
}

// Adjacent reports whether ascending rows are some, and leave no gap.
func Adjacent(rows []int32) bool {
	return len(rows) > 0 && int(rows[len(rows)-1]-rows[0]) == len(rows)-1
}

// Numbers returns the rows from 0 to n-1.
func Numbers(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// Fixed returns the values of an array whose elements are laid out as T.
func Fixed[T arrow.FixedWidthType](values arrow.Array) []T {
	if values.Len() == 0 {
		return nil
	}
	return arrow.GetValues[T](values.Data(), 1)
}

// Strings returns the bytes of an array of text or binary values, and where each starts and the last one ends.
func Strings(values arrow.Array) (offsets []int32, data []byte) {
	buffers := values.Data().Buffers()
	if values.Len() == 0 {
		return []int32{0}, nil
	} else if buffers[2] != nil {
		data = buffers[2].Bytes()
	}
	return arrow.GetData[int32](buffers[1].Bytes())[values.Data().Offset():][:values.Len()+1], data
}

// Take copies some ascending rows into an array of their own.
func (c Coded) Take(rows []int32) (arrow.Array, error) {
	picks, nulls := c.Picks(rows, make([]int32, len(rows)))
	buffers, present := []*memory.Buffer{nil}, len(rows)
	if nulls {
		valid := takeBits(picks, func(int) bool { return true })
		buffers[0], present = memory.NewBufferBytes(valid), bitutil.CountSetBits(valid, 0, len(rows))
	}
	var values []byte
	switch source := c.Values.(type) {
	case *array.Boolean:
		values = takeBits(picks, source.Value)
	case array.BinaryLike:
		offsets, data, err := takeStrings(source, picks)
		if err != nil {
			return nil, err
		}
		buffers, values = append(buffers, memory.NewBufferBytes(arrow.GetBytes(offsets))), data
	default:
		values = make([]byte, len(picks)*source.DataType().(arrow.FixedWidthDataType).Bytes())
		Gather(values, source, picks)
	}
	buffers = append(buffers, memory.NewBufferBytes(values))
	return array.MakeFromData(array.NewData(c.Values.DataType(), len(rows), buffers, nil, len(rows)-present, 0)), nil
}

// Gather copies the picked values of a fixed width of whole bytes, and leaves the place of a NULL as it is.
func Gather(out []byte, values arrow.Array, picks []int32) {
	switch values.DataType().(arrow.FixedWidthDataType).Bytes() {
	case 2:
		gather[int16](out, values, picks)
	case 4:
		gather[int32](out, values, picks)
	case 8:
		gather[int64](out, values, picks)
	default:
		gather[decimal128.Num](out, values, picks)
	}
}

func gather[T arrow.FixedWidthType](out []byte, values arrow.Array, picks []int32) {
	to, from := arrow.GetData[T](out)[:len(picks)], Fixed[T](values)
	for i, pick := range picks {
		if uint(pick) < uint(len(from)) {
			to[i] = from[pick]
		}
	}
}

func takeStrings(values arrow.Array, picks []int32) (offsets []int32, taken []byte, _ error) {
	starts, data := Strings(values)
	offsets, size := make([]int32, len(picks)+1), 0
	for i, pick := range picks {
		if pick >= 0 {
			size += int(starts[pick+1] - starts[pick])
		}
		offsets[i+1] = int32(size)
	}
	if size > math.MaxInt32 {
		return nil, nil, errors.New("a column has more than 2 GB in one batch of rows")
	}
	taken = make([]byte, size)
	for i, pick := range picks {
		if pick >= 0 {
			copy(taken[offsets[i]:offsets[i+1]], data[starts[pick]:])
		}
	}
	return offsets, taken, nil
}

// takeBits returns a bitmap of whole words.
func takeBits(picks []int32, isSet func(int) bool) []byte {
	bits := make([]byte, (len(picks)+63)/64*8)
	for i, pick := range picks {
		if pick >= 0 && isSet(int(pick)) {
			bitutil.SetBit(bits, i)
		}
	}
	return bits
}
