package types

import (
	"cmp"
	"encoding/binary"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// counted orders the types that count days or microseconds.
type counted[T ~int32 | ~int64] struct{}

func (counted[T]) Compare(a, b Datum) int               { return cmp.Compare(a.(T), b.(T)) }
func (counted[T]) AppendKey(buf []byte, d Datum) []byte { return appendIntKey(buf, d.(T)) }

func errOutOfRange(typeName string) error {
	return sqlerr.New(sqlerr.DatetimeFieldOverflow, "%s out of range", typeName)
}

type dateCodec struct{ counted[datetime.Date] }

func (dateCodec) Parse(text string, f *Format) (Datum, error) {
	return datetime.ParseDate(text, &f.Settings)
}

func (dateCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	return f.AppendDate(buf, d.(datetime.Date))
}

func (dateCodec) Decode(data []byte) (Datum, error) {
	n, err := decodeInt(data, 4)
	if d := datetime.Date(n); d.InRange() || !d.IsFinite() {
		return d, err
	}
	return nil, errOutOfRange("date")
}

func (dateCodec) AppendBinary(buf []byte, d Datum) []byte { return appendInt32(buf, d.(datetime.Date)) }

type timeCodec struct{ counted[datetime.Time] }

func (timeCodec) Parse(text string, f *Format) (Datum, error) {
	return datetime.ParseTime(text, &f.Settings)
}

func (timeCodec) AppendText(buf []byte, d Datum, _ *Format) []byte {
	return datetime.AppendTime(buf, d.(datetime.Time))
}

func (timeCodec) Decode(data []byte) (Datum, error) {
	n, err := decodeInt(data, 8)
	if n < 0 || n > datetime.MicrosPerDay {
		return nil, errOutOfRange("time")
	}
	return datetime.Time(n), err
}

func (timeCodec) AppendBinary(buf []byte, d Datum) []byte { return appendInt64(buf, d.(datetime.Time)) }

type timestampCodec struct{ counted[datetime.Timestamp] }

func (timestampCodec) Parse(text string, f *Format) (Datum, error) {
	return datetime.ParseTimestamp(text, &f.Settings)
}

func (timestampCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	return f.AppendTimestamp(buf, d.(datetime.Timestamp))
}

func (timestampCodec) Decode(data []byte) (Datum, error) {
	n, err := decodeInt(data, 8)
	if t := datetime.Timestamp(n); t.InRange() || !t.IsFinite() {
		return t, err
	}
	return nil, errOutOfRange("timestamp")
}

func (timestampCodec) AppendBinary(buf []byte, d Datum) []byte {
	return appendInt64(buf, d.(datetime.Timestamp))
}

type timestamptzCodec struct{ timestampCodec }

func (timestamptzCodec) Parse(text string, f *Format) (Datum, error) {
	return datetime.ParseTimestamptz(text, &f.Settings)
}

func (timestamptzCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	return f.AppendTimestamptz(buf, d.(datetime.Timestamp))
}

// intervalCodec needs the modifier to read text: '1' is a year in an INTERVAL YEAR.
type intervalCodec struct{ mod int32 }

func (c intervalCodec) Parse(text string, f *Format) (Datum, error) {
	return datetime.ParseInterval(text, intervalFields(c.mod), &f.Settings)
}

func (intervalCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	return f.AppendInterval(buf, d.(datetime.Interval))
}

func (intervalCodec) Decode(data []byte) (Datum, error) {
	if err := checkSize(data, 16); err != nil {
		return nil, err
	}
	return datetime.Interval{
		Micros: int64(binary.BigEndian.Uint64(data)),
		Days:   int32(binary.BigEndian.Uint32(data[8:])),
		Months: int32(binary.BigEndian.Uint32(data[12:])),
	}, nil
}

func (intervalCodec) AppendBinary(buf []byte, d Datum) []byte {
	i := d.(datetime.Interval)
	return appendInt32(appendInt32(appendInt64(buf, i.Micros), i.Days), i.Months)
}

func (intervalCodec) Compare(a, b Datum) int {
	return a.(datetime.Interval).Compare(b.(datetime.Interval))
}

func (intervalCodec) AppendKey(buf []byte, d Datum) []byte {
	days, micros := d.(datetime.Interval).Span()
	return appendInt64(appendIntKey(buf, days), micros)
}
