package federation

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const smallJoin = "select count(*) from crm.customers c join lite.tags t on t.customer = c.id"

// The second query to a source starts only after a write there has committed, and must not see it.
func TestStatementSeesOneSnapshotOfASource(t *testing.T) {
	f := newFixture(t, 100)
	f.shop.Exec("create view gated as select 1 as n from pg_advisory_xact_lock_shared(1)")
	conn := f.Connect(t, "gateway")
	const query = "select count(*) from shop.gated g join crm.regions r on r.id = g.n left join shop.orders o on o.id >= r.id - 1"
	conn.Expect(query, "1000")

	f.shop.Exec("select pg_advisory_lock(1)")
	var got string
	var running sync.WaitGroup
	running.Go(func() { got, _ = conn.Try(query) })
	harness.Eventually(t, "the first query waits", func() bool { return f.shop.Exec("select count(*) from pg_locks where not granted") == "1" })
	f.shop.Exec("delete from orders")
	f.shop.Exec("select pg_advisory_unlock(1)")
	if running.Wait(); got != "1000" {
		t.Errorf("got %q rows, want those from before the delete", got)
	}
	conn.Expect(query, "1")
}

func TestStalledQueriesDoNotHoldTheEngine(t *testing.T) {
	const stalled = 12
	f := newFixture(t, 100)
	f.shop.Exec("create view gated as select 1 as n from pg_advisory_xact_lock_shared(2); select pg_advisory_lock(2)")
	var running sync.WaitGroup
	for range stalled {
		conn := f.Connect(t, "gateway")
		running.Go(func() {
			if got, err := conn.Try("select tag from shop.gated join lite.tags on customer = n"); got != "tag 1" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	harness.Eventually(t, "all queries wait for their source", func() bool {
		return f.shop.Exec("select count(*) from pg_locks where not granted") == fmt.Sprint(stalled)
	})
	f.Connect(t, "gateway").Expect(smallJoin, "100")
	f.shop.Exec("select pg_advisory_unlock(2)")
	running.Wait()
}

func TestSuspendedPortalsResume(t *testing.T) {
	const portals = 10
	f := newFixture(t, 100)
	conn := f.Connect(t, "gateway")
	conn.Exec("begin")
	// fetch takes a portal's next row.
	fetch := func(portal string, first ...pgproto3.FrontendMessage) (value string) {
		for _, message := range append(first, &pgproto3.Execute{Portal: portal, MaxRows: 1}, &pgproto3.Sync{}) {
			conn.Frontend().Send(message)
		}
		harness.Must(t, conn.Frontend().Flush())
		for {
			message, err := conn.ReceiveMessage(context.Background())
			harness.Must(t, err)
			switch message := message.(type) {
			case *pgproto3.DataRow:
				value = string(message.Values[0])
			case *pgproto3.ErrorResponse:
				t.Fatal(message.Message)
			case *pgproto3.ReadyForQuery:
				return value
			}
		}
	}
	for i := range portals {
		query := fmt.Sprintf("select c.id + %d from crm.customers c join lite.tags t on t.customer = c.id order by 1", i)
		fetch(fmt.Sprint(i), &pgproto3.Parse{Query: query}, &pgproto3.Bind{DestinationPortal: fmt.Sprint(i)})
	}
	for i := range portals {
		if got := fetch(fmt.Sprint(i)); got != fmt.Sprint(i+2) {
			t.Errorf("the second row of portal %d is %s", i, got)
		}
	}
	conn.Expect("commit; "+smallJoin, "100")
}

func TestLargeWorkSpillsAndLeavesNothing(t *testing.T) {
	f := newFixture(t, 100, "--memory-limit", "128MB")
	spilled := func() (files int) {
		_ = filepath.WalkDir(filepath.Join(f.DataDir, "spill"), func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files++
			}
			return nil
		})
		return files
	}
	conn := f.Connect(t, "gateway")
	sorted := conn.ExecParams(context.Background(), "select n, repeat('x', 200) || n from generate_series(1, 600000) n order by n desc", nil, nil, nil, nil)
	if !sorted.NextRow() || string(sorted.Values()[0]) != "600000" || spilled() == 0 {
		t.Errorf("the sort did not start with its last row from spill files; there are %d", spilled())
	}
	tag, err := sorted.Close()
	if harness.Must(t, err); tag.RowsAffected() != 600000 {
		t.Errorf("got %s", tag)
	}
	harness.Eventually(t, "the spill files are gone", func() bool { return spilled() == 0 })

	// What cannot spill fails alone.
	conn.ExpectError("select length(string_agg(repeat('x', 200), '')) from generate_series(1, 2000000)", "53200")
	conn.Expect(smallJoin, "100")
}

func TestLocalWorkCanBeStopped(t *testing.T) {
	f := newFixture(t, 2000)
	conn := f.Connect(t, "gateway")
	for _, query := range []string{
		"select count(*) from shop.orders a, crm.customers b, lite.tags c, shop.items d where a.id + b.id <> c.customer + d.line",
		"select count(*) from generate_series(1, 1000000000000)",
		"with recursive r(n) as (select 1 union all select n from r) select count(*) from r",
		"select pg_sleep(id * 1000) from crm.customers",
	} {
		conn.ExpectError("set local statement_timeout = 200; "+query, "57014")
		conn.Expect(smallJoin, "2000")
	}
}

func TestLimitEndsEndlessInput(t *testing.T) {
	f := newFixture(t, 100)
	f.shop.Exec("create view endless as select generate_series(1, 2000000000) as n")
	conn := f.Connect(t, "gateway")
	conn.Expect("select n from generate_series(1, 1000000000000) n limit 2", "1\n2")
	conn.Expect("with recursive r(n) as (select 1 union all select n + 1 from r) select n from r limit 2", "1\n2")
	conn.Expect("select n from shop.endless where row(n) is not null limit 2", "1\n2")
}

// The engine first adds in 128 bits, and must start again when that is too few.
func TestSumsBeyondANativeDecimal(t *testing.T) {
	f := newFixture(t, 100)
	conn := f.Connect(t, "gateway")
	for _, query := range []string{
		"select sum((c.balance + 1e35)::numeric(37,1)), avg(t.price) from crm.customers c join lite.tags t on t.customer = c.id",
		"select sum((c.id + 1e17)::numeric(18,0) * (t.price + 1e19)::numeric(22,2)) from crm.customers c join lite.tags t on t.customer = c.id",
	} {
		conn.Expect(query, f.whole.Exec(query))
	}
}

func TestLongListsRunLocally(t *testing.T) {
	f := newFixture(t, 100)
	conn := f.Connect(t, "gateway")
	conn.Exec("set gateway.pushdown = off")
	terms := func(n int, format, separator string) string {
		all := make([]string, n)
		for i := range all {
			all[i] = fmt.Sprintf(format, 2*i)
		}
		return strings.Join(all, separator)
	}
	for _, query := range []string{
		"select count(*) from crm.customers where id in (" + terms(50000, "%d", ",") + ")",
		"select count(*) from crm.customers join (values " + terms(20000, "(%d)", ",") + ") v(id) using (id)",
		"select count(*) from crm.customers where " + terms(2000, "id = %d", " or "),
		"select sum(" + terms(500, "id * %d", " + ") + ") from crm.customers",
		"select count(*) from (" + terms(200, "select id from crm.regions where id > %d", " union all ") + ") u",
	} {
		conn.Expect(query, f.whole.Exec(query))
	}
}

func TestALongInListWorksAtEverySource(t *testing.T) {
	f := newFixture(t, 100)
	conn := f.Connect(t, "gateway")
	var numbers, names []string
	for i := range 50_000 {
		numbers, names = append(numbers, fmt.Sprint(2*i)), append(names, fmt.Sprintf("'tag %d'", 2*i))
	}
	for _, query := range []string{
		"select count(*) from crm.customers where id in (" + strings.Join(numbers, ",") + ")",
		"select count(*) from lite.tags where tag not in (" + strings.Join(names, ",") + ")",
		smallJoin + " where c.id in (" + strings.Join(numbers, ",") + ")",
	} {
		conn.Expect(query, f.whole.Exec(query))
	}
}

func TestConcurrentQueriesKeepTheirOwnRows(t *testing.T) {
	const clients, rounds = 16, 5
	f := newFixture(t, 500)
	var running sync.WaitGroup
	for client := range clients {
		query := fmt.Sprintf(`select sum(o.total), string_agg(distinct t.tag, ',') from crm.customers c
			join shop.orders o on o.customer = c.id join lite.tags t on t.customer = c.id where c.region = %d`, client)
		conn, want := f.Connect(t, "gateway"), f.whole.Exec(query)
		running.Go(func() {
			for range rounds {
				if got, err := conn.Try(query); got != want {
					t.Errorf("client %d got %q, %v; want %q", client, got, err, want)
				}
			}
		})
	}
	running.Wait()
}
