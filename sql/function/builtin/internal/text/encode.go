package text

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// encodingSpace is what base64 text may have between its digits.
const encodingSpace = " \t\n\r"

// binaryEncoding is a way to write bytes as text.
type binaryEncoding struct {
	encode func([]byte) string
	decode func(string) ([]byte, error)
	// growth bounds the characters for one byte.
	growth int
}

func findBinaryEncoding(name string) (binaryEncoding, error) {
	switch value.Lower(name) {
	case "hex":
		return binaryEncoding{hex.EncodeToString, decodeHex, 2}, nil
	case "base64":
		return binaryEncoding{encodeBase64, decodeBase64, 2}, nil
	case "escape":
		return binaryEncoding{encodeEscape, decodeEscape, 4}, nil
	}
	return binaryEncoding{}, invalidParameter(`unrecognized encoding: "%s"`, name)
}

func invalidParameter(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

func encode(b []byte, name string) (string, error) {
	encoding, err := findBinaryEncoding(name)
	if err == nil {
		err = value.CheckSize(len(b) * encoding.growth)
	}
	if err != nil {
		return "", err
	}
	return encoding.encode(b), nil
}

func decode(s, name string) ([]byte, error) {
	encoding, err := findBinaryEncoding(name)
	if err != nil {
		return nil, err
	}
	return encoding.decode(s)
}

func parseBytea(s string) ([]byte, error) {
	d, err := types.Of(types.Bytea).Codec().Parse(s, nil)
	b, _ := d.([]byte)
	return b, err
}

func decodeHex(s string) ([]byte, error) { return parseBytea(`\x` + s) }

func decodeEscape(s string) ([]byte, error) {
	if strings.HasPrefix(s, `\x`) { // which the type would read as hex
		return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type bytea")
	}
	return parseBytea(s)
}

func encodeBase64(b []byte) string {
	const bytesPerLine = 57
	var text []byte
	for line := range slices.Chunk(b, bytesPerLine) {
		if text = base64.StdEncoding.AppendEncode(text, line); len(line) == bytesPerLine {
			text = append(text, '\n')
		}
	}
	return string(text)
}

// decodeBase64 is as lenient as PostgreSQL, which also reads on after padding.
func decodeBase64(s string) ([]byte, error) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	b := make([]byte, 0, len(s)*3/4)
	group, digits, bytesPerGroup := 0, 0, 3
	for _, r := range s {
		digit := strings.IndexRune(alphabet, r)
		switch {
		case strings.ContainsRune(encodingSpace, r):
			continue
		case r == '=' && bytesPerGroup == 3 && digits < 2:
			return nil, invalidParameter(`unexpected "=" while decoding base64 sequence`)
		case r == '=' && bytesPerGroup == 3:
			bytesPerGroup = digits - 1
		case r != '=' && digit < 0:
			return nil, invalidParameter(`invalid symbol "%c" found while decoding base64 sequence`, r)
		}
		if group, digits = group<<6|max(digit, 0), digits+1; digits == 4 {
			b = append(b, []byte{byte(group >> 16), byte(group >> 8), byte(group)}[:bytesPerGroup]...)
			group, digits = 0, 0
		}
	}
	if digits != 0 {
		return nil, invalidParameter("invalid base64 end sequence").
			WithHint("Input data is missing padding, is truncated, or is otherwise corrupted.")
	}
	return b, nil
}

func encodeEscape(b []byte) string {
	var text []byte
	for _, c := range b {
		switch {
		case c == 0 || c >= utf8.RuneSelf:
			text = fmt.Appendf(text, `\%03o`, c)
		case c == '\\':
			text = append(text, c, c)
		default:
			text = append(text, c)
		}
	}
	return string(text)
}
