package pattern

import (
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// likePattern is a LIKE pattern, cut at each %.
type likePattern struct {
	source   string
	segments []segment
	// dangling says that the pattern ends in the escape character. That is an error only once
	// a match reaches it, so the segments then match what gets that far.
	dangling bool
}

// segment is the literals between the _ of a part of a pattern. It has at least one.
type segment []string

func compileLike(pattern string) *likePattern {
	p := &likePattern{}
	var current segment
	var literal []byte
	cut := func(wildcard byte) {
		current, literal = append(current, string(literal)), literal[:0]
		if wildcard == '%' {
			p.segments, current = append(p.segments, current), nil
		}
	}
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '%' || c == '_':
			cut(c)
		case c != '\\':
			literal = append(literal, c)
		case i+1 < len(pattern):
			i++
			literal = append(literal, pattern[i])
		default:
			p.dangling = true
			cut('_')
			cut('%')
		}
	}
	cut('%')
	return p
}

// matches takes each inner segment at its first place, which leaves the most room for the rest.
func (p *likePattern) matches(s string) bool {
	s, ok := p.segments[0].cutPrefix(s)
	last := len(p.segments) - 1
	if last == 0 || !ok {
		return ok && s == ""
	}
	for _, inner := range p.segments[1:last] {
		if s, ok = inner.cutFirst(s); !ok {
			return false
		}
	}
	return p.segments[last].isSuffix(s)
}

func (seg segment) cutPrefix(s string) (rest string, ok bool) {
	for i, literal := range seg {
		if i > 0 {
			if s == "" {
				return "", false
			}
			_, size := utf8.DecodeRuneInString(s)
			s = s[size:]
		}
		if s, ok = strings.CutPrefix(s, literal); !ok {
			return "", false
		}
	}
	return s, true
}

func (seg segment) cutFirst(s string) (rest string, ok bool) {
	for {
		i := strings.Index(s, seg[0])
		if i < 0 {
			return "", false
		}
		if rest, ok = seg.cutPrefix(s[i:]); ok || i == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		s = s[i+size:]
	}
}

func (seg segment) isSuffix(s string) (ok bool) {
	for i := len(seg) - 1; ; i-- {
		if s, ok = strings.CutSuffix(s, seg[i]); !ok || i == 0 {
			return ok
		}
		if s == "" {
			return false
		}
		_, size := utf8.DecodeLastRuneInString(s)
		s = s[:len(s)-size]
	}
}

// like returns the LIKE test, or with want false NOT LIKE, on what prepare makes of both arguments.
func like[T any](want bool, prepare func(T) string) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		source := prepare(args[1].(T))
		p, _ := c.Cache.(*likePattern)
		if p == nil || p.source != source {
			p = compileLike(source)
			p.source, c.Cache = strings.Clone(source), p
		}
		matched := p.matches(prepare(args[0].(T)))
		if matched && p.dangling {
			return nil, sqlerr.New(sqlerr.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
		}
		return matched == want, nil
	}
}

func asIs(s string) string { return s }

// bytesAsText makes a character of each byte, so that _ matches one byte.
func bytesAsText(b []byte) string {
	text := make([]byte, 0, len(b))
	for _, c := range b {
		text = utf8.AppendRune(text, rune(c))
	}
	return string(text)
}

func checkEscape(escape string) error {
	if utf8.RuneCountInString(escape) > 1 {
		return sqlerr.New(sqlerr.InvalidEscapeSequence, "invalid escape string").WithHint("Escape string must be empty or one character.")
	}
	return nil
}

// likeEscape rewrites a pattern so that backslash is its escape character.
func likeEscape(pattern, escape string) (string, error) {
	if err := checkEscape(escape); err != nil || escape == `\` {
		return pattern, err
	}
	var result value.Buffer
	escaped := false
	for _, r := range pattern {
		char := string(r)
		switch {
		case !escaped && char == escape:
			result.Add(`\`)
		case !escaped && r == '\\':
			result.Add(`\\`)
		default:
			result.Add(char)
		}
		escaped = !escaped && char == escape
	}
	return result.Result()
}

func likeEscapeBytes(pattern, escape []byte) ([]byte, error) {
	text, err := likeEscape(bytesAsText(pattern), bytesAsText(escape))
	b := make([]byte, 0, len(text))
	for _, r := range text {
		b = append(b, byte(r))
	}
	return b, err
}
