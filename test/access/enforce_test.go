package access_test

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func urlOf(g *harness.Gateway, user, password, database, mode string) string {
	return (&url.URL{Scheme: "postgres", User: url.UserPassword(user, password), Host: g.Address, Path: "/" + database, RawQuery: "sslmode=" + mode}).String()
}

func logIn(t *testing.T, g *harness.Gateway, user, password string) *harness.Conn {
	t.Helper()
	conn, err := harness.Dial(t, urlOf(g, user, password, "gateway", "disable"))
	harness.Must(t, err)
	return conn
}

func refuse(t *testing.T, conn *harness.Conn, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := conn.Try(statement); err == nil || !strings.Contains(err.Error(), "42501") {
			t.Errorf("%s: got %v, want 42501", statement, err)
		}
	}
}

func TestTheCheckIsOnTheResolvedTable(t *testing.T) {
	g, admin, source := start(t)
	source.Exec("insert into orders values (7); create schema hr; create table hr.pay (a int); create sequence q")
	admin.Exec("alter role ann login; create view seen as select id from shop.orders; create view constant as select 1")
	ann := logIn(t, g, "ann", "")
	reads := []string{
		"table shop.orders", `table "shop.public".orders`, `table gateway."shop.public".orders`, "select from shop.public.orders o where false",
		"select (select 1 from shop.orders)", "select 1 where exists (select from shop.orders)", "with c as (table shop.orders) table c",
		"select 1 union all table shop.orders", "select 1 limit (table shop.orders)", "values ((table shop.orders))",
		"select * from generate_series(1, (table shop.orders))", "select sum(1) filter (where exists (table shop.orders)) over ()",
		"explain table shop.orders", "explain analyze table shop.orders", "declare c cursor with hold for table shop.orders",
		"create temp table copied as table shop.orders", "create temp view v as table shop.orders; table v",
		"create temp table mine (a int); insert into mine values (1) returning (table shop.orders)",
	}
	refuse(t, ann, reads...)
	refuse(t, ann, "copy shop.orders to stdout", "copy (table shop.orders) to stdout", "table seen", "table constant", "table pg_authid")
	admin.Exec("grant select on seen, shop.hr.pay to ann")
	ann.Expect("table seen", "7")
	refuse(t, ann, "select (table shop.orders) from seen", "table shop.hr.pay", "create temp view p as table shop.hr.pay")
	admin.Exec(`grant select on shop.orders to ann; grant usage on schema "shop.hr" to ann`)
	for _, read := range append(reads, "table shop.hr.pay") {
		ann.Exec(read)
	}
	refuse(t, ann, "insert into shop.orders values (1)", "copy shop.orders from stdin", "delete from shop.orders", "truncate shop.orders",
		"drop table shop.orders", "create table shop.public.t (a int)", "select nextval('shop.public.q')", "table shop.mixed")
	admin.Exec(`revoke usage on schema "shop.hr" from ann`)
	refuse(t, ann, "table shop.hr.pay")
	admin.Exec("revoke connect on database shop from public")
	refuse(t, ann, "table shop.orders", "use shop", "set catalog shop", "table shop.pg_catalog.pg_class")
	_, err := harness.Dial(t, urlOf(g, "ann", "", "shop", "disable"))
	harness.RequireCode(t, err, "42501")
}

func TestAPreparedStatementKeepsNoRights(t *testing.T) {
	g, admin, source := start(t)
	source.Exec("insert into orders values (7)")
	admin.Exec("create user bo; grant ann to bo; grant select on shop.orders to ann")
	bo, ctx := logIn(t, g, "bo", ""), context.Background()
	_, err := bo.Prepare(ctx, "p", "select current_user::text from shop.orders", nil)
	harness.Must(t, err)
	run := func(want string) {
		t.Helper()
		for i := range 8 {
			// A query that comes again with other constants may keep its analysis too.
			if query := fmt.Sprint("select current_user::text from shop.orders where id <> ", 10+i); want == "" {
				refuse(t, bo, query)
			} else {
				bo.Expect(query, want)
			}
			result := bo.ExecPrepared(ctx, "p", nil, nil, nil).Read()
			if want == "" {
				harness.RequireCode(t, result.Err, "42501")
			} else if harness.Must(t, result.Err); string(result.Rows[0][0]) != want {
				t.Fatalf("got %s, want %s", result.Rows[0][0], want)
			}
		}
	}
	run("bo")
	bo.Exec("set role ann")
	run("ann")
	bo.Exec("reset role")
	admin.Exec("revoke ann from bo")
	run("")
	admin.Exec("grant select on shop.orders to bo")
	run("bo")
	admin.Exec("revoke select on shop.orders from bo")
	run("")
	refuse(t, bo, "execute p")
}

func TestStatementsOfExtensions(t *testing.T) {
	g, admin, _ := start(t)
	path := filepath.Join(t.TempDir(), "d")
	admin.Exec("alter role ann login superuser; grant create on schema public to ann")
	admin.Exec("create table d using delta with (location = '" + path + "') as select 1 as a")
	ann := logIn(t, g, "ann", "")
	ann.Expect(`table delta."`+path+`"`, "1")
	admin.Exec("alter role ann nosuperuser")
	ann.Expect("show is_superuser", "off")
	refuse(t, ann, `table delta."`+path+`"`, "describe history '"+path+"'", "create table e using delta with (location = '"+path+"2') as select 1 as a",
		`convert to delta parquet."`+path+`"`, "select * from d version as of 0", "describe history d", "create temp table h as describe history d",
		"create catalog c type = sqlite connection = (url = 'file://"+path+".db')", "alter catalog shop rename to x", "drop catalog shop",
		"refresh catalog shop", "show create catalog shop", "create temp table h as show create catalog shop", "explain analyze drop catalog shop")
	admin.Exec("grant all on d to ann")
	ann.Expect("select * from d version as of 0", "1")
	ann.Exec("create temp table h as describe history d; show catalogs; show tables; describe d")
	refuse(t, ann, "vacuum d", "optimize d", "restore d to version as of 0", "create index i on d using xtable (a)", "refresh index i on d")
	ann.Exec("create table own using delta as select 1 as a")
	ann.Exec("optimize own")
}

func TestSessionsOfOthers(t *testing.T) {
	g, admin, _ := start(t)
	admin.Exec("alter role ann login; create user bo")
	ann, bo := logIn(t, g, "ann", ""), logIn(t, g, "bo", "")
	bo.Exec("select 'private'")
	const seen = "select query, state from pg_stat_activity where usename = 'bo'"
	ann.Expect(seen, "<insufficient privilege>|NULL")
	refuse(t, ann, "select pg_cancel_backend(pid) from pg_stat_activity where usename = 'bo'", "set session authorization postgres",
		"select pg_terminate_backend(pid) from pg_stat_activity where usename = 'postgres'", "select set_config('role', 'postgres', false)")
	_, err := harness.Dial(t, urlOf(g, "ann", "", "gateway", "disable")+"&role=postgres")
	harness.RequireCode(t, err, "42501")
	admin.Exec("grant bo to ann")
	ann.Expect(seen, "select 'private'|idle")
	ann.Expect("select pg_cancel_backend(pid) from pg_stat_activity where usename = 'bo'", "t")
	ann.Exec("set role bo")
	admin.Exec("drop role bo; create user bo superuser")
	ann.ExpectError("select 1", "28000")
	bo.ExpectError("select 1", "28000")
}

func TestAConstraintQuotesNoRowToARoleThatOnlyWrites(t *testing.T) {
	g, admin, source := start(t)
	const script = `create table pay (id int not null primary key check (id > 0), amount text); insert into pay values (1, 'secret');
		create table parent (id int primary key); insert into parent values (1);
		create table child (id int not null references parent on delete set null, amount text); insert into child values (1, 'secret')`
	source.Exec(script)
	admin.Exec(script + "; alter role ann login; grant update on pay, shop.pay to ann; grant select, delete on parent, shop.parent to ann")
	ann := logIn(t, g, "ann", "")
	for _, shown := range []bool{false, true} {
		for _, format := range []string{"update %spay set id = 0", "update %spay set id = null", "delete from %sparent"} {
			for _, in := range []string{"", "shop."} {
				if err := ann.ExpectError(fmt.Sprintf(format, in), "23"); strings.Contains(err.Detail, "secret") != shown {
					t.Errorf(format+": got the detail %q", in, err.Detail)
				}
			}
		}
		admin.Exec("grant select on pay, child, shop.pay, shop.child to ann")
	}
	admin.ExpectError(`alter schema "shop.public" owner to ann`, "0A000")
	admin.ExpectError(`create schema "shop.hr" authorization ann`, "0A000")
}
