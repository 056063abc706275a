package ddl

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxNameBytes = 63

// ChooseName makes a name as PostgreSQL does: table_columns_suffix, cut to fit, with a number after it if need be.
func ChooseName(table string, columns []string, suffix string, taken func(name string) bool) string {
	for pass := 0; ; pass++ {
		numbered := suffix
		if pass > 0 {
			numbered += strconv.Itoa(pass)
		}
		if name := joinName(table, strings.Join(columns, "_"), numbered); !taken(name) {
			return name
		}
	}
}

// joinName shortens the longer of the first two parts until all fit.
func joinName(first, second, suffix string) string {
	room := maxNameBytes - len(suffix) - 1
	if second != "" {
		room--
	}
	a, b := len(first), len(second)
	for a+b > room {
		if a > b {
			a--
		} else {
			b--
		}
	}
	if second == "" {
		return clip(first, a) + "_" + suffix
	}
	return clip(first, a) + "_" + clip(second, b) + "_" + suffix
}

func clip(name string, bytes int) string {
	for bytes < len(name) && !utf8.RuneStart(name[bytes]) {
		bytes--
	}
	return name[:bytes]
}
