package iceberg_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

// TestConcurrentWriters has three gateways append rows and count in one, for more commits than manifests are left unmerged.
func TestConcurrentWriters(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *lake{"disk": onDisk, "s3": inS3} {
		t.Run(name, func(t *testing.T) {
			first, rounds := open(t), map[string]int{"disk": 18, "s3": 4}[name]
			first.Exec(`CREATE TABLE t WITH ("write.update.mode" = 'merge-on-read') AS SELECT i AS id, 0 AS n FROM generate_series(-2, -1) i`)
			var writers sync.WaitGroup
			for _, l := range []*lake{first, first.start(), first.start()} {
				for range 2 {
					conn := l.session()
					writers.Go(func() {
						for i := range rounds {
							_, err := conn.Try(fmt.Sprintf("INSERT INTO t VALUES (%d, 0)", i))
							for again := err == nil && i < 3; again; again = err != nil && strings.Contains(err.Error(), "40001") {
								_, err = conn.Try("UPDATE t SET n = n + 1 WHERE id = -1")
							}
							if err != nil {
								t.Error(err)
							}
						}
					})
				}
			}
			writers.Wait()
			first.Expect("SELECT count(*), sum(n) FROM t", fmt.Sprint(6*rounds+2, "|18"))
			first.python(`print(table("s.t").scan().to_arrow().num_rows, len(table("s.t").inspect.manifests()) < 100)`, fmt.Sprint(6*rounds+2, " True"))
		})
	}
}

func TestConflicts(t *testing.T) {
	l := onDisk(t)
	other := l.start()
	for _, c := range []struct{ ours, theirs, code string }{
		{"DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (1)", ""},
		{"INSERT INTO t VALUES (3)", "ALTER TABLE t ADD word text", ""},
		{"INSERT INTO t VALUES (3)", "TRUNCATE t", ""},
		{"DELETE FROM t WHERE id = 1", "DELETE FROM t WHERE id = 2", "40001"},
		{"INSERT INTO t VALUES (NULL)", "ALTER TABLE t ALTER id SET NOT NULL", "40001"},
		{"ALTER TABLE t ALTER id SET NOT NULL", "INSERT INTO t VALUES (NULL)", "40001"},
		{"INSERT INTO t VALUES (3)", "DROP TABLE t", "40001"},
		{"CREATE TABLE u (id int)", "CREATE TABLE u (id int)", "42P07"},
	} {
		l.Exec("DROP TABLE IF EXISTS t")
		l.Exec("CREATE TABLE t WITH (format_version = 3) AS SELECT generate_series(1, 2) AS id")
		l.Exec("BEGIN; " + c.ours)
		if other.Exec(c.theirs); c.code == "" {
			l.Exec("COMMIT")
		} else {
			l.ExpectError("COMMIT", c.code)
		}
	}
}
