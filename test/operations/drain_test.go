package operations_test

import (
	"io"
	"net/http"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestDrainingLetsTransactionsFinish(t *testing.T) {
	g, idle := start(t, "--drain-timeout", "1h")
	expect := func(path string, want int) {
		t.Helper()
		if status, body := g.Get(t, path); status != want {
			t.Errorf("%s gives %d %s", path, status, body)
		}
	}
	expect("/readyz", http.StatusOK)
	idle.Exec("create table t (n int)")
	open, loading := g.Connect(t, "gateway"), g.Connect(t, "gateway")
	open.Exec("begin; insert into t values (1)")
	data, feed := io.Pipe()
	loaded := make(chan error, 1)
	go func() {
		_, err := loading.CopyFrom(t.Context(), data, "copy t from stdin")
		loaded <- err
	}()
	await(t, idle, "select count(*) from gateway.queries where query like 'copy%'", "1")

	stopped := make(chan error, 1)
	go func() { stopped <- g.Stop(syscall.SIGTERM) }()
	_, err := idle.ReceiveMessage(t.Context())
	harness.RequireCode(t, err, "57P01")
	expect("/readyz", http.StatusServiceUnavailable)
	expect("/healthz", http.StatusOK)

	open.Exec("insert into t values (2)")
	open.Exec("commit")
	_, err = feed.Write([]byte("4\n"))
	harness.Must(t, err)
	harness.Must(t, feed.Close())
	harness.Must(t, <-loaded)
	harness.Must(t, <-stopped)
	harness.Must(t, g.Start())
	g.Connect(t, "gateway").Expect("select sum(n) from t", "7")
}

func TestDrainingEndsOnTime(t *testing.T) {
	g, conn := start(t, "--drain-timeout", "50ms")
	conn.Exec("create table t (n int)")
	open := g.Connect(t, "gateway")
	open.Exec("begin; insert into t values (1)")
	asleep := background(g.Connect(t, "gateway"), "select pg_sleep(3600)")
	await(t, conn, "select count(*) from gateway.queries where query like 'select pg_sleep%'", "1")
	harness.Must(t, g.Stop(syscall.SIGTERM))
	harness.RequireCode(t, <-asleep, "57P01")
	_, err := open.ReceiveMessage(t.Context())
	harness.RequireCode(t, err, "57P01")
	harness.Must(t, g.Start())
	g.Connect(t, "gateway").Expect("table t", "")
}
