package trino_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// Of these queries the first never has a row, and the second never runs out of them. MARK is for a text by which to find them.
const (
	endlessCount = "SELECT count(*) FROM cluster.default.endless WHERE s <> 'MARK'"
	endlessRows  = "SELECT s FROM cluster.default.endless WHERE s <> 'MARK'"
)

// endlessCatalog returns a catalog with a table that takes hours to read, and little work.
func endlessCatalog(t *testing.T, c *harness.Trino) string {
	name := c.NewCatalog(t, "blackhole")
	c.Connect(t).Exec("CREATE TABLE " + name + `.default.endless (s varchar)
		WITH (split_count = 1, pages_per_split = 100000, rows_per_page = 20000, page_processing_delay = '200ms')`)
	return name
}

// awaitState waits until the cluster has a query with a mark in a state, which for a failure is its error.
func (s site) awaitState(mark, state string) {
	s.t.Helper()
	monitor := s.trino.Connect(s.t)
	harness.Eventually(s.t, "the query is "+state, func() bool {
		return monitor.Query("SELECT coalesce(error_code, state) FROM system.runtime.queries WHERE source = 'pgweir' AND query LIKE '%"+mark+"%'") == state
	})
}

// running starts a query with a mark, and returns where its error will come once the cluster runs it.
func (s site) running(query, mark string) <-chan error {
	s.explains(query, "Remote cluster") // which reads the metadata
	failed := make(chan error, 1)
	go func() {
		_, err := s.Try(strings.ReplaceAll(query, "MARK", mark))
		failed <- err
	}()
	s.awaitState(mark, "RUNNING")
	return failed
}

func TestCancelReachesTheCluster(t *testing.T) {
	c := shared(t)
	s := open(t, c, endlessCatalog(t, c))
	failed := s.running(endlessCount, "cancelled")
	harness.Must(t, s.CancelRequest(t.Context()))
	harness.RequireCode(t, <-failed, "57014")
	s.awaitState("cancelled", "USER_CANCELED")

	s.Exec("BEGIN; DECLARE rows NO SCROLL CURSOR FOR " + strings.ReplaceAll(endlessRows, "MARK", "left open") + "; FETCH 1 FROM rows; COMMIT")
	s.awaitState("left open", "USER_CANCELED")
}

func TestClusterStallsAndGoesDown(t *testing.T) {
	c := shared(t)
	s := open(t, c, "")
	s.postgres("pg", "CREATE TABLE t AS SELECT 1 AS id")
	// Trino names the addresses of results by the host that it was asked under, so all requests take this way.
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: c.Address})
	var stalled atomic.Bool
	way := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !stalled.Load() {
			forward.ServeHTTP(w, r)
			return
		}
		_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice the hang-up
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer way.Close()
	s.Exec("ALTER CATALOG cluster SET (URL = '" + strings.Replace(way.URL, "//", "//tester@", 1) + "/" + endlessCatalog(t, c) + "', STALL_TIMEOUT = 1)")
	stalled.Store(true) // after the headers of an answer
	s.Fails("SHOW SCHEMAS FROM cluster", "08", "has stopped answering")
	stalled.Store(false)

	s.Exec("ALTER CATALOG cluster SET (STALL_TIMEOUT = 0)")
	s.Exec("BEGIN; DECLARE rows NO SCROLL CURSOR FOR " + strings.ReplaceAll(endlessRows, "MARK", "cut off") + "; FETCH 1 FROM rows")
	harness.Must(t, way.Listener.Close())
	way.CloseClientConnections()
	s.Fails("MOVE ALL FROM rows", "08006", `lost the connection to catalog "cluster"`)
	s.Exec("ROLLBACK")
	monitor := c.Connect(t)
	monitor.Exec("CALL system.runtime.kill_query('" + monitor.Query("SELECT query_id FROM system.runtime.queries WHERE source = 'pgweir' AND query LIKE '%cut off%'") + "', '')")

	s.Fails("SET gateway.engine = cluster; TABLE pg.t", "08001", `could not connect to catalog "cluster"`)
	s.Expect("SET gateway.engine = cluster; SELECT count(*) > 0 FROM pg_class", "t")
	s.Expect("SET gateway.engine = local; TABLE pg.t", "1")
}

// loseWorker kills the only worker of a cluster in mid-query.
func loseWorker(s site, worker *harness.Process) {
	failed := s.running(endlessCount, "orphaned")
	harness.Must(s.t, worker.Stop(syscall.SIGKILL))
	if err := harness.RequireCode(s.t, <-failed, "08006"); !strings.Contains(err.Message, `catalog "cluster"`) || !strings.Contains(err.Hint, "lost a worker") {
		s.t.Errorf("the error does not say what happened: %+v", err)
	}
}
