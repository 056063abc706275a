package text

import (
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func quoteIdent(s string) string {
	plain := s != "" && !scan.IsDigit(s[0]) && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz_0123456789") == ""
	if plain && !strings.Contains(keywords, " "+s+" ") {
		return s
	}
	return `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
}

func quoteLiteral(s string) string {
	quoted := "'" + strings.ReplaceAll(s, "'", "''") + "'"
	if strings.Contains(s, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

func quoteNullable(c *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return "NULL", nil
	}
	s := castToText(c, c.Args[0], args[0])
	if err := value.CheckSize(2 * len(s)); err != nil {
		return nil, err
	}
	return quoteLiteral(s), nil
}

func parseIdent(s string, strict bool) (*types.Array, error) {
	const space = " \t\n\r\f"
	invalid := sqlerr.New(sqlerr.InvalidParameterValue, `string is not a valid identifier: "%s"`, s)
	var names []types.Datum
	for more := true; more; {
		name, rest, problem := cutIdent(strings.TrimLeft(s, space))
		switch {
		case problem != "":
			return nil, invalid.WithDetail("%s", problem)
		case name == "" && strings.HasPrefix(rest, "."):
			return nil, invalid.WithDetail(`No valid identifier before ".".`)
		case name == "" && len(names) > 0:
			return nil, invalid.WithDetail(`No valid identifier after ".".`)
		case name == "":
			return nil, invalid
		}
		names = append(names, name)
		s, more = strings.CutPrefix(strings.TrimLeft(rest, space), ".")
	}
	if strict && s != "" {
		return nil, invalid
	}
	return types.NewArray(names), nil
}

// cutIdent reads the identifier at the start of s, if there is one.
func cutIdent(s string) (name, rest, problem string) {
	if !strings.HasPrefix(s, `"`) {
		end := 0
		for end < len(s) && (isLower(s[end]|0x20) || s[end] == '_' || s[end] >= utf8.RuneSelf ||
			end > 0 && (scan.IsDigit(s[end]) || s[end] == '$')) {
			end++
		}
		return value.Lower(s[:end]), s[end:], ""
	}
	for rest = s; strings.HasPrefix(rest, `"`); {
		var closed bool
		if _, rest, closed = strings.Cut(rest[1:], `"`); !closed {
			return "", "", "String has unclosed double quotes."
		}
	}
	if name = s[1 : len(s)-len(rest)-1]; name == "" {
		return "", "", "Quoted identifier must not be empty."
	}
	return strings.ReplaceAll(name, `""`, `"`), rest, ""
}
