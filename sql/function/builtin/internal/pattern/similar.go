package pattern

import (
	"strings"

	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// similarToRegex rewrites a SIMILAR TO pattern. What stands between two escaped double quotes becomes the
// only group; the part before it matches as little as it can.
func similarToRegex(pattern, escape string) (string, error) {
	if err := checkEscape(escape); err != nil {
		return "", err
	}
	separators := []string{"){1,1}?(", "){1,1}(?:"}
	var result value.Buffer
	var class bracketState
	escaped := false
	result.Add("^(?:")
	for _, r := range pattern {
		char := string(r)
		switch {
		case escaped && r == '"' && class.depth == 0:
			if len(separators) == 0 {
				return "", sqlerr.New(sqlerr.InvalidUseOfEscapeCharacter,
					"SQL regular expression may not contain more than two escape-double-quote separators")
			}
			result.Add(separators[0])
			separators = separators[1:]
		case escaped:
			result.Add(`\`, char)
			class.position = bracketBody
		case char == escape:
		case class.depth > 0 || r == '[':
			result.Add(strings.ReplaceAll(char, `\`, `\\`))
			class.see(r)
		case r == '%':
			result.Add(".*")
		case r == '_':
			result.Add(".")
		case r == '(':
			result.Add("(?:")
		case strings.ContainsRune(`\.^$`, r):
			result.Add(`\`, char)
		default:
			result.Add(char)
		}
		escaped = !escaped && char == escape
	}
	result.Add(")$")
	return result.Result()
}

// bracketState follows a bracket expression, in which a ] is an ordinary character if it comes first or after ^.
type bracketState struct{ depth, position int }

const bracketBody = 2

func (b *bracketState) see(r rune) {
	switch {
	case b.depth == 0:
		b.depth, b.position = 1, 0
	case r == ']' && b.position >= bracketBody:
		b.depth--
	case r == '[':
		b.depth, b.position = b.depth+1, bracketBody
	case r == '^':
		b.position++
	default:
		b.position = bracketBody
	}
}
