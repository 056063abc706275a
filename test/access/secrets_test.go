package access_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/store"
	"github.com/pgweir/pgweir/test/internal/harness"
)

const marker = "marker-7Qx2"

func TestAPasswordShowsNowhere(t *testing.T) {
	pg := harness.SharedPostgres(t)
	database := pg.NewDatabase(t, "create table t (a int); grant select on t to public")
	pg.Connect(t, database).Exec("create user marked password '" + marker + "'")
	g := harness.StartGateway(t, harness.GatewayOptions{
		Env: []string{"SHOP_PASSWORD=" + marker}, Args: []string{"--log-level", "debug", "--audit-log", "data/audit.log", "--http", "127.0.0.1:0"},
	})
	var said strings.Builder
	config, err := pgconn.ParseConfig(g.URL("gateway"))
	harness.Must(t, err)
	config.OnNotice = func(_ *pgconn.PgConn, n *pgconn.Notice) { fmt.Fprintln(&said, *n) }
	config.OnPgError = func(_ *pgconn.PgConn, e *pgconn.PgError) bool {
		fmt.Fprintln(&said, *e)
		return true
	}
	conn, err := pgconn.ConnectConfig(t.Context(), config)
	harness.Must(t, err)
	defer conn.Close(t.Context())
	watcher := g.Connect(t, "gateway")
	fill := strings.NewReplacer("MARKER", marker, "SOURCE", pg.Address, "DATABASE", database)
	for _, statement := range []string{
		"create catalog a type = postgres connection = (url = 'postgres://marked:MARKER@SOURCE/DATABASE')",
		"create catalog b type = postgres connection = (url = 'postgres://marked:${SHOP_PASSWORD}@SOURCE/DATABASE')",
		"create catalog c type = postgres connection = (url = 'postgres://nobody@SOURCE/none', password = 'MARKER')",
		"create catalog d type = postgres connection = (url = 'postgres://marked:${SHOP_PASSWORD}@SOURCE/%zz')",
		"create catalog d type = postgres connection = (url = 'postgres://marked:MARKER@SOURCE/%zz')",
		"create catalog d type = postgres connection = (password 'MARKER' 'MARKER')",
		"create catalog d type = postgres connection = (password = 'MARKER",
		"create catalog d type = nothing connection = (password = 'MARKER')",
		"creat catalog d type = postgres connection = (password = 'MARKER')",
		"alter catalog c set (password = 'MARKER'); select 1", "alter catalog c set (pasword = 'MARKER')",
		"create user x password 'MARKER' valid until 'infinity'", "select 1; alter user x with password 'MARKER';",
		"create user x password 'MARKER'", "create role y 'MARKER'", "create role y password MARKER", "create role y password 'MARKER",
		"create catalog d 'postgres://marked:MARKER@SOURCE'", `create user "y password 'MARKER'`,
		"create catalog f type = postgres connection = (url = 'postgres://marked@SOURCE/DATABASE?password=a MARKER')", "show create catalog f",
		"create user mapping for x server s options (password 'MARKER')", "create subscription s connection 'password=MARKER' publication p",
		"do $$ begin alter role x password 'MARKER'; end $$", "select 1 / 0; do $$ begin alter role x password 'MARKER'; end $$",
		"select current_query(); create or replace function f() returns void language sql as $$ alter role x password 'MARKER' $$",
		"begin; select 1 / 0", "create foreign table f () server s options (password 'MARKER')", "rollback",
		`table delta."s3://key:MARKER@bucket/t"`, "table delta.`s3a://key:a/MARKER@bucket/t`; select 1", "vacuum 's3://key:MARKER@bucket/t'",
		`table parquet."s3://key:MARKER` + strings.Repeat("/long", 20) + `@bucket"`, "vacuum t 's3://key:MARKER@bucket/t'", "select 's3://key:MARKER@bucket",
		"create table t (a int) using delta with (location = 's3://key:MARKER@bucket/t')",
		"show create catalog a", "show create catalog b", "show create catalog c", "explain verbose table a.t", "table c.t", "table pg_authid",
	} {
		results, _ := conn.Exec(t.Context(), fill.Replace(statement)).ReadAll() // OnPgError has the error
		for _, result := range results {
			fmt.Fprintf(&said, "%s", result.Rows)
		}
		_, metrics := g.Get(t, "/metrics")
		said.WriteString(metrics + watcher.Exec("table gateway.queries") + watcher.Exec("table gateway.catalogs"))
		if said.WriteString(watcher.Exec("select query from pg_stat_activity")); strings.Contains(said.String(), marker) {
			t.Errorf("%s: the password shows in %s", statement, &said)
		}
		said.Reset()
	}
	if code, said := harness.ExitCode(t, harness.Command(harness.Binary(t), "backup", "--data-dir", g.DataDir, filepath.Join(g.DataDir, "backup.tar"))); code != 0 {
		t.Fatal(said)
	}
	log := g.Log()
	crash(t, g).Expect("select count(*) from a.t, b.t u", "0")
	if strings.Contains(log+g.Log(), marker) {
		t.Error("the password is in the log")
	}
	harness.Must(t, filepath.WalkDir(g.DataDir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), marker) {
			t.Error("the password is in", path)
		}
		return err
	}))
	g.Connect(t, "gateway").Fails("create catalog e type = postgres connection = (url = '${NOT_SET}')", "22023", "NOT_SET is not set")
}

func TestALostKeyLocksOnlyItsCatalogs(t *testing.T) {
	g, _, _ := start(t)
	key := filepath.Join(g.DataDir, "secret.key")
	harness.Must(t, os.Chmod(key, 0o644))
	crash(t, g).Fails("table shop.orders", "55000", "mode 0600")
	harness.Must(t, os.Chmod(key, 0o600))
	crash(t, g).Expect("table shop.orders", "")
	harness.Must(t, os.WriteFile(key, []byte(strings.Repeat("other", 8)), 0o600))
	conn := crash(t, g)
	conn.Fails("table shop.orders", "55000", "not the one that sealed")
	conn.ExpectError("alter catalog shop rename to other", "55000")
	conn.Exec("create table t (a int)")
	conn.Exec("drop catalog shop")
}

func TestOptionsInClearAreSealedWithTheEnvironmentsKey(t *testing.T) {
	g, pg := harness.StartGateway(t, harness.GatewayOptions{Env: []string{"PGWEIR_SECRET_KEY=" + strings.Repeat("key", 10)}}), harness.SharedPostgres(t)
	database := pg.NewDatabase(t, "create table t (a int)")
	update := func(change func(store.Bucket) error) {
		harness.Must(t, g.Stop(syscall.SIGTERM))
		s, err := store.Open(g.DataDir)
		harness.Must(t, err)
		harness.Must(t, s.Update("catalogs", change))
		harness.Must(t, s.Close())
		harness.Must(t, g.Start())
		g.Connect(t, "gateway").Expect("table shop.t", "")
	}
	record, err := json.Marshal(map[string]any{"type": "postgres", "options": map[string]string{"url": pg.URL(database)}})
	harness.Must(t, err)
	update(func(b store.Bucket) error { return b.Put("shop", record) })
	update(func(b store.Bucket) error {
		if strings.Contains(string(b.Get("shop")), "postgres://") {
			t.Error("the options are still in clear")
		}
		return nil
	})
	if _, err := os.Stat(filepath.Join(g.DataDir, "secret.key")); err == nil {
		t.Error("a key file was made")
	}
}
