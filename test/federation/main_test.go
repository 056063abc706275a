// Package federation tests where the parts of a query run, and how the local engine behaves under strain.
package federation

import (
	"fmt"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// The tables of each catalog, as scripts with a %d for the number of customers. SQLite and PostgreSQL both take lite.
const (
	crm = `
create table customers (id int primary key, name text not null, region int, balance numeric(12,2));
insert into customers select n, 'customer ' || n, n %% 50, n * 1.25 from generate_series(1, %d) n;
create table regions (id int primary key, name text);
insert into regions select n, 'region ' || n from generate_series(0, 49) n;
analyze`
	shop = `
create table orders (id bigint primary key, customer bigint, placed date, total numeric(12,2), note text);
insert into orders select n, n / 10 + 1, date '2024-01-01' + n %% 365, n %% 997 * 0.37, 'order ' || n from generate_series(0, %d * 10 - 1) n;
create index on orders (customer);
create table items (order_id bigint, line int, quantity int);
insert into items select id, line, (id + line) %% 7 from orders, generate_series(1, 2) line;
analyze`
	lite = `
create table tags (customer bigint primary key, tag text, price decimal(6,2));
with recursive n(i) as (select 1 union all select i + 1 from n where i < %d)
insert into tags select i, 'tag ' || (i %% 9), i %% 100 from n`
)

// fixture is a gateway with the catalogs crm, shop and lite, and one PostgreSQL that has them as schemas.
type fixture struct {
	*harness.Gateway
	// whole and shop are connections straight to PostgreSQL.
	whole, shop *harness.Conn
}

func newFixture(tb testing.TB, customers int, flags ...string) fixture {
	tb.Helper()
	postgres := harness.SharedPostgres(tb)
	f := fixture{Gateway: harness.StartGateway(tb, harness.GatewayOptions{Args: flags})}
	f.whole = postgres.Connect(tb, postgres.NewDatabase(tb, "select"))
	for name, script := range map[string]string{"crm": crm, "shop": shop, "lite": lite} {
		script = fmt.Sprintf(script, customers)
		f.whole.Exec(fmt.Sprintf("create schema %[1]s; set search_path = %[1]s; %s", name, script))
		if name == "lite" {
			f.Mount(tb, name, "sqlite", harness.NewSQLite(tb, script))
			continue
		}
		database := postgres.NewDatabase(tb, script)
		if f.Mount(tb, name, "postgres", postgres.URL(database)); name == "shop" {
			f.shop = postgres.Connect(tb, database)
		}
	}
	return f
}
