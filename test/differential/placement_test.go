// Package differential_test runs queries on PostgreSQL and on the gateway, and requires the same answers.
//
// The queries come from the files in cases, and from package sqlgen. They name the tables of fixture/a.sql
// and fixture/b.sql as a.t and b.v, which a placement makes mean either two schemas or two catalogs.
package differential_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
)

func TestMain(m *testing.M) { harness.Main(m) }

// placement is one way to put the fixture behind a gateway.
type placement struct {
	name string
	// share is how many of the generated queries it gets, in proportion.
	share int
	// open mounts the tables, and returns a session that sees them.
	open func(*testing.T, *harness.Gateway) *harness.Conn
}

var placements = []placement{
	{"one source", 1, oneSource},
	{"two sources", 4, twoSources},
	{"pushdown off", 4, pushdownOff},
	{"other locale", 1, otherLocale},
	{"warehouse", 1, warehouse},
	{"warehouse files", 2, warehouseFiles},
	{"delta", 2, deltaTables},
	{"iceberg", 2, icebergTables},
	{"kafka", 1, kafkaTopics},
	{"csv", 1, csvFiles},
	{"mysql", 2, mysqlTables},
	{"sqlite", 2, sqliteTables},
	{"trino", 1, trinoTwins},
	{"trino memory", 1, trinoMemory},
}

func oneSource(t *testing.T, g *harness.Gateway) *harness.Conn {
	g.Mount(t, "whole", "POSTGRES", harness.SharedPostgres(t).URL(wholeDatabase(t)))
	return g.Connect(t, "whole")
}

func twoSources(t *testing.T, g *harness.Gateway) *harness.Conn {
	pg := harness.SharedPostgres(t)
	// A small table that claims to be large is sent join keys, and still costs nothing to read.
	const inflate = "UPDATE pg_class SET reltuples = 100000 WHERE oid = 'w'::regclass"
	g.Mount(t, "a", "POSTGRES", pg.URL(pg.NewDatabase(t, fixture(t, "a"))))
	g.Mount(t, "b", "POSTGRES", pg.URL(pg.NewDatabase(t, fixture(t, "b")+inflate)))
	return g.Connect(t, "gateway")
}

func pushdownOff(t *testing.T, g *harness.Gateway) *harness.Conn {
	conn := oneSource(t, g)
	conn.Exec("SET gateway.pushdown = off")
	return conn
}

func otherLocale(t *testing.T, g *harness.Gateway) *harness.Conn {
	pg, database := databaseAbroad(t)
	g.Mount(t, "abroad", "POSTGRES", pg.URL(database))
	return g.Connect(t, "abroad")
}

// warehouse copies the tables to the default catalog, where most are too small for a file.
func warehouse(t *testing.T, g *harness.Gateway) *harness.Conn {
	return stored(t, g, "INSERT INTO TARGET TABLE whole.TARGET")
}

// warehouseFiles makes every table large enough for a file by a column that it then drops, and has deleted rows.
func warehouseFiles(t *testing.T, g *harness.Gateway) *harness.Conn {
	return stored(t, g, `ALTER TABLE TARGET ADD padding text;
		INSERT INTO TARGET SELECT *, CASE row_number() OVER () WHEN 1 THEN repeat('x', 40000) END FROM whole.TARGET;
		UPDATE TARGET SET padding = '' WHERE padding IS NOT NULL AND (SELECT count(*) FROM TARGET) > 2;
		ALTER TABLE TARGET DROP padding`)
}

func stored(t *testing.T, g *harness.Gateway, fill string) *harness.Conn {
	source, conn := oneSource(t, g), g.Connect(t, "gateway")
	for _, schema := range []string{"a", "b"} {
		conn.Exec("CREATE SCHEMA " + schema)
		for row := range strings.SplitSeq(source.Exec("SHOW TABLES FROM whole."+schema), "\n") {
			table, _, _ := strings.Cut(row, "|")
			conn.Exec(strings.ReplaceAll("CREATE TABLE TARGET (LIKE whole.TARGET);"+fill, "TARGET", schema+"."+table))
		}
	}
	for _, table := range []string{"a.t", "a.u", "a.edge", "b.v", "b.w", "b.empty", "b.big"} {
		conn.Exec("ALTER TABLE " + table + " ADD PRIMARY KEY (id)")
	}
	return conn
}

// databaseAbroad is one in which text, dates and times would all behave differently if the gateway let them.
func databaseAbroad(t *testing.T) (*harness.Postgres, string) {
	pg := harness.StartPostgres(t, harness.PostgresOptions{Locale: "en_US.UTF-8", Locales: []string{"en_US.UTF-8", "tr_TR.UTF-8"}})
	name, admin := pg.NewDatabase(t, bothSchemas(t)+`
		CREATE COLLATION turkish (locale = 'tr_TR.UTF-8');
		ALTER TABLE a.t ALTER vc TYPE varchar(8) COLLATE turkish;
		ALTER TABLE a.u ALTER s TYPE text COLLATE "C";
		ALTER TABLE b.v ALTER s TYPE text COLLATE turkish, ALTER sa TYPE text[] COLLATE turkish;
		ANALYZE`), pg.Connect(t, "postgres")
	for _, setting := range []string{"TimeZone = 'Asia/Kathmandu'", "DateStyle = 'German'", "IntervalStyle = 'iso_8601'", "extra_float_digits = -3"} {
		admin.Exec("ALTER DATABASE " + name + " SET " + setting)
	}
	return pg, name
}

func fixture(t *testing.T, name string) string {
	script, err := os.ReadFile("fixture/" + name + ".sql")
	harness.Must(t, err)
	return string(script)
}

func bothSchemas(t *testing.T) (script string) {
	for _, schema := range []string{"a", "b"} {
		script += fmt.Sprintf("CREATE SCHEMA %s; SET search_path = %[1]s;\n%s", schema, fixture(t, schema))
	}
	return script
}

func wholeDatabase(t *testing.T) string {
	return harness.SharedPostgres(t).NewDatabase(t, bothSchemas(t))
}

// side is a session on one of the servers that are compared.
type side struct {
	placement
	*harness.Conn
	log func() string
}

func openReference(t *testing.T) side {
	pg := harness.SharedPostgres(t)
	conn := pg.Connect(t, wholeDatabase(t))
	conn.Exec("SET jit = off")
	return side{placement{name: "PostgreSQL"}, conn, pg.Log}
}

// openPlacements starts a gateway for each placement but those left out, or for the one that PGWEIR_PLACEMENT names.
func openPlacements(t *testing.T, leftOut ...string) (sides []side) {
	if !harness.Soak() {
		leftOut = append(leftOut, "trino memory")
	}
	for _, p := range placements {
		if only := os.Getenv("PGWEIR_PLACEMENT"); only != p.name && (only != "" || slices.Contains(leftOut, p.name)) {
			continue
		}
		g := harness.StartGateway(t, harness.GatewayOptions{})
		sides = append(sides, side{p, p.open(t, g), g.Log})
	}
	return sides
}

func (s side) ask(t *testing.T, query string, format oracle.Format) oracle.Answer {
	t.Helper()
	answer, err := oracle.Ask(s.PgConn, query, format)
	if err != nil {
		t.Fatalf("%s was lost: %v\n%s\n%.4000s", s.name, err, query, s.log())
	}
	return answer
}
