package gateway

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// nest puts the innermost text at the %s of a format, and that result there again, n times in all.
func nest(n int, format, innermost string) string {
	for range n {
		innermost = fmt.Sprintf(format, innermost)
	}
	return innermost
}

// twoFiles returns a session in which a.t and b.t each hold the number 1.
func twoFiles(t *testing.T) *harness.Conn {
	t.Helper()
	g := start(t)
	g.Mount(t, "a", "sqlite", harness.NewSQLite(t, oneRow))
	g.Mount(t, "b", "sqlite", harness.NewSQLite(t, oneRow))
	return g.Connect(t, "gateway")
}

// None of these would ever end if each level doubled the work.
func TestNestingDoesNotMultiply(t *testing.T) {
	const levels = 50
	conn := twoFiles(t)
	var chain strings.Builder
	for i := range levels {
		fmt.Fprintf(&chain, ", w%d as (select max(p.n) as n from w%d p join w0 q on p.n <= q.n group by q.n)", i+1, i)
	}
	doubling := nest(levels, "(select n | n as n from %s q)", "(select min(n) as n from b.t where n = a.t.n)")
	for _, query := range []string{
		"select " + nest(levels, "((%s, 1) < (n, 2))::int", "n") + " from a.t",
		"select " + nest(levels, "((n, 1) < (%s, 2))::int", "n") + " from a.t",
		"select " + nest(levels, "((%s, 1) in ((n, 2), (1, 1)))::int", "n") + " from a.t",
		"select n from " + nest(levels, "(select n | n as n from %s q)", "a.t") + " q where n = 1",
		"select n from " + nest(levels, "(select n | n as n from %s q group by 1)", "a.t") + " q where n = 1",
		fmt.Sprintf("with w0 as (select n from a.t) %s select n from w%d join b.t using (n)", &chain, levels),
		"select " + doubling + " from a.t",
		nest(levels, "select max(n) from a.t where n <= (%s)", "select n from b.t"),
		nest(levels, "select max(t.n) as n from a.t join (%s) q on q.n >= t.n group by q.n", "select n from b.t"),
		"select n from a.t " + series(levels, "join b.t b%d using (n) join a.t a%[1]d using (n)", " "),
	} {
		conn.Expect(query, "1")
	}
	conn.ExpectError("select "+nest(levels, "(n between symmetric %s and 5)::int", "n")+" from a.t", "54001")
	conn.ExpectError("with "+series(100_000, "w%d as (select)", ", ")+" select", "54001")
}

func TestPlanningCanBeStopped(t *testing.T) {
	conn := twoFiles(t)
	conn.Exec("set statement_timeout = 300")
	_, err := conn.Try("select from a.t, " + series(2000, "b.t t%d", ", ") + " where " + series(2000, "t%d.n = t.n", " and "))
	if err != nil { // to plan it takes far longer than Try waits
		harness.RequireCode(t, err, "57014")
	}
	conn.Expect("reset statement_timeout; select n from a.t join b.t using (n)", "1")
}

// Quoting doubles a text's quotes.
func TestGrowingValuesEnd(t *testing.T) {
	conn := start(t).Connect(t, "gateway")
	conn.ExpectError("set local statement_timeout = 100; select "+nest(60, "quote_literal(%s)", "'a'"), "57014")
	if harness.Soak() { // it needs some gigabytes
		conn.ExpectError("select "+nest(60, "row(%s)", "'a b'"), "54000")
	}
}
