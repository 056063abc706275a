// Package mysql_test runs the gateway against a MariaDB server, whose zone is +09:00 and whose collation ignores case.
package mysql_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// fixture is a database, mounted as the catalog my, with a session on the gateway and one on the source.
type fixture struct {
	*harness.Conn
	t        *testing.T
	gateway  *harness.Gateway
	server   *harness.MariaDB
	database string
	source   *harness.SourceConn
}

func mount(t *testing.T, script string) fixture {
	f := fixture{t: t, server: harness.SharedMariaDB(t), gateway: harness.StartGateway(t, harness.GatewayOptions{})}
	f.database = f.server.NewDatabase(t, script)
	f.gateway.Mount(t, "my", "mysql", f.server.URL(f.database))
	f.Conn, f.source = f.gateway.Connect(t, "my"), f.server.Connect(t, f.database)
	return f
}

// bothWays runs a check with pushdown off and on.
func (f fixture) bothWays(check func()) {
	for _, pushdown := range []string{"off", "on"} {
		f.Exec("SET gateway.pushdown = " + pushdown)
		check()
	}
}

// pushed checks a query's rows both ways, and that the source returns no more rows than the answer has.
func (f fixture) pushed(query, want string) {
	f.t.Helper()
	f.bothWays(func() { f.Expect(query, want) })
	if f.server.IsMySQL && (strings.Contains(query, "(SELECT") || strings.Contains(query, " tm ")) {
		return // it is sent no subqueries and no times
	}
	if explained := f.Exec("EXPLAIN ANALYZE " + query); !harness.FetchedOnly(explained, want) {
		f.t.Errorf("%s is not computed by the source:\n%s", query, explained)
	}
}

// fails checks both ways that a query fails, with an error that has some words.
func (f fixture) fails(query, code, words string) {
	f.t.Helper()
	f.bothWays(func() {
		if failure := f.ExpectError(query, code); !strings.Contains(failure.Message, words) {
			f.t.Errorf("%s: the error %q lacks %q", query, failure.Message, words)
		}
	})
}

func TestConforms(t *testing.T) {
	server := harness.SharedMariaDB(t)
	admin := server.Connect(t, "")
	catalogtest.Run(t, catalogtest.Plugin{
		Namespace: "conforming",
		// A TIMESTAMP starts in 1970, and a uuid is kept as text.
		Types: slices.DeleteFunc(catalogtest.Types(), func(name string) bool { return name == "uuid" || name == "timestamp with time zone" }),
		Can: catalogtest.Insert | catalogtest.Update | catalogtest.Delete | catalogtest.Truncate | catalogtest.CreateTable | catalogtest.DropTable |
			catalogtest.AddColumn | catalogtest.CreateSchema | catalogtest.Transactions | catalogtest.Savepoints | catalogtest.FilterPushdown,
		Source: func(*testing.T, catalogtest.Table) string {
			admin.Exec("DROP DATABASE IF EXISTS conforming; CREATE DATABASE conforming")
			return "TYPE = mysql CONNECTION = (URL = '" + server.URL("conforming") + "')"
		},
	})
}
