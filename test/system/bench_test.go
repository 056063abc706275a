package system

import (
	"fmt"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// BenchmarkCatalogs times psql, from its start to its exit, on a source with 10,000 tables that each have a key.
// It also times a driver's look-up of a type on an open connection.
func BenchmarkCatalogs(b *testing.B) {
	server, g := harness.StartPostgres(b, harness.PostgresOptions{}), harness.StartGateway(b, harness.GatewayOptions{})
	direct := server.Connect(b, "postgres")
	for from := 0; from < 10000; from += 500 {
		direct.Exec(fmt.Sprintf(`DO $$ BEGIN FOR i IN %d..%d LOOP
			EXECUTE format('CREATE TABLE t%%s (id int PRIMARY KEY, name varchar(20) NOT NULL, made date DEFAULT now())', i); END LOOP; END $$`, from, from+499))
	}
	direct.Exec("ALTER TABLE t5000 ADD FOREIGN KEY (id) REFERENCES t1; ALTER TABLE t2 ADD FOREIGN KEY (id) REFERENCES t5000")
	direct.Exec("ANALYZE pg_class, pg_attribute, pg_index, pg_constraint, pg_attrdef, pg_depend")
	g.Mount(b, "wide", "POSTGRES", server.URL("postgres"))
	compare := func(name string, peer, gateway func()) {
		b.Run(name, func(b *testing.B) {
			gateway()
			var peerTime time.Duration
			for b.Loop() {
				gateway()
				b.StopTimer()
				started := time.Now()
				peer()
				peerTime += time.Since(started)
				b.StartTimer()
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms")
			b.ReportMetric(float64(b.Elapsed())/float64(peerTime), "x-postgres")
		})
	}
	for _, test := range []struct{ name, catalog, command string }{{"describe", "wide", `\d t5000`}, {"list", "wide", `\dt`}} {
		compare(test.name, func() { psql(b, server.URL("postgres"), test.command) }, func() { psql(b, g.URL(test.catalog), test.command) })
	}
	const lookup = "SELECT typname, nspname FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE t.oid = 1007"
	conn := g.Connect(b, "wide")
	compare("type", func() { direct.Exec(lookup) }, func() { conn.Exec(lookup) })
}
