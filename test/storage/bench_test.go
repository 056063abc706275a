package storage_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// durablePeer is a PostgreSQL that syncs its commits, as the gateway does.
func durablePeer(b *testing.B) *harness.Conn {
	settings := []string{"fsync=on", "full_page_writes=on", "synchronous_commit=on"}
	return harness.StartPostgres(b, harness.PostgresOptions{Settings: settings}).Connect(b, "postgres")
}

func timed(work func()) float64 {
	started := time.Now()
	work()
	return time.Since(started).Seconds()
}

// BenchmarkLoad copies 10 million rows into a table, and makes another from that.
func BenchmarkLoad(b *testing.B) {
	file, err := os.Create(filepath.Join(b.TempDir(), "rows.csv"))
	harness.Must(b, err)
	defer file.Close()
	out := bufio.NewWriter(file)
	for i := range 10_000_000 {
		fmt.Fprintf(out, "%d,%d,%d.%02d,2024-%02d-%02d,note %x\n", i, i*7919%100003, i%9973, i%100, 1+i%12, 1+i%28, uint32(i)*2654435761)
	}
	harness.Must(b, out.Flush())
	harness.Must(b, file.Sync()) // or writing it back would slow the first to load it
	load := func(conn *harness.Conn) (copying, creating float64) {
		conn.Exec("create table t (id bigint, customer int, total numeric(10,2), day date, note text)")
		defer conn.Exec("drop table t, u")
		copying = timed(func() {
			_, err := conn.CopyFrom(b.Context(), io.NewSectionReader(file, 0, 1<<62), "copy t from stdin (format csv)")
			harness.Must(b, err)
		})
		return copying, timed(func() { conn.Exec("create table u as select * from t") })
	}
	g, peer := harness.StartGateway(b, harness.GatewayOptions{}), durablePeer(b)
	for b.Loop() {
		copying, creating := load(g.Connect(b, "gateway"))
		peerCopying, peerCreating := load(peer)
		b.ReportMetric(copying/peerCopying, "copy-x-postgres")
		b.ReportMetric(creating/peerCreating, "create-x-postgres")
		b.Logf("COPY %.1f s against %.1f s, CREATE TABLE AS %.1f s against %.1f s", copying, peerCopying, creating, peerCreating)
	}
	b.ReportMetric(g.PeakMiB(), "peak-MiB")
}

// BenchmarkSingleRowInserts commits 100,000 rows one by one, with keys in no order.
func BenchmarkSingleRowInserts(b *testing.B) {
	const tenth = 10_000
	insert := func(conn *harness.Conn) (first, last, all float64) {
		conn.Exec("drop table if exists t; create table t (id bigint primary key, note text)")
		for part := range 10 {
			last = timed(func() {
				for i := part * tenth; i < (part+1)*tenth; i++ {
					conn.Exec(fmt.Sprintf("insert into t values (%d, 'note %d')", uint32(i)*2654435761, i))
				}
			})
			if all += last; part == 0 {
				first = last
			}
		}
		return first, last, all
	}
	g, peer := harness.StartGateway(b, harness.GatewayOptions{}), durablePeer(b)
	for b.Loop() {
		first, last, all := insert(g.Connect(b, "gateway"))
		_, _, peerAll := insert(peer)
		b.ReportMetric(last/first, "last-x-first")
		b.ReportMetric(all/peerAll, "x-postgres")
		b.ReportMetric(float64(len(dataFiles(g))), "files")
	}
}
