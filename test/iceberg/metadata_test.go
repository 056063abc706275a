package iceberg_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// TestMetadataFiles has folders whose current version is not simply the highest, and damaged ones.
func TestMetadataFiles(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t AS SELECT 1 AS id")
	l.Exec("INSERT INTO t VALUES (2)")
	metadata := filepath.Join(l.root, "s/t/metadata")
	rename := func(from, to string) {
		harness.Must(t, os.Rename(filepath.Join(metadata, from), filepath.Join(metadata, to)))
	}
	rename("version-hint.text", "hint")
	l.Expect("SELECT sum(id) FROM t", "3")
	l.fails("INSERT INTO t VALUES (3)", "0A000", "version-hint.text")
	rename("v1.metadata.json", "00009-a.metadata.json")
	rename("v2.metadata.json", "00010-b.metadata.json")
	l.Expect("SELECT sum(id) FROM t", "3")
	rename("00009-a.metadata.json", "00010-a.metadata.json")
	l.fails("TABLE t", "55000", "cannot tell")
	rename("00010-a.metadata.json", "00009-a.metadata.json")

	for _, pattern := range []string{"*-m0.avro", "snap-*", "00010-*", "../data/*"} {
		files, _ := filepath.Glob(filepath.Join(metadata, pattern))
		intact := map[string][]byte{}
		for _, file := range files {
			content, err := os.ReadFile(file)
			harness.Must(t, errors.Join(err, os.WriteFile(file, content[:len(content)-20], 0o644)))
			intact[file] = content
		}
		l.Exec("REFRESH CATALOG i")
		l.ExpectError("TABLE t", "XX001")
		for file, content := range intact {
			harness.Must(t, os.WriteFile(file, content, 0o644))
		}
	}
	l.Expect("SELECT sum(id) FROM t", "3")
}

// TestVersion3Columns adds to a table's metadata the columns that only other writers can declare.
func TestVersion3Columns(t *testing.T) {
	l := onDisk(t)
	withColumns := func(table, columns string) {
		l.Exec("CREATE TABLE " + table + " WITH (format_version = 3) AS SELECT generate_series(1, 2) AS id")
		file := filepath.Join(l.root, "s", table, "metadata/v1.metadata.json")
		content, err := os.ReadFile(file)
		harness.Must(t, err)
		edited := strings.NewReplacer(`"fields":[{`, `"fields":[`+columns+`,{`, `"last-column-id":1`, `"last-column-id":9`).Replace(string(content))
		harness.Must(t, os.WriteFile(file, []byte(edited), 0o644))
	}
	withColumns("defaults", `{"id": 2, "name": "word", "type": "string", "required": true, "initial-default": "old", "write-default": "it's"},
		{"id": 3, "name": "n", "type": "decimal(5, 2)", "required": false, "initial-default": "1.50"},
		{"id": 4, "name": "at", "type": "timestamptz", "required": false, "write-default": "2017-11-16T22:31:08.123456+00:00"}`)
	l.Exec("INSERT INTO defaults (id) VALUES (3)")
	l.Expect("SELECT concat_ws('|', word, n, at) FROM defaults WHERE id > 1 ORDER BY id", "old|1.50\nit's|2017-11-16 22:31:08.123456+00")
	l.Expect("SELECT count(*) FROM defaults WHERE n = 1.5 AND word = 'old'", "2")

	withColumns("novel", `{"id": 2, "name": "v", "type": "variant", "required": false}, {"id": 3, "name": "u", "type": "unknown", "required": false},
		{"id": 4, "name": "ns", "type": "timestamp_ns", "required": false, "initial-default": "2017-11-16T22:31:08.123456789"},
		{"id": 5, "name": "g", "type": "geometry", "required": false}`)
	l.Exec("DELETE FROM novel WHERE id = 1")
	l.Expect("SELECT id, u IS NULL, ns, g IS NULL FROM novel", "2|t|2017-11-16 22:31:08.123456|t")
	l.fails("SELECT v FROM novel", "0A000", "variant")
	l.ExpectError("INSERT INTO novel (id) VALUES (3)", "0A000")
}
