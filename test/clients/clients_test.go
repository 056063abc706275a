// Package clients runs real drivers and tools on PostgreSQL and on the gateway, and compares what they see.
//
// Each program gets a database with fixture.sql in it, and prints sections that start with "== NAME".
// A section that raises an error that it did not expect prints FAILED.
package clients

import (
	_ "embed"
	"flag"
	"net"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

var show = flag.Bool("show", false, "log what each client sees in PostgreSQL")

//go:embed fixture.sql
var fixture string

func TestMain(m *testing.M) { harness.Main(m) }

// target is a database to connect to.
type target struct {
	harness.Server
	database string
}

// run runs a program that finds its target in libpq's variables, and returns what it printed.
func (to target) run(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	host, port, err := net.SplitHostPort(to.Address)
	harness.Must(t, err)
	command.Env = append(command.Env, "PGHOST="+host, "PGPORT="+port, "PGUSER=postgres", "PGPASSWORD="+to.Password, "PGDATABASE="+to.database, "LC_ALL=C.UTF-8")
	code, output := harness.ExitCode(t, command)
	if code != 0 {
		t.Fatalf("%s: exit code %d\n%s", command, code, output)
	}
	return output
}

// compare checks that a client sees in the default catalog, and in a mounted PostgreSQL, what it sees in PostgreSQL.
func compare(t *testing.T, client func(*testing.T, target) string) {
	t.Parallel()
	pg, gateway := harness.SharedPostgres(t), harness.StartGateway(t, harness.GatewayOptions{SCRAM: true})
	observe := func(t *testing.T, to target) []string {
		output := regexp.MustCompile(`\b`+to.database+`\b`).ReplaceAllString(client(t, to), "DATABASE")
		return strings.Split("\n"+output, "\n== ")
	}
	want := observe(t, target{pg.Server, pg.NewDatabase(t, fixture)})
	if all := strings.Join(want, "\n== "); len(want) < 2 || strings.Contains(all, "FAILED") {
		t.Fatalf("the client fails on PostgreSQL:%s", all)
	} else if *show {
		t.Log(all)
	}

	gateway.Connect(t, "gateway").Exec(fixture)
	gateway.Mount(t, "elsewhere", "POSTGRES", pg.URL(pg.NewDatabase(t, fixture)))
	for _, catalog := range []string{"gateway", "elsewhere"} {
		t.Run(catalog, func(t *testing.T) {
			got := observe(t, target{gateway.Server, catalog})
			if len(got) != len(want) {
				t.Fatalf("got %d sections, want %d:%s", len(got), len(want), strings.Join(got, "\n== "))
			}
			for i := range want {
				if name, _, _ := strings.Cut(want[i], "\n"); got[i] != want[i] {
					t.Errorf("section %q differs:\n%s", name, difference(want[i], got[i]))
				}
			}
		})
	}
}

// difference lists the first lines that only one side has, or else both sides whole.
func difference(want, got string) string {
	only := func(label, text, other string) (listed []string) {
		others := strings.Split(other, "\n")
		for line := range strings.SplitSeq(text, "\n") {
			if !slices.Contains(others, line) && len(listed) < 10 {
				listed = append(listed, label+line)
			}
		}
		return listed
	}
	if lines := append(only("want: ", want, got), only("got:  ", got, want)...); lines != nil {
		return strings.Join(lines, "\n")
	}
	return "want:\n" + want + "\ngot:\n" + got
}
