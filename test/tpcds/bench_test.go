package tpcds

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// BenchmarkTPCDS reports the geometric mean of the queries' times over those of one PostgreSQL with all the tables.
// The dimensions are in PostgreSQL, and the facts in another database or in Delta tables.
func BenchmarkTPCDS(b *testing.B) {
	f := newFixture(b, cmp.Or(os.Getenv("PGWEIR_TPCDS_SCALE"), "0.1"))
	f.Mount(b, "lake", "delta", "file://"+b.TempDir())
	conn := f.Connect(b, "gateway")
	for table := range strings.FieldsSeq(conn.Exec("SELECT tablename FROM facts.pg_catalog.pg_tables WHERE schemaname = 'public'")) {
		conn.Exec(fmt.Sprintf("CREATE TABLE lake.public.%[1]s AS SELECT * FROM facts.public.%[1]s", table))
	}
	for _, facts := range []string{"facts", "lake"} {
		b.Run(facts, func(b *testing.B) {
			reference, gateway := f.connect(b, facts)
			var logs, count float64
			for _, q := range f.data.queries(b) {
				took := func(conn *harness.Conn) float64 {
					started := time.Now()
					ask(b, fmt.Sprint("query ", q.Number), conn, q.Text)
					return time.Since(started).Seconds()
				}
				compare(b, q.Text, reference, gateway)
				for range b.N {
					logs, count = logs+math.Log(took(gateway)/took(reference)), count+1
				}
			}
			b.ReportMetric(math.Exp(logs/count), "x-postgres")
		})
	}
}
