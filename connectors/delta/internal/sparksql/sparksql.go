// Package sparksql translates the expressions in a Delta table's definition between Spark's SQL and PostgreSQL's.
// It knows only the part that means the same in both, and the caller refuses the rest.
package sparksql

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pgweir/pgweir/sql/parser"
)

// Division is missing, since Spark's gives a float; and so are upper and lower, since Spark's know Unicode.
var (
	symbols   = []string{"(", ")", ",", "=", "<", ">", "<=", ">=", "<>", "!=", "+", "-", "*", "%"}
	keywords  = []string{"and", "or", "not", "is", "null", "in", "between", "like", "true", "false", "case", "when", "then", "else", "end", "distinct", "from"}
	functions = []string{"abs", "coalesce", "nullif", "length", "char_length", "trim", "greatest", "least"}
	// fields are functions of Spark that take a part of a date or a timestamp.
	fields = []string{"year", "quarter", "month", "day", "hour", "minute"}
)

// ToPostgres translates an expression over columns.
func ToPostgres(expression string, columns []string) (string, bool) {
	return (&translation{columns: columns, fromSpark: true}).run(expression)
}

// FromPostgres translates an expression over columns.
func FromPostgres(expression string, columns []string) (string, bool) {
	return (&translation{columns: columns}).run(expression)
}

type translation struct {
	columns   []string
	fromSpark bool
	// rest are the tokens after the one at hand.
	rest []string
	// closers has what to write for the parenthesis that closes each open one.
	closers []string
}

func (t *translation) run(expression string) (string, bool) {
	var out []string
	for t.rest = tokens(expression); len(t.rest) > 0; {
		token := t.rest[0]
		t.rest = t.rest[1:]
		translated := t.translate(token)
		if translated == "" {
			return "", false
		}
		out = append(out, translated)
	}
	return strings.NewReplacer("(\x00", "(", "\x00)", ")", "\x00,", ",", "\x00", " ").Replace(strings.Join(out, "\x00")), len(out) > 0 && len(t.closers) == 0
}

func (t *translation) accept(token string) bool {
	found := len(t.rest) > 0 && strings.EqualFold(t.rest[0], token)
	if found {
		t.rest = t.rest[1:]
	}
	return found
}

func (t *translation) open(opener, closer string) string {
	t.closers = append(t.closers, closer)
	return opener
}

// translate returns nothing for a token that it does not know.
func (t *translation) translate(token string) string {
	word, beforeString := strings.ToLower(token), len(t.rest) > 0 && t.rest[0][0] == '\''
	switch {
	case token == "(":
		return t.open("(", ")")
	case token == ")":
		if len(t.closers) == 0 {
			return ""
		}
		closer := t.closers[len(t.closers)-1]
		t.closers = t.closers[:len(t.closers)-1]
		return closer
	case token == "==":
		return "="
	case slices.Contains(symbols, token), slices.Contains(keywords, word), word == "date" && beforeString:
		return strings.ToUpper(token)
	case token[0] == '\'': // the two escape differently
		if len(token) < 2 || !strings.HasSuffix(token, "'") || strings.ContainsAny(token[1:len(token)-1], "'\\\x00") {
			return ""
		}
		return token
	case strings.Trim(token, "0123456789.") == "" && token != ".":
		return token
	case slices.Contains(functions, word) && t.accept("("):
		return t.open(word+"(", ")")
	case t.fromSpark && slices.Contains(fields, word) && t.accept("("):
		return t.open("CAST(date_part('"+word+"',", ") AS integer)")
	case t.fromSpark && word == "cast" && t.accept("("):
		return t.open("CAST(", ")")
	case t.fromSpark && word == "as" && t.accept("date"):
		return "AS date"
	case len(t.rest) > 0 && t.rest[0] == "(":
		return ""
	}
	return t.column(token)
}

func (t *translation) column(token string) string {
	name := token
	if quote := token[:1]; len(token) > 2 && (quote == "`" || quote == `"`) {
		name = strings.ReplaceAll(token[1:len(token)-1], quote+quote, quote)
	}
	i := slices.IndexFunc(t.columns, func(column string) bool { return strings.EqualFold(column, name) })
	switch {
	case i < 0:
		return ""
	case t.fromSpark:
		return parser.QuoteName(t.columns[i])
	case strings.IndexFunc(name, func(r rune) bool { return !isWordPart(r) || r == '.' }) < 0 && name == token:
		return t.columns[i]
	}
	return "`" + strings.ReplaceAll(t.columns[i], "`", "``") + "`"
}

func isWordPart(r rune) bool {
	return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func tokens(text string) (all []string) {
	for text = strings.TrimSpace(text); text != ""; {
		end := strings.IndexFunc(text+" ", func(r rune) bool { return !isWordPart(r) })
		switch first := text[0]; {
		case first == '\'' || first == '"' || first == '`':
			for end < len(text) && text[end] == first { // a doubled quote goes on
				end += 2 + strings.IndexByte(text[end+1:]+text[:1], first)
			}
		case strings.HasPrefix(text, "--"): // a comment is no token that we know
			end = 2
		case end == 0:
			end = max(1, len(text)-len(strings.TrimLeft(text, "<>=!")))
		}
		end = min(end, len(text))
		all, text = append(all, text[:end]), strings.TrimSpace(text[end:])
	}
	return all
}
