package operations_test

import (
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const orders = "create table orders as select n as id, 'abc'::text as note from generate_series(1, 5000) n;"

func TestQueriesShowWhatEachSourceGave(t *testing.T) {
	g, conn := start(t)
	mountShop(t, g, orders)
	conn.Exec("create table kept as select generate_series(1, 10) as id")
	const last = "select state, rows_sent, rows_read, %s from gateway.queries where state <> 'running' order by id desc limit 1"
	expect := func(query, columns, want string) {
		t.Helper()
		_, _ = conn.Try(query) // the view tells how it went
		conn.Expect(strings.Replace(last, "%s", columns, 1), want)
	}
	for range 3 { // a repeated query takes a shorter way
		expect("select note from shop.orders where id <= 4", "sources", `finished|4|4|{"shop": {"rows": 4, "bytes": 12}}`)
	}
	expect("select count(*) from shop.orders join kept using (id)", "sources #> '{gateway,rows}', bytes_read > 0, query",
		"finished|1|20|10|t|select count(*) from shop.orders join kept using (id)")
	expect("select 1 / 0", "sqlstate, error, user_name, catalog, pid = pg_backend_pid()", "failed|0|0|22012|division by zero|postgres|gateway|t")
	expect("selec 1", "sqlstate, query", "failed|0|0|42601|NULL")
	expect("select 'a"+strings.Repeat("é", 5000)+"'", "octet_length(query) between 4000 and 4100", "finished|1|0|t")
	conn.Expect("select rows_read from gateway.catalogs where name = 'shop'", "22")

	conn.Exec(strings.Repeat("select 1;", 1200))
	conn.Expect("select state, count(*) from gateway.queries group by 1 order by 1", "finished|1000\nrunning|1")
}

func TestProgressShowsWhileAQueryRuns(t *testing.T) {
	g, conn := start(t)
	source := mountShop(t, g, `create view gated as select n from generate_series(1, 100000) n
		union all select 0 from pg_advisory_xact_lock_shared(1)`)
	conn.Exec("create table kept as select 1 as n")
	for _, query := range []string{"select * from shop.gated", "select count(*) from shop.gated full join kept using (n)"} {
		source.Exec("select pg_advisory_lock(1)")
		running := background(g.Connect(t, "gateway"), query)
		const progress = "select state, (sources #> '{shop,rows}')::int > 50000 from gateway.queries where query = "
		await(t, conn, progress+"'"+query+"'", "running|t")
		source.Exec("select pg_advisory_unlock(1)")
		harness.Must(t, <-running)
		conn.Expect(progress+"'"+query+"'", "finished|t")
	}
}

func TestAPreparedStatementCountsOncePerRun(t *testing.T) {
	_, conn := start(t)
	_, err := conn.Prepare(t.Context(), "p", "select $1::int", nil)
	harness.Must(t, err)
	for range 2 {
		harness.Must(t, conn.ExecPrepared(t.Context(), "p", [][]byte{[]byte("7")}, nil, nil).Read().Err)
	}
	conn.Exec("begin; declare c cursor for select generate_series(1, 10); fetch 2 from c; commit")
	conn.Expect("select state, count(*) from gateway.queries where query like '%$1::int' or state = 'running' group by 1 order by 1", "finished|2\nrunning|1")
}

func TestRolesSeeOnlyTheirOwnTexts(t *testing.T) {
	g, conn := start(t)
	conn.Exec("create user ann; create user bob; create user lead in role ann")
	_, _ = loginAs(t, g, "ann").Try("select 'private'::int") // its error quotes it too
	const seen = "select query, error is null, rows_sent is null from gateway.queries where user_name = 'ann' order by id limit 1"
	const shown, hidden = "select 'private'::int|f|f", "<insufficient privilege>|t|t"
	for role, want := range map[string]string{"postgres": shown, "ann": shown, "lead": shown, "bob": hidden} {
		loginAs(t, g, role).Expect(seen, want)
	}
	conn.Exec("create view spied as select * from gateway.queries; grant select on spied to bob")
	loginAs(t, g, "bob").Expect("select distinct query from spied where user_name = 'ann'", "<insufficient privilege>")
	conn.Exec("drop user ann; create user ann")
	loginAs(t, g, "ann").Expect(seen, hidden)
}

func TestNoTableHidesTheViews(t *testing.T) {
	_, conn := start(t)
	conn.Exec("create table queries as select 'mine' as query")
	conn.Expect("select q.query, p.query from queries q, gateway.public.queries p", "mine|mine")
	conn.Expect("select queries.state from gateway.queries where pid = pg_backend_pid() order by id desc limit 1", "running")
	for _, statement := range []string{"create table gateway.catalogs (a int)", "drop table gateway.queries", "delete from gateway.queries"} {
		conn.ExpectError(statement, "42501")
	}
	conn.Expect("table gateway.queries limit 0; table queries", "mine")
}

func TestHealthNeverWaitsForASource(t *testing.T) {
	t.Parallel()
	g, conn := start(t)
	postgres := harness.SharedPostgres(t)
	proxy := harness.StartProxy(t, postgres.Address)
	g.Mount(t, "shop", "postgres", harness.Server{Address: proxy.Address}.URL("postgres"))
	g.Mount(t, "missing", "postgres", postgres.URL("none"))
	conn.Exec("create user ann")
	const health = "select name, type, origin, health, latency is null from gateway.catalogs"
	await(t, conn, health, "gateway|warehouse|builtin|up|f\nmissing|postgres|sql|down|t\nshop|postgres|sql|up|f")
	const reason = "select error from gateway.catalogs where name = 'missing'"
	conn.Expect(reason, `could not connect to catalog "missing": database "none" does not exist`)
	loginAs(t, g, "ann").Expect(reason, "<insufficient privilege>")

	// Even a session whose current catalog hangs gets answers while the check is under way.
	inside := g.Connect(t, "shop")
	proxy.Freeze()
	const ofShop = "select health from gateway.catalogs where name = 'shop'"
	await(t, inside, ofShop+" and checked < clock_timestamp() - interval '2 seconds'", "up")
	await(t, inside, ofShop, "down")
	if up, found := g.Metrics(t)[`pgweir_catalog_up{catalog="shop",type="postgres"}`]; !found || up != 0 {
		t.Error("the metrics do not say that the catalog is down")
	}
	proxy.Thaw()
	await(t, inside, ofShop, "up")
	harness.Must(t, g.AwaitOutput(`msg="a catalog is up again" catalog=shop`))
}
