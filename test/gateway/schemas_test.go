package gateway

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestSchemasOfAnotherCatalog(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "ice", "ICEBERG", "file://"+t.TempDir())
	g.Mount(t, "lake", "DELTA", "file://"+t.TempDir())
	for _, from := range []string{"gateway", "ice", "lake"} {
		conn := g.Connect(t, from)
		for _, schema := range []string{"gateway.s", "ice.s", `lake."S 1"`} {
			conn.Exec("CREATE SCHEMA " + schema)
			conn.ExpectError("CREATE SCHEMA "+schema, "42P06")
			conn.Exec("CREATE SCHEMA IF NOT EXISTS " + schema)
			conn.Exec("CREATE TABLE " + schema + ".t AS SELECT 1 AS one")
			conn.ExpectError("DROP SCHEMA "+schema+" RESTRICT", "2BP01")
			conn.Exec("DROP SCHEMA IF EXISTS " + schema + " CASCADE")
			conn.ExpectError("DROP SCHEMA "+schema, "3F000")
		}
		conn.ExpectError("CREATE SCHEMA nothing.s", "3D000")
		conn.ExpectError("CREATE SCHEMA ice.s.t", "42601")
	}
}
