package datetime

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// The ways in which input goes wrong. inputError words them for the client.
var (
	errSyntax     = errors.New("bad syntax")
	errField      = errors.New("field out of range")
	errMonthOrDay = errors.New("month or day out of range")
	errOffset     = errors.New("zone offset out of range")
)

func inputError(err error, typeName, text string) error {
	overflow := sqlerr.New(sqlerr.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	switch {
	case errors.Is(err, errSyntax):
		return sqlerr.New(sqlerr.InvalidDatetimeFormat, `invalid input syntax for type %s: "%s"`, typeName, text)
	case errors.Is(err, errField):
		return overflow
	case errors.Is(err, errMonthOrDay):
		return overflow.WithHint(`Perhaps you need a different "datestyle" setting.`)
	case errors.Is(err, errOffset):
		return sqlerr.New(sqlerr.InvalidTimeZoneDisplacementValue, `time zone displacement out of range: "%s"`, text)
	}
	return err
}

// shape is what a token looks like. What it means depends on the tokens around it.
type shape uint8

const (
	shapeNumber   shape = iota // 19990108, 1999.008, .5
	shapeWord                  // january, pst, -infinity
	shapeCompound              // 1999-01-08, 8/jan/99, america/new_york, 040506-08
	shapeClock                 // 04:05:06.789
	shapeSigned                // -08:00, +1.5
)

type token struct {
	shape shape
	text  string
}

const maxTokens = 25

// tokenize appends the lower-case tokens of text, which together may be so many bytes long.
func tokenize(tokens []token, text string, maxLength int) ([]token, error) {
	for rest := text; rest != ""; {
		var t token
		switch c := rest[0]; {
		case scan.IsDigit(c):
			t, rest = cutNumeral(rest)
		case scan.IsLetter(c):
			t, rest = cutWord(rest)
		case c == '.':
			_, after := scan.While(rest[1:], scan.IsDigit)
			t, rest = cutToken(shapeNumber, rest, after)
		case c == '+' || c == '-':
			t, rest = cutSigned(rest)
		case scan.IsSpace(c) || c > ' ' && c <= '~': // other punctuation only separates
			rest = rest[1:]
			continue
		}
		if maxLength -= len(t.text) + 1; t.text == "" || maxLength < 0 || len(tokens) == maxTokens {
			return nil, errSyntax
		}
		tokens = append(tokens, t)
	}
	return tokens, nil
}

func cutToken(kind shape, s, rest string) (token, string) {
	return token{kind, strings.ToLower(s[:len(s)-len(rest)])}, rest
}

// skip drops the leading characters that pass the test or are among the extra ones.
func skip(s string, test func(byte) bool, extra string) string {
	_, rest := scan.While(s, func(c byte) bool { return test(c) || strings.IndexByte(extra, c) >= 0 })
	return rest
}

func cutNumeral(s string) (token, string) {
	_, rest := scan.While(s, scan.IsDigit)
	switch scan.First(rest) {
	case ':':
		return cutToken(shapeClock, s, skip(rest, scan.IsDigit, ":."))
	case '-', '/', '.':
	default:
		return cutToken(shapeNumber, s, rest)
	}
	separator := rest[:1]
	digits, rest := scan.While(rest[1:], scan.IsDigit)
	switch {
	case digits == "":
		rest = skip(rest, scan.IsAlnum, separator)
	case strings.HasPrefix(rest, separator):
		rest = skip(rest, scan.IsDigit, separator)
	case separator == ".":
		return cutToken(shapeNumber, s, rest)
	}
	return cutToken(shapeCompound, s, rest)
}

func cutWord(s string) (token, string) {
	_, rest := scan.While(s, scan.IsLetter)
	word, _ := cutToken(shapeWord, s, rest)
	// A digit continues a zone such as est5edt, but not a key word such as the j of j2451187.
	_, isKeyword := keywords[word.text]
	if c := scan.First(rest); c == '-' || c == '/' || c == '.' || !isKeyword && (c == '+' || scan.IsDigit(c)) {
		return cutToken(shapeCompound, s, skip(rest, scan.IsAlnum, "+-/_.:"))
	}
	return word, rest
}

// cutSigned returns an empty token if neither a number nor a word follows the sign.
func cutSigned(s string) (token, string) {
	body := scan.SkipSpaces(s[1:])
	t, rest := cutToken(shapeWord, body, skip(body, scan.IsLetter, ""))
	if scan.IsDigit(scan.First(body)) {
		t, rest = cutToken(shapeSigned, body, skip(body, scan.IsDigit, ":.-"))
	}
	if t.text != "" {
		t.text = s[:1] + t.text
	}
	return t, rest
}

// parseFraction reads a point and its digits, or nothing.
func parseFraction(s string) (float64, error) {
	if s == "" || s == "." {
		return 0, nil
	}
	if s[0] != '.' || skip(s[1:], scan.IsDigit, "") != "" {
		return 0, errSyntax
	}
	return strconv.ParseFloat(s, 64)
}

func parseMicros(s string) (int, error) {
	fraction, err := parseFraction(s)
	return int(math.RoundToEven(fraction * civil.Second)), err
}

// parseClock reads h:m, h:m:s.f or m:s.f. With minutesFirst, two parts are always m:s.
func parseClock(s string, minutesFirst bool) (c civil.Clock, err error) {
	var fits bool
	if c.Hour, s, fits = scan.Int(s, 64); !fits {
		return c, errField
	}
	if scan.First(s) != ':' {
		return c, errSyntax
	}
	if c.Minute, s, fits = scan.Int(s[1:], 32); !fits {
		return c, errField
	}
	if scan.First(s) == ':' {
		if c.Second, s, fits = scan.Int(s[1:], 32); !fits {
			return c, errField
		}
	} else if s != "" || minutesFirst {
		c = civil.Clock{Minute: c.Hour, Second: c.Minute}
	}
	if c.Micro, err = parseMicros(s); err != nil {
		return c, err
	}
	if min(c.Hour, c.Minute, c.Second) < 0 || c.Minute > 59 || c.Second > 60 {
		return c, errField
	}
	return c, nil
}

// parseOffset reads +h, +hhmm, +h:m or +h:m:s as seconds east of Greenwich.
func parseOffset(s string) (int, error) {
	negative, rest := scan.Sign(s)
	if rest == s {
		return 0, errSyntax
	}
	var minutes, seconds int
	hours, rest, _ := scan.Int(rest, 32) // a saturated part fails the range test below
	if scan.First(rest) == ':' {
		if minutes, rest, _ = scan.Int(rest[1:], 32); scan.First(rest) == ':' {
			seconds, rest, _ = scan.Int(rest[1:], 32)
		}
	} else if rest == "" && len(s) > len("+hh") {
		hours, minutes = hours/100, hours%100
	}
	switch offset := hours*3600 + minutes*60 + seconds; {
	case min(hours, minutes, seconds) < 0 || hours > 15 || minutes > 59 || seconds > 59:
		return 0, errOffset
	case rest != "":
		return 0, errSyntax
	case negative:
		return -offset, nil
	default:
		return offset, nil
	}
}
