package text

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func registerEncodings(t define.Table) {
	for signatures, eval := range map[string]function.Eval{
		"encode(bytea,text)":       function.Of2(encode),
		"decode(text,text)":        function.Of2(decode),
		"convert_from(bytea,name)": function.Of2(convertFrom),
		"convert_to(text,name)":    function.Of2(convertTo),
		"chr(int4)":                function.Of1(chr),
		"unistr(text)":             function.Of1(unistr),
		"normalize(text,text)":     function.Of2(normalize),
		"is_normalized(text,text)": function.Of2(func(s, form string) (bool, error) {
			normal, err := normalize(s, form)
			return s == normal, err
		}),
	} {
		t.Func(signatures, eval).IgnoresCollation()
	}
}

func chr(n int64) (string, error) {
	switch {
	case n < 0:
		return "", invalidParameter("character number must be positive")
	case n == 0:
		return "", sqlerr.New(sqlerr.ProgramLimitExceeded, "null character not permitted")
	case n > unicode.MaxRune:
		return "", sqlerr.New(sqlerr.ProgramLimitExceeded, "requested character too large for encoding: %d", n)
	case utf16.IsSurrogate(rune(n)):
		return "", sqlerr.New(sqlerr.ProgramLimitExceeded, "requested character not valid for encoding: %d", n)
	}
	return string(rune(n)), nil
}

func normalize(s, formName string) (string, error) {
	form, ok := map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}[value.Upper(formName)]
	if !ok {
		return "", invalidParameter("invalid normalization form: %s", formName)
	}
	normal := form.String(s)
	// The library breaks up a long run of combining marks, and PostgreSQL does not.
	if strings.Count(normal, norm.GraphemeJoiner) != strings.Count(s, norm.GraphemeJoiner) {
		return "", sqlerr.Unsupported("normalizing more than 30 combining marks in a row")
	}
	return normal, value.CheckSize(len(normal))
}

func unistr(s string) (string, error) {
	var result []byte
	var high rune // the first half of a surrogate pair
	badPair := sqlerr.New(sqlerr.SyntaxError, "invalid Unicode surrogate pair")
	for {
		plain, rest, found := strings.Cut(s, `\`)
		if high != 0 && (plain != "" || !found) {
			return "", badPair
		}
		if result = append(result, plain...); !found {
			return string(result), nil
		}
		r, rest, err := cutUnicodeEscape(rest)
		if err != nil {
			return "", err
		}
		switch s = rest; {
		case high != 0:
			if r, high = utf16.DecodeRune(high, r), 0; r == unicode.ReplacementChar {
				return "", badPair
			}
		case utf16.IsSurrogate(r):
			high = r
			continue
		}
		result = utf8.AppendRune(result, r)
	}
}

// cutUnicodeEscape reads what follows a backslash.
func cutUnicodeEscape(s string) (r rune, rest string, err error) {
	if rest, ok := strings.CutPrefix(s, `\`); ok {
		return '\\', rest, nil
	}
	for _, form := range []struct {
		prefix string
		digits int
	}{{"", 4}, {"u", 4}, {"+", 6}, {"U", 8}} {
		rest, ok := strings.CutPrefix(s, form.prefix)
		if !ok || len(rest) < form.digits {
			continue
		}
		if code, err := strconv.ParseUint(rest[:form.digits], 16, 32); err == nil {
			if code == 0 || code > unicode.MaxRune {
				return 0, "", invalidParameter("invalid Unicode code point: %04X", code)
			}
			return rune(code), rest[form.digits:], nil
		}
	}
	return 0, "", sqlerr.New(sqlerr.SyntaxError, "invalid Unicode escape").
		WithHint(`Unicode escapes must be \XXXX, \+XXXXXX, \uXXXX, or \UXXXXXXXX.`)
}

// isLatin1 tells LATIN1 from the encodings that need no conversion, and refuses the rest.
func isLatin1(encoding string) (bool, error) {
	switch strings.NewReplacer("-", "", "_", "").Replace(value.Lower(encoding)) {
	case "utf8", "unicode", "sqlascii":
		return false, nil
	case "latin1", "iso88591":
		return true, nil
	}
	return false, sqlerr.Unsupported(`encoding "%s"`, encoding)
}

func convertFrom(b []byte, encoding string) (string, error) {
	latin1, err := isLatin1(encoding)
	if err != nil {
		return "", err
	}
	text := make([]byte, 0, len(b))
	for len(b) > 0 {
		r, size := rune(b[0]), 1
		if !latin1 {
			r, size = utf8.DecodeRune(b)
		}
		if r == 0 || r == utf8.RuneError && size == 1 {
			name, announced := "UTF8", bits.LeadingZeros8(^b[0])
			if latin1 {
				name = "LATIN1"
			}
			if announced < 2 || announced > utf8.UTFMax {
				announced = 1
			}
			return "", sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "%s": %s`,
				name, listBytes(b[:min(announced, len(b))]))
		}
		text, b = utf8.AppendRune(text, r), b[size:]
	}
	return string(text), value.CheckSize(len(text))
}

func convertTo(s, encoding string) ([]byte, error) {
	if latin1, err := isLatin1(encoding); !latin1 {
		return []byte(s), err
	}
	b := make([]byte, 0, len(s))
	for _, r := range s {
		if r > unicode.MaxLatin1 {
			return nil, sqlerr.New(sqlerr.UntranslatableCharacter,
				`character with byte sequence %s in encoding "UTF8" has no equivalent in encoding "LATIN1"`, listBytes([]byte(string(r))))
		}
		b = append(b, byte(r))
	}
	return b, nil
}

func listBytes(b []byte) string { return fmt.Sprintf("% #x", b) }
