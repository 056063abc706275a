package gateway

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// series joins a format's results for 1 to n.
func series(n int, format, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(items, separator)
}

func TestStatementDepth(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	const many = 100_000
	for _, deep := range []string{
		"select " + series(many, "%d", " + "),
		"select 1" + strings.Repeat("::int", many),
		series(many, "select %d", " union all "),
		"select from " + series(many, "t t%d", " cross join "),
		"select " + strings.Repeat("not ", many) + "true",
		"select " + strings.Repeat("(", many) + "1" + strings.Repeat(")", many),
		"select " + strings.Repeat("(select ", many) + "1" + strings.Repeat(")", many),
		"select from " + strings.Repeat("(select from ", many) + "t" + strings.Repeat(") q", many),
		"select " + strings.Repeat("case when true then ", many) + "1" + strings.Repeat(" end", many),
		"select " + series(many, "case when true then %d end", " + "),
	} {
		conn.ExpectError(deep, "54001")
	}
	const seven = " from (values (7), (-1)) t (n)"
	conn.Expect("select n"+seven+" where n in ("+series(50_000, "%d", ", ")+")", "7")
	conn.Expect("select count(*) from (values "+series(50_000, "(%d)", ", ")+") t", "50000")
	conn.Expect("select n"+seven+" where "+series(7000, "n = %d", " or "), "7")
	conn.Expect("select n"+seven+" where "+series(5000, "n <> %d", " and "), "-1")
	conn.Expect("select max(case "+series(500, "when n = %[1]d then -%[1]d", " ")+" end)"+seven, "-7")
	conn.Expect("select "+series(500, "%d", " + "), "125250")
	conn.Expect("select count(*) from ("+series(300, "select %d", " union all ")+") t", "300")
}

func TestStatementWidth(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	const terms, from = 32_768, " from (values (7)) t (n)"
	for wide, code := range map[string]string{
		"select true" + strings.Repeat(" or true", terms):                  "54001",
		"select case 1" + strings.Repeat(" when 1 then 1", terms) + " end": "54001",
		"select coalesce(1" + strings.Repeat(",1", terms) + ")":            "54001",
		"select 1 in (n" + strings.Repeat(",n", terms) + ")" + from:        "54001",
		"select 1 group by 1" + strings.Repeat(",1", terms):                "54001",
		"select array[" + series(5001, "(select %d)", ",") + "]":           "54001",
		"select 1 window " + series(5001, "w%d as ()", ","):                "54001",
		"select" + from + " order by " + series(1665, "n + %d", ","):       "54011",
		"create table t (" + series(1601, "c%d int", ",") + ")":            "54011",
		strings.Repeat("select 1"+strings.Repeat(",1", 1000)+";", 2500):    "54000",
	} {
		conn.ExpectError(wide, code)
	}
}

// No view is too deep by itself, and each is made before those that it will read.
func TestViewsAddUp(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	conn.Exec(series(8, "create view v%d as select 1 as n", ";"))
	for i := 1; i < 8; i++ {
		conn.Exec(fmt.Sprintf("create or replace view v%d as select (table v%d)%s as n", i, i+1, strings.Repeat(" + 1", 1900)))
	}
	conn.Fails("table v1", "54001", "stack depth")

	conn.Exec(series(20, "create view w%d as select 1 as n", ";"))
	for i := 1; i < 20; i++ {
		conn.Exec(fmt.Sprintf("create or replace view w%d as table w%d union table w%[2]d", i, i+1))
	}
	conn.ExpectError("table w1", "54001")
	conn.Expect("table w15", "1")
}

func TestHugeValues(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{Args: []string{"--memory-limit", "128MB"}}).Connect(t, "gateway")
	refused := []string{
		"repeat('x', 1100000000)", "lpad('x', 2000000000)", "format('%2000000000s', 'x')", "replace(repeat('x', 100000), 'x', repeat('y', 100000))",
		"array_fill(1, array[200000000])", "array_fill(repeat('x', 1000), array[2000000])",
		"array[a" + strings.Repeat(", a", 2000) + "] from array_fill(random(), array[100000]) a",
	}
	if harness.Soak() { // each takes some gigabytes first
		refused = append(refused, "array_fill(1e-16383, array[100000])", "('[' || repeat('1e-16383,', 100000) || '1]')::jsonb")
	}
	for _, value := range refused {
		conn.ExpectError("select "+value, "54000")
	}
	// The values that are computed for a batch of rows count towards the query's memory.
	conn.ExpectError("select max(repeat('x', 1000000 + n)) from generate_series(1, 3000) n", "53200")
	conn.Expect("select count(distinct v), min(length(v)), right(max(v), 3) from (select repeat('x', 20000) || n from generate_series(1, 999) n) q (v)", "999|20001|999")
	conn.Expect("select count(*) from (select generate_series(1, 1e18::bigint) limit 3) q", "3")
}

// Each of these would take minutes, most of it in one step: a batch of rows, one row or one value.
func TestATimeoutStopsHugeWork(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	conn.Exec("set statement_timeout = 200")
	for _, query := range []string{
		"select sum(length((9e131000 + n)::text)) from generate_series(1, 5000) n",
		"select n" + strings.Repeat(", n", 1600) + " from (values (9e131000)) t (n)",
		"select array_fill(9e131000, array[8000])", "select to_json(array_fill(9e131000, array[8000]))",
		"select '{1" + strings.Repeat(",9e131000", 50_000) + "}'::numeric[] is null",
		"select array[" + series(4900, "sum(n + %d)", ", ") + "] from generate_series(1, 1000000) n",
		"select count(*) from " + series(1900, "pg_am t%d", " cross join "),
	} {
		started := time.Now()
		if conn.Fails(query, "57014", "statement timeout"); time.Since(started) > 15*time.Second {
			t.Errorf("%.50s went on for %v", query, time.Since(started))
		}
	}
}

func TestWhatCannotBeHonouredIsRefused(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	for _, query := range []string{
		"begin isolation level serializable",
		"start transaction isolation level repeatable read",
		"set default_transaction_isolation = serializable",
		"set client_encoding = latin1",
		"set standard_conforming_strings = off",
		"set transform_null_equals = on",
		"prepare transaction 'x'",
		"explain (format json) select 1",
	} {
		conn.ExpectError(query, "0A000")
		if status := conn.TxStatus(); status != 'I' {
			t.Errorf("%s: left the status %c", query, status)
		}
	}
}

func TestGatewaySettings(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	conn.Expect("show gateway.max_shipped_keys", "250000")
	conn.Expect("set gateway.pushdown = false; show gateway.pushdown", "off")
	conn.ExpectError("set gateway.max_shipped_keys = -1", "22023")
	if failure := conn.ExpectError("set gateway.pushdwn = off", "42602"); !strings.Contains(failure.Hint, "gateway.pushdown") {
		t.Errorf("got the hint %q", failure.Hint)
	}
	if all := conn.Exec("show all"); !strings.Contains(all, "\nTimeZone|UTC|") {
		t.Errorf("got %s", all)
	}
}
