package tablefile

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/parquet"

	"github.com/pgweir/pgweir/connectors/internal/chunk"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// converter is the Convert of a chunk.Layout.
type converter = func(offsets []int32, values []byte) ([]byte, error)

// converter reports whether the column reads as t without making a value for each row, and how.
// It takes for granted that the column has a decoder for t.
func (s source) converter(t *Type) (converter, bool) {
	sql, p := t.SQL(), parquet.Types
	scale, wide, isDecimal := batch.Decimal(sql)
	switch to := t.Kind; {
	case s.unsigned || sql.OID != t.own().OID && sql.OID != types.Varchar:
	case to == Bool:
		return chunk.Bits, true
	case to == Int32 && s.physical == p.Int32, to == Int64 && s.physical == p.Int64,
		to == Float32 && s.physical == p.Float, to == Float64 && s.physical == p.Double, to == Binary && s.physical == p.ByteArray:
		return nil, true
	case to == Int64 && s.physical == p.Int32:
		return converting(func(n int32) (int64, bool) { return int64(n), true }), true
	case to.isInteger() && to <= Int16 && s.physical == p.Int32:
		return converting(func(n int32) (int16, bool) { return int16(n), to.holds(int64(n)) }), true
	case to == Date:
		return converting(func(n int32) (int32, bool) {
			day := s.day(int64(n))
			_, err := dateOf(day)
			return int32(day), err == nil
		}), true
	case to.isTimestamp() && s.physical == p.Int64:
		return converting(func(n int64) (int64, bool) { return s.timestampBits(s.micros(n)) }), true
	case to.isTimestamp() && s.physical == p.Int96:
		return convertingBytes(parquet.Int96SizeBytes, func(v []byte) (int64, bool) { return s.timestampBits(int96Micros(v)) }), true
	case to == String && s.physical == p.ByteArray:
		return checkText, true
	case isDecimal && s.Scale == scale:
		convert := s.decimalConverter(t.Precision, wide)
		return convert, convert != nil
	}
	return nil, false
}

func (s source) timestampBits(sinceUnix int64) (int64, bool) {
	t, err := s.timestamp(sinceUnix)
	return int64(t), err == nil
}

func converting[From, To arrow.FixedWidthType](convert func(From) (To, bool)) converter {
	return func(_ []int32, data []byte) ([]byte, error) {
		var ok bool
		values := arrow.GetData[From](data)
		converted, same := any(values).([]To)
		if !same {
			converted = make([]To, len(values))
		}
		for i, value := range values {
			if converted[i], ok = convert(value); !ok {
				return nil, errRange
			}
		}
		return arrow.GetBytes(converted), nil
	}
}

func convertingBytes[To arrow.FixedWidthType](width int, convert func([]byte) (To, bool)) converter {
	return func(_ []int32, data []byte) ([]byte, error) {
		var ok bool
		converted := make([]To, len(data)/width)
		for i := range converted {
			if converted[i], ok = convert(data[i*width:][:width]); !ok {
				return nil, errRange
			}
		}
		return arrow.GetBytes(converted), nil
	}
}

// decimalConverter checks the precision, since the engine relies on it and takes larger values for NaN. It may return nil.
func (s source) decimalConverter(precision int, wide bool) converter {
	limit := int64(math.Pow10(min(precision, 18)))
	narrow := func(n int64) (int64, bool) { return n, n < limit && n > -limit }
	checked := func(n decimal128.Num) (decimal128.Num, bool) {
		return n, n.HighBits() != math.MinInt64 && n.FitsInPrecision(int32(precision))
	}
	switch p := parquet.Types; {
	case s.physical == p.Int32 && !wide:
		return converting(func(n int32) (int64, bool) { return narrow(int64(n)) })
	case s.physical == p.Int64 && !wide:
		return func(_ []int32, data []byte) ([]byte, error) {
			for _, n := range arrow.GetData[int64](data) {
				if uint64(n+limit-1) > uint64(2*limit-2) {
					return nil, errRange
				}
			}
			return data, nil
		}
	case s.physical == p.Int64:
		return converting(func(n int64) (decimal128.Num, bool) { return checked(decimal128.FromI64(n)) })
	case s.physical != p.FixedLenByteArray || s.Precision > 38:
		return nil
	case wide:
		return convertingBytes(s.length, func(v []byte) (decimal128.Num, bool) { return checked(bigEndian(v)) })
	}
	return convertingBytes(s.length, func(v []byte) (int64, bool) {
		n := bigEndian(v)
		low, ok := narrow(int64(n.LowBits()))
		return low, ok && n.HighBits() == low>>63
	})
}

func bigEndian(digits []byte) decimal128.Num {
	var high int64
	if len(digits) > 0 {
		high = int64(int8(digits[0])) >> 7
	}
	low := uint64(high)
	for _, b := range digits {
		high, low = high<<8|int64(low>>56), low<<8|uint64(b)
	}
	return decimal128.New(high, low)
}

// checkText requires each value to be UTF-8 without NUL: so is the whole, and no value starts inside a character.
func checkText(offsets []int32, values []byte) ([]byte, error) {
	for _, offset := range offsets {
		if int(offset) < len(values) && !utf8.RuneStart(values[offset]) {
			return nil, errNotText()
		}
	}
	if !utf8.Valid(values) || bytes.IndexByte(values, 0) >= 0 {
		return nil, errNotText()
	}
	return values, nil
}
