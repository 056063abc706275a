package types

import (
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

type textCodec struct{}

func (textCodec) Parse(text string, _ *Format) (Datum, error)      { return text, nil }
func (textCodec) Decode(data []byte) (Datum, error)                { return decodeText(data) }
func (textCodec) AppendText(buf []byte, d Datum, _ *Format) []byte { return append(buf, d.(string)...) }
func (textCodec) AppendBinary(buf []byte, d Datum) []byte          { return append(buf, d.(string)...) }
func (textCodec) Compare(a, b Datum) int                           { return strings.Compare(a.(string), b.(string)) }
func (textCodec) AppendKey(buf []byte, d Datum) []byte             { return append(append(buf, d.(string)...), 0) }

func decodeText(data []byte) (string, error) {
	text := string(data)
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return text, nil
	}
	for {
		r, size := utf8.DecodeRune(data)
		if r == 0 || r == utf8.RuneError && size == 1 {
			return "", sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": 0x%02x`, data[0])
		}
		data = data[size:]
	}
}

// paddedCodec is char(n), whose trailing spaces do not count.
type paddedCodec struct{ textCodec }

func unpadded(d Datum) string { return strings.TrimRight(d.(string), " ") }

func (paddedCodec) Compare(a, b Datum) int { return strings.Compare(unpadded(a), unpadded(b)) }
func (paddedCodec) AppendKey(buf []byte, d Datum) []byte {
	return append(append(buf, unpadded(d)...), 0)
}

type nameCodec struct{ textCodec }

const maxNameLength = 63

func (nameCodec) Parse(text string, _ *Format) (Datum, error) {
	end := min(len(text), maxNameLength)
	for end > 0 && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], nil
}

func (nameCodec) Decode(data []byte) (Datum, error) {
	if len(data) > maxNameLength {
		return nil, sqlerr.New(sqlerr.NameTooLong, "identifier too long").
			WithDetail("Identifier must be less than %d characters.", maxNameLength+1)
	}
	return decodeText(data)
}

type voidCodec struct{ textCodec }

func (voidCodec) Parse(string, *Format) (Datum, error) { return "", nil }
func (voidCodec) Decode(data []byte) (Datum, error)    { return "", checkSize(data, 0) }

type jsonCodec struct{ textCodec }

func (jsonCodec) Parse(text string, _ *Format) (Datum, error) { return text, jsonb.Validate(text) }

func (c jsonCodec) Decode(data []byte) (Datum, error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	return c.Parse(text, nil)
}

type jsonbCodec struct{}

// jsonbVersion precedes the text in the binary form.
const jsonbVersion = 1

func (jsonbCodec) Parse(text string, _ *Format) (Datum, error) { return jsonb.Parse(text) }
func (jsonbCodec) Compare(a, b Datum) int                      { return jsonb.Compare(a.(jsonb.Value), b.(jsonb.Value)) }
func (jsonbCodec) AppendKey(buf []byte, d Datum) []byte        { return d.(jsonb.Value).AppendKey(buf) }

func (jsonbCodec) AppendText(buf []byte, d Datum, _ *Format) []byte {
	return d.(jsonb.Value).AppendText(buf)
}

func (jsonbCodec) AppendBinary(buf []byte, d Datum) []byte {
	return d.(jsonb.Value).AppendText(append(buf, jsonbVersion))
}

func (jsonbCodec) Decode(data []byte) (Datum, error) {
	if len(data) == 0 {
		return nil, checkSize(data, 1)
	}
	if data[0] != jsonbVersion {
		return nil, errBinary("unsupported jsonb version number %d", data[0])
	}
	text, err := decodeText(data[1:])
	if err != nil {
		return nil, err
	}
	return jsonb.Parse(text)
}
