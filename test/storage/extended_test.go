package storage_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/test/internal/harness"
)

type messages = []pgproto3.FrontendMessage

func simple(sql string) messages { return messages{&pgproto3.Query{String: sql}} }

func prepare(name, sql string) messages {
	return messages{&pgproto3.Parse{Name: name, Query: sql}, &pgproto3.Describe{ObjectType: 'S', Name: name}, &pgproto3.Sync{}}
}

func bind(portal, statement string, args ...string) *pgproto3.Bind {
	b := &pgproto3.Bind{DestinationPortal: portal, PreparedStatement: statement}
	for _, arg := range args {
		b.Parameters = append(b.Parameters, []byte(arg))
	}
	return b
}

func open(portal, statement string, args ...string) messages {
	return messages{bind(portal, statement, args...), &pgproto3.Sync{}}
}

func fetch(portal string, rows uint32) messages {
	return messages{&pgproto3.Execute{Portal: portal, MaxRows: rows}, &pgproto3.Sync{}}
}

func execute(statement string, args ...string) messages {
	return append(messages{bind("", statement, args...)}, fetch("", 0)...)
}

// exchange spells the answer to some messages. Of a long result it keeps the first rows and the last.
func exchange(t *testing.T, conn *harness.Conn, sent messages) string {
	harness.Must(t, conn.Conn().SetDeadline(time.Now().Add(time.Minute)))
	for _, message := range sent {
		conn.Frontend().Send(message)
	}
	harness.Must(t, conn.Frontend().Flush())
	var said []string
	for rows := 0; ; {
		message, err := conn.Frontend().Receive()
		harness.Must(t, err)
		switch m := message.(type) {
		case *pgproto3.ReadyForQuery:
			return fmt.Sprintf("%s, %d rows, state %c", strings.Join(said, " "), rows, m.TxStatus)
		case *pgproto3.DataRow:
			if rows++; rows > 5 {
				said = said[:len(said)-1]
			}
			said = append(said, fmt.Sprintf("%q", m.Values))
		case *pgproto3.ErrorResponse:
			said = append(said, m.Code)
		case *pgproto3.CommandComplete:
			said = append(said, string(m.CommandTag))
		case *pgproto3.ParameterDescription:
			said = append(said, fmt.Sprint(m.ParameterOIDs))
		}
	}
}

func compareExchanges(t *testing.T, steps ...messages) {
	reference, conn := newReference(t), harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway")
	for i, step := range steps {
		if want, got := exchange(t, reference, step), exchange(t, conn, step); got != want {
			t.Errorf("step %d: %+v\nwant %s\ngot  %s", i+1, step[0], want, got)
		}
	}
}

func TestPreparedStatementsOutliveDDL(t *testing.T) {
	compareExchanges(t,
		simple("create table t (id int primary key, s varchar(3), n numeric(5,2) default 1)"),
		prepare("add", "insert into t (id, s) values ($1, $2) on conflict (id) do update set s = $2, n = t.n + $3 where t.id <> $4 returning id, n + $3"),
		prepare("all", "select * from t order by id"), prepare("one", "select s from t where id = $1"),
		prepare("set", "update t set n = $1 where id = any ($2) returning (select $1::numeric + count(*) from t)"),
		prepare("merge", "merge into t using (select $1::int k) v on id = k when matched and n > $2 then delete when not matched then insert values (k, $3)"),
		prepare("copy", "create table u as select id, $1::text as note from t where id < $2"),
		prepare("many", "insert into t values ($1, default, $2), ($3, $4, default)"),
		prepare("next", "select nextval($1::text), setval('q', $2)"),
		execute("add", "1", "a", "1", "0"), execute("add", "1", "b", "1.005", "0"), execute("add", "2", "long", "1", "0"),
		execute("set", "2.345", "{1,2}"), execute("merge", "3", "0", "m"), execute("merge", "3", "0", "m"),
		execute("many", "7", "1.239", "8", "x"), execute("copy", "é", "8"), execute("copy", "é", "8"), simple("table u"), execute("all"),
		simple("alter table t alter n set default 9, add check (s <> 'no')"), execute("add", "4", "a", "1", "0"), execute("add", "5", "no", "1", "0"),
		simple("alter table t add extra int"), execute("all"), execute("one", "1"),
		simple("alter table t alter id type bigint"), execute("one", "1"), execute("add", "5", "a", "1", "0"),
		simple("alter table t alter s type text"), execute("one", "1"),
		simple("drop table t"), execute("one", "1"),
		simple("create table t (s varchar(3), id int); insert into t values ('new', 1)"), execute("one", "1"),
		simple("create temp table t (s varchar(3), id int)"), execute("one", "1"),
		prepare("make", "create table if not exists m (a serial)"), execute("make"), execute("make"), simple("drop table m"), execute("make"),
	)
}

func TestPortalsStayOpenOverWrites(t *testing.T) {
	compareExchanges(t,
		simple("create table t as select g as id, md5(g::text) as s from generate_series(1, 300000) g; create table log (n int)"),
		prepare("read", "select * from t"), prepare("count", "select count(*) from t"),
		prepare("add", "insert into log select generate_series(1, $1::int) returning n"), prepare("bump", "update log set n = n + 1"),
		simple("begin"), open("p", "read"), fetch("p", 2), open("early", "count"),
		simple("delete from t where id > 10"), fetch("p", 2), fetch("early", 0),
		simple("savepoint a; insert into t select g, 'x' from generate_series(1, 50000) g"), open("inner", "read"), fetch("inner", 1),
		open("w", "add", "4"), fetch("w", 1), simple("select count(*) from log"), fetch("w", 2),
		simple("rollback to a"), fetch("p", 0), fetch("inner", 1), simple("rollback"),
		simple("begin"), open("first", "add", "2"), open("second", "add", "3"), fetch("second", 0), fetch("first", 0),
		open("late", "bump"), simple("savepoint a"), fetch("late", 0), simple("rollback to a; select sum(n) from log; commit"),
		simple("begin"), open("w", "add", "2"), simple("savepoint a; create table gone (); rollback to a"), fetch("w", 0), simple("commit; select count(*) from log"),
		simple("begin; savepoint a; insert into log values (100); release a"), open("w", "bump"), fetch("w", 0), fetch("w", 0), simple("rollback"),
		messages{bind("", "add", "2"), &pgproto3.Execute{}, bind("", "bump"), &pgproto3.Execute{}, bind("", "add", "x"), &pgproto3.Execute{}, &pgproto3.Sync{}},
		simple("select count(*), sum(n) from log"),
		messages{bind("", "add", "3"), &pgproto3.Execute{MaxRows: 1}, &pgproto3.Sync{}}, simple("select count(*), sum(n) from log"),
	)
}
