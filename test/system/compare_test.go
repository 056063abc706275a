// Package system tests pg_catalog and information_schema, mostly against a PostgreSQL database with the same objects.
package system

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
)

func TestMain(m *testing.M) { harness.Main(m) }

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	harness.Must(t, err)
	return string(data)
}

// lines returns those of a file that are not comments.
func lines(t *testing.T, path string) (all []string) {
	for line := range strings.Lines(read(t, path)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "--") {
			all = append(all, line)
		}
	}
	return all
}

// psql runs one command, and returns what it printed.
func psql(tb testing.TB, url, command string) string {
	tb.Helper()
	run := harness.Command(harness.PostgresProgram(tb, "psql"), "-X", url)
	run.Stdin = strings.NewReader(command + "\n")
	output, err := run.CombinedOutput()
	if err != nil {
		tb.Fatalf("%s: %v: %s", command, err, output)
	}
	return string(output)
}

// TestAgainstPostgres gives PostgreSQL a database of each catalog's name, so that even those names agree.
func TestAgainstPostgres(t *testing.T) {
	server, fixture := harness.StartPostgres(t, harness.PostgresOptions{}), read(t, "fixture.sql")+read(t, "definitions.sql")
	for _, database := range []string{"gateway", "shop"} {
		t.Run(database, func(t *testing.T) {
			server.Connect(t, "postgres").Exec("CREATE DATABASE " + database + " TEMPLATE template0 LOCALE 'C'")
			gateway := harness.StartGateway(t, harness.GatewayOptions{})
			want := server.Connect(t, database)
			want.Exec("ALTER SCHEMA public OWNER TO postgres")
			if want.Exec(fixture); database == "shop" {
				gateway.Mount(t, database, "POSTGRES", server.URL(database))
			} else {
				gateway.Connect(t, database).Exec(fixture)
			}
			compareQueries(t, want, gateway.Connect(t, database))
			for _, command := range lines(t, "psql.txt") {
				if want, got := psql(t, server.URL(database), command), psql(t, gateway.URL(database), command); got != want {
					t.Errorf("%s:\nPostgreSQL:\n%s\nthe gateway:\n%s", command, want, got)
				}
			}
		})
	}
}

func compareQueries(t *testing.T, postgres, gateway *harness.Conn) {
	files, err := filepath.Glob("cases/*.sql")
	harness.Must(t, err)
	for _, file := range files {
		for _, query := range lines(t, file) {
			want, err := oracle.Ask(postgres.PgConn, query, oracle.Text)
			harness.Must(t, err)
			got, err := oracle.Ask(gateway.PgConn, query, oracle.Text)
			harness.Must(t, err)
			if difference := oracle.Difference(query, want, got); difference != "" {
				t.Errorf("%.200s:\n%s", query, difference)
			} else if want.Err != nil && filepath.Base(file) != "functions.sql" {
				t.Errorf("%.200s: fails on PostgreSQL too: %v", query, want.Err)
			}
		}
	}
}
