package trino_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// TestCoordinatorAndWorker takes two more processes, and some minutes.
func TestCoordinatorAndWorker(t *testing.T) {
	if !harness.Soak() {
		t.Skip("it runs with PGWEIR_SOAK")
	}
	c, err := harness.LaunchTrino(harness.TrinoOptions{Plugins: []string{"tpch", "blackhole", "delta-lake"}, Separate: true})
	harness.Must(t, err)
	defer c.Close()
	worker := c.StartWorker(t)
	s := open(t, c, c.NewCatalog(t, "tpch", "tpch.column-naming=STANDARD", "tpch.double-type-mapping=DECIMAL"))
	loadTPCH(s)
	for number := 1; number <= 22; number++ {
		checkTPCH(s, number)
	}
	loseWorker(open(t, c, endlessCatalog(t, c)), worker)
}

// loadTPCH puts the two large tables in Delta and the others in PostgreSQL, at scale 0.01, behind views of their names.
func loadTPCH(s site) {
	sales, ref := s.lake("sales", "delta"), s.postgres("ref", "")
	for table := range strings.FieldsSeq("region nation supplier customer part partsupp orders lineitem") {
		stored := "ref.public." + table
		if table == "orders" || table == "lineitem" {
			stored = "sales.public." + table
		}
		s.Exec("CREATE TABLE " + stored + " AS TABLE cluster.tiny." + table)
		if s.Exec("CREATE VIEW " + table + " AS TABLE " + stored); strings.HasPrefix(stored, "sales") {
			sales.register(table, table)
		}
	}
	ref.Exec("ANALYZE")
	s.Exec("REFRESH CATALOG ref")
}

var (
	sourceRows = regexp.MustCompile(`Source (\w+): rows=(\d+)`)
	localJoin  = regexp.MustCompile(`\w+ Join  |Subquery ->`)
)

func checkTPCH(s site, number int) {
	query := tpchQuery(s, number)
	want := s.Exec("SET gateway.engine = local; " + query)
	s.Notices = nil
	s.Expect("SET gateway.engine = cluster; "+query, want)
	explained, rows := s.Exec("EXPLAIN ANALYZE "+query), strings.Count(want, "\n")+min(len(want), 1)
	sources := sourceRows.FindAllStringSubmatch(explained, -1)
	if len(sources) != 1 || sources[0][1] != "cluster" || sources[0][2] != strconv.Itoa(rows) || localJoin.MatchString(explained) || len(s.Notices) > 0 {
		s.t.Errorf("query %d should fetch just its %d rows, and from the cluster: %v\n%s", number, rows, s.Notices, explained)
	}
	s.t.Logf("query %d: %d rows; %v", number, rows, sources)
}

// tpchQuery reads a query from Trino's own copy of the benchmark, and puts it in PostgreSQL's SQL.
func tpchQuery(s site, number int) string {
	jars, _ := filepath.Glob(filepath.Join(s.trino.Home, "plugin/tpch/tpch-*.jar"))
	jar, err := zip.OpenReader(strings.Join(jars, ""))
	harness.Must(s.t, err)
	defer jar.Close()
	text, err := fs.ReadFile(jar, fmt.Sprintf("io/trino/tpch/queries/q%d.sql", number))
	harness.Must(s.t, err)
	query := string(text)
	for _, change := range [][2]string{
		{`--.*`, ""}, {`\s+`, " "}, {`; ?$`, ""}, {`CREATE OR REPLACE VIEW revenue AS (.*?);`, "WITH revenue AS ($1)"},
		{`ORDER BY value DESC`, "$0, ps_partkey"}, // ties would leave the order open
	} {
		query = regexp.MustCompile(change[0]).ReplaceAllString(query, change[1])
	}
	return query
}
