package tpcds

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	finalLimit = regexp.MustCompile(`(?i)\s+LIMIT\s+\d+$`)
	lastOrder  = regexp.MustCompile(`(?is).*\bORDER\s+BY\b`)
)

// breakTies returns a query without its LIMIT, and with every output column added to its ORDER BY.
func breakTies(query string, columns int, direction string) string {
	query = finalLimit.ReplaceAllString(query, "")
	keys := make([]string, columns)
	for i := range keys {
		keys[i] = fmt.Sprint(i+1, " ", direction)
	}
	joint := "\nORDER BY "
	if head := lastOrder.FindString(query); head != "" && strings.Count(head, "(") == strings.Count(head, ")") {
		joint = "\n, "
	}
	return query + joint + strings.Join(keys, ", ")
}

// allowedOrder reports whether rows are the start of a result in some order that its ORDER BY allows.
// up and down are that whole result with its ties broken in opposite ways, so a run of tied rows
// ends wherever the two have had the same rows.
func allowedOrder(rows, up, down []string) bool {
	surplus, start := map[string]int{}, 0
	for end := 0; end < len(up) && start < len(rows); end++ {
		surplus[up[end]]++
		surplus[down[end]]--
		for _, row := range []string{up[end], down[end]} {
			if surplus[row] == 0 {
				delete(surplus, row)
			}
		}
		if len(surplus) > 0 {
			continue
		}
		if !drawnFrom(rows[start:min(end+1, len(rows))], up[start:end+1]) {
			return false
		}
		start = end + 1
	}
	return start >= len(rows)
}

// drawnFrom reports whether no row occurs more often in part than in whole.
func drawnFrom(part, whole []string) bool {
	left := map[string]int{}
	for _, row := range whole {
		left[row]++
	}
	return !slices.ContainsFunc(part, func(row string) bool {
		left[row]--
		return left[row] < 0
	})
}

func TestAllowedOrder(t *testing.T) {
	up, down := strings.Fields("1a 2a 2b 2c 3a"), strings.Fields("1a 2c 2b 2a 3a")
	for rows, want := range map[string]bool{
		"1a 2b 2c 2a 3a": true, "1a 2c": true,
		"2a 1a": false, "1a 2a 2a": false, "1a 2a 2b 3a": false, "1a 2d": false, "1a 2a 2b 2c 3a 3a": false,
	} {
		if got := allowedOrder(strings.Fields(rows), up, down); got != want {
			t.Errorf("%s: got %t, want %t", rows, got, want)
		}
	}
}
