package gateway

import (
	"fmt"
	"strings"
	"testing"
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
	} {
		conn.ExpectError(deep, "54001")
	}
	const seven = " from (values (7), (-1)) t (n)"
	conn.Expect("select n"+seven+" where n in ("+series(50_000, "%d", ", ")+")", "7")
	conn.Expect("select count(*) from (values "+series(50_000, "(%d)", ", ")+") t", "50000")
	conn.Expect("select n"+seven+" where "+series(5000, "n = %d", " or "), "7")
	conn.Expect("select n"+seven+" where "+series(5000, "n <> %d", " and "), "-1")
	conn.Expect("select max(case "+series(500, "when n = %[1]d then -%[1]d", " ")+" end)"+seven, "-7")
	conn.Expect("select "+series(500, "%d", " + "), "125250")
	conn.Expect("select count(*) from ("+series(300, "select %d", " union all ")+") t", "300")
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
