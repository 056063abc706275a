package storage_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMixedWorkKeepsKeysAndSums(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	conn := g.Connect(t, "gateway")
	conn.Exec(`create table parent (id int primary key, n int not null default 0, pad text);
		create table child (id serial primary key, parent int not null references parent on delete cascade on update cascade);
		create table account as select g as id, 0 as balance from generate_series(1, 5000) g; create table log (n int, pad text);
		create view total as select sum(balance) from account`)
	statements := []string{
		"insert into parent values (%d, 1, repeat('x', 9000)) on conflict (id) do update set n = parent.n + 1",
		"insert into child (parent) values (%d)",
		"insert into child (parent) select id from parent where id <= %d",
		"delete from parent where id = %d",
		"update parent set id = id %% 20 + 1 where id = %d",
		"update parent set n = n + 1 where id = %d",
		"begin; update account set balance = balance + 1 where id %% 20 = %d %% 20; savepoint s; delete from account; rollback to s; update account set balance = balance - 250 where id = 1; commit",
		"insert into log select n, repeat('x', 500 * %d) from (values (1), (-1)) v (n)",
		"update log set n = -n where %d > 15",
		"select 1 / (sum = 0)::int, %d from total",
		"select 1 / (coalesce(sum(n), 0) = 0)::int, %d from log",
		"select 1 / (count(*) = 0)::int, %d from child where parent not in (select id from parent)",
		"vacuum -- %d",
		"alter table account add x int default %d; alter table account drop x",
		"alter table parent alter id type bigint -- %d",
		"create or replace view total as select sum(balance) from account where %d > 0",
		"create temp table mine as select * from account where id > %d; create view over as table mine; drop table mine cascade",
	}
	var sessions sync.WaitGroup
	for session := range 6 {
		conn, random := g.Connect(t, "gateway"), rand.New(rand.NewPCG(1, uint64(session)))
		sessions.Go(func() {
			for range 120 {
				sql := fmt.Sprintf(statements[random.IntN(len(statements))], 1+random.IntN(20))
				if _, err := conn.Try(sql); err != nil {
					if !strings.Contains(err.Error(), "SQLSTATE 2350") { // only a key may be violated
						t.Errorf("%s: %v", sql, err)
					}
					conn.Exec("rollback")
				}
			}
		})
	}
	sessions.Wait()
	const state = "select (table total), (select sum(n) from log), (select count(*) - count(distinct id) from parent), (select count(*) - count(distinct id) from child)"
	conn.Expect(state, "0|0|0|0")
	conn = restart(t, g)
	conn.Expect(state, "0|0|0|0")
	conn.Exec("drop table parent, child, account, log cascade")
	harness.Eventually(t, "no file is left", func() bool { return len(dataFiles(g)) == 0 })
}

// endless is COPY data without end.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("1\n", len(p)/2)), nil }

func TestInterruptedWritesLeaveNothing(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{})
	watcher := g.Connect(t, "gateway")
	watcher.Exec("create table t (n int)")
	sql := func(text string) func(*harness.Conn) error {
		return func(conn *harness.Conn) error {
			_, err := conn.Try(text)
			return err
		}
	}
	copyIn := func(data io.Reader) func(*harness.Conn) error {
		return func(conn *harness.Conn) error {
			_, err := conn.CopyFrom(t.Context(), data, "copy t from stdin")
			return err
		}
	}
	for name, write := range map[string]func(*harness.Conn) error{
		"COPY":   copyIn(endless{}),
		"INSERT": sql("insert into t select 1 from generate_series(1, 10000000000)"),
		"CTAS":   sql("create table u as select generate_series(1, 10000000000)"),
		"view":   sql("create materialized view u as select generate_series(1, 10000000000)"),
	} {
		for _, cancels := range []bool{true, false} {
			conn, failure := g.Connect(t, "gateway"), make(chan error)
			go func() { failure <- write(conn) }()
			harness.Eventually(t, name+" has files", func() bool { return len(dataFiles(g)) > 1 })
			if cancels {
				ctx, stop := context.WithTimeout(t.Context(), time.Minute)
				harness.Must(t, conn.CancelRequest(ctx))
				harness.RequireCode(t, <-failure, "57014")
				stop()
			} else {
				harness.Must(t, conn.Conn().Close())
				<-failure
			}
			harness.Eventually(t, name+" leaves no files", func() bool { return len(dataFiles(g)) == 0 })
			watcher.Expect("create table u (); drop table u; select count(*) from t", "0")
		}
	}
}
