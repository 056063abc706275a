package gateway

import (
	"context"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// slowTables makes views whose queries take as long as a test wants.
const slowTables = `
create view asleep as select 1 as n from pg_sleep(3600);
create view gated as select 1 as n from pg_advisory_xact_lock_shared(1);
create view endless as select generate_series(1, 2000000000) as n, repeat('x', 100) as filler;`

// slowFixture mounts slowTables as src, and a table of one row as lite.t.
func slowFixture(t *testing.T) (*harness.Gateway, *harness.Conn) {
	g := start(t)
	g.Mount(t, "lite", "sqlite", harness.NewSQLite(t, "create table t (n integer); insert into t values (1)"))
	return g, mountPostgres(t, g, "src", slowTables)
}

func TestDeadSource(t *testing.T) {
	g, _ := slowFixture(t)
	address, err := harness.FreeAddress()
	harness.Must(t, err)
	conn := g.Connect(t, "gateway")
	conn.Exec("create catalog dead type = postgres connection = (url = 'postgres://" + address + "/d')")
	if len(conn.Notices) != 1 || conn.Notices[0].Severity != "WARNING" {
		t.Errorf("got the notices %v", conn.Notices)
	}
	for _, query := range []string{"select * from dead.public.t", "select * from lite.t, dead.t u", "show schemas from dead"} {
		if failure := conn.ExpectError(query, "08"); !strings.Contains(failure.Message, `"dead"`) {
			t.Errorf("%s: %q does not name the catalog", query, failure.Message)
		}
	}
	g.Connect(t, "dead").Expect("use lite; select n from t", "1")
}

func TestStalledSourceDelaysNoOther(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	defer silent.Close()
	g := harness.StartGateway(t, harness.GatewayOptions{
		Config: "[catalogs.stalled]\ntype = 'postgres'\nurl = 'postgres://" + silent.Addr().String() + "/d?sslmode=disable&connect_timeout=3600'",
	})
	waiting := background(g.Connect(t, "gateway"), "select * from stalled.public.t")
	harness.Must(t, silent.(*net.TCPListener).SetDeadline(time.Now().Add(time.Minute)))
	accepted, err := silent.Accept()
	harness.Must(t, err)

	g.Mount(t, "lite", "sqlite", harness.NewSQLite(t, "create table t (n integer); insert into t values (1)"))
	g.Connect(t, "gateway").Expect("show catalogs; select n from lite.t", "1")
	select {
	case early := <-waiting:
		t.Fatalf("the stalled query ended early: %v", early)
	default:
	}
	harness.Must(t, silent.Close())
	harness.Must(t, accepted.Close())
	harness.RequireCode(t, (<-waiting).err, "08")
}

func TestDropLetsRunningQueriesFinish(t *testing.T) {
	g, source := slowFixture(t)
	source.Exec("select pg_advisory_lock(1)")
	running := background(g.Connect(t, "gateway"), "select n from src.gated join lite.t using (n)")
	awaitBackends(t, source, "wait_event = 'advisory'", "1")

	conn := g.Connect(t, "gateway")
	conn.Exec("drop catalog src")
	conn.ExpectError("select * from src.public.gated", "3D000")
	source.Exec("select pg_advisory_unlock(1)")
	if got := <-running; got.rows != "1" {
		t.Errorf("got %+v", got)
	}
	awaitBackends(t, source, "true", "0")
}

func TestStoppingAQueryStopsItsSource(t *testing.T) {
	const sleeping = "wait_event = 'PgSleep'"
	g, source := slowFixture(t)
	for _, query := range []string{"select n from src.asleep", "select n from src.asleep join lite.t using (n)"} {
		conn := g.Connect(t, "gateway")
		running := background(conn, query)
		awaitBackends(t, source, sleeping, "1")
		harness.Must(t, conn.CancelRequest(context.Background()))
		if failure := harness.RequireCode(t, (<-running).err, "57014"); !strings.Contains(failure.Message, "user request") {
			t.Errorf("after a cancel: %s", failure.Message)
		}
		awaitBackends(t, source, sleeping, "0")

		if failure := conn.ExpectError("set local statement_timeout = 300; "+query, "57014"); !strings.Contains(failure.Message, "statement timeout") {
			t.Errorf("after a timeout: %s", failure.Message)
		}
		awaitBackends(t, source, sleeping, "0")

		harness.Must(t, conn.CancelRequest(context.Background())) // with nothing running, it must not linger
		conn.Expect("select n from lite.t", "1")

		running = background(conn, query)
		awaitBackends(t, source, sleeping, "1")
		harness.Must(t, conn.Conn().(*net.TCPConn).CloseWrite())
		awaitBackends(t, source, sleeping, "0")
		<-running
	}
}

func TestCancelNeedsTheSecret(t *testing.T) {
	g, source := slowFixture(t)
	source.Exec("select pg_advisory_lock(1)")
	conn := g.Connect(t, "gateway")
	running := background(conn, "select n from src.gated")
	awaitBackends(t, source, "wait_event = 'advisory'", "1")
	conn.SecretKey()[0]++
	harness.Must(t, conn.CancelRequest(context.Background()))
	source.Exec("select pg_advisory_unlock(1)")
	if got := <-running; got.rows != "1" {
		t.Errorf("got %+v", got)
	}
}

func TestSlowClientHoldsBackTheSource(t *testing.T) {
	g, source := slowFixture(t)
	for _, query := range []string{"select * from src.endless", "select e.*, t.n from src.endless e left join lite.t on t.n = e.n"} {
		conn := g.Connect(t, "gateway")
		if !conn.ExecParams(context.Background(), query, nil, nil, nil, nil).NextRow() {
			t.Fatalf("%s: no first row", query)
		}
		// A source that is merely faster than the gateway also waits at times, but not at every look.
		looks := 0
		harness.Eventually(t, "the source waits for good", func() bool {
			looks++
			if source.Exec("select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'ClientWrite'") == "0" {
				looks = 0
			}
			return looks == 50
		})
		g.Connect(t, "gateway").Expect("select n from lite.t", "1")
		harness.Must(t, conn.Conn().Close())
		awaitBackends(t, source, "state = 'active'", "0")
	}
}

func TestShutdownDrains(t *testing.T) {
	g, source := slowFixture(t)
	source.Exec("select pg_advisory_lock(1)")
	finishing := background(g.Connect(t, "gateway"), "select n from src.gated")
	stuck := background(g.Connect(t, "gateway"), "select n from src.asleep")
	awaitBackends(t, source, "wait_event in ('advisory', 'PgSleep')", "2")

	stopped := make(chan error, 1)
	go func() { stopped <- g.Stop(syscall.SIGTERM) }()
	harness.Eventually(t, "new clients are turned away", func() bool {
		_, err := harness.Dial(t, g.URL("gateway"))
		return err != nil
	})
	source.Exec("select pg_advisory_unlock(1)")
	if got := <-finishing; got.rows != "1" {
		t.Errorf("got %+v", got)
	}
	harness.RequireCode(t, (<-stuck).err, "57P01")
	harness.Must(t, <-stopped)
	awaitBackends(t, source, "true", "0")
}
