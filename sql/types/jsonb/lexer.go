package jsonb

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

type lexer struct {
	rest string
	// token is the current token as written, and empty at the end.
	token string
	// str is the content of a string token, if build is set.
	str   string
	build bool
}

func syntaxError(detail string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type json").WithDetail(detail, args...)
}

func invalidToken(token string) error { return syntaxError(`Token "%s" is invalid.`, token) }

func (l *lexer) advance() (err error) {
	s := l.rest
	for s != "" && (s[0] == ' ' || s[0] == '\n' || s[0] == '\t' || s[0] == '\r') {
		s = s[1:]
	}
	n := 0
	switch {
	case s == "":
	case s[0] == '"':
		n, err = l.scanString(s)
	case s[0] == '-' || scan.IsDigit(s[0]):
		n, err = scanNumber(s)
	case strings.IndexByte("{}[],:", s[0]) >= 0:
		n = 1
	default:
		n = max(skip(s, 0, isWordByte), 1)
		if word := s[:n]; word != "true" && word != "false" && word != "null" {
			err = invalidToken(word)
		}
	}
	l.token, l.rest = s[:n], s[n:]
	return err
}

func isWordByte(c byte) bool {
	return scan.IsDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf
}

func skip(s string, i int, while func(byte) bool) int {
	for i < len(s) && while(s[i]) {
		i++
	}
	return i
}

func scanNumber(s string) (int, error) {
	i, valid := 0, true
	accept := func(chars string) bool {
		if i < len(s) && strings.IndexByte(chars, s[i]) >= 0 {
			i++
			return true
		}
		return false
	}
	digits := func() {
		end := skip(s, i, scan.IsDigit)
		i, valid = end, valid && end > i
	}
	accept("-")
	if !accept("0") {
		digits()
	}
	if accept(".") {
		digits()
	}
	if accept("eE") {
		accept("+-")
		digits()
	}
	if end := skip(s, i, isWordByte); end > i || !valid {
		return 0, invalidToken(s[:end])
	}
	return i, nil
}

func (l *lexer) scanString(s string) (int, error) {
	var decoded []byte
	for start, i := 1, 1; i < len(s); {
		switch c := s[i]; {
		case c == '"':
			if l.str = s[start:i]; decoded != nil {
				l.str = string(append(decoded, l.str...))
			}
			return i + 1, nil
		case c < ' ':
			return 0, syntaxError("Character with value 0x%02x must be escaped.", c)
		case c == '\\':
			r, end, err := scanEscape(s, i)
			if err == nil && l.build {
				r, end, err = completeRune(s, r, end)
				decoded = utf8.AppendRune(append(decoded, s[start:i]...), r)
			}
			if err != nil {
				return 0, err
			}
			start, i = end, end
		default:
			i++
		}
	}
	return 0, invalidToken(s)
}

// scanEscape reads the escape whose backslash is s[i].
func scanEscape(s string, i int) (r rune, end int, err error) {
	if i+1 == len(s) {
		return 0, 0, invalidToken(s)
	}
	if short := strings.IndexByte(escapeLetters, s[i+1]); short >= 0 {
		return rune(escapedChars[short]), i + 2, nil
	}
	if s[i+1] != 'u' {
		r, _ = utf8.DecodeRuneInString(s[i+1:])
		return 0, 0, syntaxError(`Escape sequence "\%c" is invalid.`, r)
	}
	end = min(i+6, len(s))
	code, err := strconv.ParseUint(s[i+2:end], 16, 16)
	switch {
	case err != nil && end > i+2:
		return 0, 0, syntaxError(`"\u" must be followed by four hexadecimal digits.`)
	case end < i+6:
		return 0, 0, invalidToken(s)
	}
	return rune(code), end, nil
}

// completeRune turns an escape that ended at s[end] into a character of text, joining a surrogate pair.
func completeRune(s string, r rune, end int) (rune, int, error) {
	isHigh := func(r rune) bool { return r >= 0xd800 && r < 0xdc00 }
	if r == 0 {
		return 0, 0, sqlerr.New(sqlerr.UntranslatableCharacter, "unsupported Unicode escape sequence").
			WithDetail(`\u0000 cannot be converted to text.`)
	}
	if !utf16.IsSurrogate(r) {
		return r, end, nil
	}
	if isHigh(r) && strings.HasPrefix(s[end:], `\u`) {
		low, end, err := scanEscape(s, end)
		switch {
		case err != nil:
			return 0, 0, err
		case isHigh(low):
			return 0, 0, syntaxError("Unicode high surrogate must not follow a high surrogate.")
		case utf16.IsSurrogate(low):
			return utf16.DecodeRune(r, low), end, nil
		}
	}
	return 0, 0, syntaxError("Unicode low surrogate must follow a high surrogate.")
}
