package delta_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func decodeJSON(t *testing.T, data []byte, into any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	harness.Must(t, decoder.Decode(into))
}

// TestPublishedTables reads the tables that Spark and others wrote, and then rewrites copies of them.
func TestPublishedTables(t *testing.T) {
	project, err := harness.Root()
	harness.Must(t, err)
	answers, _ := filepath.Glob(filepath.Join(project, "../shared/tables/delta/*/expected.json"))
	if len(answers) == 0 {
		harness.Skip(t, "there is no ../shared/tables/delta")
	}
	l := onDisk(t)
	for _, file := range answers {
		name := filepath.Base(filepath.Dir(file))
		t.Run(name, func(t *testing.T) {
			harness.Must(t, os.CopyFS(filepath.Join(l.root, name), os.DirFS(filepath.Join(filepath.Dir(file), "table"))))
			content, err := os.ReadFile(file)
			harness.Must(t, err)
			var expected struct {
				Columns []struct{ Name, Type string }
				Rows    [][]any
			}
			decodeJSON(t, content, &expected)
			var want []string
			for _, row := range expected.Rows {
				object := map[string]any{}
				for i, c := range expected.Columns {
					object[c.Name] = withObjects(row[i], c.Type)
				}
				want = append(want, canonical(object))
			}
			conn, table := l.gateway.Connect(t, "d"), strconv.Quote(name)
			compare := func(stage string) {
				var got []string
				for line := range strings.Lines(conn.Exec("SELECT to_jsonb(t) FROM " + table + " t")) {
					var row any
					decodeJSON(t, []byte(line), &row)
					got = append(got, canonical(row))
				}
				slices.Sort(got)
				if slices.Sort(want); !slices.Equal(got, want) || len(want) == 0 {
					t.Fatalf("%s: got\n%s\nwant\n%s", stage, strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
			}
			compare("as published")
			first := strconv.Quote(expected.Columns[0].Name)
			for range 10 { // enough for a checkpoint
				conn.Exec("UPDATE " + table + " SET " + first + " = " + first)
			}
			conn.Exec("OPTIMIZE " + table)
			conn.Exec("SET delta.retention_check = off; VACUUM " + table + " RETAIN 0 HOURS")
			conn.Exec("REFRESH CATALOG d")
			compare("rewritten")
		})
	}
}

// withObjects turns the pairs of each map into an object.
func withObjects(value any, spelled string) any {
	kind, inner, _ := strings.Cut(strings.TrimSuffix(spelled, ">"), "<")
	items, isList := value.([]any)
	switch {
	case isList && kind == "array":
		for i := range items {
			items[i] = withObjects(items[i], inner)
		}
	case isList && kind == "map":
		_, valueType, _ := strings.Cut(inner, ",")
		object := map[string]any{}
		for _, pair := range items {
			object[fmt.Sprint(pair.([]any)[0])] = withObjects(pair.([]any)[1], valueType)
		}
		return object
	case value != nil && strings.HasPrefix(kind, "decimal"):
		return json.Number(value.(string))
	case value != nil && (kind == "float" || kind == "double"):
		return json.Number(strings.TrimSuffix(string(value.(json.Number)), ".0"))
	}
	return value
}

// canonical spells a value so that only the spelling of timestamps does not count.
func canonical(value any) string {
	var parts []string
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			parts = append(parts, canonical(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for key, item := range v {
			parts = append(parts, key+":"+canonical(item))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	case string:
		for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05.999999"} {
			if instant, err := time.Parse(layout, v); err == nil {
				return instant.UTC().Format(layout)
			}
		}
		return strconv.Quote(v)
	}
	return fmt.Sprint(value)
}
