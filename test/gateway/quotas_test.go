package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func startWith(t *testing.T, settings string) *harness.Gateway {
	t.Helper()
	return harness.StartGateway(t, harness.GatewayOptions{Config: "[settings]\n" + settings})
}

func dialAs(t *testing.T, g *harness.Gateway, user string) (*harness.Conn, error) {
	return harness.Dial(t, strings.Replace(g.URL("gateway"), "postgres@", user+"@", 1))
}

func TestConnectionsKeepRoomForSuperusers(t *testing.T) {
	g := startWith(t, "max_connections = 4\nsuperuser_reserved_connections = 1")
	admin := g.Connect(t, "gateway")
	admin.Expect("create user ann; show max_connections", "4")
	admin.Expect("select setting, boot_val, context, source from pg_settings where name = 'max_connections'", "4|1000|postmaster|configuration file")
	admin.ExpectError("set max_connections = 9", "55P02")
	_, err := dialAs(t, g, "ann")
	harness.Must(t, err)
	ann, err := dialAs(t, g, "ann")
	harness.Must(t, err)
	if _, err = dialAs(t, g, "ann"); !strings.Contains(harness.RequireCode(t, err, "53300").Message, "reserved") {
		t.Error(err)
	}
	last := g.Connect(t, "gateway")
	_, err = dialAs(t, g, "postgres")
	harness.RequireCode(t, err, "53300")

	// A cancel request needs no room.
	sleeping := background(ann, "select pg_sleep(1000)")
	harness.Eventually(t, "the query runs", func() bool { return admin.Exec("select count(*) from pg_stat_activity where state = 'active'") == "2" })
	harness.Must(t, ann.CancelRequest(t.Context()))
	harness.RequireCode(t, (<-sleeping).err, "57014")

	ann.Close()
	last.Close()
	harness.Eventually(t, "there is room again", func() bool {
		_, err := dialAs(t, g, "ann")
		return err == nil
	})
}

func TestSilentClientsKeepNobodyOut(t *testing.T) {
	g := startWith(t, "max_connections = 4")
	var silent []net.Conn
	for range 150 {
		socket, err := net.Dial("tcp", g.Address)
		harness.Must(t, err)
		defer socket.Close()
		silent = append(silent, socket)
	}
	g.Connect(t, "gateway").Expect("select 1", "1")
	// Well before the time to log in has passed.
	harness.Must(t, silent[0].SetReadDeadline(time.Now().Add(30*time.Second)))
	if _, err := silent[0].Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the first silent client got %v", err)
	}
}

func TestALoginHasADeadline(t *testing.T) {
	if !harness.Soak() {
		t.Skip("it takes a minute; set PGWEIR_SOAK=1")
	}
	socket, err := net.Dial("tcp", start(t).Address)
	harness.Must(t, err)
	defer socket.Close()
	harness.Must(t, socket.SetReadDeadline(time.Now().Add(2*time.Minute)))
	if _, err := socket.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

func TestConfiguredSettingsAreEachSessionsDefaults(t *testing.T) {
	g := startWith(t, "statement_timeout = '200ms'\nidle_in_transaction_session_timeout = '1h'\nTimeZone = 'asia/tokyo'\ngateway.pushdown = false")
	conn := g.Connect(t, "gateway")
	conn.Fails("select pg_sleep(1000)", "57014", "statement timeout")
	conn.Expect("set statement_timeout = 0; select pg_sleep(0.3), current_setting('gateway.pushdown'), timestamptz 'epoch'", "|off|1970-01-01 09:00:00+09")
	conn.Expect("reset all; show statement_timeout", "200ms")
}

func TestAnIdleTransactionLosesItsLocks(t *testing.T) {
	g := start(t)
	source := mountPostgres(t, g, "shop", "create table t as select 1 as n")
	conn := g.Connect(t, "gateway")
	conn.Exec("begin; set idle_in_transaction_session_timeout = 50; update shop.t set n = 2")
	source.Expect("update t set n = n + 10 returning n", "11")
	if _, err := conn.Try("commit"); err == nil {
		t.Error("the session has outlived its timeout")
	}
}

func TestLockTimeoutReachesAWriteAtTheSource(t *testing.T) {
	g := start(t)
	source := mountPostgres(t, g, "shop", `create table t as select 1 as n; create table u (a text);
		create view waits as select current_setting('lock_timeout') as v`)
	conn := g.Connect(t, "gateway")
	source.Exec("begin; update t set n = 2")
	for _, statement := range []string{"update shop.t set n = 3", "alter table shop.t add m int", "truncate shop.t"} {
		conn.Fails("set lock_timeout = 20; "+statement, "55P03", "lock timeout")
	}
	const seen = "insert into shop.u table shop.waits returning a"
	conn.Expect("begin; set local lock_timeout = '1h'; "+seen, "1h")
	conn.Expect("savepoint s; set local lock_timeout = 0; "+seen, "0")
	conn.Expect("rollback to s; set local lock_timeout = 0; "+seen, "0")
	conn.Expect("set local lock_timeout = '2h'; "+seen+"; commit; "+seen, "0")
}

func TestWhatASessionMayHold(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	conn.Exec(series(10_000, "prepare p%d as select", ";"))
	conn.Fails("prepare more as select", "54000", "10000 prepared statements")
	_, err := conn.Prepare(t.Context(), "more", "select", nil)
	harness.RequireCode(t, err, "54000")
	harness.Must(t, conn.ExecParams(t.Context(), "deallocate p1", nil, nil, nil, nil).Read().Err)
	conn.Exec("prepare more as select; deallocate all")

	long := "set a.b = '" + strings.Repeat("x", 10<<20) + "'"
	for i := range 13 {
		_, err = conn.Prepare(t.Context(), fmt.Sprint(i), long, nil)
		if i < 12 {
			harness.Must(t, err)
		}
	}
	harness.RequireCode(t, err, "54000")
	conn.Exec("discard all")
	_, err = conn.Prepare(t.Context(), "again", long, nil)
	harness.Must(t, err)

	conn.Exec("begin;" + series(1000, "declare c%[1]d cursor for select %[1]d", ";") + "; savepoint s")
	conn.Fails("declare more cursor for select", "54000", "1000 cursors and portals")
	conn.Expect("rollback to s; close c1; declare more cursor for select; fetch c7", "7")
	conn.Exec("rollback")

	conn.Fails("select count(pg_try_advisory_xact_lock(n)) from generate_series(1, 1000000000) n", "53200", "100000 advisory locks")
	conn.Expect("select count(*) from pg_locks where locktype = 'advisory'", "0")
}

func TestSavepointsHaveALimit(t *testing.T) {
	if !harness.Soak() {
		t.Skip("it takes a million statements; set PGWEIR_SOAK=1")
	}
	conn := start(t).Connect(t, "gateway")
	conn.Exec("begin; create table t as select 1 as n")
	for range 1000 {
		conn.Exec(strings.Repeat("savepoint s;", 1000))
	}
	conn.Fails("savepoint more", "54000", "1000000 savepoints")
	conn.Expect("rollback to s; release s; savepoint more; commit; table t", "1")
}

func TestTheOldestOfManyOpenCursorsGoesToDisk(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	const rows = "100000"
	conn.Exec("create sequence q; begin; declare c0 no scroll cursor for select nextval('q') from generate_series(1, " + rows + "); fetch c0")
	conn.Exec(series(30, "declare c%d no scroll cursor for select generate_series(1, 9); fetch c%[1]d", ";"))
	conn.Expect("select currval('q') < "+rows, "t")
	conn.Exec("declare c31 cursor for select generate_series(1, 9); fetch c31")
	conn.Exec("select 1")
	conn.Expect("select currval('q')", rows)
	conn.Expect("fetch 2 c0", "2\n3")
}

func TestALongMessageEndsOnlyItsSession(t *testing.T) {
	g := start(t)
	conn := g.Connect(t, "gateway")
	conn.Expect("select 1 -- "+strings.Repeat("x", 63<<20), "1")
	// The gateway hangs up while the rest is being sent, so its error may be lost.
	if _, err := conn.Try("select 1 -- " + strings.Repeat("x", 64<<20)); err == nil {
		t.Error("the message was taken")
	} else if _, heard := errors.AsType[*pgconn.PgError](err); heard {
		harness.RequireCode(t, err, "08P01")
	}
	g.Connect(t, "gateway").Expect("select 1", "1")
}

func TestTemporaryFilesHaveALimit(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{Config: "[settings]\ntemp_file_limit = '4MB'", Args: []string{"--memory-limit", "128MB"}})
	mountPostgres(t, g, "shop", "create table t (a text)")
	conn := g.Connect(t, "gateway")
	const megabytes = "select repeat('x', 1000) || n from generate_series(1, %d * 1000) n"
	for _, query := range []string{
		fmt.Sprintf(megabytes, 150) + " order by n desc",
		"declare c cursor with hold for " + fmt.Sprintf(megabytes, 5),
		"insert into shop.t " + fmt.Sprintf(megabytes, 6) + " returning a",
	} {
		conn.Fails(query, "53400", "temp_file_limit (4096kB)")
	}
	conn.Expect("select count(*) from shop.t", "0")

	// The cursors of a session share it.
	three := " cursor with hold for " + fmt.Sprintf(megabytes, 3)
	conn.Exec("declare a" + three)
	conn.ExpectError("declare b"+three, "53400")
	conn.Exec("close a; declare b" + three)
	conn.Exec("set temp_file_limit = -1; declare a" + three)

	conn.Exec("create user ann")
	ann, err := dialAs(t, g, "ann")
	harness.Must(t, err)
	ann.ExpectError("set temp_file_limit = -1", "42501")
	ann.ExpectError("select set_config('temp_file_limit', '1TB', true)", "42501")
	_, err = harness.Dial(t, strings.Replace(g.URL("gateway"), "postgres@", "ann@", 1)+"&temp_file_limit=-1")
	harness.RequireCode(t, err, "42501")
}

func TestSixtyMillionGroupsSpill(t *testing.T) {
	if !harness.Soak() {
		t.Skip("it takes minutes; set PGWEIR_SOAK=1")
	}
	g := harness.StartGateway(t, harness.GatewayOptions{Args: []string{"--memory-limit", "512MB"}})
	const query = "select count(*), sum(c), max(s) from (select n * 7, count(*) c, sum(n) s from generate_series(1, 60000000) n group by 1) g"
	got := g.Connect(t, "gateway").ExecParams(context.Background(), query, nil, nil, nil, nil).Read()
	if harness.Must(t, got.Err); fmt.Sprintf("%s", got.Rows) != "[[60000000 60000000 60000000]]" {
		t.Errorf("got %s", got.Rows)
	}
	if t.Logf("the process held at most %.0f MiB", g.PeakMiB()); g.PeakMiB() >= 1000 {
		t.Error("that is too much")
	}
}
