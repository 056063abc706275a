package gateway

import (
	"context"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestCatalogStatements(t *testing.T) {
	g := start(t)
	first := harness.NewSQLite(t, "create table t (id integer not null, label text); insert into t values (1, 'first'); create table u (n integer)")
	second := harness.NewSQLite(t, "create table t (label text); insert into t values ('second')")
	conn, other := g.Connect(t, "gateway"), g.Connect(t, "gateway")

	conn.Expect("create catalog App type = SQLite connection = (Url = '"+first+"' metadata_ttl = 600); select label from app.t", "first")
	other.Expect("show catalogs", "app|sqlite|sql\ngateway|warehouse|builtin")
	other.Expect(`show catalogs like '_p%'`, "app|sqlite|sql")
	other.Expect("show schemas", "public")
	other.Expect("show schemas from app", "main")
	other.Expect("show tables", "")
	other.Expect("show tables from app.main", "t\nu")
	other.Expect("show tables in app like 'u'", "u")
	other.Expect("describe app.t", "id|bigint|NO\nlabel|text|YES")
	if listed := other.Exec("show extensions"); !strings.HasPrefix(listed, "catalogs|parser (CREATE CATALOG, ") ||
		!strings.Contains(listed, "SET CATALOG), strategy catalog statements\ndelta|") {
		t.Errorf("show extensions: got %s", listed)
	}

	_, statement, _ := strings.Cut(conn.Exec("show create catalog app"), "|")
	conn.Exec("drop catalog app")
	other.ExpectError("select * from app.main.t", "3D000")
	conn.Exec(statement)
	conn.Exec("alter catalog app set (url = '" + second + "'); alter catalog app rename to \"New One\"; refresh catalog \"New One\"")
	other.Expect(`select label from "New One".t`, "second")
	other.Expect(`show create catalog "New One"`, `New One|CREATE CATALOG "New One" TYPE = SQLITE CONNECTION = (METADATA_TTL = '600', URL = '`+second+`')`)

	conn.Exec(`create catalog if not exists "New One" type = sqlite connection = (url = 'file:///absent'); drop catalog if exists app`)
	if len(conn.Notices) != 2 {
		t.Errorf("got the notices %v", conn.Notices)
	}

	listed := conn.ExecParams(context.Background(), "show catalogs like 'gate%'", nil, nil, nil, []int16{1}).Read()
	if listed.Err != nil || len(listed.Rows) != 1 || listed.FieldDescriptions[0].Name != "name" {
		t.Errorf("in the extended protocol: %+v", listed)
	}
}

func TestCatalogErrors(t *testing.T) {
	g := start(t)
	url := harness.NewSQLite(t, "create table t (n integer)")
	g.Mount(t, "app", "sqlite", url)
	conn, connection := g.Connect(t, "gateway"), " type = sqlite connection = (url = '"+url+"')"
	for _, test := range []struct{ query, code, says string }{
		{"create catalog app" + connection, "42P04", "already exists"},
		{`create catalog "a.b"` + connection, "42602", "dot"},
		{"create catalog pg_catalog" + connection, "42939", "reserved"},
		{"create catalog c type = oracle", "42704", "postgres, sqlite"},
		{"create catalog c type = sqlite", "22023", `needs the option "url"`},
		{"create catalog c type = sqlite connection = (uri = 'x')", "22023", "url, "},
		{"create catalog c type = sqlite connection = (url = 'x')", "22023", "file:///"},
		{"create catalog c type = sqlite connection = (url = 'x', URL = 'y')", "42601", "more than once"},
		{"create catalog c type = postgres connection = (url = 'postgres://u:********@127.0.0.1:1/d')", "22023", "masked"},
		{"create catalog c kind = sqlite", "42601", `at or near "kind"`},
		{"alter catalog app set (url = 'x')", "22023", "file:///"},
		{"alter catalog app rename to gateway", "42P04", "already exists"},
		{"drop catalog apq", "3D000", `Perhaps you meant the catalog "app"`},
		{"drop catalog gateway", "55000", "built in"},
		{"drop catalog app; selec", "42601", "selec"},
		{"begin; drop catalog app", "25001", "DROP CATALOG cannot run inside a transaction block"},
		{"set transaction read only; drop catalog app", "25006", "read-only"},
		{"show tables from app.mian", "3F000", `"main"`},
		{`show catalogs like 'a\'`, "22025", "escape"},
		{"show tables.size", "42704", "tables.size"},
		{"describe story t", "42601", "describe"},
	} {
		failure := conn.ExpectError(test.query, test.code)
		if all := failure.Message + failure.Detail + failure.Hint; !strings.Contains(all, test.says) {
			t.Errorf("%s: %q does not say %q", test.query, all, test.says)
		}
		conn.Exec("rollback")
	}
	conn.Expect("show catalogs", "app|sqlite|sql\ngateway|warehouse|builtin")
	conn.Expect("select count(*) from app.t", "0")
}

func TestPasswordsAreNotShown(t *testing.T) {
	const marker = "marker-pw"
	g := start(t)
	address, err := harness.FreeAddress()
	harness.Must(t, err)
	conn, url := g.Connect(t, "gateway"), "postgres://u:"+marker+"@"+address+"/d"
	var shown []string
	for _, query := range []string{
		"create catalog a type = postgres connection = (url = '" + url + "?password=" + marker + "', password = '" + marker + "')",
		"show create catalog a",
		"select * from a.public.t",
		"create catalog b type = postgres connection = (url '" + url + "')",
		"create catalog b type = postgres connection '" + url + "'",
		"create catalog b type = postgres connection = (url = '" + url,
		"create catalog b type = postgres connection = (url = '" + url + "%zz')",
		"create catalog b type = sqlite connection = (url = '" + url + "')",
	} {
		rows, err := conn.Try(query)
		if shown = append(shown, rows); err != nil {
			failure := harness.RequireCode(t, err, "")
			shown = append(shown, failure.Message, failure.Detail, failure.Hint)
		}
	}
	for _, notice := range conn.Notices {
		shown = append(shown, notice.Message, notice.Detail)
	}
	all := strings.Join(shown, "\n") + g.Log()
	if strings.Contains(all, marker) || !strings.Contains(all, "postgres://u:********@") {
		t.Errorf("got:\n%s", all)
	}
}

func TestCatalogsSurviveKill(t *testing.T) {
	g := start(t)
	mountPostgres(t, g, "sales", "create table orders (customer int, total numeric(8,2)); insert into orders values (1, 1.10), (1, 2.20), (2, 5)")
	mountPostgres(t, g, "old", "create table customers (id int, name text); insert into customers values (1, 'a'), (2, 'b')")
	g.Mount(t, "gone", "sqlite", harness.NewSQLite(t, "create table t (n integer)"))
	g.Connect(t, "gateway").Exec("alter catalog old rename to crm; drop catalog gone")

	harness.Must(t, g.Stop(syscall.SIGKILL))
	harness.Must(t, g.Start())
	conn := g.Connect(t, "gateway")
	conn.Expect("show catalogs", "crm|postgres|sql\ngateway|warehouse|builtin\nsales|postgres|sql")
	conn.Expect("select name, sum(total) from sales.orders join crm.customers on id = customer group by name order by name", "a|3.30\nb|5.00")
}

func TestPreparedStatementFollowsItsTable(t *testing.T) {
	g := start(t)
	source := mountPostgres(t, g, "src", "create table t (n int); insert into t values (1)")
	conn, ctx := g.Connect(t, "gateway"), context.Background()
	for name, query := range map[string]string{"all": "select * from src.t", "one": "select n from src.t"} {
		_, err := conn.Prepare(ctx, name, query, nil)
		harness.Must(t, err)
	}
	source.Exec("alter table t add label text")
	conn.Exec("refresh catalog src")
	harness.Must(t, conn.ExecPrepared(ctx, "one", nil, nil, nil).Read().Err)
	if failure := harness.RequireCode(t, conn.ExecPrepared(ctx, "all", nil, nil, nil).Read().Err, "0A000"); failure.Routine != "RevalidateCachedQuery" {
		t.Errorf("got %+v", failure)
	}
}
