package types

import (
	"bytes"
	"cmp"
	"math"
	"math/big"
	"strconv"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

type floatCodec struct {
	oid  OID
	bits int
}

// quietNaN is the NaN that C produces. Go's has a payload, which would show in the binary form.
const quietNaN = 0x7ff8 << 48

func (c floatCodec) Parse(text string, _ *Format) (Datum, error) {
	s := scan.SkipSpaces(text)
	f, rest, inRange := scan.Float(s, c.bits)
	if !inRange {
		return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, `"%s" is out of range for type %s`, s[:len(s)-len(rest)], c.oid)
	}
	if rest == s || scan.SkipSpaces(rest) != "" {
		return nil, errSyntax(c.oid, text)
	}
	return f, nil
}

func (c floatCodec) AppendText(buf []byte, d Datum, format *Format) []byte {
	f, sureDigits := d.(float64), 15
	if c.bits == 32 {
		sureDigits = 6
	}
	switch {
	case math.IsNaN(f):
		return append(buf, "NaN"...)
	case math.IsInf(f, 1):
		return append(buf, "Infinity"...)
	case math.IsInf(f, -1):
		return append(buf, "-Infinity"...)
	case format.ExtraFloatDigits <= 0:
		return strconv.AppendFloat(buf, f, 'g', max(sureDigits+format.ExtraFloatDigits, 1), 64)
	}
	smallest := 1e-4
	if c.bits == 32 {
		smallest = float64(float32(smallest))
	}
	if size := math.Abs(f); size == 0 || size >= smallest && size < math.Pow10(sureDigits) {
		return strconv.AppendFloat(buf, f, 'f', -1, c.bits)
	}
	text := strconv.AppendFloat(nil, f, 'e', -1, c.bits)
	for c.isTie(string(text), f) {
		decimals := max(bytes.IndexByte(text, 'e')-bytes.IndexAny(text, "123456789")-2, 0)
		text = strconv.AppendFloat(nil, f, 'e', decimals+1, c.bits)
	}
	return append(buf, text...)
}

// isTie reports whether text lies exactly halfway between f and a neighbour.
// Go prints such a decimal if it is the shortest, as 1e+23 is; PostgreSQL never does.
func (c floatCodec) isTie(text string, f float64) bool {
	mantissaBits := uint(53)
	if c.bits == 32 {
		mantissaBits = 24
	}
	if size := math.Abs(f); size < float64(int64(1)<<mantissaBits) || size > 1e60 {
		return false // no short decimal is a tie there
	}
	exact, _, err := big.ParseFloat(text, 10, 256, big.ToNearestEven)
	return err == nil && exact.MinPrec() == mantissaBits+1
}

func (c floatCodec) Decode(data []byte) (Datum, error) {
	n, err := decodeInt(data, c.bits/8)
	if c.bits == 32 {
		return float64(math.Float32frombits(uint32(n))), err
	}
	return math.Float64frombits(uint64(n)), err
}

func (c floatCodec) AppendBinary(buf []byte, d Datum) []byte {
	f := d.(float64)
	if math.IsNaN(f) {
		f = math.Float64frombits(quietNaN)
	}
	if c.bits == 32 {
		return appendInt32(buf, math.Float32bits(float32(f)))
	}
	return appendInt64(buf, int64(math.Float64bits(f)))
}

func (floatCodec) Compare(a, b Datum) int               { return cmp.Compare(floatRank(a), floatRank(b)) }
func (floatCodec) AppendKey(buf []byte, d Datum) []byte { return appendIntKey(buf, floatRank(d)) }

// floatRank maps floats to integers in PostgreSQL's order: the zeros are equal, and NaN is last.
func floatRank(d Datum) int64 {
	f := d.(float64)
	magnitude := int64(math.Float64bits(math.Abs(f)))
	switch {
	case math.IsNaN(f):
		return quietNaN
	case f < 0:
		return -magnitude
	}
	return magnitude
}

type numericCodec struct{}

func (numericCodec) Parse(text string, _ *Format) (Datum, error) { return numeric.Parse(text) }
func (numericCodec) Decode(data []byte) (Datum, error)           { return numeric.Decode(data) }
func (numericCodec) Compare(a, b Datum) int                      { return a.(numeric.Value).Cmp(b.(numeric.Value)) }
func (numericCodec) AppendKey(buf []byte, d Datum) []byte        { return d.(numeric.Value).AppendKey(buf) }

func (numericCodec) AppendText(buf []byte, d Datum, _ *Format) []byte {
	return d.(numeric.Value).AppendText(buf)
}

func (numericCodec) AppendBinary(buf []byte, d Datum) []byte {
	return d.(numeric.Value).AppendBinary(buf)
}
