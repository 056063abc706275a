package parser

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
)

// Template returns a SELECT with parameters in the place of the constants that are the whole right side of a comparison,
// and those constants: an int32, an int64 or a string. There they mean the same. It returns no constants for any other text.
func Template(text string) (template string, constants []any) {
	var out strings.Builder
	s, copied := scanner{text: text}, 0
	before, t := s.next(), s.next()
	if !before.is("select") {
		return "", nil
	}
	for after := s.next(); t.kind != endOfText; before, t, after = t, after, s.next() {
		if t.kind == parameter {
			return "", nil
		}
		compared := before.kind == operator && slices.Contains([]string{"=", "<", ">", "<=", ">=", "<>"}, before.text)
		if !compared || after.kind != endOfText && !slices.ContainsFunc([]string{";", ")", "and", "or", "order", "limit"}, after.is) {
			continue
		}
		if value := plainConstant(t); value != nil {
			constants = append(constants, value)
			out.WriteString(text[copied:t.start] + "$" + strconv.Itoa(len(constants)) + " ")
			copied = t.end()
		}
	}
	return out.String() + text[copied:], constants
}

// Unread returns a statement that the grammar will not read if it arrives there unchanged, and the node, without a tree,
// that then stands for it. That is for a caller who knows the statement's Template, and asks only what extensions make of it.
func Unread(text string) (Statement, plan.Node) {
	node := &plan.Unbound{Text: strings.TrimSuffix(text, ";")}
	return Statement{Text: text, known: node}, node
}

func plainConstant(t token) any {
	if t.kind == stringToken && t.text[0] == '\'' && strings.Count(t.text, "'") == 2 {
		return strings.Trim(t.text, "'")
	}
	n, err := strconv.ParseInt(t.text, 10, 64)
	switch {
	case t.kind != number || err != nil:
		return nil
	case n == int64(int32(n)):
		return int32(n)
	}
	return n
}
