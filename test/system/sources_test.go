package system

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// newSource makes a database, and returns a relay to it with the database's name.
func newSource(t *testing.T, script string) (*relay, string) {
	server := harness.SharedPostgres(t)
	return startRelay(t, server.Server), server.NewDatabase(t, script)
}

func requireText(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), text) {
			t.Errorf("%q is not in:\n%s", text, output)
		}
	}
}

func TestFiltersReachTheSource(t *testing.T) {
	script := "CREATE TABLE one_table (id int PRIMARY KEY, a text DEFAULT 'x', parent int REFERENCES one_table); CREATE SCHEMA bulk;"
	for i := range 50 {
		script += fmt.Sprintf("CREATE TABLE other_%[1]d (unread int PRIMARY KEY); CREATE TABLE bulk.far_%[1]d (unread int);", i)
	}
	source, database := newSource(t, script)
	g := harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "shop", "POSTGRES", source.URL(database))
	for _, test := range []struct{ command, shows, spared string }{
		{`\d one_table`, "one_table_pkey", "other_"},
		{`\d+ public.one_table`, "'x'::text", "other_"},
		{`\dt`, "other_49", "unread"},
		{`\dt public.*`, "other_49", "far_"},
		{`SELECT column_name FROM information_schema.columns WHERE table_name = 'one_table';`, "id", "other_"},
		{`SELECT attname FROM pg_attribute WHERE attrelid = 'one_table'::regclass;`, "id", "other_"},
		{`SELECT attname FROM pg_attribute a, pg_class c, pg_namespace n WHERE c.oid = attrelid AND n.oid = relnamespace AND relname LIKE 'one_table';`, "id", "unread"},
		{`SELECT attname FROM pg_namespace n JOIN pg_class c ON n.oid = relnamespace JOIN pg_attribute ON attrelid = c.oid
			JOIN (SELECT 'one_table'::regclass::int AS oid UNION ALL SELECT 1259) v ON v.oid = c.oid;`, "parent", "other_"},
		{`SELECT tablename FROM pg_tables WHERE schemaname ILIKE 'BULK';`, "far_49", "other_"},
		{`SELECT typname FROM pg_type WHERE oid = 23;`, "int4", "one_table"},
	} {
		source.count("")
		requireText(t, psql(t, g.URL("shop"), test.command), test.shows)
		if n := source.count(test.spared); n > 0 {
			t.Errorf("%s: the source sent %q %d times", test.command, test.spared, n)
		}
	}
	// Details of many tables are read in a few calls, each of which ends with a row count.
	for _, command := range []string{"SELECT pg_get_indexdef(oid) FROM (SELECT oid FROM pg_class ORDER BY oid DESC) c;", `\dp`, `\dt+`} {
		requireText(t, psql(t, g.URL("shop"), command), "other_49")
		if calls := source.count("SELECT "); calls == 0 || calls > 50 {
			t.Errorf("%s: the source was asked %d times about 51 tables", command, calls)
		}
	}
}

func TestAliasesAndOtherCatalogs(t *testing.T) {
	source, database := newSource(t, read(t, "fixture.sql"))
	g := harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "shop", "POSTGRES", source.URL(database))
	g.Mount(t, "crm", "SQLITE", harness.NewSQLite(t, `
		CREATE TABLE People (id integer PRIMARY KEY, mail text NOT NULL UNIQUE, n int DEFAULT 3);
		CREATE TABLE calls (person integer REFERENCES People ON DELETE CASCADE, at text); CREATE INDEX by_time ON calls (at DESC);`))
	conn := g.Connect(t, "gateway")
	conn.Expect("SELECT datname FROM pg_database ORDER BY 1", "crm\ngateway\nshop")
	conn.Expect("SELECT nspname FROM pg_namespace WHERE nspname LIKE '%.%' ORDER BY 1", "crm.main\nshop.public\nshop.sales")
	conn.Expect("SELECT table_catalog, column_name FROM information_schema.columns WHERE table_schema = 'shop.public' AND table_name = 'one_table'", "gateway|a\ngateway|b")
	conn.Expect("SELECT table_catalog, table_schema FROM shop.information_schema.tables WHERE table_name = 'orders'", "shop|sales")
	conn.Expect("SELECT obj_description(oid), oid::regclass FROM shop.pg_catalog.pg_class WHERE relname = 'customers'", `People who buy|"shop.public".customers`)
	conn.Expect(`SELECT 'shop.sales.orders'::regclass = '"shop.sales".orders'::regclass, 'crm.people'::regclass`, `t|"crm.main"."People"`)
	conn.Expect("SELECT count(*) FROM crm.pg_catalog.pg_class WHERE oid = 'shop.sales.orders'::regclass", "0")
	requireText(t, psql(t, g.URL("gateway"), `\d+ "shop.public".customers`), "Where to write", `TABLE ""shop.sales".orders" CONSTRAINT`)
	requireText(t, psql(t, g.URL("crm"), `\d calls`), `"by_time" btree (at DESC)`, `FOREIGN KEY (person) REFERENCES "People"(id) ON DELETE CASCADE`)
	requireText(t, psql(t, g.URL("crm"), `\d "People"`), `"People_pkey" PRIMARY KEY, btree (id)`, "UNIQUE CONSTRAINT, btree (mail)", "Referenced by")

	// An oid would mean another object at the source.
	conn.ExpectError("CREATE TABLE shop.copied AS SELECT oid::regclass FROM pg_class", "0A000")
	conn.Exec("CREATE TABLE shop.copied AS SELECT oid::regclass::text FROM pg_class WHERE relname = 'calls'")
	conn.Expect("TABLE shop.copied", `"crm.main".calls`)

	const listed = "SELECT tablename FROM pg_tables WHERE schemaname = 'shop.public' AND tablename LIKE 'new%' ORDER BY 1"
	conn.Exec("CREATE TABLE shop.new_here (a int)")
	conn.Expect(listed, "new_here")
	source.Connect(t, database).Exec("CREATE TABLE new_there (a int)")
	harness.Eventually(t, "the listing has the source's new table", func() bool { return conn.Exec(listed) == "new_here\nnew_there" })
	conn.Exec("DROP CATALOG shop")
	conn.Expect(listed, "")
}

func TestOIDsAreStable(t *testing.T) {
	source, database := newSource(t, read(t, "fixture.sql"))
	g := harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "shop", "POSTGRES", source.URL(database))
	g.Mount(t, "twin", "POSTGRES", source.URL(database))
	g.Mount(t, "crm", "SQLITE", harness.NewSQLite(t, "CREATE TABLE a (id integer PRIMARY KEY); CREATE TABLE b (n int UNIQUE)"))
	conn := g.Connect(t, "gateway")
	conn.Exec(read(t, "fixture.sql"))
	const objects = `(SELECT oid, relname FROM pg_class UNION ALL SELECT oid, nspname FROM pg_namespace
		UNION ALL SELECT oid, conname FROM pg_constraint UNION ALL SELECT oid, datname FROM pg_database) o`
	conn.Expect("SELECT count(*) - count(DISTINCT oid), max(oid::int8) < 2^31 FROM "+objects, "0|t")
	before, renamed := conn.Exec("SELECT * FROM "+objects+" ORDER BY 1"), conn.Exec("SELECT 'shop.one_table'::regclass::oid")

	harness.Must(t, g.Stop(syscall.SIGTERM))
	harness.Must(t, g.Start())
	conn = g.Connect(t, "gateway")
	conn.Expect("SELECT "+renamed+"::regclass", `"shop.public".one_table`)
	conn.Expect("SELECT * FROM "+objects+" ORDER BY 1", before)
	conn.Exec("ALTER TABLE shop.one_table RENAME TO renamed")
	conn.Expect("SELECT 'shop.renamed'::regclass::oid", renamed)
}

func TestDeadSourcesSpareOtherCatalogs(t *testing.T) {
	hanging, database := newSource(t, "CREATE TABLE distant (a int)")
	g := harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "slow", "POSTGRES", hanging.URL(database))
	stopped := harness.StartPostgres(t, harness.PostgresOptions{})
	g.Mount(t, "down", "POSTGRES", stopped.URL("postgres"))
	stopped.Close()
	conn := g.Connect(t, "gateway")
	conn.Exec("CREATE TABLE near (a int); CREATE VIEW seen AS TABLE near")

	thaw := hanging.freeze(t)
	requireText(t, psql(t, g.URL("gateway"), `\dt *.*`), "near")
	requireText(t, psql(t, g.URL("gateway"), `\d near`), "integer")
	for _, query := range lines(t, "cases/clients.sql") {
		if _, err := conn.Try(query); err != nil && !strings.Contains(err.Error(), "does not exist") {
			t.Errorf("%.200s: %v", query, err)
		}
	}
	conn.Expect("SELECT pg_database_size('down')", "NULL")
	conn.ExpectError("SELECT * FROM down.information_schema.tables", "08")
	g.Connect(t, "down").Expect("SELECT setting FROM pg_settings WHERE name = 'max_index_keys'", "32")
	thaw()
	const columns = "SELECT table_name FROM information_schema.columns WHERE table_name IN ('near', 'distant') ORDER BY 1"
	harness.Eventually(t, "the source shows again", func() bool { return conn.Exec(columns) == "distant\nnear" })

	// A source that hangs after it has been listed is left out with a notice.
	hanging.freeze(t)
	conn.Expect(columns, "near")
	if len(conn.Notices) == 0 || !strings.Contains(conn.Notices[len(conn.Notices)-1].Message, `"slow"`) {
		t.Errorf("got the notices %v", conn.Notices)
	}
}

func TestDeltaTables(t *testing.T) {
	g, root := harness.StartGateway(t, harness.GatewayOptions{}), t.TempDir()
	conn := g.Connect(t, "gateway")
	conn.Exec("CREATE TABLE events (a int NOT NULL, b text) USING delta WITH (location = '" + root + "/events')")
	g.Mount(t, "lake", "DELTA", "file://"+root)
	for _, name := range []string{"events", `"lake.public".events`} {
		requireText(t, psql(t, g.URL("gateway"), `\d `+name), "a | integer | | not null", "b | text")
		described, err := conn.Prepare(t.Context(), "", "SELECT b FROM "+name, nil)
		harness.Must(t, err)
		f := described.Fields[0]
		conn.Expect(fmt.Sprintf("SELECT attrelid::regclass, attname FROM pg_attribute WHERE (attrelid, attnum) = (%d, %d)", f.TableOID, f.TableAttributeNumber), name+"|b")
	}
}
