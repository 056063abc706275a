// Package hooks tests the extension API through a custom gateway, which is this test binary run again.
package hooks

import (
	"os"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/cmd/gateway/app"
	"github.com/pgweir/pgweir/extensions/catalogs"
	"github.com/pgweir/pgweir/extensions/delta"
	"github.com/pgweir/pgweir/test/internal/harness"
)

const asGateway = "RUN_AS_CUSTOM_GATEWAY"

func TestMain(m *testing.M) {
	if os.Getenv(asGateway) != "" {
		app.Main(catalogs.Extension(), delta.Extension(), probe{})
	}
	harness.Main(m)
}

func start(t *testing.T, config string) (*harness.Gateway, *harness.Conn) {
	self, err := os.Executable()
	harness.Must(t, err)
	g := harness.StartGateway(t, harness.GatewayOptions{Binary: self, Env: []string{asGateway + "=1"}, Config: config})
	return g, g.Connect(t, "gateway")
}

func TestHooksInEitherOrder(t *testing.T) {
	for first, config := range map[string]string{"catalogs": "", "probe": "extensions = ['probe', 'delta', 'catalogs']"} {
		_, conn := start(t, config)
		if listed := conn.Exec("show extensions"); !strings.HasPrefix(listed, first+"|") || !strings.Contains(listed, "check rule no secrets") {
			t.Errorf("got %s", listed)
		}
		conn.Exec("create table provided (word text) using words with (text = 'ever')")
		conn.Expect("table provided union all table motto", "ever\nonwards")
		conn.ExpectError("truncate provided", "0A000")
		conn.ExpectError("insert into provided values ('x')", "0A000")
		conn.Exec("create table joined (word text) using delta; insert into joined table provided")
		conn.Expect("table joined", "ever")
		conn.Exec("create catalog w type = words connection = (text = 'to be or not')")
		conn.Expect("use w; show search_path", `"a.b"`)
		conn.Expect("select shout(word) from words order by word limit 2", "BE\nNOT")
		conn.Expect("select table_schema, table_name, column_name, data_type from information_schema.columns where table_name = 'words'", "a.b|words|word|text")
		conn.Expect("select attname, attrelid::regclass from gateway.pg_catalog.pg_attribute where attrelid = 'words'::regclass", "word|words")
		conn.Expect("select * from countdown(3)", "3\n2\n1")
		conn.Expect(`select 1; tally select * from w."a.b".words join spelled."be to" using (word)`, "2")
		conn.Expect("set local probe.cap = yes; select count(*) from words", "0")
		conn.ExpectError("select (select word from spelled.secret)", "42501")
		conn.ExpectError("set probe.panic_in = 'two words'", "22023")
		for query, position := range map[string]int32{"select 1; tally select absent": 24, "select 1; tally select 1 1": 26} {
			if failure := conn.ExpectError(query, "42"); failure.Position != position {
				t.Errorf("%s: got the position %d", query, failure.Position)
			}
		}
		if conn.Exec("select * from spelled.announced"); len(conn.Notices) == 0 || conn.Notices[0].Message != "optimizing" {
			t.Errorf("got the notices %v", conn.Notices)
		}
	}
}

func TestPanicFailsOneStatement(t *testing.T) {
	_, conn := start(t, "")
	for _, query := range []string{
		"panic",
		"set probe.panic_in = rule; select 1",
		"set probe.panic_in = command; tally select 1",
		"set probe.panic_in = function; select shout('a')",
		`set probe.panic_in = function; select shout(word) from spelled."a b" order by 1`,
	} {
		conn.ExpectError(query, "XX000")
		conn.Expect("select shout('still here')", "STILL HERE")
	}
}

func TestListener(t *testing.T) {
	g, conn := start(t, "")
	conn.Exec("create catalog w type = words connection = (text = 'marker')")
	conn.ExpectError("create catalogue w 'marker'", "42601")
	conn.ExpectError("select absent", "42703")
	conn.Exec("select * from countdown(2)")
	harness.Must(t, g.AwaitOutput(`
heard postgres@gateway "CREATE CATALOG w TYPE = WORDS CONNECTION = (TEXT = '********')" tag="CREATE CATALOG" rows=0 failed=false
heard postgres@gateway "" tag="" rows=0 failed=true
heard postgres@gateway "select absent" tag="" rows=0 failed=true
heard postgres@gateway "select * from countdown(2)" tag="SELECT 2" rows=2 failed=false
`))
}
