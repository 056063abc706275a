package text

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func join(parts ...string) (string, error) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if err := value.CheckSize(size); err != nil {
		return "", err
	}
	return strings.Join(parts, ""), nil
}

func negativeLength() error {
	return sqlerr.New(sqlerr.SubstringError, "negative substring length not allowed")
}

// span turns substring's start and length into how many characters to skip and to take.
func span(args []types.Datum) (skip, take int64, err error) {
	start, length := args[1].(int64), value.Optional[int64](args, 2, math.MaxInt64/2)
	if length < 0 {
		return 0, 0, negativeLength()
	}
	skip = max(start-1, 0)
	return skip, max(start-1+length-skip, 0), nil
}

func substring(_ *function.Call, args []types.Datum) (types.Datum, error) {
	skip, take, err := span(args)
	s := args[0].(string)
	s = s[value.Offset(s, skip):]
	if take < int64(len(s)) {
		s = s[:value.Offset(s, take)]
	}
	return s, err
}

// gap turns overlay's start and length into how many characters to keep, and after how many to resume.
func gap(args []types.Datum, replacementLength int) (keep, resume int64, err error) {
	start := args[2].(int64)
	if start <= 0 {
		return 0, 0, negativeLength()
	}
	end, err := checkInt4(start + value.Optional(args, 3, int64(replacementLength)))
	return start - 1, max(end-1, 0), err
}

func overlay(_ *function.Call, args []types.Datum) (types.Datum, error) {
	s, replacement := args[0].(string), args[1].(string)
	keep, resume, err := gap(args, utf8.RuneCountInString(replacement))
	if err != nil {
		return nil, err
	}
	return join(s[:value.Offset(s, keep)], replacement, s[value.Offset(s, resume):])
}

func pad(onLeft bool) function.Eval {
	return func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		s, length, fill := args[0].(string), args[1].(int64), value.Optional(args, 2, " ")
		missing := int(length) - utf8.RuneCountInString(s)
		if missing <= 0 || fill == "" {
			return s[:value.Offset(s, length)], nil
		}
		if err := value.CheckSize(int(length) * utf8.UTFMax); err != nil {
			return nil, err
		}
		fillLength := utf8.RuneCountInString(fill)
		whole, part := strings.Repeat(fill, missing/fillLength), fill[:value.Offset(fill, int64(missing%fillLength))]
		if onLeft {
			return whole + part + s, nil
		}
		return s + whole + part, nil
	}
}

func trim(cut func(s, characters string) string) function.Eval {
	return func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		return cut(args[0].(string), value.Optional(args, 1, " ")), nil
	}
}

func left(s string, n int64) string {
	if n < 0 {
		n += int64(utf8.RuneCountInString(s))
	}
	return s[:value.Offset(s, n)]
}

func right(s string, n int64) string {
	if n < 0 {
		return s[value.Offset(s, int64(-int32(n))):] // PostgreSQL's negation wraps too.
	}
	return s[value.Offset(s, int64(utf8.RuneCountInString(s))-n):]
}

func repeat(s string, n int64) (string, error) {
	count := int(max(n, 0))
	if err := value.CheckSize(count * len(s)); err != nil {
		return "", err
	}
	return strings.Repeat(s, count), nil
}

func replace(s, from, to string) (string, error) {
	if from == "" {
		return s, nil
	}
	if growth := len(to) - len(from); growth > 0 {
		if err := value.CheckSize(len(s) + growth*strings.Count(s, from)); err != nil {
			return "", err
		}
	}
	return strings.ReplaceAll(s, from, to), nil
}

func reverse(s string) string {
	reversed := make([]byte, len(s))
	for i, r := range s {
		utf8.EncodeRune(reversed[len(s)-i-utf8.RuneLen(r):], r)
	}
	return string(reversed)
}

func translate(s, from, to string) (string, error) {
	if err := value.CheckSize(len(s) * utf8.UTFMax); err != nil {
		return "", err
	}
	sources, targets := []rune(from), []rune(to)
	return strings.Map(func(r rune) rune {
		switch i := slices.Index(sources, r); {
		case i < 0:
			return r
		case i < len(targets):
			return targets[i]
		}
		return -1
	}, s), nil
}

func initcap(s string) string {
	result, inWord := []byte(value.Lower(s)), false
	for i, c := range result {
		if isLower(c) && !inWord {
			result[i] -= 'a' - 'A'
		}
		inWord = isLower(c) || scan.IsDigit(c)
	}
	return string(result)
}

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }

func splitPart(s, separator string, n int64) (string, error) {
	switch {
	case n == 0:
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "field position must not be zero")
	case separator == "" && (n == 1 || n == -1):
		return s, nil
	case separator == "":
		return "", nil
	case n < 0:
		n += int64(strings.Count(s, separator)) + 2
	}
	for part := range strings.SplitSeq(s, separator) {
		if n--; n == 0 {
			return part, nil
		}
	}
	return "", nil
}

// split cuts at a separator. A NULL one cuts between all characters, and an empty one nowhere.
func split(_ *function.Call, args []types.Datum) ([]types.Datum, error) {
	s, _ := args[0].(string)
	if s == "" {
		return nil, nil
	}
	parts := []string{s}
	if separator, given := args[1].(string); !given || separator != "" {
		if err := value.CheckElems(strings.Count(s, separator)); err != nil {
			return nil, err
		}
		parts = strings.Split(s, separator)
	}
	values := make([]types.Datum, len(parts))
	for i, part := range parts {
		if len(args) < 3 || args[2] != part {
			values[i] = part
		}
	}
	return values, nil
}

func stringToArray(c *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return nil, nil
	}
	parts, err := split(c, args)
	return types.NewArray(parts), err
}
