package tablefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// unixMicros is the Unix epoch as a datetime.Timestamp.
const unixMicros = int64(datetime.UnixEpoch) * datetime.MicrosPerDay

var errRange = errors.New("a value is out of range")

// source is what a leaf column holds.
type source struct {
	// Type has no Kind if the column's is unknown.
	Type
	physical parquet.Type
	// length is that of a fixed-length byte array.
	length   int
	unsigned bool
	unit     schema.TimeUnitType
	// julian says that days before 1582 are counted by the Julian calendar, as Spark may.
	julian bool
}

func sourceOf(c *schema.Column) source {
	s := source{physical: c.PhysicalType(), length: c.TypeLength(), unit: schema.TimeUnitMicros}
	switch logical := c.LogicalType().(type) {
	case schema.DecimalLogicalType:
		s.Type = Type{Kind: Decimal, Precision: int(logical.Precision()), Scale: int(logical.Scale())}
	case schema.IntLogicalType:
		bits := int(logical.BitWidth())
		if s.unsigned = !logical.IsSigned(); s.unsigned {
			bits *= 2
		}
		if s.Kind = map[int]Kind{8: Int8, 16: Int16, 32: Int32, 64: Int64}[bits]; s.Kind == 0 {
			s.Type = Type{Kind: Decimal, Precision: 20}
		}
	case schema.DateLogicalType:
		s.Kind = Date
	case schema.TimeLogicalType:
		s.Kind, s.unit = Time, logical.TimeUnit()
	case schema.TimestampLogicalType:
		if s.Kind, s.unit = LocalTimestamp, logical.TimeUnit(); logical.IsAdjustedToUTC() {
			s.Kind = Timestamp
		}
	case schema.StringLogicalType, schema.EnumLogicalType, schema.JSONLogicalType:
		s.Kind = String
	case schema.UUIDLogicalType:
		s.Kind = UUID
	case schema.Float16LogicalType:
		s.Kind = Float32
	case schema.IntervalLogicalType:
	default:
		s.Kind = plainKinds[s.physical]
	}
	return s
}

var plainKinds = map[parquet.Type]Kind{
	parquet.Types.Boolean: Bool, parquet.Types.Int32: Int32, parquet.Types.Int64: Int64, parquet.Types.Int96: Timestamp,
	parquet.Types.Float: Float32, parquet.Types.Double: Float64, parquet.Types.ByteArray: Binary, parquet.Types.FixedLenByteArray: Binary,
}

func (k Kind) isInteger() bool   { return k >= Int8 && k <= Int64 }
func (k Kind) isTimestamp() bool { return k == Timestamp || k == LocalTimestamp }

// holds reports whether an integer kind has room for n.
func (k Kind) holds(n int64) bool {
	spare := 64 - 8<<(k-Int8)
	return n<<spare>>spare == n
}

// decoder turns a physical value into a stored one. Integers arrive as int64, floats as float64, and the rest as bool or []byte.
type decoder func(physical any) (any, error)

// decoder returns how the column reads as t, which is its own type or a wider one.
func (s source) decoder(t *Type) (decoder, error) {
	switch from, to := s.Kind, t.Kind; {
	case from == Bool && to == Bool, from == Float64 && to == Float64:
		return func(v any) (any, error) { return v, nil }, nil
	case from == Float32 && (to == Float32 || to == Float64):
		return func(v any) (any, error) {
			if half, ok := v.([]byte); ok {
				return float64(float16.FromLEBytes(half).Float32()), nil
			}
			return v, nil
		}, nil
	case from.isInteger() && to.isInteger(), s.unsigned && to.isInteger():
		return func(v any) (any, error) {
			n := s.integer(v)
			return n, inRange(to.holds(n) && (n >= 0 || !s.unsigned))
		}, nil
	case from.isInteger() && from != Int64 && to == Float64:
		return func(v any) (any, error) { return float64(s.integer(v)), nil }, nil
	case (from.isInteger() || from == Decimal) && to == Decimal && s.Scale <= t.Scale:
		return func(v any) (any, error) { return s.decimal(v).Constrain(t.Precision, t.Scale) }, nil
	case (from == String || from == Binary) && to == String:
		return func(v any) (any, error) { return string(v.([]byte)), nil }, nil
	case (from == String || from == Binary || from == UUID) && to == Binary:
		return func(v any) (any, error) { return append([]byte{}, v.([]byte)...), nil }, nil
	case (from == UUID || from == Binary) && to == UUID:
		return func(v any) (any, error) {
			var id [16]byte
			copy(id[:], v.([]byte))
			return id, inRange(len(v.([]byte)) == len(id))
		}, nil
	case (from == Date || from == Int32) && to == Date:
		return func(v any) (any, error) { return dateOf(s.day(v.(int64))) }, nil
	case from == Date && to == LocalTimestamp:
		return func(v any) (any, error) { return timestampOf(scaled(s.day(v.(int64)), datetime.MicrosPerDay)) }, nil
	case from == Time && to == Time:
		return func(v any) (any, error) {
			micros := s.micros(v.(int64))
			return datetime.Time(micros), inRange(micros >= 0 && micros <= datetime.MicrosPerDay)
		}, nil
	case (from.isTimestamp() || from == Int64 && s.physical == parquet.Types.Int64) && to.isTimestamp():
		return func(v any) (any, error) {
			if legacy, ok := v.([]byte); ok {
				return s.timestamp(int96Micros(legacy))
			}
			return s.timestamp(s.micros(v.(int64)))
		}, nil
	}
	return nil, fmt.Errorf("its type %s does not read as %s", s.Type, t)
}

func inRange(ok bool) error {
	if !ok {
		return errRange
	}
	return nil
}

func (s source) integer(v any) int64 {
	if s.unsigned && s.physical == parquet.Types.Int32 {
		return int64(uint32(v.(int64)))
	}
	return v.(int64)
}

func (s source) decimal(v any) numeric.Value {
	digits, ok := v.([]byte)
	switch {
	case !ok && s.unsigned:
		return numeric.New(new(big.Int).SetUint64(uint64(s.integer(v))), 0)
	case !ok:
		return numeric.FromScaled(v.(int64), s.Scale)
	}
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return numeric.New(n, s.Scale)
}

// micros converts a count of the column's unit. Nanoseconds are cut, as Spark cuts them.
func (s source) micros(n int64) int64 {
	switch s.unit {
	case schema.TimeUnitMillis:
		return scaled(n, 1000)
	case schema.TimeUnitNanos:
		return floorDiv(n, 1000)
	}
	return n
}

// scaled multiplies. An overflow gives a number that is no timestamp.
func scaled(n, by int64) int64 {
	if n > math.MaxInt64/by || n < math.MinInt64/by {
		return math.MinInt64
	}
	return n * by
}

func int96Micros(v []byte) int64 {
	const julianUnixDay = 2440588
	days := int64(int32(binary.LittleEndian.Uint32(v[8:]))) - julianUnixDay
	return scaled(days, datetime.MicrosPerDay) + int64(binary.LittleEndian.Uint64(v))/1000
}

func timestampOf(sinceUnix int64) (datetime.Timestamp, error) {
	t := datetime.Timestamp(sinceUnix + unixMicros)
	return t, inRange(int64(t) < sinceUnix && t.InRange())
}

func dateOf(sinceUnix int64) (datetime.Date, error) {
	days := sinceUnix + int64(datetime.UnixEpoch)
	return datetime.Date(days), inRange(Int32.holds(days) && datetime.Date(days).InRange())
}

// plain reads a bound of a column's statistics as a physical value, or returns nil.
func (s source) plain(encoded []byte) any {
	switch {
	case s.physical == parquet.Types.Int32 && len(encoded) == 4:
		return int64(int32(binary.LittleEndian.Uint32(encoded)))
	case s.physical == parquet.Types.Int64 && len(encoded) == 8:
		return int64(binary.LittleEndian.Uint64(encoded))
	case len(encoded) > 0 && (s.physical == parquet.Types.ByteArray || s.physical == parquet.Types.FixedLenByteArray):
		return bytes.Clone(encoded)
	}
	return nil
}
