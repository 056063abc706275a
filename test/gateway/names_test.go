package gateway

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// namesFixture mounts tables that each hold their own name.
func namesFixture(t *testing.T) (*harness.Gateway, *harness.Conn) {
	g := start(t)
	script := `create schema sales; create schema "DB"; create schema "a.b"; create schema lite;`
	for _, table := range []string{
		"public.orders", "sales.orders", "sales.refunds", `"DB"."Client"`, `"a.b".nested`, "lite.t", "public.pg_mine",
		`public."Twin"`, `public."TWIN"`, `public."Exact"`, "public.exact",
	} {
		script += "create table " + table + " as select '" + table + "' as name;"
	}
	source := mountPostgres(t, g, "shop", script)
	g.Mount(t, "lite", "sqlite", harness.NewSQLite(t, "create table t (name text); insert into t values ('main.t')"))
	return g, source
}

func TestNamesResolve(t *testing.T) {
	g, _ := namesFixture(t)
	for _, test := range []struct{ setup, name, want string }{
		{"", "shop.sales.orders", "sales.orders"},
		{"", "shop.orders", "public.orders"},
		{"", "lite.t", "main.t"},
		{"", `"shop.sales".orders`, "sales.orders"},
		{"", `gateway."shop.sales".orders`, "sales.orders"},
		{"", `shop."a.b".nested`, `"a.b".nested`},
		{"", `"shop.a.b".nested`, `"a.b".nested`},
		{"", "shop.db.client", `"DB"."Client"`},
		{"", "shop.exact", "public.exact"},
		{"", `shop."Exact"`, `public."Exact"`},
		{`set search_path = "shop.sales"`, "orders", "sales.orders"},
		{"use shop", "orders", "public.orders"},
		{"use shop", "pg_mine", "public.pg_mine"},
		{"use shop", "lite.t", "lite.t"},
		{"use shop", "lite.main.t", "main.t"},
		{"use shop; use lite", "t", "lite.t"},
		{"use shop; use catalog lite", "t", "main.t"},
		{"use lite", `"shop.sales".orders`, "sales.orders"},
		{"use shop.sales", "orders", "sales.orders"},
		{"use shop.sales; set catalog shop", "orders", "sales.orders"},
		{"use shop.sales; set catalog 'lite'; set catalog shop", "orders", "public.orders"},
		{"use lite; set search_path = x; reset search_path", "t", "main.t"},
		{"use shop; set search_path = absent, public, sales", "orders", "public.orders"},
		{"use shop; set search_path = absent, public, sales", "refunds", "sales.refunds"},
		{"use shop; commit; begin; use lite; rollback", "orders", "public.orders"},
	} {
		conn := g.Connect(t, "gateway")
		conn.Exec(test.setup)
		if got, err := conn.Try("select name from " + test.name); got != test.want {
			t.Errorf("%s; %s: got %q, %v; want %q", test.setup, test.name, got, err, test.want)
		}
		conn.Close()
	}
	g.Connect(t, "gateway").Expect("select shop.sales.orders.name from shop.sales.orders", "sales.orders")
}

func TestNamesThatDoNotResolve(t *testing.T) {
	g, _ := namesFixture(t)
	conn := g.Connect(t, "shop")
	for _, test := range []struct{ name, code, message, hint string }{
		{"ordres", "42P01", `relation "ordres" does not exist`, `Perhaps you meant the table "orders".`},
		{`"ORDERS"`, "42P01", `relation "ORDERS" does not exist`, `Perhaps you meant the table "orders".`},
		{"saless.orders", "42P01", `relation "saless.orders" does not exist`, `Perhaps you meant the schema "sales".`},
		{"shpo.orders", "42P01", `relation "shpo.orders" does not exist`, `Perhaps you meant the catalog "shop".`},
		{"shpo.sales.orders", "3D000", `catalog "shpo" does not exist`, `Perhaps you meant the catalog "shop".`},
		{`gateway."shop.salse".orders`, "42P01", `relation "gateway.shop.salse.orders" does not exist`, `Perhaps you meant the schema "sales".`},
		{"twin", "42P01", `relation "twin" does not exist`, `Perhaps you meant the table "TWIN".`},
		{"unlike_anything", "42P01", `relation "unlike_anything" does not exist`, ""},
	} {
		if got := conn.ExpectError("select * from "+test.name, test.code); got.Message != test.message || got.Hint != test.hint {
			t.Errorf("%s: got %q, hint %q", test.name, got.Message, got.Hint)
		}
	}
	for _, name := range []string{"pg_nothing", "pg_catalog.nothing", "tables", "shop.information_schema.nothing"} {
		conn.ExpectError("select * from "+name, "42P01")
	}
}

func TestNewNamesResolveAtOnce(t *testing.T) {
	g, source := namesFixture(t)
	conn := g.Connect(t, "shop")
	conn.Expect("set search_path = fresh, public; select name from orders", "public.orders")
	source.Exec("create schema fresh; create table fresh.orders as select 'fresh' as name")
	conn.Expect("select name from orders", "fresh")
	source.Exec("alter table fresh.orders add added int default 7")
	conn.Expect("select added from orders", "7")
	conn.ExpectError("select absent from orders", "42703")
}

func TestCurrentCatalog(t *testing.T) {
	g, _ := namesFixture(t)
	const where = "select current_database(), current_schema()"
	g.Connect(t, "postgres").Expect(where, "gateway|public")
	conn, other := g.Connect(t, "lite"), g.Connect(t, "lite")
	conn.Expect(where, "lite|main")
	conn.Expect("use shop.sales; reset all; "+where, "shop|public")
	other.Expect(where, "lite|main")
	conn.Exec("discard all")
	conn.Expect(where, "lite|main")

	other.Exec("use gateway; drop catalog lite")
	conn.ExpectError("select * from t", "3D000")
	conn.Expect("select name from shop.orders", "public.orders")
	conn.Expect("use shop; "+where, "shop|public")
}
