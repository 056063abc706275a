package app

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// keyLines maps the path of each key of a TOML file to the line where it first appears.
// The decoder keeps no positions, and most faults are found after decoding.
type keyLines map[string]int

func pathKey(path []string) string { return strings.ToLower(strings.Join(path, "\x00")) }

// findKeyLines reads a document that is known to be valid.
func findKeyLines(data []byte) keyLines {
	lines := keyLines{}
	var (
		parser unstable.Parser
		table  []string
	)
	record := func(path []string, keys unstable.Iterator) []string {
		path = slices.Clone(path)
		for keys.Next() {
			path = append(path, string(keys.Node().Data))
			if _, seen := lines[pathKey(path)]; !seen {
				lines[pathKey(path)] = parser.Shape(keys.Node().Raw).Start.Line
			}
		}
		return path
	}
	for parser.Reset(data); parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			record(table, expression.Key())
		} else {
			table = record(nil, expression.Key())
		}
	}
	return lines
}

// find returns the line of a key, or of the nearest table around it.
func (l keyLines) find(path []string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if line, ok := l[pathKey(path)]; ok {
			return line
		}
	}
	return 1
}
