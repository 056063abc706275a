package delta_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// TestEightWriters has six sessions of two gateways, and two processes of delta-rs.
func TestEightWriters(t *testing.T) {
	everywhere(t, func(t *testing.T, l *lake) {
		const commits = 10
		l.Exec("CREATE TABLE t (writer bigint, n bigint)")
		gateways := []*lake{l, l.start()}
		var others []*harness.Process
		for writer := range 2 {
			process, err := harness.StartProcess(l.deltaRS(fmt.Sprintf(`
from deltalake import CommitProperties
for n in range(%d):
    write("public/t", {"writer": [%d], "n": [n]}, mode="append", commit_properties=CommitProperties(max_commit_retries=500))
    print("wrote", n, flush=True)
`, commits, writer)), syscall.SIGKILL)
			harness.Must(t, err)
			others = append(others, process)
		}
		harness.Must(t, others[0].AwaitOutput("wrote 0"))
		var sessions sync.WaitGroup
		for writer := 2; writer < 8; writer++ {
			conn := gateways[writer%2].session()
			sessions.Go(func() {
				for n := range commits {
					if _, err := conn.Try(fmt.Sprintf("INSERT INTO t VALUES (%d, %d)", writer, n)); err != nil {
						t.Error(err)
					}
				}
			})
		}
		sessions.Wait()
		for _, process := range others {
			harness.Must(t, process.AwaitOutput(fmt.Sprint("wrote ", commits-1)))
		}
		l.Expect("SELECT count(*), count(DISTINCT (writer, n)) FROM t", "80|80")
		// delta-rs 1.5 misses files in a lone count(*), also of its own tables.
		l.python(`show("public/t", "SELECT count(*), sum(n) FROM t")`, "80|360")
	})
}

func TestUpdatesWaitForEachOther(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t AS SELECT 0 AS n")
	var sessions sync.WaitGroup
	for range 4 {
		conn := l.session()
		sessions.Go(func() {
			for range 5 {
				if _, err := conn.Try("UPDATE t SET n = n + 1"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	sessions.Wait()
	l.Expect("TABLE t", "20")
	l.session().Exec("BEGIN; DELETE FROM t")
	l.Exec("SET lock_timeout = 20")
	l.ExpectError("DELETE FROM t", "55P03")
	l.Exec("INSERT INTO t VALUES (1)")
}

func TestConflictsWithAnotherGateway(t *testing.T) {
	l := onDisk(t)
	other := l.start()
	for _, c := range []struct{ ours, theirs, code, rows string }{
		{"UPDATE t SET id = 10 WHERE id = 1", "INSERT INTO t VALUES (3)", "", "2,3,10"},
		{"UPDATE t SET id = 10 WHERE id = 1", "DELETE FROM t WHERE id = 2", "", "10"},
		{"UPDATE t SET id = 10 WHERE id = 1", "DELETE FROM t WHERE id = 1", "40001", "2"},
		{"DELETE FROM t WHERE id = 1", "OPTIMIZE t", "40001", "1,2"},
		{"INSERT INTO t VALUES (3)", "ALTER TABLE t ADD more text", "", "1,2,3"},
		{"INSERT INTO t VALUES (3)", "ALTER TABLE t ADD CHECK (id < 3)", "40001", "1,2"},
		{"ALTER TABLE t ADD CHECK (id < 3)", "INSERT INTO t VALUES (3)", "40001", "1,2,3"},
		{"INSERT INTO t VALUES (3)", "DROP TABLE t; CREATE TABLE t AS SELECT 7 AS id", "40001", "7"},
	} {
		l.Exec("DROP TABLE IF EXISTS t")
		l.Exec("CREATE TABLE t AS SELECT 1 AS id")
		l.Exec("INSERT INTO t VALUES (2)")
		l.Exec("BEGIN; " + c.ours)
		other.Exec(c.theirs)
		if c.code == "" {
			l.Exec("COMMIT")
		} else {
			l.ExpectError("COMMIT", c.code)
		}
		l.Expect("SELECT string_agg(id::text, ',' ORDER BY id) FROM t", c.rows)
	}
	l.Exec("BEGIN; CREATE TABLE u AS SELECT 1 AS id")
	other.Exec("CREATE TABLE u AS SELECT 2 AS id")
	l.ExpectError("COMMIT", "42P07")
	l.Expect("TABLE u", "2")
	l.fails("INSERT INTO t VALUES (1); INSERT INTO u VALUES (1)", "25000", "atomic")
	l.Expect("TABLE t", "7")
}

func TestKillInMidWrite(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t AS SELECT 1 AS id")
	l.session().Exec("BEGIN; CREATE TABLE half AS SELECT 1 AS id")
	l.session().Exec("BEGIN; UPDATE t SET id = 2")
	data, feed := io.Pipe()
	go func() { _, _ = io.WriteString(feed, strings.Repeat("3\n", 300000)) }()
	copied := make(chan error)
	go func() {
		_, err := l.CopyFrom(context.Background(), data, "COPY t FROM STDIN")
		copied <- err
	}()
	harness.Eventually(t, "COPY has begun its file", func() bool { return len(l.files("public/t", "*.parquet")) == 3 })
	harness.Must(t, l.gateway.Stop(syscall.SIGKILL))
	harness.Must(t, feed.Close())
	if <-copied == nil {
		t.Fatal("the COPY succeeded")
	}
	harness.Must(t, l.gateway.Start())
	l.Conn = l.session()
	l.Expect("TABLE t", "1")
	l.ExpectError("TABLE half", "42P01")
	l.Exec("CREATE TABLE half AS SELECT 2 AS id")
	l.Exec("SET delta.retention_check = off")
	l.Exec("VACUUM t RETAIN 0 HOURS")
	if files := l.files("public/t", "*.parquet"); len(files) != 1 {
		t.Errorf("VACUUM left %v", files)
	}
	l.python(`show("public/t"); show("public/half")`, "1\n2")
}
