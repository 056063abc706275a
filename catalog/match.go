package catalog

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// MatchName finds the name that SQL means among a source's names. An exact one wins.
// Otherwise a lower-case name matches one in any case, if only one does.
func MatchName(name string, names []string) (string, bool) {
	if slices.Contains(names, name) {
		return name, true
	}
	match, count := "", 0
	for _, candidate := range names {
		if foldsTo(candidate, name) {
			match = candidate
			count++
		}
	}
	if count != 1 {
		return "", false
	}
	return match, true
}

// foldsTo reports whether candidate, written without quotes, would read as name. Only ASCII letters fold.
func foldsTo(candidate, name string) bool {
	if len(candidate) != len(name) {
		return false
	}
	for i, c := range []byte(candidate) {
		if c >= 'A' && c <= 'Z' {
			c += 'a' - 'A'
		}
		if c != name[i] {
			return false
		}
	}
	return true
}

// closest returns the name that was probably meant; a difference in case counts for nothing.
func closest(name string, names []string) (string, bool) {
	if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 {
		return names[i], true
	}
	return sqlerr.Closest(name, names)
}

// suggest adds a hint that names the closest thing of a kind, if one is close.
func suggest(err *sqlerr.Error, kind, name string, names []string) *sqlerr.Error {
	if meant, ok := closest(name, names); ok {
		return err.WithHint(`Perhaps you meant the %s "%s".`, kind, meant)
	}
	return err
}
