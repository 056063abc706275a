package storage_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// together has eight sessions each send what message returns, rounds times.
func together(t *testing.T, g *harness.Gateway, rounds int, message func(session, round int) []string) {
	var sessions sync.WaitGroup
	for session := range 8 {
		conn := g.Connect(t, "gateway")
		sessions.Go(func() {
			for round := range rounds {
				for _, sql := range message(session, round) {
					if _, err := conn.Try(sql); err != nil {
						t.Errorf("%s: %v", sql, err)
						return
					}
				}
			}
		})
	}
	sessions.Wait()
}

func TestSessionsSwapTablesInOneSchema(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	together(t, g, 20, func(session, round int) []string {
		in := func(sql string) string { return fmt.Sprintf(sql, session, round) }
		return []string{
			"create schema if not exists s",
			"create table if not exists s.base as select g from generate_series(1, 10000) g",
			"begin",
			in("create table s.new%d as select g + %d as g from s.base"),
			in("alter table if exists s.model%[1]d rename to old%[1]d"),
			in("alter table s.new%[1]d rename to model%[1]d"),
			"commit",
			in("drop table if exists s.old%[1]d cascade"),
			in("create view s.view%[1]d as select min(m.g) from s.model%[1]d m, s.base b where m.g = b.g"),
			in("table s.view%[1]d"),
		}
	})
	conn := g.Connect(t, "gateway")
	for session := range 8 {
		conn.Expect(fmt.Sprint("table s.view", session), "20")
	}
	harness.Eventually(t, "each table has one file", func() bool { return len(dataFiles(g)) == 9 })
}

func TestConcurrentChangesLoseNothing(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	conn := g.Connect(t, "gateway")
	conn.Exec("create table counter as select 0 as n; create table tally (k int primary key, n int); create table log (id serial, round int)")
	together(t, g, 50, func(_, round int) []string {
		return []string{
			"update counter set n = n + 1",
			fmt.Sprintf("insert into tally values (%d, 1) on conflict (k) do update set n = tally.n + 1", round),
			fmt.Sprintf("insert into log (round) values (%d)", round),
			"update log set round = -round where round > 0",
		}
	})
	conn.Expect("table counter", "400")
	conn.Expect("select count(*), min(n), max(n) from tally", "50|8|8")
	conn.Expect("select count(distinct id), sum(round) from log", "400|-9800")
}

func TestReadersNeitherWaitNorSeeWhatIsUncommitted(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	writer, reader := g.Connect(t, "gateway"), g.Connect(t, "gateway")
	writer.Exec("create table t as select 1 as n; create temp table mine ()")
	writer.Exec("begin; update t set n = 2; alter table t rename n to m; create table u ()")
	reader.Expect("begin; select n from t", "1")
	writer.Exec("commit")
	reader.Expect("select m from t, (select count(*) from u) u", "2")
	reader.ExpectError("table mine", "42P01")
}

func TestDroppedConnectionRollsBack(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	gone, conn := g.Connect(t, "gateway"), g.Connect(t, "gateway")
	gone.Exec("create table t as select 1 as n; create temp table mine as select generate_series(1, 50000)")
	gone.Exec("begin; update t set n = 2; insert into t select generate_series(1, 50000)")
	harness.Must(t, gone.Conn().Close())
	conn.Expect("update t set n = n + 10 returning n", "11")
	harness.Eventually(t, "the session's files are gone", func() bool { return len(dataFiles(g)) == 0 })
}

func TestWaitsForLocksEnd(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	first, second := g.Connect(t, "gateway"), g.Connect(t, "gateway")
	first.Exec("create table a (n int); create table b (n int)")
	first.Exec("begin; delete from a")
	second.ExpectError("set local lock_timeout = 20; delete from a", "55P03")
	second.Exec("set statement_timeout = 50")
	second.ExpectError("drop table a", "57014")
	second.Exec("reset statement_timeout")
	second.Exec("begin; delete from b")

	failures := make(chan error)
	for conn, sql := range map[*harness.Conn]string{first: "delete from b", second: "delete from a"} {
		go func() {
			_, err := conn.Try(sql)
			failures <- err
		}()
	}
	one, other := <-failures, <-failures
	if one == nil {
		one, other = other, one
	}
	harness.RequireCode(t, one, "40P01")
	harness.Must(t, other)
}

func TestChildrenAndTheirParentsCounterDoNotDeadlock(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	conn := g.Connect(t, "gateway")
	conn.Exec("create table post (id int primary key, comments int); create table comment (post int references post); insert into post values (1, 0)")
	together(t, g, 20, func(int, int) []string {
		return []string{"begin", "insert into comment values (1)", "update post set comments = comments + 1", "commit"}
	})
	conn.Expect("select comments, (select count(*) from comment) from post", "160|160")
}

func TestVacuumSkipsATableThatIsBeingChanged(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	writer, conn := g.Connect(t, "gateway"), g.Connect(t, "gateway")
	writer.Exec("create table t as select generate_series(1, 10) as n; delete from t where n = 1")
	writer.Exec("begin; delete from t where n = 2")
	conn.Exec("vacuum")
	writer.Exec("commit")
	conn.Expect("select sum(n) from t", "52")
}

func TestReplacedViewKeepsItsColumnsFromBeingDropped(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	first, second := g.Connect(t, "gateway"), g.Connect(t, "gateway")
	first.Exec("create table t (a int, b int); create view v as select a from t")
	first.Exec("begin; create or replace view v as select a, b from t")
	second.ExpectError("set local lock_timeout = 20; alter table t drop b", "55P03")
}
