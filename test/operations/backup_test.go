package operations_test

import (
	"archive/tar"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func succeeds(t *testing.T, args ...string) (said string) {
	t.Helper()
	code, said := run(t, args...)
	if code != 0 {
		t.Fatalf("%v: %s", args, said)
	}
	return said
}

func fails(t *testing.T, want string, args ...string) {
	t.Helper()
	if code, said := run(t, args...); code == 0 || !strings.Contains(said, want) {
		t.Errorf("%v: exit code %d, and %q lacks %q", args, code, said, want)
	}
}

func backUp(t *testing.T, g *harness.Gateway, flags ...string) (file string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "backup.tar")
	succeeds(t, append([]string{"backup", file, "--data-dir", g.DataDir}, flags...)...)
	return file
}

// restoreInto gives a gateway a backup in the place of its own data.
func restoreInto(t *testing.T, g *harness.Gateway, file string) *harness.Conn {
	t.Helper()
	harness.Must(t, g.Stop(syscall.SIGKILL))
	harness.Must(t, os.RemoveAll(g.DataDir))
	succeeds(t, "restore", "--data-dir", g.DataDir, file)
	harness.Must(t, g.Start())
	return g.Connect(t, "gateway")
}

func TestABackupHasAllTheState(t *testing.T) {
	g, other := harness.StartGateway(t, harness.GatewayOptions{SCRAM: true}), harness.StartGateway(t, harness.GatewayOptions{SCRAM: true})
	conn := g.Connect(t, "gateway")
	mountShop(t, g, orders)
	for _, statement := range []string{
		"create table small (id serial, note text); insert into small (note) values ('a'), ('b')",
		"create table large as select n, md5(n::text) from generate_series(1, 20000) n",
		"create view joined as select count(*) from large join shop.orders on id = n",
		"create user ann; grant select on joined to ann",
		"create table lake using delta as select n, md5(n::text) from generate_series(1, 100) n",
		"create index by_md5 on lake using xtable (md5)",
		"delete from lake where n > 60",
	} {
		conn.Exec(statement)
	}
	history := conn.Exec("describe history lake")
	conn.Exec("begin; insert into large select * from large")
	running := backUp(t, g)
	conn.Close()
	harness.Must(t, g.Stop(syscall.SIGKILL))
	stopped, bare := backUp(t, g), backUp(t, g, "--without-secrets")
	password := g.Password
	harness.Must(t, os.RemoveAll(g.DataDir)) // nothing may still point there
	harness.Must(t, g.Start())

	for _, file := range []string{running, stopped} {
		conn = restoreInto(t, other, file)
		conn.Expect("insert into small (note) values ('c'); select count(distinct id), (select count(*) from large) from small", "3|20000")
		conn.Expect("select count(*), (select count(*) from lake version as of 0) from lake", "60|100")
		conn.Expect("describe history lake", history)
		conn.Expect("select n from lake where md5 = md5('7')", "7")
		conn.Expect("set role ann; table joined", "5000")
		if other.Password != password || len(conn.Notices) > 0 {
			t.Errorf("the password has changed, or there were notices: %v", conn.Notices)
		}
	}
	conn = restoreInto(t, other, bare)
	conn.Expect("select count(*) from large", "20000")
	conn.Fails("table shop.orders", "55000", "secret key")
	if strings.Contains(read(t, bare), password) {
		t.Error("a backup without secrets has the password")
	}
}

func TestABackupUnderWritesIsOfOneInstant(t *testing.T) {
	g, conn := start(t)
	other, _ := start(t)
	conn.Exec("create table a as select n, 0 as round, md5(n::text) from generate_series(1, 3000) n; create table b as table a")
	conn.Exec("create table first using delta as select 0 as round")
	conn.Exec("create table second using delta as select 0 as round")
	conn.Exec("create table third as select 0 as round")
	// Each writer's statements replace files, so that those of an earlier instant are soon gone.
	writers := [][]string{
		{"update a set round = ROUND; update b set round = ROUND"},
		{"update first set round = ROUND", "update second set round = ROUND", "update third set round = ROUND", "vacuum first retain 0 hours"},
		{"create table fleeting using delta as select ROUND as round", "drop table fleeting"},
	}
	var writing sync.WaitGroup
	var enough atomic.Bool
	defer writing.Wait()
	defer enough.Store(true)
	for _, statements := range writers {
		writer := g.Connect(t, "gateway")
		writer.Exec("set delta.retention_check = off")
		writing.Go(func() {
			for round := 1; !enough.Load(); round++ {
				for _, statement := range statements {
					if _, err := writer.Try(strings.ReplaceAll(statement, "ROUND", fmt.Sprint(round))); err != nil {
						t.Errorf("%s: %v", statement, err)
						return
					}
				}
			}
		})
	}
	await(t, conn, "select round > 0 from third", "t")
	var files, acknowledged []string
	for range 8 {
		acknowledged = append(acknowledged, conn.Exec("select max(round) from a"))
		files = append(files, backUp(t, g))
	}
	enough.Store(true)
	for i, file := range files {
		restored := restoreInto(t, other, file)
		restored.Expect("select count(*), count(distinct round), min(round) >= "+acknowledged[i]+" from (table a union all table b) both_tables", "6000|1|t")
		restored.Expect("select f.round >= s.round and s.round >= t.round and t.round >= f.round - 1 from first f, second s, third t", "t")
		if restored.Exec("select to_regclass('fleeting')") != "NULL" {
			restored.Expect("select count(*) from fleeting where round > 0", "1")
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	g, conn := start(t)
	conn.Exec("create table t as select 1")
	file := backUp(t, g)
	before := read(t, file)
	conn.Exec("insert into t values (2)")
	fails(t, "exists", "backup", "--data-dir", g.DataDir, file)
	fails(t, "is not empty", "restore", "--data-dir", g.DataDir, file)
	fails(t, "is not a data folder", "backup", "--data-dir", filepath.Join(t.TempDir(), "typo"), file+"2")
	if conn.Expect("table t", "1\n2"); read(t, file) != before {
		t.Error("the backup has changed")
	}
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is not private: %v", err)
	}
}

func TestABadBackupIsRefused(t *testing.T) {
	g, conn := start(t)
	conn.Exec("create table t as select md5(n::text) from generate_series(1, 5000) n")
	good := []byte(read(t, backUp(t, g)))
	flipped := func(at int) []byte {
		content := slices.Clone(good)
		content[at] ^= 1
		return content
	}
	var escaping bytes.Buffer
	archive := tar.NewWriter(&escaping)
	for _, name := range []string{"pgweir-backup", "../../outside"} {
		harness.Must(t, archive.WriteHeader(&tar.Header{Name: name, Size: 2}))
		_, err := archive.Write([]byte("1\n"))
		harness.Must(t, err)
	}
	for want, contents := range map[string][][]byte{
		"cut off":      {nil, good[:100], good[:2048], good[:len(good)/2], good[:len(good)-1024], good[:len(good)-1]},
		"damaged":      {flipped(2050), flipped(len(good) / 4), flipped(len(good) - 8000), flipped(len(good) - 1530), slices.Concat(good, good), escaping.Bytes()},
		"not a backup": {bytes.Repeat([]byte("text "), 200)},
	} {
		for _, content := range contents {
			dir := t.TempDir()
			file, dataDir := filepath.Join(dir, "backup.tar"), filepath.Join(dir, "data")
			harness.Must(t, os.WriteFile(file, content, 0o600))
			fails(t, want, "restore", "--data-dir", dataDir, file)
			if left, _ := filepath.Glob(filepath.Join(dataDir, "*")); len(left) > 0 {
				t.Errorf("a refused restore has left %v", left)
			}
		}
	}
}

func TestABackupThroughAPipeFromADeepFolder(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	_, conn := start(t, "--data-dir", deep)
	conn.Exec("create table t as select 7")
	other, _ := start(t)
	harness.Must(t, other.Stop(syscall.SIGTERM))
	harness.Must(t, os.RemoveAll(other.DataDir))
	const pipeline = `"$0" backup --data-dir "$1" - | tee "$1.tar" | "$0" restore --data-dir "$2" - && "$0" restore --check "$1.tar"`
	if code, said := harness.ExitCode(t, harness.Command("sh", "-c", pipeline, harness.Binary(t), deep, other.DataDir)); code != 0 {
		t.Fatal(said)
	}
	harness.Must(t, other.Start())
	other.Connect(t, "gateway").Expect("table t", "7")
}

func TestAKilledRestoreIsNotServed(t *testing.T) {
	g, _ := start(t)
	content, dataDir := read(t, backUp(t, g)), filepath.Join(t.TempDir(), "data")
	command := harness.Command(harness.Binary(t), "restore", "--data-dir", dataDir, "-")
	input, err := command.StdinPipe()
	harness.Must(t, err)
	restoring, err := harness.StartProcess(command, syscall.SIGKILL)
	harness.Must(t, err)
	_, err = input.Write([]byte(content[:len(content)/2]))
	harness.Must(t, err)
	harness.Eventually(t, "the restore has begun", func() bool {
		entries, _ := os.ReadDir(dataDir)
		return len(entries) > 0
	})
	harness.Must(t, restoring.Stop(syscall.SIGKILL))
	fails(t, "has not finished", "serve", "--listen", "127.0.0.1:0", "--data-dir", dataDir)
}
