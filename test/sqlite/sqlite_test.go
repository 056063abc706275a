// Package sqlite_test runs the gateway against SQLite files.
package sqlite_test

import (
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// mount returns a session on a file as the catalog lite, and one on the file itself.
func mount(t *testing.T, script string) (*harness.Conn, *harness.SourceConn) {
	g, file := harness.StartGateway(t, harness.GatewayOptions{}), harness.NewSQLite(t, script)
	g.Mount(t, "lite", "sqlite", file)
	return g.Connect(t, "lite"), harness.OpenSQLite(t, file)
}

func TestConforms(t *testing.T) {
	catalogtest.Run(t, catalogtest.Plugin{
		Namespace: "main",
		Types:     []string{"boolean", "bigint", "double precision", "numeric(12,2)", "date", "timestamp without time zone", "timestamp with time zone", "bytea"},
		Can: catalogtest.Insert | catalogtest.Update | catalogtest.Delete | catalogtest.Truncate | catalogtest.CreateTable | catalogtest.DropTable |
			catalogtest.AddColumn | catalogtest.Transactions | catalogtest.Savepoints | catalogtest.FilterPushdown,
		Source: func(t *testing.T, _ catalogtest.Table) string {
			return "TYPE = sqlite CONNECTION = (URL = '" + harness.NewSQLite(t, "VACUUM") + "')"
		},
	})
}

func TestPushdown(t *testing.T) {
	conn, _ := mount(t, `CREATE TABLE t (id integer PRIMARY KEY, s text COLLATE NOCASE, r text COLLATE RTRIM, n int, at datetime, ok boolean, "true" int);
		INSERT INTO t VALUES (1, 'a', 'a', 7, '2024-01-01T10:00:00+09:00', 'true', 0), (2, 'A', 'A', 9223372036854775807, '2024-01-01 02:00:00.50', 1, 0),
			(3, 'a ', 'a ', 9223372036854775807, '2024-01-01', 0, 0), (4, 'b', 'b*', NULL, NULL, NULL, 0)`)
	for query, want := range map[string]string{
		"SELECT id FROM t WHERE s = 'a'":                                    "1",
		"SELECT id FROM t WHERE r = 'a'":                                    "1",
		"SELECT count(*) FROM t WHERE s <> 'a'":                             "3",
		"SELECT count(DISTINCT s), count(DISTINCT r), min(s) FROM t":        "4|4|A",
		"SELECT id FROM t WHERE s LIKE 'A%' OR r LIKE '_*' ORDER BY 1":      "2\n4",
		"SELECT id FROM t ORDER BY at LIMIT 3":                              "3\n1\n2",
		"SELECT id, at FROM t WHERE at = '2024-01-01 01:00'":                "1|2024-01-01 01:00:00",
		"SELECT ok, count(*) FROM t GROUP BY ok ORDER BY ok":                "f|1\nt|2\nNULL|1",
		"SELECT n / 2 FROM t WHERE n % 2 = 1 AND id = 1":                    "3",
		"SELECT sum(n), avg(id) FILTER (WHERE id < 3) FROM t":               "18446744073709551621|1.5000000000000000",
		"SELECT count(*) FROM t a LEFT JOIN t b ON true WHERE a.ok IS NULL": "4",
		"SELECT count(*) FROM t a JOIN t b USING (s)":                       "4",
	} {
		conn.Expect("SET gateway.pushdown = off; "+query, want)
		conn.Expect("RESET gateway.pushdown; "+query, want)
		if explained := conn.Exec("EXPLAIN ANALYZE " + query); !harness.FetchedOnly(explained, want) {
			t.Errorf("%s is not computed by the source:\n%s", query, explained)
		}
	}
	conn.ExpectError("SELECT n + 1 FROM t", "22003")
	conn.ExpectError("SELECT 1 / (n - 7) FROM t", "22012")
}

func TestConditionsUseIndexes(t *testing.T) {
	conn, source := mount(t, `CREATE TABLE t (id integer PRIMARY KEY, s text COLLATE NOCASE, n int); CREATE INDEX by_s ON t (s); CREATE INDEX by_n ON t (n);
		CREATE TABLE u (n int); INSERT INTO u VALUES (1); INSERT INTO t VALUES (1, 'a', 1)`)
	for rest, index := range map[string]string{
		"WHERE s = 'a'": "by_s", "WHERE n IN (1, 2)": "by_n", "WHERE n > 1 AND n < 5": "by_n", "WHERE id = 1": "PRIMARY KEY", "JOIN u USING (n)": "by_n",
	} {
		sent := harness.SentSQL(conn.Exec("EXPLAIN SELECT * FROM t " + rest))
		if plan := source.Query("EXPLAIN QUERY PLAN " + strings.ReplaceAll(sent, "pgweir_read", "coalesce")); !strings.Contains(plan, index) {
			t.Errorf("%s does not use %s:\n%s\n%s", rest, index, sent, plan)
		}
	}
}

func TestMisfitsAreErrors(t *testing.T) {
	conn, _ := mount(t, `CREATE TABLE t (id int, n int, half int, f real, s text, b blob, ok boolean, d decimal(5,2), day date, at datetime, "it's $1" int);
		INSERT INTO t VALUES (1, 'abc', 1.5, 'abc', x'00', 5, 2, 1.005, '2024-02-30', 1700000000, '')`)
	for _, column := range []string{"n", "half", "f", "s", "b", "ok", "d", "day", "at", "it's $1"} {
		for _, query := range []string{
			"SELECT {c} FROM t", "SELECT count({c}) FROM t", "SELECT id FROM t WHERE {c} IS NULL", "SELECT count(*) FROM t GROUP BY {c}", "SELECT a.id FROM t a JOIN t b USING ({c})",
		} {
			for _, pushdown := range []string{"off", "on"} {
				query := "SET gateway.pushdown = " + pushdown + "; " + strings.ReplaceAll(query, "{c}", `"`+column+`"`)
				if failure := conn.ExpectError(query, "22000"); !strings.Contains(failure.Message, `"t.`+column+`"`) {
					t.Errorf("%s: %q does not name the column", query, failure.Message)
				}
			}
		}
	}
	conn.ExpectError("SELECT id FROM t WHERE n < 5", "22000")
	conn.ExpectError("DELETE FROM t WHERE n > 5", "22000")
	conn.Expect("UPDATE t SET n = 5; SELECT id, n FROM t", "1|5")
}

func TestValuesAreStoredWholeOrNotAtAll(t *testing.T) {
	conn, _ := mount(t, "CREATE TABLE t (d decimal(30,2), f real, day date)")
	for value, code := range map[string]string{
		"(d) VALUES (12345678901234567890.12)": "22003", "(d) VALUES ('NaN')": "22003", "(f) VALUES ('NaN')": "22003", "(day) VALUES ('10000-01-01')": "22008",
	} {
		conn.ExpectError("INSERT INTO t "+value, code)
	}
	conn.Exec(`CREATE TEMP TABLE given AS
		SELECT round((sin(n) * 1e12)::numeric, 2) AS d, CASE n % 2 WHEN 0 THEN round(sin(n) * 1e8) / 10 ^ (n % 9) ELSE sin(n) * 10 ^ (n % 600 - 300) END AS f
		FROM generate_series(1, 5000) n UNION ALL VALUES (9223372036854775807, 'Infinity'::float8)`)
	conn.Expect("INSERT INTO t TABLE given; SELECT count(*) FROM (TABLE given EXCEPT SELECT d, f FROM t) lost", "0")
}

func TestCancelAndLocks(t *testing.T) {
	conn, source := mount(t, `CREATE TABLE t (n int);
		CREATE VIEW endless AS WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r`)
	const timeout = "SET LOCAL statement_timeout = 200; "
	conn.ExpectError(timeout+"SELECT count(*) FROM endless", "57014")

	// SQLite undoes the whole transaction of a write that is interrupted, so what follows must not commit.
	conn.Exec("BEGIN; INSERT INTO t VALUES (1); SAVEPOINT s")
	conn.ExpectError(timeout+"INSERT INTO t SELECT count(*) FROM endless", "57014")
	conn.ExpectError("ROLLBACK TO s", "40000")
	conn.ExpectError("INSERT INTO t VALUES (2)", "25P02")
	conn.Expect("COMMIT; SELECT count(*) FROM t", "0")

	// A transaction that has outgrown its cache keeps every other connection out of the file.
	conn.Exec("BEGIN; CREATE TABLE big AS SELECT repeat('x', 1000) AS s FROM generate_series(1, 4000)")
	conn.Expect("SELECT count(*) FROM big LEFT JOIN t ON true", "4000")
	conn.Exec("COMMIT")
	if got := source.Query("SELECT count(*) FROM big"); got != "4000" {
		t.Errorf("the file has %s rows", got)
	}
}
