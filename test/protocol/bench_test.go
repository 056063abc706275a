package protocol

import (
	"context"
	"testing"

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
