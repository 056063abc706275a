package protocol

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// everywhere runs a test on PostgreSQL, on the gateway's default catalog and on a mounted PostgreSQL.
func everywhere(t *testing.T, test func(t *testing.T, connect func() *harness.Conn)) {
	gateway, pg := harness.StartGateway(t, harness.GatewayOptions{}), harness.SharedPostgres(t)
	on := func(name string, server harness.Server, database string) {
		t.Run(name, func(t *testing.T) { test(t, func() *harness.Conn { return server.Connect(t, database) }) })
	}
	on("postgres", pg.Server, pg.NewDatabase(t, ""))
	on("gateway", gateway.Server, "gateway")
	on("mounted", gateway.Server, mount(t, gateway, ""))
}

func inBackground(conn *harness.Conn, query string) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := conn.Try(query)
		done <- err
	}()
	return done
}

// awaitHolder waits until some other session has an advisory lock, or waits for it.
func awaitHolder(t *testing.T, conn *harness.Conn, key int) {
	t.Helper()
	harness.Eventually(t, "the lock is wanted", func() bool { return conn.Exec(fmt.Sprintf("select pg_try_advisory_xact_lock_shared(%d)", key)) == "f" })
}

func TestSignals(t *testing.T) {
	everywhere(t, func(t *testing.T, connect func() *harness.Conn) {
		admin, victim := connect(), connect()
		victim.Expect("select pg_backend_pid()", fmt.Sprint(victim.PID()))
		admin.Exec("create table log (n int)")
		signal := func(function string) { admin.Expect(fmt.Sprintf("select "+function, victim.PID()), "t") }

		for _, sleeper := range []string{
			"select pg_sleep(60)",
			"declare c cursor for select pg_sleep(60); fetch c",
			"declare c cursor with hold for select pg_sleep(60)", // which runs at the commit
		} {
			done := inBackground(victim, "select pg_advisory_xact_lock(1); "+sleeper)
			awaitHolder(t, admin, 1)
			harness.Eventually(t, "the statement ends", func() bool {
				signal("pg_cancel_backend(%d)")
				return len(done) > 0
			})
			harness.RequireCode(t, <-done, "57014")
			victim = connect() // a late signal may still be on its way
		}

		victim.Exec("begin; insert into log values (1); select pg_advisory_lock(2)")
		signal("pg_terminate_backend(%d, 60000)")
		admin.Expect("select pg_try_advisory_xact_lock(2), (select count(*) from log)", "t|0")
		_, err := victim.ReceiveMessage(t.Context())
		harness.RequireCode(t, err, "57P01")

		victim = connect()
		done := inBackground(victim, "select pg_advisory_lock(3), pg_sleep(60)")
		awaitHolder(t, admin, 3)
		signal("pg_terminate_backend(%d)")
		harness.RequireCode(t, <-done, "57P01")
	})
}

func TestAdvisoryLocks(t *testing.T) {
	everywhere(t, func(t *testing.T, connect func() *harness.Conn) {
		a, b, c := connect(), connect(), connect()
		a.Exec("select pg_advisory_lock(1), pg_advisory_lock(1), pg_advisory_lock_shared(2)")
		b.Expect("select pg_try_advisory_xact_lock(1), pg_try_advisory_xact_lock(0, 1), pg_try_advisory_xact_lock(2), pg_try_advisory_xact_lock_shared(2)", "f|t|f|t")
		a.Exec("select pg_advisory_unlock(1)")
		b.ExpectError("set lock_timeout = 20; select pg_advisory_lock(1)", "55P03")

		// A waiter goes before those that come later, but not before the holder.
		waited := inBackground(b, "select pg_advisory_lock(2)")
		awaitHolder(t, c, 2)
		c.Expect(`select pg_advisory_xact_lock(-1, 7), pg_advisory_xact_lock(-1, 7);
			select classid, objid, objsubid, mode, granted, pid = pg_backend_pid() from pg_locks join pg_database d on d.oid = database
			where locktype = 'advisory' and datname = current_database() order by objid, granted`,
			"0|1|1|ExclusiveLock|t|f\n0|2|1|ExclusiveLock|f|f\n0|2|1|ShareLock|t|f\n4294967295|7|2|ExclusiveLock|t|t")
		a.Exec("select pg_advisory_lock_shared(2); select pg_advisory_unlock_all()")
		harness.Must(t, <-waited)

		a.Exec("begin; select pg_advisory_xact_lock(3); savepoint s; select pg_advisory_xact_lock(4); rollback to s")
		c.Expect("select pg_try_advisory_xact_lock(3), pg_try_advisory_xact_lock(4)", "f|t")
		a.ExpectError("rollback; begin; select pg_advisory_xact_lock_shared(3); select 1 / 0", "22012")
		c.Expect("select pg_try_advisory_xact_lock(3)", "t")

		a.Exec("rollback; begin; select pg_advisory_xact_lock_shared(5)")
		c.Exec("begin; select pg_advisory_xact_lock_shared(5)")
		first, second := inBackground(a, "select pg_advisory_xact_lock(5)"), inBackground(c, "select pg_advisory_xact_lock(5)")
		one, other := <-first, <-second
		if one == nil {
			one, other = other, one
		}
		harness.RequireCode(t, one, "40P01")
		harness.Must(t, other)
	})
}

func TestWaitersDoNotHoldUpTheHolder(t *testing.T) {
	everywhere(t, func(t *testing.T, connect func() *harness.Conn) {
		holder := connect()
		holder.Exec("create table jobs as select 'nightly' as name; select pg_advisory_lock(hashtext('nightly'))")
		var waiters []<-chan error
		for range min(runtime.NumCPU(), 12) + 4 { // more than the local engine runs at once
			waiters = append(waiters, inBackground(connect(), "select pg_advisory_xact_lock(hashtext(name)) from jobs"))
		}
		holder.Expect("select pg_sleep(0.2); select pg_advisory_unlock(hashtext(name)) from jobs", "t")
		for _, waiter := range waiters {
			harness.Must(t, <-waiter)
		}
	})
}

func TestCursorsKeepTheirSnapshot(t *testing.T) {
	everywhere(t, func(t *testing.T, connect func() *harness.Conn) {
		reader, writer := connect(), connect()
		writer.Exec("create table big as select n from generate_series(1, 30000) n")
		// There are more of them than a source has connections.
		const cursors = 30
		reader.Exec("begin")
		for i := range cursors {
			reader.Exec(fmt.Sprintf("declare c%d no scroll cursor for select n from big order by n", i))
			if i%2 == 0 {
				reader.Expect(fmt.Sprintf("fetch c%d", i), "1")
			}
		}
		writer.Exec("delete from big")
		for i := range cursors {
			reader.Expect(fmt.Sprintf("fetch absolute %d from c%d", 30000-i, i), fmt.Sprint(30000-i))
		}
		reader.Expect("select count(*) from big", "0")
	})
}

func TestScrollingThroughAFile(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	conn := g.Connect(t, "gateway")
	conn.Exec("declare c scroll cursor with hold for select n, repeat('x', n % 300) from generate_series(1, 50000) n")
	row := func(n int) string { return fmt.Sprint(n, "|", strings.Repeat("x", n%300)) }
	for _, n := range []int{50000, 1, 25000, 24999, 49000, 2} {
		conn.Expect(fmt.Sprintf("fetch absolute %d from c", n), row(n))
	}
	var backwards []string
	for n := 50000; n > 0; n-- {
		backwards = append(backwards, row(n))
	}
	if conn.Exec("move all c; fetch backward all c") != strings.Join(backwards, "\n") {
		t.Error("the rows differ on the way back")
	}

	harness.Must(t, os.RemoveAll(filepath.Join(g.DataDir, "spill")))
	conn.Exec("declare small cursor with hold for select generate_series(1, 100)")
	conn.ExpectError("declare large cursor with hold for select generate_series(1, 100000)", "53100")
	conn.Expect("fetch last small", "100")
}

func TestWhatOnlyTheGatewayAnswersSo(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway")
	for _, refused := range []string{
		"listen news", "notify news", "select pg_notify('news', '')", "set session_replication_role = replica",
		"show shared_buffers", "select current_setting('shared_buffers')", "set seed = 0.5", "set transaction snapshot 'x'", "prepare transaction 'x'",
	} {
		conn.ExpectError(refused, "0A000")
	}
	conn.ExpectError("declare c cursor with hold for select 1 into t", "42601")

	conn.Exec("create table t (a int); prepare find (int) as select a from t where a = $1; prepare put as insert into t values ($1)")
	conn.Expect("explain execute find(7)", conn.Exec("explain select a from t where a = 7"))
	conn.Expect("explain create table u as execute find(7)", conn.Exec("explain create table u as select a from t where a = 7"))
	conn.Expect("explain declare c cursor for select a from t", conn.Exec("explain select a from t"))
	conn.Expect("explain execute put(1); create table empty as execute find(1) with no data; table t union all table empty", "")

	_, err := conn.Prepare(t.Context(), "loop", "execute loop", nil)
	harness.Must(t, err)
	conn.ExpectError("execute loop", "54001")
}

func TestOtherSessionsSeeNoSecrets(t *testing.T) {
	pg, gateway := harness.SharedPostgres(t), harness.StartGateway(t, harness.GatewayOptions{})
	admin, watcher := gateway.Connect(t, "gateway"), gateway.Connect(t, "gateway")
	create := "create catalog c type = postgres connection = (url = '" + pg.URL("postgres") + "', password = 'hunter2')"
	_, err := admin.Prepare(t.Context(), "mount", create, nil)
	harness.Must(t, err)
	const shown = "like '%create catalog%' and text not like '%hunter2%'"
	admin.Expect("select lower(text) "+shown+" from (select statement from pg_prepared_statements) s (text)", "t")
	admin.Exec("set application_name = admin; " + create + "; set jit = off")
	watcher.Expect("select lower(text) "+shown+" and text like 'set application_name%; set jit = off' from (select query from pg_stat_activity where application_name = 'admin') s (text)", "t")
}
