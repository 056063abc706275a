package hooks

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/access"
	"github.com/pgweir/pgweir/extensions/catalogs"
	"github.com/pgweir/pgweir/extensions/delta"
	"github.com/pgweir/pgweir/extensions/example"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/test/gatewaytest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func standard() []extensions.Extension {
	return []extensions.Extension{catalogs.Extension(), delta.Extension(), access.Extension()}
}

func withParser(name string, parse func(next parser.Parser, s parser.Statement) (plan.Node, error)) extensions.Extension {
	return extensions.New(name, func(h *extensions.Hooks) error {
		h.Parser(func(next parser.Parser) parser.Parser {
			return func(s parser.Statement) (plan.Node, error) { return parse(next, s) }
		})
		return nil
	})
}

// first rewrites FIRST table.
func first() extensions.Extension {
	return withParser("first", func(next parser.Parser, s parser.Statement) (plan.Node, error) {
		if c := parser.NewCursor(s); c.Accept("first") {
			s.Text = "SELECT min(n) AS n FROM " + c.Rest().Text
		}
		return next(s)
	})
}

func orders(list []extensions.Extension) (all [][]extensions.Extension) {
	if len(list) == 1 {
		return [][]extensions.Extension{list}
	}
	for i, last := range list {
		for _, order := range orders(slices.Delete(slices.Clone(list), i, i+1)) {
			all = append(all, append(order, last))
		}
	}
	return all
}

func TestEveryOrder(t *testing.T) {
	passThrough := withParser("pass", func(next parser.Parser, s parser.Statement) (plan.Node, error) {
		return next(parser.Statement{Text: s.Text, Offset: s.Offset})
	})
	for _, order := range orders(append(standard(), passThrough)) {
		var names []string
		for _, extension := range order {
			names = append(names, extension.Name())
		}
		t.Run(strings.Join(names, ","), func(t *testing.T) {
			conn, root := gatewaytest.Start(t, "", order...).Connect(t), t.TempDir()
			listed := regexp.MustCompile(`\|.*`).ReplaceAllString(conn.Exec("show extensions"), "")
			if listed != strings.Join(names, "\n") {
				t.Errorf("got the extensions %q", listed)
			}
			conn.Exec("create catalog lake " + connection("delta", "url", "file://"+root))
			conn.Exec("use lake; create table history as select 1 as n")
			conn.Exec("update history set n = 2")
			conn.Expect("select n from delta.`"+root+"/public/history` version as of 0", "1")
			requireText(t, conn.Exec("describe history"), "n|integer")
			requireText(t, conn.Exec("describe history history"), "UPDATE")
			conn.Exec("vacuum history")
			conn.Expect("create role ann; grant select on history to ann; select has_table_privilege('ann', 'history', 'select')", "t")
			conn.Expect("prepare p(int) as select n + $1 from history; execute p(1)", "3")
			conn.Exec("explain execute p(1); explain declare c cursor for table history; explain update history set n = 3")
			conn.Expect("begin; declare c cursor for table history; fetch c", "2")
			conn.Exec("commit")
			conn.ExpectError("explain vacuum", "42601")
			conn.ExpectError("prepare q as set a = 1", "42601")
			if failure := conn.ExpectError("explain select absent", "42703"); failure.Position != 16 {
				t.Errorf("got the position %d", failure.Position)
			}
		})
	}
}

func TestInsideOtherStatements(t *testing.T) {
	g, root := gatewaytest.Start(t, "", append(standard(), example.Extension(), first(), probe{})...), t.TempDir()
	setup := g.Connect(t)
	setup.Exec("create table t using delta with (location = '" + root + "/t') as select 7 as n")
	setup.Exec("update t set n = 8")
	for _, c := range []struct {
		statement, want string
		isCommand       bool
	}{
		{"greet Ann, 'Bo)'", "Hello, Ann!\nHello, Bo)!", true},
		{"tally select * from t version as of 0 where n = 7", "1", true},
		{"show tables like 'absent'", "", true},
		{"select n from t version as of 0", "7", false},
		{"select n from delta.`" + root + "/t` for timestamp as of '2999-01-01'", "8", false},
		{"first t", "8", false},
		{"first t version as of 0", "7", false},
	} {
		t.Run(c.statement, func(t *testing.T) {
			conn := g.Connect(t)
			expect := func(statements ...string) {
				t.Helper()
				conn.Expect("begin;"+strings.Join(statements, ";"), c.want)
				conn.Exec("rollback; discard temp; deallocate all; begin")
				var got string
				for _, statement := range statements {
					got = conn.Extended(statement)
				}
				if conn.Exec("rollback; deallocate all"); got != c.want {
					t.Errorf("%q in the extended protocol: got %q", statements, got)
				}
			}
			expect(c.statement)
			expect("prepare p as "+c.statement, "explain execute p", "execute p")
			expect("prepare p as "+c.statement, "create table made as execute p", "table made")
			expect("declare c scroll cursor with hold for "+c.statement, "fetch all c")
			expect("create temp table made as "+c.statement+" with data", "table made")
			conn.Extended("explain (analyze, rules) " + c.statement)
			conn.Exec("explain verbose create table made as " + c.statement + "; explain declare c cursor for " + c.statement)
			if copied := conn.CopyTo("copy (" + c.statement + ") to stdout"); strings.TrimSpace(copied) != c.want {
				t.Errorf("COPY gave %q", copied)
			}
			if c.isCommand {
				conn.ExpectError("create view v as "+c.statement, "0A000")
			} else {
				expect("create view v as "+c.statement, "table v")
				expect("create materialized view v as "+c.statement, "refresh materialized view v", "table v")
			}
		})
	}

	setup.Expect("prepare typed(bigint, unknown) as tally select generate_series(1, $1), $2::text; execute typed(3, 'a')", "3")
	setup.Extended("create table counted as tally select generate_series(1, $1::int)", "4")
	setup.Expect("table counted", "4")
	setup.Expect("create table versions as describe history t; select version from versions order by 1", "0\n1")
	setup.Exec("explain restore t version as of 0; explain create table unmade as restore t version as of 0")
	setup.Expect("table t", "8")
	setup.ExpectError("copy (tally table spelled.secret) to stdout", "42501")
	setup.ExpectError("create table made as use gateway", "42809")
	setup.ExpectError("explain create catalog c type = inline connection = (csv = 'a int')", "0A000")
	setup.ExpectError("prepare p as create role ann password 'marker'", "42601")
	setup.ExpectError("explain analyze grant select on t to public", "42601")
	setup.ExpectError(strings.Repeat("explain ", 100_000)+"greet me", "42601")
	for query, position := range map[string]int{
		"explain (bogus) greet a": 10, "copy (greet anyone) to stdout now": 31,
		"explain greet a b": 17, "select 1; copy (greet a b) to stdout": 25, "prepare p as tally select absent": 27,
	} {
		if failure := setup.ExpectError(query, "42"); failure.Position != position {
			t.Errorf("%s: got the position %d", query, failure.Position)
		}
	}
}

func TestNestedCommandRunsOnce(t *testing.T) {
	var runs atomic.Int64
	counting := demo(func(h *extensions.Hooks) {
		h.Parser(parseTally, "tally")
		h.Strategy("tally", func(n plan.Node) extensions.Command {
			if runTally(n) == nil {
				return nil
			}
			return func(ctx context.Context, s extensions.Session, run plan.Runner) (extensions.Outcome, error) {
				runs.Add(1)
				return runTally(n)(ctx, s, run)
			}
		})
	})
	server := harness.SharedPostgres(t)
	conn := gatewaytest.Start(t, "", append(standard(), counting)...).Connect(t)
	conn.Exec("create catalog pg " + connection("postgres", "url", server.URL(server.NewDatabase(t, "create table t as values (1), (2)"))))
	for _, c := range []struct {
		statement, rows string
		runs            int64
	}{
		{"create table a as ?; table a", "2", 1},
		{"create table b using delta as ?; table b", "2", 1},
		{"create table pg.public.c as ?; table pg.c", "2", 1},
		{"create table d as ? with no data; table d", "", 0},
		{"create table if not exists a as ?; table a", "2", 0},
		{"prepare p as ?; explain execute p; explain create table e as ?; select 1", "1", 0},
		{"explain analyze ?; select 1", "1", 1},
		{"declare c cursor for ?; fetch c; fetch first from c", "2", 1},
	} {
		runs.Store(0)
		if conn.Expect(strings.ReplaceAll(c.statement, "?", "tally table pg.t"), c.rows); runs.Load() != c.runs {
			t.Errorf("%s ran the command %d times", c.statement, runs.Load())
		}
	}
}

// marked is ordinary SQL that a parser has wrapped.
type marked struct{ plan.Node }

func (n *marked) Children() []plan.Node                       { return []plan.Node{n.Node} }
func (n *marked) WithChildren(children []plan.Node) plan.Node { return &marked{children[0]} }

func TestPostProcessingParserMissesNothing(t *testing.T) {
	marking := withParser("marking", func(next parser.Parser, s parser.Statement) (plan.Node, error) {
		n, err := next(s)
		if _, ok := n.(*plan.Unbound); ok {
			return &marked{n}, err
		}
		return n, err
	})
	refusing := extensions.New("refusing", func(h *extensions.Hooks) error {
		h.ResolutionRule("unmark", func(_ context.Context, _ extensions.Session, n plan.Node) (plan.Node, error) {
			if m, ok := n.(*marked); ok && scans(m, "refused") {
				return nil, sqlerr.New(sqlerr.InsufficientPrivilege, "seen")
			} else if ok {
				return m.Node, nil
			}
			return n, nil
		})
		return nil
	})
	conn := gatewaytest.Start(t, "", marking, refusing).Connect(t)
	conn.Exec("create table refused as select 1 as n; create table allowed as select 1 as n")
	for _, form := range []string{
		"table ?", "explain table ?", "prepare p as table ?; execute p", "declare c cursor with hold for table ?; fetch c",
		"explain declare c cursor for table ?", "create table made as table ?", "create view v as table ?",
	} {
		conn.ExpectError(strings.Replace(form, "?", "refused", 1), "42501")
		conn.Exec(strings.Replace(form, "?", "allowed", 1))
	}
}

func TestExplainRules(t *testing.T) {
	limiting := extensions.New("limiting", func(h *extensions.Hooks) error {
		h.OptimizerRule("drop sorts", func(_ context.Context, _ extensions.Session, n plan.Node) (plan.Node, error) {
			return plan.Transform(n, func(n plan.Node) plan.Node {
				if sort, ok := n.(*plan.Sort); ok {
					return sort.Input
				}
				return n
			}), nil
		})
		return nil
	})
	conn := gatewaytest.Start(t, "", append(standard(), first(), probe{}, limiting)...).Connect(t)
	conn.Exec("create table t (n int); prepare p as select 1")
	timed := regexp.MustCompile(`(?m)^(Parser|Rule): (.*)  \((?:phase=(\S+) runs=\d+ changes=\d+ )?time=[\d.]+ ?ms\)$`)
	for query, want := range map[string][]string{
		"explain (rules) select 1":                           {"postgresql", "bind resolution"},
		"explain (rules) select 1 + 1":                       {"postgresql", "bind resolution", "fold constants optimizer"},
		"explain (rules) show catalogs":                      {"catalogs"},
		"explain (rules) tally select 1":                     {"probe", "bind resolution"},
		"explain (rules) execute p":                          {"bind resolution"},
		"explain (rules) select * from spelled.a order by 1": {"postgresql", "spelled tables resolution", "bind resolution", "drop sorts optimizer"},
		"set local probe.cap = on; explain (rules) table t":  {"postgresql", "bind resolution", "row cap post-hoc"},
		"explain (rules) insert into t values (1 + 1), (2)":  {"postgresql", "bind resolution", "fold constants optimizer"},
		"explain (rules, analyze, verify) select 1 + 1":      {"postgresql", "bind resolution", "fold constants optimizer"},
		"explain (rules) create table made as show catalogs": {"catalogs", "bind resolution"},
		"explain (rules off) select 1 + 1":                   nil,
	} {
		var got []string
		text := conn.Exec(query)
		for _, line := range timed.FindAllStringSubmatch(text, -1) {
			// These tidy most plans.
			if !slices.Contains([]string{"prune columns", "simplify nodes", "prune files", "push predicates"}, line[2]) {
				got = append(got, strings.TrimSpace(line[2]+" "+line[3]))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q from\n%s", query, got, text)
		}
	}
	requireText(t, conn.Exec("explain (rules) first t"), "Parser: postgresql", "Rewritten by: first")
}
