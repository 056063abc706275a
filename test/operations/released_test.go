package operations_test

import (
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// Each backup in testdata was made by a release, and never changes. They have the stored forms that PostgreSQL
// cannot judge, and so test/storage's folders lack: sealed options, declarations, roles, Delta tables and indexes.
var makeBackup = flag.String("make-backup", "", "write this backup, such as testdata/backup2.tar") //nolint:gochecknoglobals // flags are

func startWithPublicKey(t *testing.T) *harness.Gateway {
	t.Helper()
	return harness.StartGateway(t, harness.GatewayOptions{SCRAM: true, Env: []string{"PGWEIR_SECRET_KEY=the public key of the stored test backups"}})
}

// pointAtPrices is the statement that moves the catalog f to a new folder, whose dates only its declaration can read.
func pointAtPrices(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	harness.Must(t, os.WriteFile(filepath.Join(dir, "list.csv"), []byte("sku,price,since\na,1.5,02/03/2020\n"), 0o600))
	return "alter catalog f set (url = 'file://" + dir + "')"
}

func writeBackup(t *testing.T, file string) {
	t.Helper()
	g := startWithPublicKey(t)
	conn := g.Connect(t, "gateway")
	for _, statement := range []string{
		"create catalog f type = files connection = (url = 'file:///srv/files')",
		pointAtPrices(t),
		"create table f.public.prices (sku text, price numeric(10,2), since date) with (location = 'list.csv', date_order = 'DMY')",
		"create table small (id serial, note text); insert into small (note) values ('a'), ('b')",
		"create view priced as select id, price from small join f.prices on sku = note",
		"create table lake using delta with (partitioned_by = 'part') as select n, md5(n::text), n % 5 as part from generate_series(1, 100) n",
		"create index by_md5 on lake using xtable (md5)",
		"delete from lake where n = 100",
		"refresh index by_md5 on lake",
		"create role readers; create user ann password 'stored' in role readers",
		`grant select on priced to readers; grant connect on database f to ann; grant usage on schema "f.public" to ann; grant select on f.prices to ann`,
		"alter catalog f set (url = 'file:///srv/files')",
	} {
		conn.Exec(statement)
	}
	succeeds(t, "backup", file, "--data-dir", g.DataDir, "--without-secrets")
}

func TestBackupsOfEveryReleaseRestore(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	harness.Must(t, err)
	if *makeBackup != "" {
		writeBackup(t, filepath.Join(testdata, filepath.Base(*makeBackup)))
	}
	files, _ := filepath.Glob(filepath.Join(testdata, "backup*.tar"))
	if len(files) == 0 {
		t.Fatal("there is no stored backup")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			g := startWithPublicKey(t)
			conn := restoreInto(t, g, file)
			if shown := conn.Exec("show create catalog f"); !strings.Contains(shown, "file:///srv/files") {
				t.Errorf("the sealed options read as %s", shown)
			}
			conn.Exec(pointAtPrices(t))
			conn.Expect("insert into small (note) values ('c') returning id > 2", "t")
			conn.Expect("select count(*), (select count(*) from lake version as of 0) from lake", "99|100")
			lookup := "select n from lake where md5 = md5('7')"
			conn.Expect(lookup, "7")
			if plan := conn.Exec("explain analyze " + lookup); !strings.Contains(plan, "files: 1 of 5") {
				t.Errorf("the index is not used:\n%s", plan)
			}

			address, err := url.Parse(g.URL("gateway"))
			harness.Must(t, err)
			address.User = url.UserPassword("ann", "stored")
			ann, err := harness.Dial(t, address.String())
			harness.Must(t, err)
			ann.Expect("table priced", "1|1.50")
			ann.Expect("table f.prices", "a|1.50|2020-03-02")
			ann.ExpectError("table small", "42501")
		})
	}
}
