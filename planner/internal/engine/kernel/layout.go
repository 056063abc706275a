// Package kernel holds the Go code that the local engine calls on its vectors,
// and moves values between vectors, datums and Arrow batches.
package kernel

import (
	"errors"
	"math"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// ErrOverflow says that a numeric did not fit the native decimal that was hoped to hold it.
var ErrOverflow = errors.New("a numeric value outgrew its native decimal")

// Reader returns the value of a row of one vector.
type Reader func(row int) (types.Datum, error)

// writer sets each row of a vector to what next gives for it.
type writer func(out duck.Vector, next Reader) error

// layout is how the vectors of one type hold its values. It follows package batch.
type layout struct {
	read  func(duck.Vector) Reader
	write writer
}

func layoutOf(t types.Type) layout {
	if scale, wide, ok := batch.Decimal(t); ok {
		return decimalLayout(scale, wide)
	}
	switch t.OID {
	case types.Bool:
		return fixed(func(v bool) types.Datum { return v }, func(d types.Datum) (bool, error) { return d.(bool), nil })
	case types.Int2:
		return converted[int16, int64]()
	case types.Int4:
		return converted[int32, int64]()
	case types.Int8, types.ObjectID:
		return converted[int64, int64]()
	case types.Float4:
		return converted[float32, float64]()
	case types.Float8:
		return converted[float64, float64]()
	case types.Time:
		return converted[int64, datetime.Time]()
	case types.Timestamp, types.Timestamptz:
		return converted[int64, datetime.Timestamp]()
	case types.Date:
		return fixed(dateFromUnix, dateToUnix)
	case types.Text, types.Varchar, types.Bpchar, types.Name, types.JSON:
		return variable(
			func(data []byte) (types.Datum, error) { return string(data), nil },
			func(buf []byte, d types.Datum) []byte { return append(buf, d.(string)...) })
	}
	codec := t.Codec()
	return variable(codec.Decode, codec.AppendBinary)
}

// Read returns a reader of a vector of type t.
func Read(t types.Type, v duck.Vector) Reader { return layoutOf(t).read(v) }

func fixed[T any](from func(T) types.Datum, to func(types.Datum) (T, error)) layout {
	return layout{
		read: func(v duck.Vector) Reader {
			values, validity := duck.Slice[T](v), v.Validity()
			return func(row int) (types.Datum, error) {
				if validity.IsNull(row) {
					return nil, nil
				}
				return from(values[row]), nil
			}
		},
		write: func(out duck.Vector, next Reader) error {
			values := duck.Slice[T](out)
			return eachRow(out, next, func(row int, d types.Datum) (err error) {
				if d != nil {
					values[row], err = to(d)
				}
				return err
			})
		},
	}
}

type number interface {
	~int16 | ~int32 | ~int64 | ~float32 | ~float64
}

func converted[Stored, Value number]() layout {
	return fixed(func(v Stored) types.Datum { return Value(v) }, func(d types.Datum) (Stored, error) { return Stored(d.(Value)), nil })
}

func variable(decode func([]byte) (types.Datum, error), encode func([]byte, types.Datum) []byte) layout {
	return layout{
		read: func(v duck.Vector) Reader {
			values, validity := duck.Slice[duck.String](v), v.Validity()
			return func(row int) (types.Datum, error) {
				if validity.IsNull(row) {
					return nil, nil
				}
				return decode(values[row].Bytes())
			}
		},
		write: func(out duck.Vector, next Reader) error {
			strings := newStrings(out.Len)
			if err := eachRow(out, next, func(_ int, d types.Datum) error {
				if d != nil {
					strings.data = encode(strings.data, d)
				}
				if err := strings.end(); err != nil || len(strings.data) < heldBytes {
					return err
				}
				return strings.put(out)
			}); err != nil {
				return err
			}
			return strings.put(out)
		},
	}
}

// stringBuffer collects the strings of one vector.
type stringBuffer struct {
	offsets []int32
	data    []byte
	// given counts the rows that the vector has got already.
	given int
}

// heldBytes is how much of a vector's strings waits in Go. Only what DuckDB holds counts towards the query's memory.
const heldBytes = 4 << 20

func newStrings(n int) *stringBuffer { return &stringBuffer{offsets: make([]int32, 1, n+1)} }

// end closes the string that was appended to data.
func (s *stringBuffer) end() error {
	const maxBytes = 1 << 30
	if len(s.data) > maxBytes {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "the values computed for %d rows exceed 1 GB", batch.Rows)
	}
	s.offsets = append(s.offsets, int32(len(s.data)))
	return nil
}

// put moves the strings so far to the vector.
func (s *stringBuffer) put(out duck.Vector) error {
	count := len(s.offsets) - 1
	err := out.PutPickedFrom(s.given, s.offsets, s.data, batch.Numbers(count), new([]byte))
	s.offsets, s.data, s.given = s.offsets[:1], s.data[:0], s.given+count
	return err
}

// eachRow hands each value to store, and marks the NULLs.
func eachRow(out duck.Vector, next Reader, store func(row int, d types.Datum) error) error {
	validity, err := out.WritableValidity()
	for row := 0; row < out.Len && err == nil; row++ {
		var d types.Datum
		if d, err = next(row); err != nil {
			break
		}
		if d == nil {
			validity.SetNull(row)
		}
		err = store(row, d)
	}
	return err
}

func dateFromUnix(days int32) types.Datum {
	switch days {
	case math.MaxInt32:
		return datetime.DateInfinity
	case -math.MaxInt32:
		return datetime.DateNegInfinity
	}
	return datetime.Date(days) + datetime.UnixEpoch
}

func dateToUnix(d types.Datum) (int32, error) {
	switch date := d.(datetime.Date); date {
	case datetime.DateInfinity:
		return math.MaxInt32, nil
	case datetime.DateNegInfinity:
		return -math.MaxInt32, nil
	default:
		return int32(date - datetime.UnixEpoch), nil
	}
}

func decimalLayout(scale int, wide bool) layout {
	from := func(n decimal128.Num) types.Datum {
		if n == batch.NaN128() {
			return numeric.NaN()
		}
		return batch.FromDecimal(n, scale)
	}
	to := func(d types.Datum) (decimal128.Num, error) {
		if d.(numeric.Value).IsNaN() {
			return batch.NaN128(), nil
		}
		if n, ok := batch.ToDecimal(d.(numeric.Value), scale); ok {
			return n, nil
		}
		return decimal128.Num{}, ErrOverflow
	}
	if wide {
		return fixed(from, to)
	}
	return fixed(func(n int64) types.Datum { return from(widen(n)) }, func(d types.Datum) (int64, error) {
		n, err := to(d)
		return narrow(n), err
	})
}
