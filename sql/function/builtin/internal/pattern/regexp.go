package pattern

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/internal/regex"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func test(want bool, flags string) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		s, err := newSearch(c, args, flags, "")
		if err != nil {
			return nil, err
		}
		found, err := s.re.Test()
		return found == want, err
	}
}

func regexpLike(c *function.Call, args []types.Datum) (types.Datum, error) {
	s, err := newSearch(c, args, value.Optional(args, 2, ""), "regexp_like")
	if err != nil {
		return nil, err
	}
	return s.re.Test()
}

func substring(c *function.Call, args []types.Datum) (types.Datum, error) {
	s, err := newSearch(c, args, "", "")
	if err != nil {
		return nil, err
	}
	m, err := s.re.Find(0)
	if m == nil {
		return nil, err
	}
	return s.part(groups(m)[0]), nil
}

func regexpMatch(c *function.Call, args []types.Datum) (types.Datum, error) {
	s, err := newSearch(c, args, value.Optional(args, 2, ""), "regexp_match")
	if err != nil {
		return nil, err
	}
	m, err := s.re.Find(0)
	if m == nil {
		return nil, err
	}
	return s.groupArray(m), nil
}

func regexpMatches(c *function.Call, args []types.Datum) (matches []types.Datum, err error) {
	s, err := newSearch(c, args, value.Optional(args, 2, ""), "")
	if err != nil {
		return nil, err
	}
	err = s.each(1, func(m regex.Match) bool {
		matches = append(matches, s.groupArray(m))
		return s.global
	})
	return matches, err
}

func regexpSplit(c *function.Call, args []types.Datum, name string) (parts []types.Datum, err error) {
	s, err := newSearch(c, args, value.Optional(args, 2, ""), name)
	if err != nil {
		return nil, err
	}
	done := 0
	err = s.each(1, func(m regex.Match) bool {
		// An empty match at either end, or just after another match, splits nothing.
		if m[0].Start < len(s.text) && m[0].End > done {
			parts, done = append(parts, s.text[done:m[0].Start]), m[0].End
		}
		return true
	})
	return append(parts, s.text[done:]), err
}

// parameter reads an optional integer argument that has a lower limit.
func parameter(args []types.Datum, i int, name string, fallback, least int64) (int64, error) {
	n := value.Optional(args, i, fallback)
	if n < least || name == "endoption" && n > 1 {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, `invalid value for parameter "%s": %d`, name, n)
	}
	return n, nil
}

func regexpCount(c *function.Call, args []types.Datum) (types.Datum, error) {
	start, err := parameter(args, 2, "start", 1, 1)
	if err != nil {
		return nil, err
	}
	s, err := newSearch(c, args, value.Optional(args, 3, ""), "regexp_count")
	if err != nil {
		return nil, err
	}
	var n int64
	err = s.each(start, func(regex.Match) bool {
		n++
		return true
	})
	return n, err
}

// locate finds what regexp_instr and regexp_substr ask for. The number of the group follows the flags.
func locate(c *function.Call, args []types.Datum, name string, flagsAt int, otherErr error) (regex.Span, error) {
	none := regex.Span{Start: -1}
	start, startErr := parameter(args, 2, "start", 1, 1)
	n, nErr := parameter(args, 3, "n", 1, 1)
	group, groupErr := parameter(args, flagsAt+1, "subexpr", 0, 0)
	if err := cmp.Or(startErr, nErr, otherErr, groupErr); err != nil {
		return none, err
	}
	s, err := newSearch(c, args, value.Optional(args, flagsAt, ""), name)
	if err != nil {
		return none, err
	}
	switch m, err := s.nth(start, n); {
	case m == nil || int(group) > len(groups(m)):
		return none, err
	case group == 0:
		return m[0], nil
	default:
		return groups(m)[group-1], nil
	}
}

func regexpInstr(c *function.Call, args []types.Datum) (types.Datum, error) {
	atEnd, err := parameter(args, 4, "endoption", 0, 0)
	span, err := locate(c, args, "regexp_instr", 5, err)
	if span.Start < 0 {
		return int64(0), err
	}
	if atEnd == 1 {
		span.Start = span.End
	}
	return int64(utf8.RuneCountInString(args[0].(string)[:span.Start]) + 1), nil
}

func regexpSubstr(c *function.Call, args []types.Datum) (types.Datum, error) {
	span, err := locate(c, args, "regexp_substr", 4, nil)
	if span.Start < 0 {
		return nil, err
	}
	return args[0].(string)[span.Start:span.End], nil
}

func regexpReplace(c *function.Call, args []types.Datum) (types.Datum, error) {
	start, startErr := parameter(args, 3, "start", 1, 1)
	n, err := parameter(args, 4, "n", 1, 0)
	if err = cmp.Or(startErr, err); err != nil {
		return nil, err
	}
	s, err := newSearch(c, args, value.Optional(args, 5, ""), "")
	if err != nil {
		return nil, err
	}
	return s.replace(args[2].(string), start, n)
}

func regexpReplaceWithFlags(c *function.Call, args []types.Datum) (types.Datum, error) {
	flags := args[3].(string)
	if flags != "" && flags[0] >= '0' && flags[0] <= '9' {
		return nil, invalidFlag(flags[:1]).
			WithHint("If you meant to use regexp_replace() with a start parameter, cast the fourth argument to integer explicitly.")
	}
	s, err := newSearch(c, args, flags, "")
	if err != nil {
		return nil, err
	}
	if s.global {
		return s.replace(args[2].(string), 1, 0)
	}
	return s.replace(args[2].(string), 1, 1)
}

// replace replaces the n-th match, or all if n is 0.
func (s *search) replace(replacement string, start, n int64) (string, error) {
	var result value.Buffer
	done, seen := 0, int64(0)
	err := s.each(start, func(m regex.Match) bool {
		if seen++; seen >= n {
			result.Add(s.text[done:m[0].Start])
			s.expand(&result, replacement, m)
			done = m[0].End
		}
		return seen != n && result.Err() == nil
	})
	if err != nil {
		return "", err
	}
	result.Add(s.text[done:])
	return result.Result()
}

// expand adds a replacement, in which \1 to \9 stand for groups and \& for the whole match.
func (s *search) expand(result *value.Buffer, replacement string, m regex.Match) {
	for {
		plain, rest, found := strings.Cut(replacement, `\`)
		if result.Add(plain); !found {
			return
		}
		group := -1
		if rest != "" {
			group = strings.IndexByte("&123456789", rest[0])
		}
		if group < 0 {
			result.Add(`\`)
			replacement = strings.TrimPrefix(rest, `\`)
			continue
		}
		if replacement = rest[1:]; group < len(m) && m[group].Start >= 0 {
			result.Add(s.text[m[group].Start:m[group].End])
		}
	}
}
