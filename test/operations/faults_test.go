package operations_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// database is a server with the table big, of 30,000 rows and 3 MB, and the views slow, of 3 seconds, and asleep.
// The user limited may read slow, and have one connection.
type database struct {
	kind, address, path string
	// sleepers counts the queries that are reading asleep.
	sleepers    func() string
	kill, start func() error
}

func (d database) mount(conn *harness.Conn, address, options string) {
	conn.Exec(fmt.Sprintf("create catalog src type = %s connection = (url = '%[1]s://%s/%s' %s)", d.kind, address, d.path, options))
	conn.Exec("create table one as select 1 as n")
}

func startPostgres(t *testing.T) database {
	server := harness.StartPostgres(t, harness.PostgresOptions{Settings: []string{"synchronous_commit=on"}})
	name := server.NewDatabase(t, `create table big as select n, repeat('x', 100) as filler from generate_series(1, 30000) n;
		create view slow as select 1 as n from pg_sleep(3); create view asleep as select 1 as n from pg_sleep(3600);
		create user limited connection limit 1; grant select on slow to limited`)
	return database{
		kind: "postgres", address: server.Address, path: name, start: server.Start,
		kill: func() error { return server.Stop(syscall.SIGQUIT) }, // SIGKILL would leave its backends running
		sleepers: func() string {
			conn := server.Connect(t, name)
			defer conn.Close()
			return conn.Exec("select count(*) from pg_stat_activity where wait_event = 'PgSleep' and query like '%asleep%'")
		},
	}
}

func startMariaDB(t *testing.T) database {
	server := harness.StartMariaDB(t)
	name := server.NewDatabase(t, `create table ten (n int); insert into ten values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
		create table big (n int, filler text);
		insert into big select 1 + a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n, repeat('x', 100) from ten a, ten b, ten c, ten d, ten e where e.n < 3;
		create view slow as select 1 + sleep(3) as n; create view asleep as select sleep(3600) as n;
		create user limited@'127.0.0.1' with max_user_connections 1; grant select on slow to limited@'127.0.0.1'; flush logs`)
	return database{
		kind: "mysql", address: server.Address, path: name, start: server.Start,
		kill: func() error { return server.Stop(syscall.SIGKILL) },
		sleepers: func() string {
			conn := server.Connect(t, name)
			defer conn.Close()
			return conn.Query("select count(*) from information_schema.PROCESSLIST where STATE = 'User sleep' and INFO like '%asleep%'")
		},
	}
}

// reads are the ways in which rows come from a source: straight to the client, into the engine, and into a table.
var reads = []string{"table src.big", "select count(n), max(filler) from src.big full join one using (n)", "create table kept as table src.big"}

const whole = "select count(*), sum(n) from src.big"

func failsNamingTheSource(t *testing.T, conn *harness.Conn, query string) {
	t.Helper()
	conn.Fails(query, "08", `catalog "src"`)
}

// recovers checks that the very next query works, and that a failed one has kept nothing.
func recovers(t *testing.T, conn *harness.Conn) {
	t.Helper()
	conn.Expect(whole, "30000|450015000")
	conn.Expect("select to_regclass('kept')", "NULL")
}

func TestFaultsOfDatabases(t *testing.T) {
	for kind, launch := range map[string]func(*testing.T) database{"postgres": startPostgres, "mysql": startMariaDB} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			d := launch(t)
			t.Run("cut", func(t *testing.T) { testCut(t, d) })
			t.Run("stalled", func(t *testing.T) { testStalled(t, d) })
			t.Run("abandoned", func(t *testing.T) { testAbandoned(t, d) })
			t.Run("restarted", func(t *testing.T) { testRestarted(t, d) })
		})
	}
}

func testCut(t *testing.T, d database) {
	_, conn := start(t)
	proxy := harness.StartProxy(t, d.address)
	d.mount(conn, proxy.Address, "")
	for _, query := range reads {
		proxy.After(1<<20, proxy.Cut)
		failsNamingTheSource(t, conn, query)
		recovers(t, conn)
	}
	conn.Exec("begin; delete from src.big where n = 1")
	proxy.Cut()
	failsNamingTheSource(t, conn, "delete from src.big where n = 2")
	conn.Exec("commit")
	recovers(t, conn)
}

func testStalled(t *testing.T, d database) {
	g, conn := start(t)
	proxy := harness.StartProxy(t, d.address)
	d.mount(conn, proxy.Address, "stall_timeout = 2")
	// A source that is silent because it works is no stall, and neither is a client that takes its time.
	conn.Exec(fmt.Sprintf("create catalog direct type = %s connection = (url = '%[1]s://%s/%s' stall_timeout = 2)", d.kind, d.address, d.path))
	working, pausing := background(g.Connect(t, "gateway"), "table direct.slow"), g.Connect(t, "gateway")
	pausing.Exec("begin; declare c no scroll cursor for table direct.big; fetch 1 from c")

	// Nor is one that has no room for the connection that would ask.
	conn.Exec(fmt.Sprintf("create catalog crowded type = %s connection = (url = '%[1]s://limited@%s/%s' stall_timeout = 2 pool_size = 1)",
		d.kind, d.address, d.path))
	conn.Exec("select from crowded.slow limit 0")
	crowded := background(g.Connect(t, "gateway"), "table crowded.slow")
	await(t, conn, "select count(*) from gateway.queries where query = 'table crowded.slow'", "1")
	conn.Exec("select pg_sleep(0.2)")
	await(t, conn, "select health <> 'unknown' from gateway.catalogs where name = 'crowded'", "t")
	conn.Expect("select health, error from gateway.catalogs where name = 'crowded'", "up|NULL")

	for i, freeze := range []func(){proxy.FreezeOpen, proxy.Freeze} {
		proxy.After(1<<20, freeze)
		conn.Fails(reads[i], "08006", `catalog "src": the source has stopped answering`)
		proxy.Thaw()
		recovers(t, conn)
	}
	harness.Must(t, errors.Join(<-working, <-crowded))
	pausing.Expect("move 29998 in c; fetch all from c", "30000|"+strings.Repeat("x", 100))
}

func testAbandoned(t *testing.T, d database) {
	g, conn := start(t)
	d.mount(conn, d.address, "")
	for how, abandon := range map[string]func(*harness.Conn) error{
		"cancel":  func(c *harness.Conn) error { return c.CancelRequest(t.Context()) },
		"hang-up": func(c *harness.Conn) error { return c.Conn().Close() },
	} {
		for _, query := range []string{"table src.asleep", "select * from src.asleep full join one using (n)"} {
			client := g.Connect(t, "gateway")
			client.PgConn.Exec(context.Background(), query) // unread, since pgx would answer a failed read with a cancel
			harness.Eventually(t, "the source works", func() bool { return d.sleepers() == "1" })
			started := time.Now()
			harness.Must(t, abandon(client))
			harness.Eventually(t, "the source stops", func() bool { return d.sleepers() == "0" })
			t.Logf("a %s stopped %q at the source within %v", how, query, time.Since(started).Round(time.Millisecond))
		}
	}
	client := g.Connect(t, "gateway")
	if !client.ExecParams(context.Background(), "select * from src.big a, src.big b", nil, nil, nil, nil).NextRow() {
		t.Fatal("there is no first row")
	}
	harness.Must(t, client.Conn().Close())
	await(t, conn, "select sqlstate, count(*) from gateway.queries where state <> 'finished' group by 1 order by 1", "08006|3\n57014|2\nNULL|1")
	if log := g.Log(); strings.Contains(log, "statement failed") {
		t.Error("what a client does by itself is logged as a fault")
	}
}

func testRestarted(t *testing.T, d database) {
	g, conn := start(t)
	d.mount(conn, d.address, "")
	running := background(g.Connect(t, "gateway"), "select 0 union all table src.asleep")
	harness.Eventually(t, "the source works", func() bool { return d.sleepers() == "1" })
	conn.Exec(whole) // which leaves a connection idle
	harness.Must(t, d.kill())
	if failure := harness.RequireCode(t, <-running, "08"); !strings.Contains(failure.Message, `"src"`) {
		t.Errorf("%q does not name the catalog", failure.Message)
	}
	harness.Must(t, d.start())
	recovers(t, conn)
}

// The slow queries take all of PgBouncer's 20 connections, so the question whether they are served has to queue.
func TestAFullPoolerIsNoStall(t *testing.T) {
	t.Parallel()
	server := harness.StartPostgres(t, harness.PostgresOptions{})
	name := server.NewDatabase(t, "create view slow as select 1 as n from pg_sleep(3)")
	g, conn := start(t)
	conn.Exec("create catalog src type = postgres connection = (url = '" + server.StartPgBouncer(t).URL(name) + "' stall_timeout = 2)")
	var queries []<-chan error
	for range 20 {
		queries = append(queries, background(g.Connect(t, "gateway"), "table src.slow"))
	}
	for _, done := range queries {
		harness.Must(t, <-done)
	}
}

func TestFaultsOfS3(t *testing.T) {
	t.Parallel()
	server := harness.SharedS3(t)
	_, conn := start(t)
	proxy := harness.StartProxy(t, strings.TrimPrefix(server.Endpoint, "http://"))
	options := strings.Replace(server.Connection("s3://"+server.NewBucket(t)), server.Endpoint, "http://"+proxy.Address, 1)
	conn.Exec("create catalog src type = delta connection = (" + options + ", cache_mb = 0)")
	conn.Exec("create table src.big as select n, md5(n::text) as filler from generate_series(1, 30000) n")
	proxy.After(100_000, proxy.Cut)
	failsNamingTheSource(t, conn, reads[0])
	recovers(t, conn)

	conn.Exec("create catalog impatient type = delta connection = (" + options + ", stall_timeout = 2)")
	proxy.After(100_000, proxy.FreezeOpen)
	conn.Fails("table impatient.big", "08006", `catalog "impatient"`)
	conn.Expect("select sum(n) from impatient.big", "450015000")
}

func TestAStalledBroker(t *testing.T) {
	t.Parallel()
	cluster := broker.Fake(t)
	_, conn := start(t)
	conn.Exec("create catalog src type = kafka connection = (url = '" + cluster.URL() + "')")
	conn.Exec("create table src.big as select n from generate_series(1, 30000) n")
	conn.Exec("alter catalog src set (timeout = 2)")
	thawed, fetches := make(chan struct{}), 0
	cluster.Fake.ControlKey(int16(kmsg.Fetch), func(kmsg.Request) (kmsg.Response, error, bool) {
		if fetches++; fetches > 1 {
			cluster.Fake.SleepControl(func() { <-thawed })
		}
		return nil, nil, false
	})
	failsNamingTheSource(t, conn, whole)
	close(thawed)
	recovers(t, conn)
}
