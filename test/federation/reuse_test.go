package federation

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// From its second run on, a prepared statement of one source is planned without its arguments.
func TestPreparedStatementsGivePostgresAnswersOnEveryRun(t *testing.T) {
	f := newFixture(t, 100)
	conn := f.Connect(t, "gateway")
	for query, arguments := range map[string][]string{
		"(bigint) as select note, total from shop.orders where id = $1":                                      {"7", "8", "null", "-1"},
		"(text) as select count(*), min($1) from shop.orders where note < $1":                                {"'order 5'", "'Z'", "''", "null", "'é'"},
		"(int, int) as select customer + $1, sum(total) from shop.orders group by 1 order by 1 limit $2":     {"1, 2", "5, null", "1, -1", "2147483647, 1"},
		"(bigint[]) as select id from shop.orders where id = any($1) order by 1":                             {"'{1,2}'", "'{}'", "'{3,null}'", "null"},
		"(numeric) as select total * $1, total / $1 from shop.orders where id = 9":                           {"1.50", "2", "0", "'NaN'"},
		"(int) as select c.name from crm.customers c join shop.orders o on c.id = customer where o.id = $1":  {"5", "55", "555"},
		"(text) as select set_config('a.b', $1, false), id from shop.orders where id = 1":                    {"'x'", "'y'", "'z'"},
		"(int) as select current_setting('application_name'), id from shop.orders where id = $1":             {"1", "2", "3"},
		"(date) as select count(*) from shop.orders where placed::timestamptz > $1 + time '12:00' or id = 1": {"'2024-03-01'", "'2024-04-01'", "'2024-05-01'"},
	} {
		conn.Exec("deallocate all; prepare p" + query)
		f.whole.Exec("deallocate all; prepare p" + query)
		for i, list := range append(arguments, arguments...) {
			run := "set application_name = '" + strings.Repeat("a", i) + "'; execute p(" + list + ")"
			want, wantErr := f.whole.Try(run)
			if got, err := conn.Try(run); got != want || (err == nil) != (wantErr == nil) {
				t.Errorf("%s with %s: got %q, %v; want %q, %v", query, list, got, err, want, wantErr)
			}
		}
	}
}

// So is a query that comes again with other constants.
func TestRepeatedQueriesGivePostgresAnswers(t *testing.T) {
	f := newFixture(t, 100)
	conn := f.Connect(t, "gateway")
	for query, constants := range map[string][]string{
		"select note from shop.orders where id = ?":                                          {"7", "8", "3000000000", "7.0", "'9'", "'x'", "''", "0x10", "1_0", "null"},
		"select count(*) from shop.orders where note >= ? and id < 500":                      {"'order 5'", "'it''s'", "'\\'", "'é'", "E'\\x41'", "5"},
		"select count(*) from shop.orders where (placed < ?)":                                {"'2024-03-01'", "'infinity'", "'2024-02-30'", "'today'"},
		"select (id > ?), count(*) from shop.orders group by (id > ?) order by 1":            {"5", "6", "7"},
		"select id from shop.orders where id <= ? order by 1 limit 2":                        {"0", "1", "2"},
		"select c.id from crm.customers c, shop.orders o where customer = c.id and o.id = ?": {"5", "55", "555"},
	} {
		for _, constant := range slices.Repeat(constants, 3) {
			run := strings.ReplaceAll(query, "?", constant)
			want, wantErr := f.whole.Try(run)
			if got, err := conn.Try(run); got != want || fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Errorf("%s: got %q, %v; want %q, %v", run, got, err, want, wantErr)
			}
		}
	}
}

func TestReusedPlanFollowsChanges(t *testing.T) {
	f := newFixture(t, 10)
	f.shop.Exec("create schema other; create table other.orders as select 7::bigint as id, 'other'::text as note")
	conn := f.Connect(t, "shop")
	conn.Exec("prepare p(int) as select note from orders where id = $1")
	thrice := func(want string) {
		t.Helper()
		for range 3 {
			conn.Expect("execute p(7)", want)
		}
	}
	thrice("order 7")
	conn.Exec("set search_path = other")
	thrice("other")
	conn.Exec("begin; update orders set note = 'mine'")
	thrice("mine")
	conn.Exec("rollback; reset search_path")
	thrice("order 7")
	conn.Exec("create temporary table orders as select 7::bigint as id, 'temporary'::text as note")
	thrice("temporary")
	conn.Exec("drop table orders")
	thrice("order 7")
	f.shop.Exec("alter table orders alter note type int using id")
	conn.ExpectError("execute p(7)", "42804")
	conn.ExpectError("execute p(7)", "0A000")
	f.shop.Exec("drop table orders")
	conn.Exec("refresh catalog shop")
	conn.ExpectError("execute p(7)", "42P01")
}

func TestLargeScanIsSplitUnderOneSnapshot(t *testing.T) {
	const query = "select count(*), sum(w.n * r.id), sum(length(w.pad || r.name)) from shop.wide w join crm.regions r on r.id = w.n % 50"
	f := newFixture(t, 10)
	f.shop.Exec("create table wide with (autovacuum_enabled = off) as select n, 'x' as pad from generate_series(1, 250000) n; analyze wide")
	conn := f.Connect(t, "gateway")
	want := conn.Exec("set local gateway.scan_connections = 1; " + query)
	if explained := conn.Exec("explain analyze " + query); !strings.Contains(explained, "Split: by blocks") {
		t.Errorf("got\n%s", explained)
	}
	// Each update moves rows from the first blocks to beyond the last.
	done := make(chan error)
	go func() {
		_, err := f.shop.Try(strings.Repeat("begin; update wide set n = n where n < 20000; commit;", 6))
		done <- err
	}()
	for range 3 {
		conn.Expect(query, want)
	}
	if err := <-done; err != nil {
		t.Fatal(err)
	}
	conn.Expect("select count(*) from (select w.n from shop.wide w join crm.regions r on r.id = w.n % 50 limit 5) few", "5")
}
