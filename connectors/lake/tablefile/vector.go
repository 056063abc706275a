package tablefile

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgweir/pgweir/connectors/lake/internal/chunk"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// vectorReader reads a batch of a flat column straight into Arrow's buffers. offsets is nil for values of a fixed size.
type vectorReader func(column file.ColumnChunkReader, levels []int16) (offsets []int32, values []byte, err error)

// vectorReader returns nil unless the column reads as t without making a value for each row.
// It takes for granted that the column has a decoder for t.
func (s source) vectorReader(t *Type) vectorReader {
	sql, p := t.SQL(), parquet.Types
	scale, wide, isDecimal := batch.Decimal(sql)
	switch to := t.Kind; {
	case s.unsigned || sql.OID != t.own().OID && sql.OID != types.Varchar:
	case to == Bool:
		return fixedSize(chunk.Bits)
	case to == Int32 && s.physical == p.Int32:
		return fixedSize(chunk.Fixed[int32])
	case to == Int64 && s.physical == p.Int64:
		return fixedSize(chunk.Fixed[int64])
	case to == Float32 && s.physical == p.Float:
		return fixedSize(chunk.Fixed[float32])
	case to == Float64 && s.physical == p.Double:
		return fixedSize(chunk.Fixed[float64])
	case to == Int64 && s.physical == p.Int32:
		return converting(func(n int32) (int64, bool) { return int64(n), true })
	case to.isInteger() && to <= Int16 && s.physical == p.Int32:
		return converting(func(n int32) (int16, bool) { return int16(n), to.holds(int64(n)) })
	case to == Date:
		return converting(func(n int32) (int32, bool) {
			day := s.day(int64(n))
			_, err := dateOf(day)
			return int32(day), err == nil
		})
	case to.isTimestamp() && s.physical == p.Int64:
		return converting(func(n int64) (int64, bool) { return s.timestampBits(s.micros(n)) })
	case to.isTimestamp() && s.physical == p.Int96:
		return converting(func(v parquet.Int96) (int64, bool) { return s.timestampBits(int96Micros(v[:])) })
	case (to == String || to == Binary) && s.physical == p.ByteArray:
		return readingBytes(to == String)
	case isDecimal && s.Scale == scale:
		return s.decimalReader(t.Precision, wide)
	}
	return nil
}

func (s source) timestampBits(sinceUnix int64) (int64, bool) {
	t, err := s.timestamp(sinceUnix)
	return int64(t), err == nil
}

func fixedSize(read func(file.ColumnChunkReader, []int16) ([]byte, error)) vectorReader {
	return func(column file.ColumnChunkReader, levels []int16) ([]int32, []byte, error) {
		values, err := read(column, levels)
		return nil, values, err
	}
}

func converting[From any, To int16 | int32 | int64 | decimal128.Num](convert func(From) (To, bool)) vectorReader {
	return func(column file.ColumnChunkReader, levels []int16) ([]int32, []byte, error) {
		values, err := chunk.Values[From](column, levels)
		converted, same := any(values).([]To)
		if !same {
			converted = make([]To, len(values))
		}
		for i, value := range values {
			var ok bool
			if converted[i], ok = convert(value); !ok && levels[i] != 0 && err == nil {
				err = errRange
			}
		}
		return nil, arrow.GetBytes(converted), err
	}
}

// decimalReader checks the precision, since the engine relies on it and takes larger values for NaN.
func (s source) decimalReader(precision int, wide bool) vectorReader {
	limit := int64(math.Pow10(min(precision, 18)))
	narrow := func(n int64) (int64, bool) { return n, n < limit && n > -limit }
	checked := func(n decimal128.Num) (decimal128.Num, bool) {
		return n, n.HighBits() != math.MinInt64 && n.FitsInPrecision(int32(precision))
	}
	switch p := parquet.Types; {
	case s.physical == p.Int32 && !wide:
		return converting(func(n int32) (int64, bool) { return narrow(int64(n)) })
	case s.physical == p.Int64 && !wide:
		return converting(narrow)
	case s.physical == p.Int64:
		return converting(func(n int64) (decimal128.Num, bool) { return checked(decimal128.FromI64(n)) })
	case s.physical != p.FixedLenByteArray || s.Precision > 38:
		return nil
	case wide:
		return converting(func(v parquet.FixedLenByteArray) (decimal128.Num, bool) { return checked(bigEndian(v)) })
	}
	return converting(func(v parquet.FixedLenByteArray) (int64, bool) {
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

func readingBytes(text bool) vectorReader {
	room := make([]parquet.ByteArray, batch.Rows)
	return func(column file.ColumnChunkReader, levels []int16) ([]int32, []byte, error) {
		offsets, values, err := chunk.Bytes(column, levels, room)
		if err == nil && text && !allText(offsets, values) {
			err = errNotText()
		}
		return offsets, values, err
	}
}

// allText reports whether each value is UTF-8 without NUL: so is the whole, and no value starts inside a character.
func allText(offsets []int32, values []byte) bool {
	for _, offset := range offsets {
		if int(offset) < len(values) && !utf8.RuneStart(values[offset]) {
			return false
		}
	}
	return utf8.Valid(values) && bytes.IndexByte(values, 0) < 0
}
