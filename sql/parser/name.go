package parser

import (
	"strings"
	"unicode/utf8"

	pg_query "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// maxNameLength is the most bytes in an identifier.
const maxNameLength = 63

// foldName lowers the ASCII letters of an unquoted name, and no others, as PostgreSQL does in UTF-8.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func truncateName(name string) string {
	if len(name) <= maxNameLength {
		return name
	}
	end := maxNameLength
	for end > 0 && !utf8.RuneStart(name[end]) {
		end--
	}
	return name[:end]
}

// QuoteName returns a name as SQL must spell it: in double quotes unless it reads the same without.
func QuoteName(name string) string {
	plain := func(c byte) bool { return c >= 'a' && c <= 'z' || c == '_' || isDigit(c) }
	if name != "" && !isDigit(name[0]) && span(name, 0, plain) == len(name) {
		scanned, err := pg_query.Scan(name)
		if err == nil && scanned.Tokens[0].KeywordKind <= pg_query.KeywordKind_UNRESERVED_KEYWORD {
			return name
		}
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteString returns text as a string constant.
func QuoteString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// SplitNames reads a comma-separated list of names, such as a search path. Unlike in SQL,
// an unquoted name runs to the next comma or space. It reports whether the list is well formed.
func SplitNames(list string) (names []string, ok bool) { return splitNames(list, ',') }

// SplitQualifiedName reads a dotted name that was given as a string, by the rules of SplitNames.
func SplitQualifiedName(text string) (parts []string, ok bool) {
	parts, ok = splitNames(text, '.')
	return parts, ok && len(parts) > 0
}

func splitNames(list string, separator byte) (names []string, ok bool) {
	skipSpace := func(text string) string { return text[span(text, 0, isSpace):] }
	if list = skipSpace(list); list == "" {
		return nil, true
	}
	for {
		var end int
		if strings.HasPrefix(list, `"`) {
			if end = quoteEnd(list, 0); end < 0 {
				return nil, false
			}
			names = append(names, truncateName(unquote(list[:end])))
		} else {
			if end = span(list, 0, func(c byte) bool { return c != separator && !isSpace(c) }); end == 0 {
				return nil, false
			}
			names = append(names, truncateName(foldName(list[:end])))
		}
		if list = skipSpace(list[end:]); list == "" {
			return names, true
		}
		if list[0] != separator {
			return nil, false
		}
		list = skipSpace(list[1:])
	}
}

// unquote strips the quotes around text, and undoubles those inside.
func unquote(text string) string {
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}

// TypeName reads the name of a type, such as "character varying(3)[]", and returns its catalog name without modifiers.
func TypeName(text string) (name []string, array bool, err error) {
	invalid := sqlerr.New(sqlerr.SyntaxError, `invalid type name "%s"`, text)
	const longest = 1000 // which also bounds the depth of the tree
	if len(text) > longest {
		return nil, false, invalid
	}
	tree, err := pg_query.Parse("PREPARE p (" + text + "\n) AS SELECT")
	if err != nil || len(tree.Stmts) != 1 || len(tree.Stmts[0].Stmt.GetPrepareStmt().GetArgtypes()) != 1 {
		return nil, false, invalid
	}
	t := tree.Stmts[0].Stmt.GetPrepareStmt().Argtypes[0].GetTypeName()
	for _, part := range t.Names {
		name = append(name, part.GetString_().GetSval())
	}
	return name, len(t.ArrayBounds) > 0, nil
}
