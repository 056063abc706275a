package iceberg_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// TestPublishedTables reads copies of the tables that Spark and others wrote, and then changes them.
func TestPublishedTables(t *testing.T) {
	project, err := harness.Root()
	harness.Must(t, err)
	answers, _ := filepath.Glob(filepath.Join(project, "../shared/tables/iceberg/*/expected.json"))
	if len(answers) == 0 {
		harness.Skip(t, "there is no ../shared/tables/iceberg")
	}
	for _, file := range answers {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			l := onDisk(t)
			folder := filepath.Join(l.root, "s/t")
			harness.Must(t, os.CopyFS(folder, os.DirFS(filepath.Join(filepath.Dir(file), "table"))))
			content, err := os.ReadFile(file)
			harness.Must(t, err)
			var e expectation
			decoder := json.NewDecoder(bytes.NewReader(content))
			decoder.UseNumber()
			harness.Must(t, decoder.Decode(&e))
			if strings.Contains(e.Note, "against the spec") {
				l.fails("TABLE t", "XX001", "content")
				return
			}
			if name := filepath.Base(e.File); name[0] != 'v' {
				l.Exec("TABLE t") // the newest file
				harness.Must(t, os.WriteFile(filepath.Join(folder, "metadata/version-hint.text"), []byte(name), 0o644))
				e.check(l)
				l.fails("DELETE FROM t", "0A000", "a catalog owns it")
				l.fails("DROP TABLE t", "0A000", "a catalog owns it")
				return
			}
			e.check(l)
			before, first := l.Exec("SELECT t::text FROM t ORDER BY 1"), e.Columns[0].Name
			l.Exec("UPDATE t SET " + first + " = " + first + " WHERE t::text = (SELECT min(t::text) FROM t)")
			e.check(l)
			l.Exec("INSERT INTO t TABLE t")
			harness.Must(t, os.Rename(folder, folder+"2"))
			l.Expect("SELECT r FROM (SELECT t2::text AS r, row_number() OVER (ORDER BY t2::text) AS n FROM t2) d WHERE n % 2 = 0 ORDER BY 1", before)
		})
	}
}

type expectation struct {
	File     string `json:"metadata_file"`
	Snapshot int64  `json:"snapshot_id"`
	Note     string
	Columns  []struct{ Name string }
	Count    json.Number `json:"row_count"`
	Rows     [][]any
	Checks   map[string]map[string]any `json:"column_checks"`
}

func (e *expectation) check(l *lake) {
	l.t.Helper()
	l.Expect(fmt.Sprint("SELECT count(*) FROM t UNION SELECT count(*) FROM t VERSION AS OF ", e.Snapshot), string(e.Count))
	for _, row := range e.Rows {
		var tests []string
		for i, value := range row {
			if tests = append(tests, fmt.Sprintf("%s = '%v'", e.Columns[i].Name, value)); value == nil {
				tests[i] = e.Columns[i].Name + " IS NULL"
			}
		}
		l.Expect("SELECT count(*) FROM t WHERE "+strings.Join(tests, " AND "), "1")
	}
	aggregates := map[string]string{"non_null": "count(%s)", "distinct": "count(DISTINCT %s)", "sum": "sum(%s)", "min": "min(%s)", "max": "max(%s)"}
	for column, checks := range e.Checks {
		for name, want := range checks {
			l.Expect(fmt.Sprintf("SELECT "+aggregates[name]+" = '%v' FROM t", column, want), "t")
		}
	}
}
