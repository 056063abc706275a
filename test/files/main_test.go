// Package files_test reads plain files, clean and as people save them, on disk and in S3.
package files_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// folder is a gateway with the catalog f, and a session in that.
type folder struct {
	*harness.Conn
	t       *testing.T
	gateway *harness.Gateway
	root    string
}

func mount(t *testing.T) *folder {
	f := &folder{t: t, gateway: harness.StartGateway(t, harness.GatewayOptions{}), root: t.TempDir()}
	f.gateway.Mount(t, "f", "FILES", "file://"+f.root)
	f.Conn = f.gateway.Connect(t, "f")
	return f
}

func write(t *testing.T, root, name, content string) {
	path := filepath.Join(root, name)
	harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	harness.Must(t, os.WriteFile(path, []byte(content), 0o644))
}

func (f *folder) put(name, content string) { write(f.t, f.root, name, content) }

// whole returns a line with a table's columns and types, and then its rows.
func (f *folder) whole(table string) string {
	rows, err := f.Try("TABLE " + table)
	if err != nil {
		return err.Error()
	}
	var columns []string
	for line := range strings.SplitSeq(f.Exec("DESCRIBE "+strings.TrimSuffix(table, " ORDER BY 1")), "\n") {
		parts := strings.Split(line+"|", "|")
		columns = append(columns, parts[0]+" "+parts[1])
	}
	return strings.Join(columns, ", ") + "\n" + rows
}

func (f *folder) shows(table, want string) {
	f.t.Helper()
	if got := f.whole(table); got != want {
		f.t.Errorf("%s:\ngot\n%s\nwant\n%s", table, got, want)
	}
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return packed.String()
}

func conforms(t *testing.T, name, options string, kinds []string, spell func(*testing.T, catalogtest.Table) string) {
	catalogtest.Run(t, catalogtest.Plugin{Namespace: "public", Types: kinds, Source: func(t *testing.T, table catalogtest.Table) string {
		root := t.TempDir()
		write(t, root, name, spell(t, table))
		return "TYPE = files CONNECTION = (URL = 'file://" + root + "'" + options + ")"
	}})
}

func TestParquetConforms(t *testing.T) {
	conforms(t, "items/part-0.parquet", "", catalogtest.Types(), func(t *testing.T, table catalogtest.Table) string {
		var columns []string
		for _, c := range table.Columns {
			columns = append(columns, c.Name+" "+c.Type)
		}
		return parquet(t, columns, table.Rows...)
	})
}

func TestCSVConforms(t *testing.T) {
	kinds := []string{"bigint", "date", "timestamp without time zone", "timestamp with time zone"}
	conforms(t, "items.csv", `, NULL = '\N'`, kinds, func(t *testing.T, table catalogtest.Table) string {
		var header []string
		for _, c := range table.Columns {
			header = append(header, c.Name)
		}
		var text strings.Builder
		harness.Must(t, csv.NewWriter(&text).WriteAll(append([][]string{header}, table.Rows...)))
		return text.String()
	})
}

func TestJSONConforms(t *testing.T) {
	conforms(t, "items.jsonl", "", []string{"date"}, func(t *testing.T, table catalogtest.Table) string {
		var text strings.Builder
		for _, row := range table.Rows {
			harness.Must(t, json.NewEncoder(&text).Encode(struct {
				ID   json.Number `json:"id"`
				Word string      `json:"word"`
				C1   string      `json:"c1"`
			}{json.Number(row[0]), row[1], row[2]}))
		}
		return strings.ReplaceAll(text.String(), `"\\N"`, "null")
	})
}
