package batch

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// layout is how the values of a type lie in Arrow.
type layout uint8

const (
	asBinary layout = iota
	asString
	asBool
	asInt16
	asInt32
	asInt64
	asObjectID
	asFloat32
	asFloat64
	asDate
	asTime
	asTimestamp
	asDecimal64
	asDecimal128
)

var layoutByOID = map[types.OID]layout{
	types.Bool: asBool, types.Int2: asInt16, types.Int4: asInt32, types.Int8: asInt64, types.ObjectID: asObjectID,
	types.Float4: asFloat32, types.Float8: asFloat64,
	types.Text: asString, types.Varchar: asString, types.Bpchar: asString, types.Name: asString, types.JSON: asString,
	types.Date: asDate, types.Time: asTime, types.Timestamp: asTimestamp, types.Timestamptz: asTimestamp,
}

var layouts = [...]struct {
	arrow arrow.DataType
	// size is the bytes of a value in Arrow, and wireSize those in PostgreSQL's binary format, where fixed.
	size, wireSize int
}{
	asBinary:     {arrow.BinaryTypes.Binary, 0, 0},
	asString:     {arrow.BinaryTypes.String, 0, 0},
	asBool:       {arrow.FixedWidthTypes.Boolean, 1, 1},
	asInt16:      {arrow.PrimitiveTypes.Int16, 2, 2},
	asInt32:      {arrow.PrimitiveTypes.Int32, 4, 4},
	asInt64:      {arrow.PrimitiveTypes.Int64, 8, 8},
	asObjectID:   {arrow.PrimitiveTypes.Int64, 8, 4},
	asFloat32:    {arrow.PrimitiveTypes.Float32, 4, 4},
	asFloat64:    {arrow.PrimitiveTypes.Float64, 8, 8},
	asDate:       {arrow.FixedWidthTypes.Date32, 4, 4},
	asTime:       {arrow.PrimitiveTypes.Int64, 8, 8},
	asTimestamp:  {arrow.PrimitiveTypes.Int64, 8, 8},
	asDecimal64:  {nil, 8, 0},
	asDecimal128: {nil, 16, 0},
}

func layoutOf(t types.Type) (l layout, scale int) {
	switch scale, wide, ok := Decimal(t); {
	case ok && wide:
		return asDecimal128, scale
	case ok:
		return asDecimal64, scale
	}
	return layoutByOID[t.OID], 0
}

// ArrowType returns the Arrow type of a column of t. A decimal has the full precision of its width.
func ArrowType(t types.Type) arrow.DataType {
	switch l, scale := layoutOf(t); l {
	case asDecimal64:
		return &arrow.Decimal64Type{Precision: Digits64 + 1, Scale: int32(scale)}
	case asDecimal128:
		return &arrow.Decimal128Type{Precision: Digits128 + 1, Scale: int32(scale)}
	default:
		return layouts[l].arrow
	}
}

func toDate32(d datetime.Date) int32 {
	switch d {
	case datetime.DateInfinity:
		return math.MaxInt32
	case datetime.DateNegInfinity:
		return -math.MaxInt32
	}
	return int32(d - datetime.UnixEpoch)
}

func fromDate32(days arrow.Date32) datetime.Date {
	switch days {
	case math.MaxInt32:
		return datetime.DateInfinity
	case -math.MaxInt32:
		return datetime.DateNegInfinity
	}
	return datetime.Date(days) + datetime.UnixEpoch
}
