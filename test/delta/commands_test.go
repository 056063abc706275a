package delta_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// column returns one value of each row, joined by commas.
func column(rows string, index int) string {
	var values []string
	for row := range strings.SplitSeq(rows, "\n") {
		values = append(values, strings.Split(row, "|")[index])
	}
	return strings.Join(values, ",")
}

func (l *lake) expectColumn(statement string, index int, want string) {
	l.t.Helper()
	if got := column(l.Exec(statement), index); got != want {
		l.t.Errorf("%s: column %d is %q, want %q", statement, index, got, want)
	}
}

func TestTimeTravelAndRestore(t *testing.T) {
	l := onDisk(t)
	for version, statement := range []string{"CREATE TABLE t AS SELECT 1 AS id", "INSERT INTO t VALUES (2)", "ALTER TABLE t ADD s text", "UPDATE t SET s = 'x'"} {
		l.Exec(statement)
		day := time.Date(2024, 1, 1+version, 0, 0, 0, 0, time.UTC)
		harness.Must(t, os.Chtimes(filepath.Join(l.root, commitFile("public/t", version)), day, day))
	}
	l.Expect("SELECT * FROM t VERSION AS OF 0", "1")
	l.Expect("SELECT a.id, b.s FROM d.public.t FOR VERSION AS OF 0 a JOIN t /* now */ VERSION AS OF 3 AS b USING (id)", "1|x")
	l.Expect("SELECT sum(t.id) FROM t TIMESTAMP AS OF '2024-01-02'", "3")
	l.Expect("SET TimeZone = 'Asia/Tokyo'; SELECT sum(id) FROM t FOR TIMESTAMP AS OF '2024-01-02'", "1")
	l.Expect("CREATE VIEW gateway.public.first AS SELECT * FROM t VERSION AS OF 0; TABLE gateway.public.first", "1")
	l.Expect("USE gateway; SELECT pg_get_viewdef('first') LIKE '%t VERSION AS OF 0;'", "t")
	l.Exec("USE d")
	l.ExpectError("SELECT * FROM t TIMESTAMP AS OF '2023-01-01'", "22023")
	l.ExpectError("SELECT * FROM t VERSION AS OF 4", "22023")
	l.ExpectError("SELECT * FROM t VERSION AS OF 'main'", "22023")
	l.ExpectError("DELETE FROM t VERSION AS OF 0", "55000")
	l.ExpectError("WITH w AS (SELECT 1) SELECT * FROM w VERSION AS OF 0", "42601")
	l.ExpectError("SELECT * FROM gateway.public.first VERSION AS OF 0", "42601")

	l.expectColumn("RESTORE TABLE t TO VERSION AS OF 1", 3, "2")
	l.Expect("SELECT * FROM t ORDER BY id", "1\n2")
	l.Exec("RESTORE t TIMESTAMP AS OF '2024-01-04 12:00'")
	l.Expect("SELECT * FROM t ORDER BY id", "1|x\n2|x")
	l.expectColumn("DESCRIBE HISTORY t", 4, "RESTORE,RESTORE,UPDATE,ADD COLUMNS,WRITE,CREATE TABLE AS SELECT")
	l.expectColumn("DESC HISTORY d.public.t LIMIT 2", 0, "5,4")
	l.expectColumn("DESCRIBE DETAIL t", 4, "file://"+l.root+"/public/t")
	l.expectColumn("DESCRIBE DETAIL '"+l.root+"/public/t'", 9, "1")
	l.Exec("SET delta.retention_check = off")
	l.Exec("VACUUM t RETAIN 0 HOURS")
	l.fails("RESTORE t VERSION AS OF 0", "58P01", "missing")
	l.fails("SELECT * FROM t VERSION AS OF 0", "58P01", "VACUUM")
}

func TestVacuum(t *testing.T) {
	l := onDisk(t)
	l.Exec(`CREATE TABLE t (id int, _p text) WITH (partitioned_by = '_p', "delta.enableDeletionVectors" = true)`)
	l.Exec("INSERT INTO t VALUES (1, 'a%20b c/:'), (2, 'a%20b c/:'), (3, 'a%20b c/:'), (4, 'gone')")
	l.Exec("DELETE FROM t WHERE id IN (1, 4)")
	l.Exec("DELETE FROM t WHERE id = 2")
	spared := []string{"public/t/_mine/a", "public/t/.b", "public/t/inner/_delta_log/0", "public/t/inner/c", "elsewhere/d"}
	for _, name := range append(spared, "public/t/stray") {
		l.write(name, "x")
	}
	harness.Must(t, os.Symlink(l.root+"/elsewhere", l.root+"/public/t/link"))
	old := time.Now().Add(-30 * 24 * time.Hour)
	for _, file := range l.files("", "*") {
		harness.Must(t, os.Chtimes(file, old, old))
	}
	l.Expect("VACUUM t DRY RUN", "file://"+l.root+"/public/t/stray")
	l.Expect("VACUUM t LITE DRY RUN", "")
	l.Expect("VACUUM t", "file://"+l.root+"/public/t")
	l.Expect("SELECT count(*) FROM t VERSION AS OF 1", "4")
	l.fails("VACUUM t RETAIN 167.5 HOURS", "22023", "delta.retention_check")
	l.ExpectError("VACUUM t RETAIN -1 HOURS", "42601")
	l.ExpectError("BEGIN; VACUUM t", "25001")
	l.Exec("ROLLBACK; SET delta.retention_check = off")

	writer := l.session()
	writer.Exec("BEGIN; INSERT INTO t VALUES (5, 'open')")
	l.Exec("VACUUM delta.`" + l.root + "/public/t` RETAIN 0 HOURS")
	writer.Exec("COMMIT")
	l.Exec("REFRESH CATALOG d")
	l.Expect("SELECT * FROM t ORDER BY id", "3|a%20b c/:\n5|open")
	if data, vectors := l.files("", "part-*"), l.files("", "deletion_vector_*"); len(data) != 2 || len(vectors) != 1 {
		t.Errorf("VACUUM left %v and %v", data, vectors)
	}
	for _, name := range spared {
		_, err := os.Stat(filepath.Join(l.root, name))
		harness.Must(t, err)
	}
	l.Exec("ALTER CATALOG d SET (READ_ONLY = true)")
	l.ExpectError("VACUUM t", "25006")
}

func TestVacuumSparesWhatLinksLeadTo(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t WITH (partitioned_by = 'p') AS SELECT 0 AS id, generate_series(1, 2) AS p")
	folder := l.root + "/public/t/"
	for from, to := range map[string]string{folder + "p=1": folder + "moved", l.files("public/t/p=2", "*")[0]: folder + "renamed.parquet"} {
		harness.Must(t, os.Rename(from, to))
		harness.Must(t, os.Symlink(to, from))
	}
	l.Exec("SET delta.retention_check = off")
	l.Exec("VACUUM t RETAIN 0 HOURS")
	l.Expect("SELECT * FROM t ORDER BY p", "0|1\n0|2")
}

func TestRestoreKeepsIdentitiesCounted(t *testing.T) {
	l := onDisk(t)
	for version, mark := range []int{5, 9} {
		l.write(commitFile("t", version), `{"protocol":{"minReaderVersion":1,"minWriterVersion":6}}`+"\n"+fmt.Sprintf(
			`{"metaData":{"id":"x","schemaString":%q}}`, fmt.Sprintf(`{"type":"struct","fields":[{"name":"id","type":"long","nullable":true,
			"metadata":{"delta.identity.start":1,"delta.identity.step":1,"delta.identity.highWaterMark":%d,"comment":"v%d"}}]}`, mark, version)))
	}
	l.Exec("RESTORE t VERSION AS OF 0")
	commit, err := os.ReadFile(filepath.Join(l.root, commitFile("t", 2)))
	if text := string(commit); err != nil || !strings.Contains(text, `highWaterMark\":9`) || !strings.Contains(text, "v0") {
		t.Errorf("want the old comment and the new count, got %s (%v)", commit, err)
	}
}

func TestOptimize(t *testing.T) {
	everywhere(t, func(t *testing.T, l *lake) {
		l.Exec("CREATE TABLE t (id int, p int) WITH (partitioned_by = 'p')")
		for i := range 3 {
			l.Exec(fmt.Sprintf("INSERT INTO t VALUES (%d, 1), (%[1]d, 2)", i))
		}
		l.fails("OPTIMIZE t WHERE id = 1", "42703", "partition")
		l.Exec("OPTIMIZE t WHERE p < 2")
		l.reads("TABLE t", "4 of 4")
		l.Exec("OPTIMIZE t WHERE p = 2 ZORDER BY (id)")
		l.Exec("SET delta.retention_check = off")
		l.Exec("VACUUM t RETAIN 0 HOURS")
		l.reads("TABLE t", "2 of 2")
		l.Expect("SELECT count(*), sum(id) FROM t", "6|6")
		l.Expect("VACUUM t RETAIN 0 HOURS DRY RUN", "")
	})
}

// TestZOrder has more values than are sorted at once.
func TestZOrder(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t AS SELECT i % 512 AS x, i / 512 AS y" + strings.NewReplacer("#", ", NULL::int AS c").Replace("#1#2#3#4#5#6#7#8#9#10#11#12#13#14#15") +
		" FROM generate_series(0, 512 * 512 - 1) i")
	l.Exec("OPTIMIZE t ZORDER BY (x, y)")
	l.Expect("SELECT count(*), count(DISTINCT x + 512 * y) FROM t", "262144|262144")
	l.Expect("SELECT max(x) < 100 AND max(y) < 100 FROM (SELECT x, y FROM t LIMIT 2000) first", "t")
	if files := l.files("", "part-*"); len(files) != 2 {
		t.Errorf("want the old file and the new one, got %v", files)
	}
}

func TestManifests(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t WITH (partitioned_by = 'p') AS SELECT 1 AS id, unnest('{a/b,c}'::text[]) AS p")
	l.Exec("GENERATE symlink_format_manifest FOR TABLE t")
	l.Exec("DELETE FROM t WHERE p = 'c'")
	l.Exec("GENERATE symlink_format_manifest FOR TABLE t")
	manifest := l.root + "/public/t/_symlink_format_manifest/p=a%2Fb/manifest"
	content, _ := os.ReadFile(manifest)
	if all := l.files("", "manifest"); !slices.Equal(all, []string{manifest}) || string(content) != "file://"+l.files("public/t/p=a%2Fb", "*")[0]+"\n" {
		t.Errorf("the manifests are %v, and the first has %q", all, content)
	}
}
