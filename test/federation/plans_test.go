package federation

import (
	"os"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestPlans(t *testing.T) { newFixture(t, 2000).checkPlans(t, "gateway", "testdata/plans.txt") }

// checkPlans runs a file in which a paragraph is a comment, a query, and what its EXPLAIN ANALYZE must (+)
// or must not (-) contain. Each query must also give PostgreSQL's rows, with pushdown on and off.
func (f fixture) checkPlans(t *testing.T, catalog, path string) {
	text, err := os.ReadFile(path)
	harness.Must(t, err)
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		t.Run(strings.TrimPrefix(lines[0], "# "), func(t *testing.T) {
			conn, query := f.Connect(t, catalog), lines[1]
			explained := conn.Exec("explain analyze " + query)
			for _, expectation := range lines[2:] {
				if sign, part, _ := strings.Cut(expectation, " "); strings.Contains(explained, part) != (sign == "+") {
					t.Errorf("expected %s in\n%s", expectation, explained)
				}
			}
			want, err := f.whole.Try(query)
			harness.Must(t, err)
			conn.Expect(query, want)
			conn.Expect("set gateway.pushdown = off; "+query, want)
		})
	}
}

func TestSettingsSteerThePlan(t *testing.T) {
	const query = "select count(*) from crm.customers c join shop.orders o on o.customer = c.id where c.id % 2 + 0 * c.region = 1"
	f := newFixture(t, 2000)
	want := f.whole.Exec(query)
	for setting, part := range map[string]string{
		"gateway.max_shipped_keys = 2000": "1000 sent",
		"gateway.max_shipped_keys = 999":  "not sent, the most is 999; their range was",
		"gateway.max_shipped_keys = 0":    "Source shop: rows=2000 ",
		"gateway.pushdown = off":          "Source crm: rows=2000 ",
	} {
		conn := f.Connect(t, "gateway")
		if explained := conn.Exec("set " + setting + "; explain analyze " + query); !strings.Contains(explained, part) {
			t.Errorf("with %s, expected %q in\n%s", setting, part, explained)
		}
		conn.Expect(query, want)
	}
}

func TestExplainAloneRunsNothing(t *testing.T) {
	f := newFixture(t, 100)
	f.shop.Exec("create view failing as select 1 / (id - id) as n from orders")
	conn := f.Connect(t, "gateway")
	const query = "select c.name from shop.failing join crm.customers c on c.id = n"
	if explained := conn.Exec("explain verbose " + query); !strings.Contains(explained, `"public"."failing"`) || !strings.Contains(explained, "Output: name text") {
		t.Errorf("got\n%s", explained)
	}
	conn.ExpectError("explain analyze "+query, "22012")
}

func TestEachReadOfAViewIsItsOwn(t *testing.T) {
	f := newFixture(t, 100)
	f.shop.Exec("create view tokens as select gen_random_uuid()::text as token")
	f.Connect(t, "gateway").Expect(`select count(distinct token) from (
		select token from shop.tokens union all select name from crm.customers where id = 1 union all select token from shop.tokens) s`, "3")
}
