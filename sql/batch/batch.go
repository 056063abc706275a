// Package batch lays values out in Arrow, the form in which rows travel from a source to the local engine.
//
//	bool                                 Boolean
//	int2, int4, int8, oid                Int16, Int32, Int64, Int64
//	float4, float8                       Float32, Float64
//	text, varchar, char(n), name, json   String, valid UTF-8
//	date                                 Date32; the infinities are ±MaxInt32
//	time, timestamp, timestamptz         Int64, counted as package datetime does
//	numeric(p,s) where Decimal says so   Decimal64 or Decimal128; NaN is NaN64 or NaN128
//	everything else                      Binary, in PostgreSQL's binary format
//
// A connector returns a [Reader], made by [FromRows], or by a [Builder] and [Produce]. [Coded] and the functions on picked rows are
// for a reader that decodes a column at a time, and for the engine that drives it.
package batch

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/pgweir/pgweir/sql/types"
)

// Rows is the most rows in one batch: the local engine's vector size.
const Rows = 2048

// Reader is a stream of batches. One goroutine uses it at a time.
type Reader interface {
	// Next returns the next batch, which is never empty and is the caller's to keep, or io.EOF.
	Next() (arrow.RecordBatch, error)
	// Close ends the stream, and stops its work if that is unfinished.
	Close()
}

// The most digits of a native decimal. One more digit is kept free for NaN.
const (
	Digits64  = 17
	Digits128 = 37
)

// NaN64 is NaN in a Decimal64: 10^18-1, which is above every number, as PostgreSQL orders NaN.
const NaN64 = 999_999_999_999_999_999

// NaN128 is NaN in a Decimal128: 10^38-1.
func NaN128() decimal128.Num { return decimal128.New(0x4b3b4ca85a86c47a, 0x098a223fffffffff) }

// Decimal reports whether t is a numeric that is held as a native decimal, and whether that needs 128 bits.
func Decimal(t types.Type) (scale int, wide, ok bool) {
	precision, scale, ok := t.Digits()
	return scale, precision > Digits64, ok && precision <= Digits128 && scale >= 0 && scale <= precision
}
