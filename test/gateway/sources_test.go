package gateway

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const oneRow = "create table t (n integer); insert into t values (1);"

func TestChangedTableFailsOnce(t *testing.T) {
	g := start(t)
	source := mountPostgres(t, g, "src", "create table m (v numeric(10,2), gone int); insert into m values (1.25)")
	file := harness.NewSQLite(t, oneRow)
	g.Mount(t, "lite", "sqlite", file)
	conn := g.Connect(t, "gateway")
	conn.Exec("alter catalog src set (metadata_ttl = 3600); alter catalog lite set (metadata_ttl = 3600)")
	lite, err := sql.Open("sqlite3", file)
	harness.Must(t, err)
	defer lite.Close()

	const both = "select * from src.m, lite.t"
	conn.Expect(both, "1.25|NULL|1")
	for _, step := range []struct{ postgres, sqlite, code, then string }{
		{postgres: "alter table m drop gone", code: "42703", then: "1.25|1"},
		{postgres: "alter table m alter v type numeric(10,4)", code: "42804", then: "1.2500|1"},
		{sqlite: "drop table t; create table t (n text); insert into t values ('x')", code: "22000", then: "1.2500|x"},
		{sqlite: "alter table t rename n to m", code: "42703", then: "1.2500|x"},
	} {
		source.Exec(step.postgres)
		_, err := lite.Exec(step.sqlite)
		harness.Must(t, err)
		conn.ExpectError(both, step.code)
		conn.Expect(both, step.then)
	}
}

func TestQueryBeyondASourcesLimitsRunsLocally(t *testing.T) {
	g := start(t)
	g.Mount(t, "lite", "sqlite", harness.NewSQLite(t, oneRow))
	conn := g.Connect(t, "lite")
	conn.Expect("select n from t where "+series(1100, "n >= %d", " or "), "1")
	conn.Expect("select n from t "+series(65, "join t t%d using (n)", " "), "1")
}

// Each statement holds a connection to both sources, and the two plans read them in opposite orders.
func TestFullPoolsDoNotDeadlock(t *testing.T) {
	g := start(t)
	mountPostgres(t, g, "a", oneRow)
	mountPostgres(t, g, "b", oneRow)
	g.Connect(t, "gateway").Exec("alter catalog a set (pool_size = 1); alter catalog b set (pool_size = 1)")
	var running []<-chan result
	for _, order := range []string{"select n from a.t union select n from b.t;", "select n from b.t union select n from a.t;"} {
		for range 3 {
			running = append(running, background(g.Connect(t, "gateway"), strings.Repeat(order, 20)))
		}
	}
	for _, done := range running {
		if got := <-done; got.rows != "1" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestLostSourceNeverShortensAResult(t *testing.T) {
	g, postgres := start(t), harness.StartPostgres(t, harness.PostgresOptions{})
	g.Mount(t, "src", "postgres", postgres.URL(postgres.NewDatabase(t, slowTables+oneRow)))
	g.Mount(t, "lite", "sqlite", harness.NewSQLite(t, oneRow))
	conn := g.Connect(t, "gateway")
	for _, query := range []string{"select * from src.endless", "select * from src.endless left join lite.t using (n)"} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT} {
			rows := conn.ExecParams(context.Background(), query, nil, nil, nil, nil)
			if !rows.NextRow() {
				t.Fatalf("%s: no first row", query)
			}
			_ = postgres.Stop(signal) // its exit status does not matter
			_, err := rows.Close()
			if failure := harness.RequireCode(t, err, "08006"); !strings.Contains(failure.Message, `"src"`) {
				t.Errorf("%q does not name the catalog", failure.Message)
			}
			harness.Must(t, postgres.Start())
			conn.Expect("select n from src.t", "1")
		}
	}
}

func TestOddNamesStayNames(t *testing.T) {
	const table, column, value = `"T'\$1.""q"`, `"a""$1?"`, `'$1\''?'`
	script := fmt.Sprintf("create table %s (%s text); insert into %[1]s values (%[3]s)", table, column, value)
	g := start(t)
	mountPostgres(t, g, `"P'$1"`, script)
	g.Mount(t, `"L""\"`, "sqlite", harness.NewSQLite(t, script))
	g.Connect(t, "gateway").Expect(
		fmt.Sprintf(`select * from "P'$1".%s p join "L""\".%[1]s l using (%s) where %[2]s = %s`, table, column, value), `$1\'?`)
}
