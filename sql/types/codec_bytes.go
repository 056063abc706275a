package types

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// octalLength is that of an escape such as \377.
const octalLength = 4

// leadingOctal reads the escape at the start of s, if there is one.
func leadingOctal(s string) (uint64, bool) {
	if len(s) < octalLength || s[0] != '\\' {
		return 0, false
	}
	n, err := strconv.ParseUint(s[1:octalLength], 8, 16)
	return n, err == nil
}

func appendOctal(buf []byte, b byte) []byte { return append(buf, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7) }

type charCodec struct{}

func (charCodec) Parse(text string, _ *Format) (Datum, error) {
	if n, ok := leadingOctal(text); ok && len(text) == octalLength {
		return byte(n), nil
	}
	return scan.First(text), nil
}

func (charCodec) AppendText(buf []byte, d Datum, _ *Format) []byte {
	switch b := d.(byte); {
	case b == 0:
		return buf
	case b >= utf8.RuneSelf:
		return appendOctal(buf, b)
	default:
		return append(buf, b)
	}
}

func (charCodec) Decode(data []byte) (Datum, error) {
	n, err := decodeInt(data, 1)
	return byte(n), err
}

func (charCodec) AppendBinary(buf []byte, d Datum) []byte { return append(buf, d.(byte)) }
func (charCodec) AppendKey(buf []byte, d Datum) []byte    { return append(buf, d.(byte)) }
func (charCodec) Compare(a, b Datum) int                  { return cmp.Compare(a.(byte), b.(byte)) }

type byteaCodec struct{}

func (byteaCodec) Parse(text string, _ *Format) (Datum, error) {
	if digits, ok := strings.CutPrefix(text, `\x`); ok {
		return parseHex(digits)
	}
	data := make([]byte, 0, len(text))
	for text != "" {
		if text[0] != '\\' {
			data, text = append(data, text[0]), text[1:]
		} else if strings.HasPrefix(text, `\\`) {
			data, text = append(data, '\\'), text[2:]
		} else if n, ok := leadingOctal(text); ok && n <= 0xff {
			data, text = append(data, byte(n)), text[octalLength:]
		} else {
			return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type bytea")
		}
	}
	return data, nil
}

// parseHex reads pairs of digits, with white space allowed between the pairs.
func parseHex(text string) ([]byte, error) {
	data, high := make([]byte, 0, len(text)/2), -1
	for _, r := range text {
		switch digit := scan.DigitValue(byte(min(r, utf8.RuneSelf))); {
		case digit < 16 && high < 0:
			high = digit
		case digit < 16:
			data, high = append(data, byte(high<<4|digit)), -1
		case high >= 0 || !strings.ContainsRune(" \t\n\r", r):
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, `invalid hexadecimal digit: "%c"`, r)
		}
	}
	if high >= 0 {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "invalid hexadecimal data: odd number of digits")
	}
	return data, nil
}

func (byteaCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	if !f.ByteaEscape {
		return hex.AppendEncode(append(buf, `\x`...), d.([]byte))
	}
	for _, b := range d.([]byte) {
		switch {
		case b == '\\':
			buf = append(buf, b, b)
		case b < ' ' || b > '~':
			buf = appendOctal(buf, b)
		default:
			buf = append(buf, b)
		}
	}
	return buf
}

func (byteaCodec) Decode(data []byte) (Datum, error)       { return append([]byte{}, data...), nil }
func (byteaCodec) AppendBinary(buf []byte, d Datum) []byte { return append(buf, d.([]byte)...) }
func (byteaCodec) Compare(a, b Datum) int                  { return bytes.Compare(a.([]byte), b.([]byte)) }

// AppendKey ends the key with two zeros, and so follows each zero of the value with a one.
func (byteaCodec) AppendKey(buf []byte, d Datum) []byte {
	for _, b := range d.([]byte) {
		if buf = append(buf, b); b == 0 {
			buf = append(buf, 1)
		}
	}
	return append(buf, 0, 0)
}

type uuidCodec struct{}

// Parse allows braces, and a hyphen after any group of four digits.
func (uuidCodec) Parse(text string, _ *Format) (Datum, error) {
	var id [16]byte
	rest := text
	if strings.HasPrefix(rest, "{") && strings.HasSuffix(rest, "}") {
		rest = rest[1 : len(rest)-1]
	}
	for i := range id {
		if i > 0 && i%2 == 0 {
			rest = strings.TrimPrefix(rest, "-")
		}
		if len(rest) < 2 || max(scan.DigitValue(rest[0]), scan.DigitValue(rest[1])) >= 16 {
			return nil, errSyntax(UUID, text)
		}
		id[i], rest = byte(scan.DigitValue(rest[0])<<4|scan.DigitValue(rest[1])), rest[2:]
	}
	if rest != "" {
		return nil, errSyntax(UUID, text)
	}
	return id, nil
}

func (uuidCodec) AppendText(buf []byte, d Datum, _ *Format) []byte {
	id := d.([16]byte)
	for _, group := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10]} {
		buf = append(hex.AppendEncode(buf, group), '-')
	}
	return hex.AppendEncode(buf, id[10:])
}

func (uuidCodec) Decode(data []byte) (Datum, error) {
	var id [16]byte
	copy(id[:], data)
	return id, checkSize(data, len(id))
}

func (uuidCodec) AppendBinary(buf []byte, d Datum) []byte {
	id := d.([16]byte)
	return append(buf, id[:]...)
}

func (uuidCodec) Compare(a, b Datum) int {
	x, y := a.([16]byte), b.([16]byte)
	return bytes.Compare(x[:], y[:])
}

func (c uuidCodec) AppendKey(buf []byte, d Datum) []byte { return c.AppendBinary(buf, d) }
