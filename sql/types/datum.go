package types

import (
	"context"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// Datum is one immutable value, and nil is NULL. Its Type decides its Go type:
//
//	bool                                    bool
//	int2, int4, int8, oid, reg*, xid, cid   int64
//	float4, float8                          float64 (a float4 is exactly representable as float32)
//	numeric                                 numeric.Value
//	text, varchar, char(n), name, json      string, valid UTF-8 without NUL; char(n) is padded
//	unknown, void, aclitem, pg_node_tree    string
//	"char"                                  byte
//	bytea                                   []byte
//	date, time, interval                    datetime.Date, datetime.Time, datetime.Interval
//	timestamp, timestamptz                  datetime.Timestamp
//	jsonpath                                []byte, its text
//	uuid                                    [16]byte
//	inet                                    netip.Prefix
//	jsonb                                   jsonb.Value
//	arrays, int2vector, oidvector           *Array
//	record                                  Row
type Datum = any

// Row is the value of a record. Its Type has the fields.
type Row []Datum

// Array is the value of an array. An empty one has no dimensions.
type Array struct {
	Dims []Dim
	// Elems are the elements, last dimension fastest.
	Elems []Datum
}

// Dim is one dimension of an array.
type Dim struct{ Len, Lower int }

// NewArray returns a one-dimensional array that starts at 1.
func NewArray(elems []Datum) *Array {
	if len(elems) == 0 {
		return &Array{}
	}
	return &Array{Dims: []Dim{{Len: len(elems), Lower: 1}}, Elems: elems}
}

// Format holds the session settings that change how values are read, printed or computed.
type Format struct {
	// Settings has TimeZone, DateStyle, IntervalStyle and the instant that 'now' means.
	datetime.Settings
	ExtraFloatDigits int
	// ByteaEscape is bytea_output = 'escape'.
	ByteaEscape bool
	// Objects names the values of the reg* types. Without it only the built-in types have names.
	Objects Objects
	// Context, unless nil, is the statement's. Its end stops the reading or printing of an array.
	Context context.Context
}

// interruption returns why the statement has ended, if it has. One element can take milliseconds, as a numeric of 131,000 digits does.
func (f *Format) interruption() error {
	if f == nil || f.Context == nil || f.Context.Err() == nil {
		return nil
	}
	return context.Cause(f.Context)
}

// DefaultFormat returns the settings of a new session.
func DefaultFormat() *Format {
	return &Format{Settings: datetime.DefaultSettings(), ExtraFloatDigits: 1}
}

// MaxValueBytes is the size of the largest value, as in PostgreSQL.
const MaxValueBytes = 1<<30 - 5

// ValueTooLarge is the error for a value beyond MaxValueBytes.
func ValueTooLarge() *sqlerr.Error {
	return sqlerr.New(sqlerr.ProgramLimitExceeded, "requested length too large")
}
