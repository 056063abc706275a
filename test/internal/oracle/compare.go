package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Difference describes how the gateway's answer to a query departs from PostgreSQL's, or is empty if it does not.
// The order of rows counts only if the query ends with an ORDER BY, which must then leave no ties.
func Difference(query string, want, got Answer) string {
	switch {
	case want.Err != nil && got.Err != nil && want.Err.Code == got.Err.Code && want.Err.Position == got.Err.Position:
		return ""
	case want.Err != nil || got.Err != nil:
		return fmt.Sprintf("want %v\ngot  %v", want, got)
	case !slices.Equal(want.Columns, got.Columns):
		return fmt.Sprintf("want the columns %v\ngot  the columns %v", want.Columns, got.Columns)
	}
	if missing, extra := without(want.Rows, got.Rows), without(got.Rows, want.Rows); len(missing)+len(extra) > 0 {
		return fmt.Sprintf("want %v, got %v%s%s", want, got, sample("missing", missing), sample("extra  ", extra))
	}
	if isOrdered(query) {
		for i := range want.Rows {
			if want.Rows[i] != got.Rows[i] {
				return fmt.Sprintf("the order differs from row %d\nwant %s\ngot  %s", i+1, want.Rows[i], got.Rows[i])
			}
		}
	}
	return ""
}

// without returns the difference of two multisets, sorted.
func without(rows, others []string) (rest []string) {
	counts := map[string]int{}
	for _, row := range others {
		counts[row]++
	}
	for _, row := range rows {
		if counts[row]--; counts[row] < 0 {
			rest = append(rest, row)
		}
	}
	slices.Sort(rest)
	return rest
}

func sample(label string, rows []string) string {
	const most = 3
	var text strings.Builder
	for _, row := range rows[:min(most, len(rows))] {
		fmt.Fprintf(&text, "\n%s %.600s", label, row)
	}
	return text.String()
}

var orderTokens = regexp.MustCompile(`(?i)'[^']*'|"[^"]*"|[()]|\bORDER BY\b`)

// isOrdered reports whether a query has an ORDER BY outside all parentheses.
func isOrdered(query string) bool {
	depth := 0
	for _, token := range orderTokens.FindAllString(query, -1) {
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case depth == 0 && strings.EqualFold(token, "ORDER BY"):
			return true
		}
	}
	return false
}
