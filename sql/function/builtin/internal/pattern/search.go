package pattern

import (
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/internal/regex"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// search is a regular expression at a call site, with the text that it is applied to.
type search struct {
	pattern, flags string
	global         bool
	re             *regex.Regexp
	text           string
}

// newSearch prepares to match args[1] against args[0]. A function that has no use for the flag g gives its name.
func newSearch(c *function.Call, args []types.Datum, flags, refusesGlobal string) (*search, error) {
	pattern := args[1].(string)
	s, _ := c.Cache.(*search)
	if s == nil || s.pattern != pattern || s.flags != flags {
		s = &search{pattern: strings.Clone(pattern), flags: strings.Clone(flags)}
		var options regex.Options
		for _, flag := range flags {
			if flag == 'g' {
				s.global = true
			} else if !options.Set(flag) {
				return nil, invalidFlag(string(flag))
			}
		}
		if s.global && refusesGlobal != "" {
			return nil, globalRefused(refusesGlobal)
		}
		var err error
		if s.re, err = regex.Compile(pattern, options); err != nil {
			return nil, err
		}
		c.Cache = s
	}
	s.text = args[0].(string)
	s.re.Reset(c.Context, s.text)
	return s, nil
}

func invalidFlag(flag string) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, `invalid regular expression option: "%s"`, flag)
}

func globalRefused(name string) error {
	err := sqlerr.New(sqlerr.InvalidParameterValue, `%s() does not support the "global" option`, name)
	if name == "regexp_match" {
		return err.WithHint("Use the regexp_matches function instead.")
	}
	return err
}

// each calls visit with every match from the start-th character on, until it returns false.
func (s *search) each(start int64, visit func(regex.Match) bool) error {
	if start > 1 && start-1 > int64(utf8.RuneCountInString(s.text)) {
		return nil
	}
	for from := value.Offset(s.text, start-1); from <= len(s.text); {
		m, err := s.re.Find(from)
		if m == nil || !visit(m) {
			return err
		}
		if from = m[0].End; m[0].Start == from {
			_, size := utf8.DecodeRuneInString(s.text[from:])
			from += max(size, 1)
		}
	}
	return nil
}

// nth returns a match by its number, or nil.
func (s *search) nth(start, n int64) (found regex.Match, err error) {
	err = s.each(start, func(m regex.Match) bool {
		if n--; n == 0 {
			found = m
		}
		return n > 0
	})
	return found, err
}

// part returns the text of a span, or NULL if its group took no part in the match.
func (s *search) part(span regex.Span) types.Datum {
	if span.Start < 0 {
		return nil
	}
	return s.text[span.Start:span.End]
}

// groups returns the groups of a match. The whole match stands in if the expression has none.
func groups(m regex.Match) []regex.Span {
	if len(m) > 1 {
		return m[1:]
	}
	return m
}

func (s *search) groupArray(m regex.Match) types.Datum {
	var parts []types.Datum
	for _, span := range groups(m) {
		parts = append(parts, s.part(span))
	}
	return types.NewArray(parts)
}
