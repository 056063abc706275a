package mysql_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const endless = thousand + `CREATE VIEW endless AS SELECT a.n + b.n + c.n + d.n AS n FROM thousand a, thousand b, thousand c, thousand d;`

func (f fixture) awaitIdleSource() {
	harness.Eventually(f.t, "the source stops working", func() bool {
		return f.source.Query("SELECT count(*) FROM information_schema.PROCESSLIST WHERE INFO LIKE '%endless%' AND ID <> CONNECTION_ID()") == "0"
	})
}

func TestCancelStopsTheSource(t *testing.T) {
	f := mount(t, endless)
	f.Exec("ALTER CATALOG my SET (pool_size = 1); SELECT FROM endless LIMIT 1")
	const slow = "SET LOCAL statement_timeout = 200; SELECT sum(n) FROM endless"
	f.ExpectError(slow, "57014")
	f.awaitIdleSource()
	if !f.server.IsMySQL { // whose hash join would take minutes over the first row
		f.Expect("BEGIN; DECLARE unfinished CURSOR FOR SELECT n >= 0 FROM endless; FETCH 1 FROM unfinished", "t")
		f.Exec("COMMIT")
		f.awaitIdleSource()
	}

	f.Exec("BEGIN; INSERT INTO ten VALUES (10); SAVEPOINT s")
	f.ExpectError(slow, "57014")
	f.Exec("ROLLBACK TO s; COMMIT")
	f.awaitIdleSource()
	f.Expect("SELECT count(*) FROM ten", "11")
}

func TestLostServer(t *testing.T) {
	server, g := harness.StartMariaDB(t), harness.StartGateway(t, harness.GatewayOptions{})
	if server.IsMySQL {
		t.Skip("MySQL's hash join would take minutes over the first row")
	}
	g.Mount(t, "my", "mysql", server.URL(server.NewDatabase(t, endless+"FLUSH LOGS")))
	conn := g.Connect(t, "my")
	conn.Exec("SELECT FROM ten")
	idle := g.Connect(t, "my")
	idle.Exec("BEGIN; INSERT INTO ten VALUES (10)")
	rows := conn.ExecParams(t.Context(), "TABLE endless", nil, nil, nil, nil)
	if !rows.NextRow() {
		t.Fatal("there is no first row")
	}
	harness.Must(t, server.Stop(syscall.SIGKILL))
	_, err := rows.Close()
	if failure := harness.RequireCode(t, err, "08006"); !strings.Contains(failure.Message, `"my"`) {
		t.Errorf("%q does not name the catalog", failure.Message)
	}
	idle.ExpectError("COMMIT", "08007")
	conn.ExpectError("TABLE ten", "08001")
	harness.Must(t, server.Start())
	conn.Expect("SELECT count(*) FROM ten", "10")
}

func TestPasswordsStayHidden(t *testing.T) {
	const password, encoded = "s3cr@t/w#rd", "s3cr%40t%2Fw%23rd"
	f := mount(t, "CREATE TABLE t (n int); INSERT INTO t VALUES (1)")
	f.source.Exec(fmt.Sprintf("CREATE USER reader IDENTIFIED BY '%s'; GRANT SELECT ON %s.* TO reader", password, f.database))
	at, seen := "@"+f.server.Address+"/"+f.database, ""
	create := func(name, options string) string {
		return "CREATE CATALOG " + name + " TYPE = mysql CONNECTION = (" + options + ")"
	}
	f.Exec(create("inside", "URL = 'mysql://reader:"+encoded+at+"'"))
	f.Exec(create("apart", "URL = 'mysql://"+at[1:]+"', USER = 'reader', PASSWORD = '"+password+"'"))
	for _, name := range []string{"inside", "apart"} {
		f.Expect("TABLE "+name+".t", "1")
		seen += f.Exec("SHOW CREATE CATALOG "+name) + f.Exec("EXPLAIN (ANALYZE, VERBOSE) TABLE "+name+".t")
		seen += fmt.Sprint(*f.ExpectError("INSERT INTO "+name+".t VALUES (2)", "42501"))
	}
	for _, url := range []string{
		"mysql://reader:" + password + at, "mysql://reader:wrong" + encoded + at, "reader:" + encoded + at, "mysql://reader" + at + "?password=" + encoded,
		"mysql://reader:" + encoded + at + "?sslmode=verify-full", "mysql://reader:" + encoded + at + "?sslrootcert=/absent",
	} {
		_, err := f.Try(create("faulty", "URL = '"+url+"'"))
		if err == nil {
			_, err = f.Try("TABLE faulty.t")
			f.Exec("DROP CATALOG faulty")
		}
		seen += fmt.Sprint(*harness.RequireCode(t, err, ""))
	}
	for _, notice := range f.Notices {
		seen += fmt.Sprint(*notice)
	}
	if seen += f.gateway.Log(); strings.Contains(seen, "s3cr") {
		t.Errorf("the password shows in:\n%s", seen)
	}
}

// MySQL commits at each DDL statement, which must never publish what the client may yet roll back.
func TestDDLCommitsNothing(t *testing.T) {
	f := mount(t, "CREATE TABLE t (n int); CREATE TABLE u (n int)")
	f.Exec("BEGIN; INSERT INTO t VALUES (1); CREATE SCHEMA fleeting; CREATE TABLE fleeting.t AS TABLE t")
	f.Expect("TABLE fleeting.t", "1")
	f.ExpectError("DROP TABLE u", "25001")
	f.Exec("ROLLBACK")
	f.ExpectError("INSERT INTO t VALUES (1); TRUNCATE u", "25001")
	f.Expect("SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM u), to_regnamespace('fleeting')", "0|0|NULL")
	f.ExpectError("DROP SCHEMA "+f.database, "2BP01")
	f.ExpectError("DROP SCHEMA IF EXISTS mysql", "42501")
	f.Exec("DROP SCHEMA " + f.database + " CASCADE")
	f.ExpectError("TABLE t", "42P01")
}

func TestQueryBeyondTheServersLimitsRunsLocally(t *testing.T) {
	f, joins := mount(t, "CREATE TABLE t (n int PRIMARY KEY); INSERT INTO t VALUES (1)"), ""
	for i := range 62 {
		joins += fmt.Sprintf(" JOIN t t%d USING (n)", i)
	}
	f.Expect("SELECT n FROM t"+joins, "1")
}
