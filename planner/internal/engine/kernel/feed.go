package kernel

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/sql/batch"
)

// Filler copies Arrow's values into vectors, for one thread.
type Filler struct {
	picks   [batch.Rows]int32
	strings []byte
}

// Fill sets a vector to some ascending rows of a column of the same type.
func (f *Filler) Fill(out duck.Vector, column batch.Coded, rows []int32) error {
	picks, nulls := column.Picks(rows, f.picks[:])
	if nulls {
		validity, err := out.WritableValidity()
		if err != nil {
			return err
		}
		for row, pick := range picks {
			if pick < 0 {
				validity.SetNull(row)
			}
		}
	}
	switch values := column.Values.(type) {
	case array.BinaryLike:
		offsets, data := batch.Strings(values)
		return out.PutPicked(offsets, data, picks, &f.strings)
	case *array.Boolean:
		truths := duck.Slice[bool](out)
		for row, pick := range picks {
			truths[row] = pick >= 0 && values.Value(int(pick))
		}
	default:
		width := values.DataType().(arrow.FixedWidthDataType).Bytes()
		if to := out.Bytes(width); column.Codes == nil && batch.Adjacent(rows) {
			copy(to, values.Data().Buffers()[1].Bytes()[(values.Data().Offset()+int(rows[0]))*width:][:len(to)])
		} else {
			batch.Gather(to, values, picks)
		}
	}
	return nil
}

// AppendNumbers appends the values of a vector without NULLs, whose type is held as integers of at most 64 bits.
func AppendNumbers(all []int64, v duck.Vector, t arrow.DataType) []int64 {
	switch t.(arrow.FixedWidthDataType).Bytes() {
	case arrow.Int16SizeBytes:
		return appendWidened(all, duck.Slice[int16](v))
	case arrow.Int32SizeBytes:
		return appendWidened(all, duck.Slice[int32](v))
	}
	return append(all, duck.Slice[int64](v)...)
}

func appendWidened[T int16 | int32](all []int64, values []T) []int64 {
	for _, value := range values {
		all = append(all, int64(value))
	}
	return all
}
