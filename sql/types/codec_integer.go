package types

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

type boolCodec struct{}

func (boolCodec) Parse(text string, _ *Format) (Datum, error) {
	// Any prefix of a word will do, unless it fits two.
	word := strings.ToLower(strings.Trim(text, scan.Spaces))
	switch {
	case word == "" || word == "o":
	case word == "1" || word == "on" || strings.HasPrefix("true", word) || strings.HasPrefix("yes", word):
		return true, nil
	case word == "0" || strings.HasPrefix("off", word) || strings.HasPrefix("false", word) || strings.HasPrefix("no", word):
		return false, nil
	}
	return nil, errSyntax(Bool, text)
}

func (boolCodec) AppendText(buf []byte, d Datum, _ *Format) []byte { return append(buf, "ft"[bit(d)]) }
func (boolCodec) AppendBinary(buf []byte, d Datum) []byte          { return append(buf, bit(d)) }
func (boolCodec) AppendKey(buf []byte, d Datum) []byte             { return append(buf, bit(d)) }
func (boolCodec) Compare(a, b Datum) int                           { return cmp.Compare(bit(a), bit(b)) }

func (boolCodec) Decode(data []byte) (Datum, error) {
	n, err := decodeInt(data, 1)
	return n != 0, err
}

func bit(d Datum) byte {
	if d.(bool) {
		return 1
	}
	return 0
}

type intCodec struct {
	oid  OID
	size int
}

func (c intCodec) Parse(text string, _ *Format) (Datum, error) {
	negative, s := scan.Sign(scan.SkipSpaces(text))
	base := 10
	if len(s) > 1 && s[0] == '0' {
		if i := strings.IndexByte("box", s[1]|0x20); i >= 0 {
			base, s = [...]int{2, 8, 16}[i], strings.TrimPrefix(s[2:], "_")
		}
	}
	limit, magnitude := uint64(1)<<(8*c.size-1), uint64(0)
	for safe := limit / uint64(base); ; {
		digit := scan.DigitValue(scan.First(s))
		if digit >= base {
			return nil, errSyntax(c.oid, text)
		}
		if magnitude > safe {
			return nil, c.errRange(text)
		}
		magnitude, s = magnitude*uint64(base)+uint64(digit), s[1:]
		if scan.SkipSpaces(s) == "" {
			break
		}
		s = strings.TrimPrefix(s, "_")
	}
	switch {
	case magnitude > limit || magnitude == limit && !negative:
		return nil, c.errRange(text)
	case negative:
		return -int64(magnitude), nil
	}
	return int64(magnitude), nil
}

func (c intCodec) errRange(text string) error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, c.oid)
}

func (intCodec) AppendText(buf []byte, d Datum, _ *Format) []byte {
	return strconv.AppendInt(buf, d.(int64), 10)
}

func (c intCodec) AppendBinary(buf []byte, d Datum) []byte {
	n := d.(int64)
	for i := c.size - 1; i >= 0; i-- {
		buf = append(buf, byte(n>>(8*i)))
	}
	return buf
}

func (c intCodec) Decode(data []byte) (Datum, error)  { return decodeInt(data, c.size) }
func (intCodec) Compare(a, b Datum) int               { return cmp.Compare(a.(int64), b.(int64)) }
func (intCodec) AppendKey(buf []byte, d Datum) []byte { return appendIntKey(buf, d.(int64)) }

// oidCodec reads numbers as C does: a leading zero means octal, and a negative number wraps around.
type oidCodec struct{ intCodec }

func (c oidCodec) Parse(text string, _ *Format) (Datum, error) {
	negative, s := scan.Sign(scan.SkipSpaces(text))
	base := 10
	if hex, ok := scan.CutFold(s, "0x"); ok {
		base, s = 16, hex
	} else if scan.First(s) == '0' {
		base = 8
	}
	digits, rest := scan.While(s, func(c byte) bool { return scan.DigitValue(c) < base })
	magnitude, err := strconv.ParseUint(digits, base, 64)
	if digits == "" || err == nil && scan.SkipSpaces(rest) != "" {
		return nil, errSyntax(c.oid, text)
	}
	n := int64(magnitude)
	if negative {
		n = -n
	}
	if err != nil || n < math.MinInt32 || n > math.MaxUint32 {
		return nil, c.errRange(text)
	}
	return int64(uint32(n)), nil
}

func (c oidCodec) Decode(data []byte) (Datum, error) {
	n, err := decodeInt(data, c.size)
	return int64(uint32(n)), err
}
