package dbt_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/template"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// The files in steps have the kinds of statement that dbt sends, a message on each line. The folders run in order,
// and the files of one at the same time, each in a session of its own, as dbt's threads do.
func TestStatementSequences(t *testing.T) {
	compare(t, func(t *testing.T, p placement) (said []string) {
		conn := p.server.Connect(t, p.database)
		conn.Exec("create role reporter")
		for round, mode := range []string{"first", "later", "later", "full"} {
			if round == 1 {
				p.changeSources(t)
			}
			for _, stage := range glob(t, "steps/[0-9]") {
				said = append(said, runStage(t, p, mode, glob(t, stage+"/*.sql"))...)
			}
			said = append(said, dump(conn)...)
		}
		return said
	})
}

func glob(t *testing.T, pattern string) []string {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("nothing matches", pattern)
	}
	return paths
}

func runStage(t *testing.T, p placement, mode string, files []string) []string {
	var threads sync.WaitGroup
	said := make([][]string, len(files))
	for i, file := range files {
		script, conn := render(t, p, mode, file), p.server.Connect(t, p.database)
		threads.Go(func() {
			defer conn.Close()
			for line := range strings.Lines(script) {
				if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "--") {
					continue
				}
				rows, err := conn.Try(`/* {"app": "a build tool"} */` + "\n" + line)
				if err != nil {
					t.Errorf("%s, %s run: %s%v", file, mode, line, err)
					return
				}
				said[i] = append(said[i], fmt.Sprintf("%s, %s run:\n%s", file, mode, rows))
			}
		})
	}
	if threads.Wait(); t.Failed() {
		t.FailNow()
	}
	return slices.Concat(said...)
}

// render fills in a file for a first run, a later one or a full refresh.
func render(t *testing.T, p placement, mode, file string) string {
	names := template.FuncMap{
		"model": func(name string) string { return fmt.Sprintf(`%q."analytics".%q`, p.database, name) },
		"source": func(source, name string) string {
			database, schema := p.source(source)
			return fmt.Sprintf("%q.%q.%q", database, schema, name)
		},
		"sourceColumns": func(source string) string {
			database, schema := p.source(source)
			return fmt.Sprintf("%q.INFORMATION_SCHEMA.columns where table_schema = '%s'", database, schema)
		},
	}
	parsed, err := template.New(filepath.Base(file)).Funcs(names).ParseFiles(file, "steps/shared.sql")
	harness.Must(t, err)
	var script strings.Builder
	harness.Must(t, parsed.Execute(&script, map[string]bool{"First": mode == "first", "Later": mode == "later", "Full": mode == "full"}))
	return script.String()
}
