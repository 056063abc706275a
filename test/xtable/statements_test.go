package xtable_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const lookup = "SELECT * FROM t WHERE id = 503"

func (l *lake) dataFiles() []string {
	flat, _ := filepath.Glob(l.root + "/s/t/*.parquet")
	nested, _ := filepath.Glob(l.root + "/s/t/data/*.parquet")
	return append(flat, nested...)
}

// hide moves files away, until the result is called.
func hide(t *testing.T, files []string) (restore func()) {
	move := func(from, to string) {
		for _, file := range files {
			harness.Must(t, os.Rename(file+from, file+to))
		}
	}
	move("", ".away")
	return func() { move(".away", "") }
}

func TestStatements(t *testing.T) {
	inEachFormat(t, onDisk, func(t *testing.T, l *lake) {
		l.indexed("")
		l.Exec("ALTER TABLE t ADD price float8")
		l.Exec("CREATE TABLE gateway.public.plain (id int)")
		for statement, code := range map[string]string{
			"CREATE INDEX i ON t USING xtable (v)":                                "42P07",
			"CREATE INDEX j ON t USING xtable (nothing)":                          "42703",
			"CREATE INDEX j ON t USING xtable (price)":                            "42704",
			"CREATE INDEX j ON nothing USING xtable (id)":                         "42P01",
			"CREATE INDEX j ON gateway.public.plain USING xtable (id)":            "42809",
			"CREATE INDEX j ON t (id)":                                            "0A000",
			"CREATE UNIQUE INDEX j ON t USING xtable (id)":                        "0A000",
			"CREATE INDEX j ON t USING xtable (id, v)":                            "0A000",
			"CREATE INDEX j ON t USING xtable ((id + 1))":                         "0A000",
			"CREATE INDEX j ON t USING xtable (id DESC)":                          "0A000",
			"CREATE INDEX j ON t USING xtable (id) INCLUDE (v)":                   "0A000",
			"CREATE INDEX j ON t USING xtable (id) WHERE v = 0":                   "0A000",
			"REFRESH INDEX j ON t":                                                "42704",
			"REFRESH INDEX i":                                                     "42601",
			"REFRESH INDEX i ON nothing":                                          "42P01",
			"DROP INDEX j ON t":                                                   "42704",
			"DROP INDEX i ON t t":                                                 "42601",
			"BEGIN READ ONLY; REFRESH INDEX i ON t":                               "25006",
			"BEGIN; CREATE TABLE u (id int); CREATE INDEX ON u USING xtable (id)": "25001",
		} {
			l.ExpectError(statement, code)
			l.Exec("ROLLBACK")
		}
		l.notices("CREATE INDEX IF NOT EXISTS i ON t USING xtable (v)", "already exists, skipping")
		l.notices("DROP INDEX IF EXISTS j ON t", "does not exist, skipping")
		l.notices("DROP INDEX IF EXISTS j ON nothing", "does not exist, skipping")
		if detail := l.Exec("DESCRIBE DETAIL t"); !strings.Contains(detail, `"xtable.index.i.column": "id"`) {
			t.Errorf("the property is not in %s", detail)
		}

		l.Exec(`BEGIN; CREATE INDEX j ON t USING xtable (small); ROLLBACK; CREATE INDEX j ON t USING xtable (day)`)
		l.reads("SELECT * FROM t WHERE small = 503", 10)
		l.Exec(`CREATE INDEX "../.." ON t USING xtable (small)`)
		l.reads("SELECT * FROM t WHERE small = 503", 1)
		if l.format == "delta" {
			l.Exec("SET delta.retention_check = off")
			l.Exec("VACUUM t RETAIN 0 HOURS")
		}
		if len(l.segments()) != 3 {
			t.Errorf("three indexes have the files %v", l.segments())
		}
		l.Exec(`DROP INDEX i ON c.s.t; DROP INDEX j ON t; DROP INDEX "../.." ON t`)
		if _, err := os.Stat(l.root + "/s/t/_xtable"); err == nil || strings.Contains(l.Exec("DESCRIBE DETAIL t"), "xtable.") {
			t.Error("DROP INDEX left its folder or its properties")
		}
		l.notices(lookup, "")
		l.reads(lookup, 10)
		l.Expect("SELECT count(*) FROM t", "110")
	})
}

func TestFollowsItsColumn(t *testing.T) {
	inEachFormat(t, onDisk, func(_ *testing.T, l *lake) {
		l.indexed(map[string]string{"delta": `WITH ("delta.columnMapping.mode" = 'name')`}[l.format])
		l.Exec("ALTER TABLE t RENAME id TO old; ALTER TABLE t RENAME small TO id")
		l.reads("SELECT * FROM t WHERE old = 503", 1)
		l.reads(lookup, 10)
		l.Exec("ALTER TABLE t DROP old; ALTER TABLE t ADD old bigint")
		l.Exec("UPDATE t SET old = 7 WHERE id = 503")
		l.Expect("SELECT id FROM t WHERE old = 7", "503")
		l.ExpectError("REFRESH INDEX i ON t", "42703")
		l.Exec("CREATE INDEX i ON t USING xtable (id)")
		l.reads(lookup, 1)
	})
}

func TestDamage(t *testing.T) {
	l := onDisk(t, "iceberg")
	l.indexed("")
	flip := func(at func(size int) int) func([]byte) []byte {
		return func(data []byte) []byte {
			data[at(len(data))] ^= 1
			return data
		}
	}
	for name, damage := range map[string]func([]byte) []byte{
		"directory": flip(func(int) int { return 30 }), "block": flip(func(size int) int { return size - 1 }),
		"cut": func(data []byte) []byte { return data[:len(data)/2] }, "empty": func([]byte) []byte { return nil },
	} {
		file := l.segments()[0]
		data, err := os.ReadFile(file)
		harness.Must(t, err)
		harness.Must(t, os.WriteFile(file, damage(data), 0o600))
		l.notices(lookup, "could not be read")
		l.notices("SELECT * FROM t JOIN (VALUES (503), (404)) k (id) USING (id)", "could not be read")
		l.reads(lookup, 10)
		l.Exec("REFRESH INDEX i ON t")
		l.notices(lookup, "")
		if l.reads(lookup, 1); len(l.segments()) != 1 {
			t.Fatalf("%s: REFRESH left %v", name, l.segments())
		}
	}
	harness.Must(t, os.RemoveAll(l.root+"/s/t/_xtable"))
	l.notices(lookup, "is missing")
	l.reads(lookup, 10)
	l.Exec("REFRESH INDEX i ON t")
	l.reads(lookup, 1)
}

// Two gateways append and refresh, and so merge each other's segments, while a session looks rows up.
func TestConcurrentRefreshes(t *testing.T) {
	l := onDisk(t, "iceberg")
	l.indexed("")
	var writers sync.WaitGroup
	for _, conn := range []*harness.Conn{l.session(), l.start().Conn} {
		writers.Go(func() {
			for range 20 {
				for _, statement := range []string{"INSERT INTO t (id) VALUES (0), (550), (999)", "REFRESH INDEX i ON t"} {
					if _, err := conn.Try(statement); err != nil {
						t.Errorf("%s: %v", statement, err)
					}
				}
			}
		})
	}
	l.Notices = nil
	for range 100 {
		l.Expect("SELECT small FROM t WHERE id = 503", "503")
	}
	if writers.Wait(); len(l.Notices) > 0 {
		t.Errorf("got the notice %+v", l.Notices[0])
	}
	l.Exec("REFRESH INDEX i ON t")
	l.reads("SELECT count(*) FROM t WHERE id = 550", 40)
	if l.reads(lookup, 1); len(l.segments()) > 10 {
		t.Errorf("%d segments are left", len(l.segments()))
	}
}

func TestDescribe(t *testing.T) {
	describes := func(t *testing.T, l *lake, database, table, index string) {
		program := harness.PostgresProgram(t, "psql")
		code, got := harness.ExitCode(t, harness.Command(program, "-X", l.gateway.URL(database), "-c", `\d `+table))
		if code != 0 || !strings.Contains(got, "Indexes:\n    "+index+"\n") {
			t.Errorf("\\d %s in %s:\n%s", table, database, got)
		}
	}
	inEachFormat(t, onDisk, func(t *testing.T, l *lake) {
		l.indexed("")
		l.Exec("CREATE TABLE u (a int, b text)")
		l.Exec("CREATE INDEX by_b ON u USING xtable (b)")
		describes(t, l, "c", "s.t", `"i" xtable (id)`)
		describes(t, l, "gateway", `"c.s".u`, `"by_b" xtable (b)`)
		l.Expect("SELECT indexdef FROM pg_indexes WHERE schemaname = 's' ORDER BY 1", "CREATE INDEX by_b ON s.u USING xtable (b)\nCREATE INDEX i ON s.t USING xtable (id)")
		l.Exec("CREATE INDEX i ON u USING xtable (a)")
		describes(t, l, "c", "s.u", `"by_b" xtable (b)`+"\n    "+`"i" xtable (a)`)
		l.Expect("SELECT tablename FROM pg_indexes WHERE schemaname = 's' AND indexname = 'i' ORDER BY 1", "t\nu")
	})
	t.Run("default catalog", func(t *testing.T) {
		l := onDisk(t, "delta")
		l.Exec("USE gateway.public")
		l.Exec("CREATE TABLE t (" + columns + ") USING delta")
		l.fill(0, 10)
		l.Exec("CREATE INDEX ON t USING xtable (id)")
		l.reads(lookup, 1)
		describes(t, l, "gateway", "t", `"t_id_idx" xtable (id)`)
		l.Exec("DROP INDEX t_id_idx ON t")
		l.reads(lookup, 10)
	})
}
