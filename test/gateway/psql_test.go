package gateway

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// paste runs the psql line that a gateway printed in a shell, with a script as its input.
func paste(t *testing.T, log, script string) string {
	t.Helper()
	line := regexp.MustCompile(`(?m)^.*psql -h .*$`).FindString(log)
	command := harness.Command("sh", "-c", line+" -XAtq")
	command.Env = append(command.Env, "PATH="+filepath.Dir(harness.PostgresProgram(t, "psql"))+":"+os.Getenv("PATH"))
	command.Stdin = strings.NewReader(script)
	code, output := harness.ExitCode(t, command)
	if code != 0 {
		t.Errorf("%s: exit code %d", line, code)
	}
	return output
}

func TestPsqlJoinsTwoServers(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{SCRAM: true})
	one, two := harness.SharedPostgres(t), harness.StartPostgres(t, harness.PostgresOptions{})
	sales := one.NewDatabase(t, "create table orders (customer int, total numeric(8,2)); insert into orders values (1, 1.10), (1, 2.20), (2, 5)")
	crm := two.NewDatabase(t, "create table customers (id int, name text); insert into customers values (1, 'a'), (2, 'B')")
	got := paste(t, g.Log(), `
create catalog sales type = postgres connection = (url = '`+one.URL(sales)+`');
create catalog crm type = postgres connection = (url = '`+two.URL(crm)+`');
\set ON_ERROR_ROLLBACK on
begin;
select 'é', nick from crm.customers;
select name, sum(total) from sales.orders join crm.customers on id = customer group by name order by name;
commit;
\echo :SERVER_VERSION_NUM :ENCODING
`)
	for _, want := range []string{
		"LINE 1: select 'é', nick from crm.customers;\n" + strings.Repeat(" ", 20) + "^\n",
		"\nB|5.00\na|3.30\n160004 UTF8\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant it to have\n%s", got, want)
		}
	}
}

func TestDemo(t *testing.T) {
	scratch := t.TempDir()
	command := harness.Command(harness.Binary(t), "demo", "--listen", "127.0.0.1:0")
	command.Env = append(command.Env, "TMPDIR="+scratch)
	demo, err := harness.StartProcess(command, syscall.SIGKILL)
	harness.Must(t, err)
	t.Cleanup(func() { _ = demo.Stop(syscall.SIGKILL) })
	harness.Must(t, demo.AwaitOutput("psql -h"))
	if !regexp.MustCompile(`spent\nRiverside Cafe +BR +3 +443\.00\n(?s:.*)now +before\n5 +7\n(?s:.*)files: 50 of 50\n(?s:.*)files: 1 of 50\n`).MatchString(demo.Log()) {
		t.Errorf("got\n%s", demo.Log())
	}
	if got := paste(t, demo.Log(), "select count(*) from crm.customers;"); got != "4\n" {
		t.Errorf("got %q", got)
	}
	harness.Must(t, demo.Stop(syscall.SIGINT))
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("the demo left %v", left)
	}
}
