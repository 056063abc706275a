// Package dbt_test runs the example dbt project, and the statement sequences of dbt, beside PostgreSQL.
package dbt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var sourceNames = []string{"shop", "crm", "web"}

// placement says where the models are built, and where their sources are.
type placement struct {
	name     string
	server   harness.Server
	database string
	// mounted puts each source in the catalog of its name. aliased names it "catalog.schema", without a database.
	mounted, aliased bool
	// sources are sessions at the sources themselves.
	sources []*harness.Conn
}

// placements returns plain PostgreSQL, and then each way to use the gateway.
func placements(t *testing.T) []placement {
	// A role belongs to the whole cluster, so tests cannot share one.
	pg, setup := harness.StartPostgres(t, harness.PostgresOptions{}), example(t, "setup.sql")
	plain := pg.NewDatabase(t, setup)
	all := []placement{{name: "PostgreSQL", server: pg.Server, database: plain, sources: []*harness.Conn{pg.Connect(t, plain)}}}
	for _, p := range []placement{
		{name: "default catalog", database: "gateway", mounted: true},
		{name: "aliased sources", database: "gateway", mounted: true, aliased: true},
		{name: "PostgreSQL catalog", database: "store"},
	} {
		g, catalogs := harness.StartGateway(t, harness.GatewayOptions{}), []string{p.database}
		if p.server = g.Server; p.mounted {
			catalogs = sourceNames
		}
		for _, name := range catalogs {
			database := pg.NewDatabase(t, setup)
			g.Mount(t, name, "POSTGRES", pg.URL(database))
			p.sources = append(p.sources, pg.Connect(t, database))
		}
		all = append(all, p)
	}
	return all
}

// source returns the database and the schema by which a project names a source.
func (p placement) source(name string) (database, schema string) {
	switch {
	case p.aliased:
		return p.database, name + "." + name
	case p.mounted:
		return name, name
	}
	return p.database, name
}

func (p placement) changeSources(t *testing.T) {
	for _, conn := range p.sources {
		conn.Exec(example(t, "changes.sql"))
	}
}

func exampleDir(t *testing.T) string {
	root, err := harness.Root()
	harness.Must(t, err)
	return filepath.Join(root, "examples", "dbt")
}

func example(t *testing.T, name string) string { return read(t, filepath.Join(exampleDir(t), name)) }

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	harness.Must(t, err)
	return string(content)
}

// dump spells all that the schema analytics has, but for what depends on the time of day.
func dump(conn *harness.Conn) []string {
	const relations = `from pg_class c join pg_namespace n on n.oid = relnamespace and nspname = 'analytics' `
	said := []string{
		conn.Exec(`select relname, relkind, obj_description(c.oid, 'pg_class'), relacl ` + relations + `where relkind <> 'i' order by 1`),
		conn.Exec(`select relname, attname, format_type(atttypid, atttypmod), attnotnull, col_description(c.oid, attnum) ` + relations +
			`join pg_attribute on attrelid = c.oid and attnum > 0 and not attisdropped where relkind <> 'i' order by 1, attnum`),
		conn.Exec(`select relname, conname, pg_get_constraintdef(k.oid) ` + relations + `join pg_constraint k on conrelid = c.oid order by 1, 2`),
		conn.Exec(`select relname, indisunique, indkey::text ` + relations + `join pg_index on indrelid = c.oid order by 1, 2, 3`),
	}
	for name := range strings.Lines(conn.Exec(`select relname ` + relations + `where relkind <> 'i' order by 1`)) {
		name = strings.TrimSpace(name)
		row := `to_jsonb(t)`
		if name == "order_status_history" {
			row = `to_jsonb(t) - 'dbt_scd_id' - 'dbt_updated_at' - 'dbt_valid_from' || jsonb_build_object('dbt_valid_to', dbt_valid_to is null)`
		}
		said = append(said, conn.Exec(`select '`+name+`', (`+row+`)::text from analytics.`+name+` t order by 2`))
	}
	return said
}

// compare runs something in each placement, and checks that it says there what it says on PostgreSQL.
func compare(t *testing.T, run func(*testing.T, placement) []string) {
	all := placements(t)
	want := run(t, all[0])
	for _, p := range all[1:] {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			got := run(t, p)
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Errorf("answer %d differs\nwant:\n%s\ngot:\n%s", i+1, want[i], got[i])
				}
			}
			if len(got) != len(want) {
				t.Errorf("there are %d answers, want %d", len(got), len(want))
			}
		})
	}
}
