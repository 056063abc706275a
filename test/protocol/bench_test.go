package protocol

import (
	"context"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// BenchmarkRoundTrip measures what a statement costs before it reads any table.
func BenchmarkRoundTrip(b *testing.B) {
	for _, target := range []struct {
		name   string
		server harness.Server
	}{
		{"gateway", harness.StartGateway(b, harness.GatewayOptions{}).Server},
		{"postgres", harness.SharedPostgres(b).Server},
	} {
		conn, ctx := target.server.Connect(b, "postgres"), context.Background()
		_, err := conn.Prepare(ctx, "next", "select $1::int + 1", nil)
		harness.Must(b, err)
		b.Run(target.name+"/simple", func(b *testing.B) {
			for b.Loop() {
				harness.Must(b, conn.PgConn.Exec(ctx, "select 1").Close())
			}
		})
		b.Run(target.name+"/prepared", func(b *testing.B) {
			for b.Loop() {
				harness.Must(b, conn.ExecPrepared(ctx, "next", [][]byte{[]byte("1")}, nil, nil).Read().Err)
			}
		})
	}
}

// BenchmarkFetch reads a million rows through a cursor, at a source and through the gateway.
func BenchmarkFetch(b *testing.B) {
	gateway := harness.StartGateway(b, harness.GatewayOptions{})
	name := mount(b, gateway, "create table t as select n, md5(n::text), n / 100.0 as price, now() from generate_series(1, 1000000) n")
	direct, through := harness.SharedPostgres(b).Connect(b, name), gateway.Connect(b, name)
	for _, kind := range []string{"no scroll", "scroll"} {
		read := func(conn *harness.Conn) time.Duration {
			started := time.Now()
			conn.Exec("begin; declare c " + kind + " cursor for select * from t")
			for range 100 {
				harness.Must(b, conn.PgConn.Exec(b.Context(), "fetch 10000 c").Close())
			}
			conn.Exec("commit")
			return time.Since(started)
		}
		b.Run(kind, func(b *testing.B) {
			var theirs, ours time.Duration
			for b.Loop() {
				theirs, ours = theirs+read(direct), ours+read(through)
			}
			b.ReportMetric(float64(ours)/float64(theirs), "x-postgres")
			b.ReportMetric(gateway.PeakMiB(), "peak-MiB")
		})
	}
}
