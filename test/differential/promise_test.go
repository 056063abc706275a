package differential_test

import (
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func open(t *testing.T, place func(*testing.T, *harness.Gateway) *harness.Conn) *harness.Conn {
	return place(t, harness.StartGateway(t, harness.GatewayOptions{}))
}

func TestMisspeltNamesGetHints(t *testing.T) {
	conn := open(t, twoSources)
	conn.Exec("ALTER CATALOG b RENAME TO billing")
	for _, c := range []struct{ query, code, meant string }{
		{"SELECT lable FROM a.tree", "42703", "tree.label"},
		{"SELECT x.parnet FROM a.tree x", "42703", "x.parent"},
		{"SELECT * FROM a.trees", "42P01", "tree"},
		{"SELECT * FROM biling.v", "42P01", "billing"},
		{"SELECT * FROM biling.public.v", "", "billing"},
	} {
		if hint := conn.ExpectError(c.query, c.code).Hint; !strings.HasPrefix(hint, "Perhaps you meant") || !strings.Contains(hint, c.meant) {
			t.Errorf("%s: the hint %q does not suggest %s", c.query, hint, c.meant)
		}
	}
}

func TestOtherTypesReadAsText(t *testing.T) {
	for _, g := range openPlacements(t, "trino") { // whose twins hold these columns as text already
		g.Expect("SELECT * FROM a.foreign_types ORDER BY id",
			"1|sad|10.0.0.1|[1,6)|(1,2.5)|{ok,sad}\n2|happy|::1/64|empty|NULL|{}\n3|NULL|NULL|NULL|NULL|NULL")
		g.Expect("SELECT DISTINCT pg_typeof(m), pg_typeof(addr), pg_typeof(span), pg_typeof(p) FROM a.foreign_types", "text|text|text|text")
		g.Expect("SELECT m FROM a.foreign_types WHERE m <> 'no such mood' ORDER BY m", "happy\nsad")
		g.Expect("SELECT id FROM a.foreign_types JOIN b.v USING (id) WHERE addr = '10.0.0.1' AND p LIKE '(1,%'", "1")
	}
}

// TestEqualityUsesTheSourcesIndex has the source explain the very query that it would be sent.
func TestEqualityUsesTheSourcesIndex(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	pg, database := databaseAbroad(t)
	g.Mount(t, "abroad", "POSTGRES", pg.URL(database))
	conn, source := g.Connect(t, "abroad"), pg.Connect(t, database)
	for _, condition := range []string{"s = 'B7'", "s IN ('a7', 'é8')", "s = 'B7' AND ch > 'Z'"} {
		explained := conn.Exec("EXPLAIN (VERBOSE) SELECT id FROM b.big WHERE " + condition)
		_, sent, _ := strings.Cut(explained, "SELECT ")
		sent, _, _ = strings.Cut(sent, "\n")
		if plan := source.Exec("EXPLAIN SELECT " + sent); !strings.Contains(plan, "big_s") {
			t.Errorf("%s does not use the index:\n%s\n%s", condition, explained, plan)
		}
	}
}

func TestExplainVerify(t *testing.T) {
	conn := open(t, twoSources)
	for query, want := range map[string]string{
		"SELECT t.s, sum(big.d) FROM a.t JOIN b.big ON big.k = t.i4 GROUP BY 1": "Verify: the rows agree\n  Pushdown on: 5 rows\n  Pushdown off: 5 rows",
		"SELECT random() FROM a.t": "Verify: the rows differ, as a volatile function allows",
		"SELECT 1 / i4 FROM a.t":   "Verify: the query fails both ways",
	} {
		if got := conn.Exec("EXPLAIN (VERIFY) " + query); !strings.Contains(got, want) {
			t.Errorf("%s:\ngot  %s\nwant %s", query, got, want)
		}
	}
}
