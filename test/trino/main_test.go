// Package trino_test runs the gateway against a real Trino: as a source, and as the cluster to which it offloads.
package trino_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var launch = sync.OnceValues(func() (*harness.Trino, error) {
	return harness.LaunchTrino(harness.TrinoOptions{Plugins: []string{"memory", "blackhole", "delta-lake", "iceberg"}, Secure: true})
})

// shared returns the cluster of one process that most tests use.
func shared(t *testing.T) *harness.Trino {
	c, err := launch()
	harness.Must(t, err)
	return c
}

// site is a gateway that has a cluster as the catalog cluster, with a superuser's session.
type site struct {
	*harness.Conn
	t       *testing.T
	gateway *harness.Gateway
	trino   *harness.Trino
}

// open mounts one of a cluster's catalogs, or with "" none.
func open(t *testing.T, c *harness.Trino, catalog string) site {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "cluster", "trino", c.URL(catalog))
	conn := g.Connect(t, "gateway")
	conn.Patience = 5 * time.Minute // the first query of a kind has Trino load its classes
	return site{conn, t, g, c}
}

// postgres mounts a new database with its twin, and returns a session on the database itself.
func (s site) postgres(name, script string, properties ...string) *harness.Conn {
	pg := harness.SharedPostgres(s.t)
	database := pg.NewDatabase(s.t, script)
	s.gateway.Mount(s.t, name, "postgres", pg.URL(database))
	s.declareTwin(name, s.trino.MountPostgres(s.t, pg, database, properties...))
	return pg.Connect(s.t, database)
}

func (s site) declareTwin(name, twin string) {
	s.Exec("ALTER CATALOG " + name + " SET (TRINO_TWIN = 'cluster." + twin + "')")
}

// lake is a folder of Delta or Iceberg tables, which the cluster has to be told of one by one.
type lake struct {
	site
	root, twin string
}

func (s site) lake(name, format string) lake {
	l := lake{site: s, root: s.t.TempDir()}
	s.gateway.Mount(s.t, name, format, "file://"+l.root)
	metastore := "hive.metastore.catalog.dir=file://" + s.t.TempDir()
	if format == "delta" {
		l.twin = s.trino.NewCatalog(s.t, "delta_lake", metastore, "hive.metastore=file", "delta.register-table-procedure.enabled=true")
	} else {
		l.twin = s.trino.NewCatalog(s.t, "iceberg", metastore, "iceberg.catalog.type=TESTING_FILE_METASTORE", "iceberg.register-table-procedure.enabled=true")
	}
	s.trino.Connect(s.t).Exec("CREATE SCHEMA " + l.twin + ".public")
	s.declareTwin(name, l.twin)
	return l
}

// register makes a folder a table of the twin. further are the procedure's other arguments.
func (l lake) register(table, folder string, further ...string) {
	args := append([]string{"public", table, "file://" + l.root + "/public/" + folder}, further...)
	l.trino.Connect(l.t).Exec("CALL " + l.twin + ".system.register_table('" + strings.Join(args, "', '") + "')")
}

// explains checks that a query's plan has some texts, and returns it.
func (s site) explains(query string, texts ...string) string {
	s.t.Helper()
	explained := s.Exec("EXPLAIN " + query)
	for _, text := range texts {
		if !strings.Contains(explained, text) {
			s.t.Errorf("the plan of %s lacks %q:\n%s", query, text, explained)
		}
	}
	return explained
}

// restarts checks a query's rows, and that it went to the cluster before it started again locally for some cause.
func (s site) restarts(query, want, cause string) {
	s.t.Helper()
	s.Notices = nil
	if s.Expect(query, want); len(s.Notices) != 1 || !strings.Contains(s.Notices[0].Detail, cause) {
		s.t.Errorf("%s: want one notice of %q, got %v", query, cause, s.Notices)
	}
}

// offloads checks a query's rows, and that the cluster ran all of it.
func (s site) offloads(query, want string) {
	s.t.Helper()
	s.Notices = nil
	if s.Expect(query, want); len(s.Notices) > 0 {
		s.t.Errorf("%s: %v", query, s.Notices[0])
	}
	if explained := s.explains(query); !strings.HasPrefix(explained, "Remote cluster") {
		s.t.Errorf("%s does not run whole on the cluster:\n%s", query, explained)
	}
}
