package clients

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// A tool that knows one database reaches a mounted schema by its dotted name.
func TestMountedSchemasFromTheDefaultCatalog(t *testing.T) {
	t.Parallel()
	pg, gateway := harness.SharedPostgres(t), harness.StartGateway(t, harness.GatewayOptions{})
	gateway.Mount(t, "sales", "POSTGRES", pg.URL(pg.NewDatabase(t, fixture)))
	gateway.Mount(t, "crm", "SQLITE", harness.NewSQLite(t, "create table notes (customer integer primary key, note text); insert into notes values (2, 'call back')"))
	conn := gateway.Connect(t, "gateway")
	harness.Eventually(t, "the mounted schemas are listed", func() bool {
		return conn.Exec("select count(*) from pg_namespace where nspname in ('sales.shop', 'crm.main')") == "2"
	})
	const want = `['Mixed Case', 'customers', 'orders'] ['notes']
['customer'] [('Bjørn', 'call back')]
[10.5, 4.25, 100.0]
`
	if got := (target{gateway.Server, "gateway"}).run(t, python(t, "across_catalogs.py")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
