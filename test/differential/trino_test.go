package differential_test

import (
	"hash/fnv"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// trinoSample is the number of cases among which Trino gets one, unless it is to get all. Each takes it a good part of a second.
const trinoSample = 60

var cluster = sync.OnceValues(func() (*harness.Trino, error) {
	return harness.LaunchTrino(harness.TrinoOptions{Plugins: []string{"memory"}})
})

// trinoTwins has a cluster read the tables from PostgreSQL, to which it passes on what it can.
func trinoTwins(t *testing.T, g *harness.Gateway) *harness.Conn {
	return offloaded(t, g, func(_ *harness.Trino, twin string) string { return twin })
}

// trinoMemory has a cluster keep copies of the tables, and so compute everything itself.
func trinoMemory(t *testing.T, g *harness.Gateway) *harness.Conn {
	return offloaded(t, g, func(c *harness.Trino, twin string) string {
		memory, conn := c.NewCatalog(t, "memory"), c.Connect(t)
		conn.Exec("CREATE SCHEMA " + memory + ".public")
		for table := range strings.SplitSeq(conn.Query("SHOW TABLES FROM "+twin+".public"), "\n") {
			conn.Exec("CREATE TABLE " + memory + ".public." + table + " AS TABLE " + twin + ".public." + table)
		}
		return memory
	})
}

func offloaded(t *testing.T, g *harness.Gateway, twinOf func(*harness.Trino, string) string) *harness.Conn {
	c, err := cluster()
	harness.Must(t, err)
	pg := harness.SharedPostgres(t)
	database := pg.NewDatabase(t, "")
	g.Mount(t, "other", "postgres", pg.URL(database))
	conn := sourceTables(t, g, "trino", func() {})
	conn.Exec("CREATE CATALOG cluster TYPE = trino CONNECTION = (URL = '" + c.URL("") + "', METADATA_TTL = '3600')")
	conn.Exec("ALTER CATALOG other SET (TRINO_TWIN = 'cluster." + twinOf(c, c.MountPostgres(t, pg, database, "metadata.cache-ttl=1h")) + "')")
	conn.Exec("SET gateway.engine = cluster")
	if explained := conn.Exec("EXPLAIN SELECT * FROM a.t, b.v"); strings.Contains(explained, "Remote other") {
		t.Fatalf("some tables are not offloaded:\n%s", explained)
	}
	t.Cleanup(func() {
		for _, notice := range conn.Notices {
			if strings.Contains(notice.Message, "starts again") {
				t.Log(notice.Message, ": ", notice.Detail)
			}
		}
	})
	return conn
}

// taking returns the sides that run a case. PGWEIR_SEED chooses the sample of those that have one.
func taking(t *testing.T, line string, gateways []side) (sides []side) {
	hash := fnv.New32a()
	hash.Write([]byte(strconv.Itoa(setting(t, "PGWEIR_SEED", 1)) + line))
	for _, g := range gateways {
		if !g.onCluster() || harness.Soak() || hash.Sum32()%trinoSample == 0 {
			sides = append(sides, g)
		}
	}
	return sides
}

func (p placement) onCluster() bool { return strings.HasPrefix(p.name, "trino") }
