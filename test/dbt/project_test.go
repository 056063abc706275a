package dbt_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// findDBT skips a test even in CI, since the suite has no place to install the Postgres adapter from.
func findDBT(t *testing.T) string {
	named := os.Getenv("DBT")
	program, err := exec.LookPath(cmp.Or(named, "dbt"))
	if named != "" {
		harness.Must(t, err)
		return program
	}
	if err == nil {
		// dbt --version would ask the network for the latest one.
		if _, output := newProject(t, program, placement{server: harness.SharedPostgres(t).Server, database: "postgres"}).try("parse"); strings.Contains(output, "Registered adapter") {
			return program
		}
	}
	harness.Skip(t, "no dbt with the Postgres adapter is on PATH; install dbt-postgres, or name the program in DBT")
	return ""
}

// project is a copy of the example, set up for a placement.
type project struct {
	*testing.T
	program, dir string
	env          []string
}

func newProject(t *testing.T, program string, p placement) project {
	dir := t.TempDir()
	harness.Must(t, os.CopyFS(dir, os.DirFS(exampleDir(t))))
	host, port, err := net.SplitHostPort(p.server.Address)
	harness.Must(t, err)
	env := []string{
		"PGHOST=" + host, "PGPORT=" + port, "PGUSER=postgres", "PGDATABASE=" + p.database,
		"DO_NOT_TRACK=1", "DBT_USE_COLORS=false", "DBT_PROFILES_DIR=" + dir, "DBT_SCHEMA=analytics", "DBT_READER_ROLE=reporter",
	}
	for _, name := range sourceNames {
		database, schema := p.source(name)
		prefix := "DBT_" + strings.ToUpper(name)
		env = append(env, prefix+"_CATALOG="+database, prefix+"_SCHEMA="+schema)
	}
	return project{t, program, dir, env}
}

func (p project) try(args ...string) (int, string) {
	command := harness.Command(p.program, args...)
	command.Dir, command.Env = p.dir, append(command.Environ(), p.env...)
	return harness.ExitCode(p, command)
}

func (p project) run(args ...string) {
	if code, output := p.try(args...); code != 0 {
		p.Fatalf("dbt %s ended with %d:\n%s", strings.Join(args, " "), code, output)
	}
}

// documented spells a part of what docs generate has found.
func (p project) documented(part string) string {
	var catalog map[string]json.RawMessage
	harness.Must(p, json.Unmarshal([]byte(read(p.T, filepath.Join(p.dir, "target", "catalog.json"))), &catalog))
	var nodes map[string]struct {
		Metadata struct{ Type, Name, Comment, Owner string }
		Columns  map[string]map[string]any
	}
	harness.Must(p, json.Unmarshal(catalog[part], &nodes))
	var lines []string
	for _, id := range slices.Sorted(maps.Keys(nodes)) {
		lines = append(lines, fmt.Sprint(id, nodes[id]))
	}
	return strings.Join(lines, "\n")
}

func TestTheExampleProject(t *testing.T) {
	program := findDBT(t)
	compare(t, func(t *testing.T, where placement) []string {
		p, conn := newProject(t, program, where), where.server.Connect(t, where.database)
		conn.Exec("create role reporter")
		p.run("debug", "--connection")
		p.run("build")
		said := dump(conn)

		where.changeSources(t)
		p.run("build")
		p.run("snapshot")
		p.run("source", "freshness")
		said = append(said, dump(conn)...)

		conn.Exec("grant insert on analytics.fct_orders to reporter; grant select on analytics.fct_orders to public")
		p.run("build", "--vars", "{with_large_flag: true}")
		said = append(said, dump(conn)...)

		p.run("build", "--full-refresh")
		said = append(said, dump(conn)...)

		if where.mounted && !where.aliased { // the adapter itself refuses to document another database
			p.run("docs", "generate", "--exclude", "source:*")
		} else if p.run("docs", "generate"); strings.Count(p.documented("sources"), "BASE TABLE") != len(sourceNames) {
			t.Errorf("the documented sources are:\n%s", p.documented("sources"))
		}
		return append(said, p.documented("nodes"))
	})
}
