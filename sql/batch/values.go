package batch

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// Values returns a function that reads a column of type t. A string shares the column's memory.
func Values(t types.Type, column arrow.Array) func(row int) (types.Datum, error) {
	if l, scale := layoutOf(t); l != asBinary {
		value := nativeValues(l, scale, column)
		return func(row int) (types.Datum, error) {
			if column.IsNull(row) {
				return nil, nil
			}
			return value(row), nil
		}
	}
	codec, binaries := t.Codec(), column.(*array.Binary)
	return func(row int) (types.Datum, error) {
		if binaries.IsNull(row) {
			return nil, nil
		}
		return codec.Decode(binaries.Value(row))
	}
}

func nativeValues(l layout, scale int, column arrow.Array) func(row int) types.Datum {
	decimal := func(n, nan decimal128.Num) types.Datum {
		if n == nan {
			return numeric.NaN()
		}
		return FromDecimal(n, scale)
	}
	switch a := column.(type) {
	case *array.Boolean:
		return func(row int) types.Datum { return a.Value(row) }
	case *array.Int16:
		return func(row int) types.Datum { return int64(a.Value(row)) }
	case *array.Int32:
		return func(row int) types.Datum { return int64(a.Value(row)) }
	case *array.Float32:
		return func(row int) types.Datum { return float64(a.Value(row)) }
	case *array.Float64:
		return func(row int) types.Datum { return a.Value(row) }
	case *array.String:
		return func(row int) types.Datum { return a.Value(row) }
	case *array.Date32:
		return func(row int) types.Datum { return fromDate32(a.Value(row)) }
	case *array.Decimal64:
		return func(row int) types.Datum {
			return decimal(decimal128.FromI64(int64(a.Value(row))), decimal128.FromI64(NaN64))
		}
	case *array.Decimal128:
		return func(row int) types.Datum { return decimal(a.Value(row), NaN128()) }
	}
	a := column.(*array.Int64)
	switch l {
	case asTime:
		return func(row int) types.Datum { return datetime.Time(a.Value(row)) }
	case asTimestamp:
		return func(row int) types.Datum { return datetime.Timestamp(a.Value(row)) }
	}
	return func(row int) types.Datum { return a.Value(row) }
}
