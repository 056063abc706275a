package storage_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// A limit on the size of files fails writes as a full disk does, and needs no privilege.
func TestFullDiskFailsTheStatementAndDamagesNothing(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	conn := g.Connect(t, "gateway")
	limit := func(bytes uint64) {
		harness.Must(t, unix.Prlimit(g.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	const digest = "select count(*), sum(id), max(s) from t"
	conn.Exec("create table t as select g as id, md5(g::text) as s from generate_series(1, 50000) g")
	rows, files := conn.Exec(digest), dataFiles(g)
	state, err := os.Stat(filepath.Join(g.DataDir, "gateway.db"))
	harness.Must(t, err)

	limit(uint64(state.Size()))
	conn.ExpectError("insert into t table t", "53100")
	conn.ExpectError("update t set s = upper(s)", "53100")
	conn.ExpectError("create table u as table t", "53100")
	// This one's file fits, and its commit does not.
	conn.ExpectError("insert into t select 1, '' from generate_series(1, 10000); create view u as select '"+string(slices.Repeat([]byte("x"), 1<<20))+"' as s", "53100")
	conn.Expect(digest, rows)
	harness.Eventually(t, "only the table's files are left", func() bool { return slices.Equal(dataFiles(g), files) })

	limit(unix.RLIM_INFINITY)
	conn.Exec("create table u as table t")
	conn = restart(t, g)
	conn.Expect(digest, rows)
	conn.Expect("select count(*) from u", "50000")
}
