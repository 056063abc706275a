package storage_test

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// withSources mounts a PostgreSQL as shop and a SQLite as crm, and returns a session on the gateway and one on shop.
func withSources(t *testing.T) (g *harness.Gateway, conn, shop *harness.Conn) {
	g, pg := harness.StartGateway(t, harness.GatewayOptions{}), harness.SharedPostgres(t)
	database := pg.NewDatabase(t, "create table orders (id int primary key, customer int, total numeric(6,2)); insert into orders values (1, 1, 5), (2, 2, 7)")
	g.Mount(t, "shop", "POSTGRES", pg.URL(database))
	g.Mount(t, "crm", "SQLITE", harness.NewSQLite(t, "create table customers (id integer, name text); insert into customers values (1, 'a'), (2, 'b')"))
	return g, g.Connect(t, "gateway"), pg.Connect(t, database)
}

func TestViewSpansCatalogs(t *testing.T) {
	g, conn, shop := withSources(t)
	conn.Exec(`create table rates as select 2 as rate;
		create view spent as select c.name, o.*, total * rate as doubled from crm.customers c join shop.orders o on o.customer = c.id, rates;
		create materialized view kept as table spent`)
	shop.Exec("delete from orders where id = 1; alter table orders add note text")
	conn = restart(t, g)
	conn.Expect("table spent", "b|2|2|7.00|14.00")
	conn.Expect("select count(*) from kept", "2")
	conn.Expect("refresh materialized view kept; select count(*) from kept", "1")
	conn.Expect("use shop; select name from gateway.public.spent", "b")

	shop.Exec("alter table orders alter total type float8")
	conn.ExpectError("refresh catalog shop; table gateway.public.spent", "42P16")
	conn.Exec("use gateway; drop catalog shop")
	conn.ExpectError("table spent", "")
	conn.Expect("select count(*) from kept", "1")
}

func TestTransactionWritesToOneCatalog(t *testing.T) {
	_, conn, shop := withSources(t)
	conn.Exec("create table saved as table shop.orders")
	conn.ExpectError("delete from saved; delete from shop.orders", "25000")
	conn.ExpectError("create table shop.public.made (); drop table saved", "25000")
	conn.ExpectError("drop table saved, shop.orders", "25000")
	conn.Expect("select count(*) from saved", "2")

	conn.Exec(`begin; create temp table changes on commit drop as select id, length(name) * 10 as total from crm.customers;
		update shop.orders o set total = c.total + s.total from changes c join saved s using (id) where c.id = o.customer;
		create table shop.public.names as select name from crm.customers`)
	shop.ExpectError("table names", "42P01")
	conn.Exec("commit")
	shop.Expect("select sum(total), (select count(*) from names) from orders", "32.00|2")

	conn.Exec("merge into saved s using shop.orders o on o.id = s.id when matched then update set total = o.total")
	conn.Expect("select sum(total) from saved", "32.00")
	conn.Exec("alter catalog shop set (read_only = true)")
	conn.ExpectError("drop table shop.names", "25006")
}
