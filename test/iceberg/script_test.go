package iceberg_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
)

// TestScript runs each line of script.sql on PostgreSQL and on tables of several kinds, and requires the same answers.
func TestScript(t *testing.T) {
	const marking = `"write.delete.mode" = 'merge-on-read', "write.update.mode" = 'merge-on-read', "write.merge.mode" = 'merge-on-read'`
	script, err := os.ReadFile("script.sql")
	harness.Must(t, err)
	for _, kind := range []struct {
		name, storage string
		open          func(*testing.T) *lake
	}{
		{"plain", "", onDisk},
		{"version 1", `WITH (format_version = 1, partitioned_by = 'year(at), truncate(id, 10)', "write.metadata.compression-codec" = 'gzip')`, onDisk},
		{"position deletes", `WITH (partitioned_by = 'truncate(1, p), bucket(3, id), day(at)', ` + marking + ")", onDisk},
		{"without statistics", `WITH (partitioned_by = 'hour(at), truncate(500, n), id', "write.metadata.metrics.default" = 'none')`, onDisk},
		{"vectors in S3", `WITH (format_version = 3, partitioned_by = 'p')`, inS3},
		{"REST", `WITH (partitioned_by = 'month(at), bucket(2, n)')`, inREST},
		{"Glue", "WITH (" + marking + ")", inGlue},
	} {
		t.Run(kind.name, func(t *testing.T) {
			pg := harness.SharedPostgres(t)
			reference, l := pg.Connect(t, pg.NewDatabase(t, "")), kind.open(t)
			for i, line := range strings.Split(strings.TrimSpace(string(script)), "\n")[1:] {
				want, err := oracle.Ask(reference.PgConn, strings.ReplaceAll(line, "STORAGE", ""), oracle.Text)
				harness.Must(t, err)
				got, err := oracle.Ask(l.PgConn, strings.ReplaceAll(line, "STORAGE", kind.storage), oracle.Text)
				harness.Must(t, err)
				if difference := oracle.Difference(line, want, got); difference != "" {
					t.Fatalf("script.sql:%d: %s\n%s", i+2, line, difference)
				}
			}
		})
	}
}

func TestPruningByTransforms(t *testing.T) {
	l := onDisk(t)
	for transform, cases := range map[string]map[string]string{
		"bucket(4, id)":                   {"id = 34": "1 of 4", "id IN (34, 34::bigint)": "1 of 4", "id > 34": "4 of 4"},
		"truncate(10, id)":                {"id BETWEEN 10 AND 29": "2 of 10", "id IS NULL": "0 of 10"},
		"truncate(1, s)":                  {"s = '34'": "1 of 10"},
		"bucket(4, u)":                    {"u = md5('34')::uuid": "1 of 4"},
		"month(d)":                        {"d = '2024-02-29'": "1 of 4", "d >= '2024-03-01'": "2 of 4"},
		"day(at)":                         {"at < '2024-01-02'": "1 of 5"},
		`"A b", u, d, at, n, tm, bin, u2`: {`"A b"`: "100 of 100", "n = 3": "1 of 100"},
	} {
		l.Exec(`CREATE TABLE t WITH (partitioned_by = '` + transform + `', "write.metadata.metrics.default" = 'none') AS
			SELECT id, id::text AS s, md5(id::text)::uuid AS u, date '2024-01-01' + id AS d, timestamp '2024-01-01' + id * interval '1 hour' AS at,
				true AS "A b", id::numeric(5,1) AS n, time '10:00' AS tm, 'x'::bytea AS bin,
				md5('')::uuid AS u2 FROM generate_series(0, 99) id`)
		l.Exec("CREATE TEMP TABLE twin AS TABLE t")
		for condition, want := range cases {
			l.reads("SELECT * FROM t WHERE "+condition, want)
			l.Expect("SELECT count(*) FROM t WHERE "+condition, l.Exec("SELECT count(*) FROM twin WHERE "+condition))
		}
		l.Exec("DELETE FROM t WHERE id = 5")
		l.Exec("DROP TABLE t")
		l.Exec("DROP TABLE twin")
	}
}

func TestRefusals(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t (n numeric, d date, at timestamp, tm time, a int[])")
	for column, value := range map[string]string{"n": "1e-19", "d": "'infinity'", "at": "'-infinity'", "tm": "'24:00'", "a": "'{{1}}'"} {
		if _, err := l.Try("INSERT INTO t (" + column + ") VALUES (" + value + ")"); err == nil || !strings.Contains(err.Error(), "SQLSTATE 22") {
			t.Errorf("%s = %s: got %v", column, value, err)
		}
	}
	l.Expect("SELECT count(*) FROM t", "0")
	for options, code := range map[string]string{
		"partitioned_by = 'day(id)'": "42804", "partitioned_by = 'absent'": "42703", "partitioned_by = 'bucket(0, id)'": "22023",
		"partitioned_by = 'bucket(id)'": "22023", "partitioned_by = 'id, id'": "42701", "format_version = 4": "22023", "fillfactor = 1": "22023",
	} {
		l.ExpectError("CREATE TABLE u (id int) WITH ("+options+")", code)
	}
	l.ExpectError("CREATE TABLE u (id int PRIMARY KEY)", "0A000")
	l.fails("CREATE TABLE u (a numeric(5), b numeric(5)) WITH (partitioned_by = 'a, b')", "0A000", "two decimal")
	l.ExpectError(`CREATE TABLE "../u" (id int)`, "42602")
	l.ExpectError("INSERT INTO t DEFAULT VALUES; CREATE TABLE u (id int)", "25000")
	l.ExpectError("CREATE SCHEMA fresh; CREATE TABLE fresh.u AS SELECT 1 / (3 - i) FROM generate_series(1, 3) i", "22012")
	if left, _ := filepath.Glob(l.root + "/*/*"); len(left) != 1 || strings.Contains(l.Exec("SHOW SCHEMAS"), "fresh") {
		t.Errorf("failed statements left %q", left)
	}
	for _, options := range []string{"CATALOG_TYPE = nessie", "CATALOG_TYPE = rest", "URL = 'file:///a', TOKEN = 'b'", "CATALOG_TYPE = glue"} {
		l.ExpectError("CREATE CATALOG bad TYPE = ICEBERG CONNECTION = ("+options+")", "22023")
	}
}

func TestHistoryAndDetail(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t WITH (partitioned_by = 'bucket(1, id)') AS SELECT generate_series(1, 3) AS id")
	l.Exec("ALTER TABLE t ADD word text")
	l.Exec("DELETE FROM t WHERE id = 1")
	history := strings.Split(l.Exec("DESCRIBE HISTORY t"), "\n")
	first := strings.Split(history[1], "|")
	if len(history) != 2 || first[4] != "append" || !strings.Contains(history[0], "|overwrite|") {
		t.Fatalf("got %q", history)
	}
	for _, when := range []string{"VERSION AS OF " + first[0], "TIMESTAMP AS OF '" + first[1] + "'"} {
		l.Expect("SELECT * FROM t "+when+" ORDER BY 1", "1\n2\n3")
	}
	l.fails("SELECT * FROM t VERSION AS OF 'absent'", "22023", "no branch or tag")
	l.fails("SELECT * FROM t TIMESTAMP AS OF '2001-01-01'", "22023", "as old as")
	if detail := l.Exec("DESCRIBE DETAIL t"); !strings.HasPrefix(detail, "iceberg|") || !strings.Contains(detail, `|{"bucket(1, id)"}|{}|1|`) {
		t.Errorf("got %s", detail)
	}
}
