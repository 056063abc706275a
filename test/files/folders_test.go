package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestFolders(t *testing.T) {
	t.Run("disk", func(t *testing.T) {
		f := mount(t)
		checkFolders(f, f.put)
	})
	t.Run("s3", func(t *testing.T) {
		server, f := harness.SharedS3(t), mount(t)
		bucket := server.NewBucket(t)
		f.Exec("ALTER CATALOG f SET (" + server.Connection("s3://"+bucket+"/top") + ")")
		checkFolders(f, func(name, content string) {
			_, err := server.Client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: new("top/" + name), Body: strings.NewReader(content)})
			harness.Must(t, err)
		})
		f.Exec("ALTER CATALOG f SET (SECRET_ACCESS_KEY = 'mistaken-secret')")
		if err := f.ExpectError("TABLE sales", ""); strings.Contains(err.Message+err.Detail+f.gateway.Log(), "mistaken-secret") {
			t.Errorf("the key was shown: %v", err)
		}
	})
}

func checkFolders(f *folder, put func(name, content string)) {
	for name, content := range map[string]string{
		"sales/day=2024-01-01/region=a%2Fb/1.csv":                         "id,price\n1,1.50\n",
		"sales/day=2024-01-02/region=__HIVE_DEFAULT_PARTITION__/x.csv.gz": gzipped("Price;ID;note\n2,5;2;new\n"),
		"sales/day=2024-01-02/region=01/empty.csv":                        "",
		"sales/_SUCCESS": "done", "sales/README.txt": "about", "sales/_temporary/0.csv": "id\n9\n", "sales/.1.csv.crc": "x",
		"events/year=2023/part-0.parquet": parquet(f.t, []string{"id integer", "n numeric(5,1)"}, []string{"1", "1.5"}, []string{"2", catalogtest.Null}),
		"events/year=2024/part-0.parquet": parquet(f.t, []string{"ID bigint", "n numeric(9,3)", "s text"}, []string{"5000000000", "0.125", "x"}),
		"crm/people.jsonl":                `{"name": "Ann", "tags": ["a"]}`, "crm/places.tsv": "city\nOslo, Norway\n", "notes.txt": "a\n1\n",
		"table/_delta_log/0.json": "{}", "table/0.parquet": "x",
	} {
		put(name, content)
	}
	f.Expect("SELECT string_agg(table_schema || '.' || table_name, ' ' ORDER BY table_schema, table_name) FROM information_schema.tables WHERE table_schema IN ('public', 'crm', 'sales', 'events')",
		"crm.people crm.places public.crm public.events public.sales public.table")
	f.shows("sales ORDER BY 1", "id bigint, price numeric, note text, day date, region text\n1|1.50|NULL|2024-01-01|a/b\n2|2.5|new|2024-01-02|NULL")
	f.shows("events ORDER BY 1", "id bigint, n numeric, s text, year bigint\n1|1.5|NULL|2023\n2|NULL|NULL|2023\n5000000000|0.125|x|2024")
	f.Expect("SELECT name, tags ->> 0, city FROM crm.people, f.crm.places", "Ann|a|Oslo, Norway")
	for query, want := range map[string]string{"sales WHERE day > '2024-01-01'": "2", "sales WHERE region IS NOT NULL": "1", "events WHERE year = 2023 AND id > 1": "2"} {
		f.Expect("SELECT id FROM "+query, want)
		if plan := f.Exec("EXPLAIN SELECT id FROM " + query); !strings.Contains(plan, "files: 1 of 2") {
			f.t.Errorf("%s:\n%s", query, plan)
		}
	}
	f.Fails("TABLE crm", "42809", "PATTERN")
	f.Fails(`TABLE "table"`, "0A000", "_delta_log")
	f.Expect("CREATE TABLE some_people () WITH (location = 'crm', pattern = '*.jsonl'); SELECT name FROM some_people", "Ann")
	f.Expect("CREATE TABLE notes () WITH (location = 'notes.txt', format = csv); TABLE notes", "1")
	f.Expect("CREATE TABLE typed (id text, n float8, year int2) WITH (location = 'events'); SELECT * FROM typed WHERE id >= '2' ORDER BY 1", "2|NULL|2023\n5000000000|0.125|2024")

	put("sales/day=2024-01-01/region=a%2Fb/1.csv", "id,price\n1,1.50\n3,free\n")
	f.Expect("SELECT price FROM sales WHERE id = 3", "free")
	put("events/year=2025/part-0.parquet", parquet(f.t, []string{"id text"}, []string{"x"}))
	f.Fails("TABLE events", "42804", `column "id" is of type text`)
}

func TestDeclaredTables(t *testing.T) {
	f := mount(t)
	f.put("orders.csv", "Order No,Total,When\n007,\"1,234.567\",4 March 2024\n8,NaN,infinity\n")
	f.put("bare.csv", "a,b\nc,d\n")
	f.put("docs.jsonl", `{"userId": "5", "tags": ["x", null], "day": "03/04/2024", "other": 1}`)
	f.Exec(`CREATE TABLE orders (id int, total numeric(8,2), day date); CREATE TABLE named ("when" date, "Order No" text) WITH (location = 'orders.csv');
		CREATE TABLE docs (userid int2, tags text[], day date) WITH (date_order = dmy);
		CREATE TABLE wrong (total numeric, absent int) WITH (location = 'orders.csv'); CREATE TABLE bare (x text, y text);
		CREATE TABLE headless (x text, y char(2)) WITH (location = 'bare.csv', header = false)`)
	f.Exec("BEGIN; DROP TABLE named; ROLLBACK")
	harness.Must(t, f.gateway.Stop(syscall.SIGTERM))
	harness.Must(t, f.gateway.Start())
	f.Conn = f.gateway.Connect(t, "f")
	f.shows("orders", "id integer, total numeric(8,2), day date\n7|1234.57|2024-03-04\n8|NaN|infinity")
	f.Expect("TABLE named", "2024-03-04|007\ninfinity|8")
	f.Expect("TABLE docs", "5|{x,NULL}|2024-04-03")
	f.Expect("TABLE headless", "a|b \nc|d ")
	f.Fails("TABLE wrong", "42703", `no column "absent"`)
	f.Fails("TABLE bare", "22P04", "HEADER")
	f.Expect("DROP TABLE orders; SELECT min(\"Order No\") FROM orders", "007")
	f.Fails("DROP TABLE orders", "0A000", "never a file")
	f.ExpectError("CREATE TABLE t (a int) WITH (location = 'absent.csv')", "58P01")
	harness.Must(t, os.Remove(filepath.Join(f.root, "docs.jsonl")))
	f.ExpectError("TABLE docs", "58P01")
	f.Exec("DROP TABLE docs")
}

func TestNamesStayInsideTheRoot(t *testing.T) {
	f, outside := mount(t), t.TempDir()
	write(t, outside, "secret.csv", "a\nhidden\n")
	f.put("own/a.csv", "a\n1\n")
	f.put("own.csv", "a\n2\n")
	f.put("twice.csv", "a\n1\n")
	f.put("twice.tsv", "a\n1\n")
	up := "../" + filepath.Base(outside)
	for _, table := range []string{`"` + up + `/secret"`, `"` + up + `/secret.csv"`, `f."` + up + `".secret`, `".."`, `f."..".own`, `"own/a"`, `"."`} {
		f.ExpectError("TABLE "+table, "42P01")
	}
	for _, location := range []string{up + "/secret.csv", outside + "/secret.csv", "file://" + outside, "own/../.."} {
		f.ExpectError("CREATE TABLE t () WITH (location = '"+location+"')", "42501")
	}
	for link, target := range map[string]string{"link.csv": outside + "/secret.csv", "door": outside, "own/b.csv": outside + "/secret.csv", "alias.csv": "own.csv"} {
		harness.Must(t, os.Symlink(target, filepath.Join(f.root, link)))
	}
	for _, table := range []string{"link", "door", "own", "own.b"} {
		f.ExpectError("TABLE "+table, "42501")
	}
	f.ExpectError("TABLE door.secret", "42P01")
	f.ExpectError("CREATE TABLE t () WITH (location = 'door/secret.csv')", "42501")
	f.Expect(`TABLE alias UNION ALL TABLE "own.csv"`, "2\n2")
	f.Fails("TABLE twice", "42P09", `"twice.csv"`)
}
