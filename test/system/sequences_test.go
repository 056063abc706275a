package system

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestSequences(t *testing.T) {
	eachServer(t, func(_ *testing.T, connect func() *harness.Conn) {
		const odd = `'"it''s $1 \"'`
		conn := connect()
		conn.Expect(`BEGIN; CREATE SEQUENCE "it's $1 \"; CREATE TABLE t (id serial, n bigint DEFAULT nextval(`+odd+`));
			INSERT INTO t (n) SELECT nextval(`+odd+`) FROM generate_series(1, 3); INSERT INTO t (n) VALUES (nextval(`+odd+`)), (DEFAULT);
			COMMIT; SELECT array_agg(n ORDER BY n) FROM t`, "{1,2,3,4,5}")
		conn.Expect("SELECT setval(pg_get_serial_sequence('t', 'id'), max(id) + 10) FROM t", "15")
		conn.Expect("INSERT INTO t (n) VALUES (nextval("+odd+")) RETURNING *", "16|6")
		conn.Expect("UPDATE t SET n = nextval("+odd+") WHERE n = 6 RETURNING n", "7")
		conn.Expect("SELECT nextval(oid) FROM pg_class WHERE relname = 't_id_seq' AND pg_table_is_visible(oid)", "17")
		conn.Expect("BEGIN; SELECT setval('t_id_seq', 30, false); ROLLBACK; SELECT last_value, is_called FROM t_id_seq", "30|f")
		conn.Expect(`ALTER SEQUENCE "it's $1 \" RENAME TO q; SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = 't'::regclass AND adnum = 2`, "nextval('q'::regclass)")
		conn.ExpectError("SELECT setval('q', 0)", "22003")
		conn.ExpectError("ALTER SEQUENCE q RESTART; SELECT setval('q', 0)", "22003")
		conn.ExpectError("SELECT nextval('t')", "42809")
		conn.ExpectError("SELECT nextval('nothing')", "42P01")
		conn.ExpectError("DELETE FROM q", "42809")
		conn.ExpectError("DROP SEQUENCE q", "2BP01")
		conn.ExpectError("BEGIN READ ONLY; SELECT nextval('q')", "25006")
	})
}

func TestSequencesAcrossCatalogs(t *testing.T) {
	server, g := harness.SharedPostgres(t), harness.StartGateway(t, harness.GatewayOptions{})
	url := server.URL(server.NewDatabase(t, "CREATE SEQUENCE q"))
	g.Mount(t, "shop", "POSTGRES", url)
	conn := g.Connect(t, "gateway")
	conn.Exec("CREATE CATALOG frozen TYPE = POSTGRES CONNECTION = (URL = '" + url + "' READ_ONLY = true)")
	conn.Expect("CREATE SEQUENCE q; CREATE TABLE t (a bigint DEFAULT nextval('shop.q')); INSERT INTO t VALUES (DEFAULT), (nextval('shop.q')); SELECT sum(a) FROM t", "3")
	conn.ExpectError("SELECT nextval('frozen.q')", "25006")
	for _, query := range []string{
		"SELECT currval('shop.q')", "CREATE TABLE shop.u (a bigint DEFAULT nextval('q'))", "CREATE TABLE shop.u (a bigint DEFAULT nextval('frozen.q'))",
	} {
		conn.ExpectError(query, "0A000")
	}
	g.Connect(t, "shop").ExpectError("SELECT lastval()", "0A000")
}
