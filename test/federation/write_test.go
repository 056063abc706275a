package federation

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
)

// targets are the tables of shop that the tests change, and targetRows reads them all.
const (
	targets = `
create type mood as enum ('sad', 'ok');
create table stock (id int primary key, label text default 'none', code varchar(3), price numeric(5,2) check (price < 100),
  mood mood, twice int generated always as (id * 2) stored);
insert into stock values (1, 'a', 'x', 1, 'sad'), (2, 'B', '', 2, 'ok'), (3, null, null, null, null);
create view cheap as select id, price from stock where price < 10 with check option;
create table parent (id int);
create table child () inherits (parent);
insert into parent values (1);
insert into child values (2);
create table parted (id int) partition by range (id);
create table part partition of parted default;
create table ruled (id int, mood mood);
create rule discard as on insert to ruled do instead nothing;
create table deferred (id int unique deferrable initially deferred)`
	targetRows = `
select 'stock' || s::text from shop.stock s union all select 'parent' || id from shop.parent
union all select 'parted' || id from shop.parted union all select 'ruled' || id from shop.ruled order by 1`
)

func newWriteFixture(t *testing.T) fixture {
	t.Helper()
	f := newFixture(t, 10)
	f.shop.Exec(targets)
	f.whole.Exec("set search_path = shop; " + targets)
	return f
}

func TestWritesDoWhatPostgresDoes(t *testing.T) {
	f := newWriteFixture(t)
	script, err := os.ReadFile("testdata/writes.sql")
	harness.Must(t, err)
	for _, pushdown := range []string{"on", "off"} {
		conn := f.Connect(t, "gateway")
		conn.Exec("set gateway.pushdown = " + pushdown)
		for line := range strings.SplitSeq(string(script), "\n") {
			if line == "" || strings.HasPrefix(line, "--") {
				continue
			}
			want, wantEffect := tryOut(t, f.whole, line)
			got, gotEffect := tryOut(t, conn, line)
			if difference := oracle.Difference(line, want, got); difference != "" {
				t.Errorf("%s, with pushdown %s:\n%s", line, pushdown, difference)
			} else if gotEffect != wantEffect {
				t.Errorf("%s, with pushdown %s:\ngot  %q\nwant %q", line, pushdown, gotEffect, wantEffect)
			}
		}
	}
}

// tryOut runs a line and rolls it back. Its effect is the tag, any COPY data, and the rows that the targets then had.
func tryOut(t *testing.T, conn *harness.Conn, line string) (answer oracle.Answer, effect string) {
	t.Helper()
	conn.Exec("begin")
	defer conn.Exec("rollback")
	conn.Exec("savepoint unchanged")
	effect, err := send(t, conn, line)
	if err != nil {
		failure := harness.RequireCode(t, err, "")
		failure.Position = 0 // an error of the source has none
		return oracle.Answer{Err: failure}, ""
	}
	if effect += conn.Exec(targetRows); !strings.HasPrefix(line, "copy") {
		conn.Exec("rollback to unchanged")
		answer, err = oracle.Ask(conn.PgConn, line, oracle.Text)
		harness.Must(t, err)
	}
	return answer, effect
}

// send runs a line, and returns any COPY data that came back, and the tags.
func send(t *testing.T, conn *harness.Conn, line string) (string, error) {
	t.Helper()
	if statement, escaped, copiesIn := strings.Cut(line, " <<< "); copiesIn {
		data, err := strconv.Unquote(`"` + escaped + `"`)
		harness.Must(t, err)
		tag, err := conn.CopyFrom(t.Context(), strings.NewReader(data), statement)
		return tag.String(), err
	}
	var out strings.Builder
	tag, err := conn.CopyTo(t.Context(), &out, line)
	return out.String() + tag.String(), err
}

func TestWriteReachesTheSourceAtCommit(t *testing.T) {
	f := newWriteFixture(t)
	conn := f.Connect(t, "gateway")
	const count = "select count(*) from stock"
	conn.Exec("begin; insert into shop.stock (id) select id + 10 from crm.customers")
	f.shop.Expect(count, "3")
	conn.Exec("commit")
	f.shop.Expect(count, "13")

	_, err := conn.ExecParams(t.Context(), "delete from shop.stock where id > $1", [][]byte{[]byte("10")}, nil, nil, nil).Close()
	harness.Must(t, err)
	f.shop.Expect(count, "3")

	conn.ExpectError("delete from shop.stock; select 1 / 0", "22012")
	conn.ExpectError("delete from shop.stock; delete from crm.regions", "25000")
	conn.ExpectError("delete from shop.stock; insert into shop.deferred values (1), (1)", "23505")
	f.shop.Expect(count, "3")

	conn.Exec("begin; delete from shop.stock")
	conn.Close()
	f.shop.Expect("begin; lock stock; "+count, "3") // the lock waits for the rollback
	f.shop.Exec("commit")
}

func TestRefusedWritesChangeNothing(t *testing.T) {
	f := newWriteFixture(t)
	conn := f.Connect(t, "gateway")
	before := conn.Exec(targetRows)
	for _, line := range []string{
		"merge into lite.tags using crm.customers on id = customer when matched then delete",
		"create view shop.mixed as table crm.customers",
		"with gone as (delete from shop.stock returning id) select 1",
		"update shop.stock set (id, label) = (select id + 10, 'x')",
		"update shop.stock set label = to_char(id, 'FM00')",
		"explain analyze delete from shop.stock",
		"copy shop.stock from 'stock.csv'",
		`copy shop.ruled from stdin <<< 1\tok\n`,
	} {
		t.Log(line)
		_, err := send(t, conn, line)
		harness.RequireCode(t, err, "0A000")
	}
	conn.Exec("alter catalog shop set (read_only = true)")
	conn.ExpectError("delete from shop.stock", "25006")
	conn.Expect(targetRows, before)
}
