package system

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
)

// eachServer runs a test on PostgreSQL, which shows that its expectations are right, and on both kinds of catalog.
func eachServer(t *testing.T, test func(t *testing.T, connect func() *harness.Conn)) {
	server, g := harness.SharedPostgres(t), harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "shop", "POSTGRES", server.URL(server.NewDatabase(t, "")))
	alone := harness.StartGateway(t, harness.GatewayOptions{}) // g's default catalog also lists the tables of shop
	for name, url := range map[string]string{"postgres": server.URL(server.NewDatabase(t, "")), "default": alone.URL("gateway"), "mounted": g.URL("shop")} {
		t.Run(name, func(t *testing.T) {
			test(t, func() *harness.Conn {
				conn, err := harness.Dial(t, url)
				harness.Must(t, err)
				return conn
			})
		})
	}
}

func TestOwnObjects(t *testing.T) {
	eachServer(t, func(_ *testing.T, connect func() *harness.Conn) {
		conn, other := connect(), connect()
		const columns = "SELECT table_name, column_name FROM information_schema.columns WHERE table_name IN ('draft', 'scratch') ORDER BY 1, 2"
		conn.Exec("BEGIN; CREATE TABLE draft (a int PRIMARY KEY); CREATE TEMP TABLE scratch (b serial); SAVEPOINT s; ALTER TABLE draft ADD c text")
		conn.Expect(columns, "draft|a\ndraft|c\nscratch|b")
		other.Expect(columns, "")
		conn.Expect("ROLLBACK TO s;"+columns, "draft|a\nscratch|b")
		conn.Expect("SELECT pg_get_indexdef('draft_pkey'::regclass)", "CREATE UNIQUE INDEX draft_pkey ON public.draft USING btree (a)")
		conn.Expect("SELECT relpersistence, relnamespace = pg_my_temp_schema(), oid::regclass FROM pg_class WHERE relname = 'scratch'", "t|t|scratch")
		conn.Expect("SELECT table_type, table_schema = (current_schemas(true))[1] FROM information_schema.tables WHERE table_name = 'scratch'", "LOCAL TEMPORARY|t")
		conn.Exec("COMMIT")
		other.Expect(columns, "draft|a")
		conn.Exec("CREATE TEMP TABLE draft (hides int)")
		conn.Expect("SELECT 'public.draft'::regclass, pg_table_is_visible('public.draft'::regclass)", "public.draft|f")
	})
}

func TestCursorsMissLaterDDL(t *testing.T) {
	eachServer(t, func(_ *testing.T, connect func() *harness.Conn) {
		conn := connect()
		conn.Exec(`CREATE TABLE early (a int); BEGIN; CREATE TABLE sooner (a int);
			DECLARE plain CURSOR FOR SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1;
			DECLARE framed CURSOR FOR SELECT count(*) OVER () FROM pg_tables WHERE schemaname = 'public';
			CREATE TABLE later (a int)`)
		connect().Exec("CREATE TABLE elsewhere (a int)")
		conn.Expect("FETCH ALL plain", "early\nsooner")
		conn.Expect("FETCH framed", "2")
	})
}

func TestSearchPath(t *testing.T) {
	eachServer(t, func(_ *testing.T, connect func() *harness.Conn) {
		conn := connect()
		conn.Exec("CREATE TABLE pg_am (mine int)")
		conn.Expect("SELECT count(*) > 0, 'public.pg_am'::regclass FROM pg_am", "t|public.pg_am")
		conn.Expect("SET search_path = public, pg_catalog; SELECT count(mine), 'pg_am'::regclass::oid > 16383, 2601::regclass FROM pg_am", "0|t|pg_catalog.pg_am")
		conn.Expect("SET search_path = pg_catalog; SELECT current_schema, current_schemas(true)", "pg_catalog|{pg_catalog}")
		conn.ExpectError("CREATE TABLE t (a int)", "42501")
		conn.Expect("SET search_path = information_schema; SELECT table_schema FROM tables WHERE table_name = 'pg_am' ORDER BY 1", "pg_catalog\npublic")
		conn.Exec("SET search_path = ''; DROP TABLE IF EXISTS nothing")
	})
}

func TestResultColumnsNameTheirTables(t *testing.T) {
	eachServer(t, func(t *testing.T, connect func() *harness.Conn) {
		conn := connect()
		conn.Exec("CREATE TABLE t (gone int, a int, b text); ALTER TABLE t DROP gone; CREATE VIEW v AS SELECT b FROM t")
		for query, want := range map[string]string{
			"SELECT b, a + 1, a AS again FROM t ORDER BY a":                      "t.3 -.0 t.2",
			"SELECT * FROM v, (SELECT a FROM t GROUP BY a) s":                    "v.1 t.2",
			"WITH w AS (TABLE t) SELECT x.a, y.b FROM w x LEFT JOIN w y ON true": "t.2 t.3",
			"SELECT a FROM t UNION ALL SELECT a FROM t":                          "-.0",
			"SELECT relname FROM pg_class LIMIT 0":                               "pg_class.2",
			"INSERT INTO t VALUES (1) RETURNING b, 1":                            "t.3 -.0",
		} {
			described, err := conn.Prepare(context.Background(), "", query, nil)
			harness.Must(t, err)
			var got []string
			for _, f := range described.Fields {
				got = append(got, fmt.Sprint(conn.Exec(fmt.Sprint("SELECT ", f.TableOID, "::regclass")), ".", f.TableAttributeNumber))
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: got %v, want %s", query, got, want)
			}
		}
	})
}

func TestSystemTypesOnTheWire(t *testing.T) {
	const query = `SELECT 'pg_class'::regclass, '{int4}'::regtype[], 'now'::regproc, '1 2'::int2vector, ''::oidvector, '23'::oidvector, '7'::xid,
		'10.1.2.3'::inet, '::1/64'::inet`
	want, err := oracle.Ask(harness.SharedPostgres(t).Connect(t, "postgres").PgConn, query, oracle.Binary)
	harness.Must(t, err)
	eachServer(t, func(t *testing.T, connect func() *harness.Conn) {
		conn := connect()
		got, err := oracle.Ask(conn.PgConn, query, oracle.Binary)
		harness.Must(t, err)
		if difference := oracle.Difference(query, want, got); difference != "" || got.Err != nil {
			t.Error(difference, got.Err)
		}
		conn.Exec("CREATE TABLE t (a int)")
		params := [][]byte{[]byte("t"), {0, 0, 4, 235}, []byte("3 4")}
		result := conn.ExecParams(context.Background(), "SELECT $1::regclass, $2::regclass, ($3::int2vector)[0]", params, nil, []int16{0, 1, 0}, nil).Read()
		if got := fmt.Sprintf("%s %v", result.Rows, result.Err); got != "[[t pg_class 3]] <nil>" {
			t.Errorf("got %s", got)
		}
	})
}

func TestStoredSystemValues(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway")
	conn.Exec(`CREATE TABLE t (id serial PRIMARY KEY); CREATE TABLE log (what regclass DEFAULT 't', how regtype); INSERT INTO log (how) VALUES ('int');
		CREATE TABLE kept AS SELECT * FROM pg_index; CREATE VIEW v AS SELECT attname FROM pg_attribute WHERE attrelid = 't'::regclass;
		ALTER TABLE t RENAME TO u; INSERT INTO log DEFAULT VALUES`)
	conn.Expect("SELECT what, count(how), max(relname::text) FROM log JOIN pg_class c ON c.oid = what GROUP BY what", "u|1|u")
	conn.Expect("SELECT indrelid::regclass, indkey, indkey[0] FROM kept", "u|1|1")
	conn.Expect("TABLE v", "id")
	conn.Expect("SELECT nextval(pg_get_serial_sequence('u', 'id')::regclass), nextval(oid) FROM pg_class WHERE relkind = 'S'", "1|2")
	for _, write := range []string{"DELETE FROM pg_class", "UPDATE pg_type SET typlen = 1", "INSERT INTO pg_enum DEFAULT VALUES", "TRUNCATE pg_am", "DROP SCHEMA information_schema",
		"CREATE INDEX ON pg_class (oid)"} {
		conn.ExpectError(write, "42501")
	}
	conn.ExpectError("SELECT * FROM information_schema.sql_features", "0A000")
	conn.ExpectError("SELECT information_schema._pg_truetypid(ROW(1), ROW(2))", "42846")
	conn.ExpectError("SELECT a.oid FROM pg_proc a, pg_proc b, pg_proc c", "53200")
	conn.ExpectError("SET statement_timeout = 50; SELECT count(*) FROM pg_proc a, pg_proc b, pg_proc c", "57014")
}

func TestEveryRelationCanBeRead(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway")
	conn.Exec(read(t, "fixture.sql"))
	for name := range strings.Lines(conn.Exec("SELECT oid::regclass FROM pg_class WHERE oid < 16384")) {
		for _, format := range []oracle.Format{oracle.Text, oracle.Binary} {
			if answer, err := oracle.Ask(conn.PgConn, "TABLE "+name, format); err != nil || answer.Err != nil && !answer.Refused() {
				t.Errorf("%s: %v %v", name, err, answer.Err)
			}
		}
	}
}
