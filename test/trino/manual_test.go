package trino_test

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestExamplesRun(t *testing.T) {
	c, g := shared(t), harness.StartGateway(t, harness.GatewayOptions{})
	memory, source, conn := c.NewCatalog(t, "memory"), c.Connect(t), g.Connect(t, "gateway")
	for schema, table := range map[string]string{"sales": "orders", "stock": "items"} {
		source.Exec("CREATE SCHEMA " + memory + "." + schema)
		source.Exec("CREATE TABLE " + memory + "." + schema + "." + table + " (sku integer)")
	}
	conn.RunExamples("docs/trino.md", "127.0.0.1:8443/hive/sales", c.SecureAddress+"/"+memory+"/sales?sslrootcert="+c.CertificateFile, "reader", "tester", "…", c.Password)
	conn.Exec("DROP CATALOG cluster")
	g.Mount(t, "sales", "delta", "file://"+t.TempDir())
	g.Mount(t, "shop", "postgres", harness.SharedPostgres(t).URL("postgres"))
	conn.RunExamples("docs/scaling.md", "127.0.0.1:8080", c.Address)
}
