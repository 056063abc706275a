package hive_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const join = `SELECT my_iceberg.DB.purchase_records.Item FROM my_hive.DB.vip_info JOIN my_iceberg.DB.purchase_records ` +
	`ON my_hive.DB.vip_info.Client_ID = my_iceberg.DB.purchase_records.Client_ID`

func TestJoinWithIcebergInS3(t *testing.T) {
	s, server := start(t, ""), harness.SharedS3(t)
	root := "s3://" + server.NewBucket(t) + "/path/to/iceberg"
	check := func(conn *harness.Conn) {
		t.Helper()
		if items := slices.Sorted(strings.SplitSeq(conn.Exec(join), "\n")); !slices.Equal(items, []string{"ink", "pen"}) {
			t.Errorf("got %q", items)
		}
	}
	s.Exec("CREATE CATALOG my_hive TYPE=HIVE CONNECTION = (URL='" + s.address + "' THRIFT_PROTOCOL=BINARY)")
	s.Exec("CREATE CATALOG my_iceberg TYPE=ICEBERG CONNECTION = (" + server.Connection(root) + ")")
	s.Exec(`USE CATALOG my_iceberg; CREATE SCHEMA "DB"`)
	s.Exec(`CREATE TABLE my_iceberg."DB".purchase_records ("Client_ID", "Item") AS VALUES (1, 'pen'), (2, 'pad'), (3, 'ink')`)
	check(s.gateway.Connect(t, "gateway"))

	static := harness.StartGateway(t, harness.GatewayOptions{Config: fmt.Sprintf(`
[catalog]
meta_store_address = %[1]q
[catalogs.my_hive]
meta_store_address = %[1]q
protocol = "binary"
[catalogs.my_iceberg]
URL = %q
endpoint_url = %q
access_key_id = %q
secret_access_key = %q`, s.address, root, server.Endpoint, harness.S3Key, harness.S3Secret)}).Connect(t, "gateway")
	check(static)
	static.Expect("SELECT count(*) FROM hive.db.vip_info", "2")
}

// TestIcebergInTheMetastore has two gateways and pyiceberg share a table, which a Hive catalog then opens too.
func TestIcebergInTheMetastore(t *testing.T) {
	sites, warehouse := []*site{start(t, ""), start(t, "")}, t.TempDir()
	for _, s := range sites {
		s.Exec("CREATE CATALOG i TYPE = ICEBERG CONNECTION = (CATALOG_TYPE = hive, ADDRESS = '" + s.address + "', WAREHOUSE = 'file://" + warehouse + "')")
	}
	s := sites[0]
	s.Exec(`USE CATALOG i; CREATE SCHEMA shared; CREATE TABLE i.shared.t (id bigint) WITH ("write.delete.mode" = 'merge-on-read')`)
	var writers sync.WaitGroup
	for n, s := range sites {
		writers.Go(func() {
			for i := range 8 {
				if _, err := s.Try(fmt.Sprintf("INSERT INTO i.shared.t VALUES (%d), (-1)", n*8+i)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	s.Exec("DELETE FROM i.shared.t WHERE id < 0")
	if got := harness.PyIceberg(t, map[string]string{"uri": "thrift://" + s.address}, `
t = table("shared.t")
print(t.scan().to_arrow().num_rows)
t.append(pa.table({"id": [100]}))
catalog().create_table("shared.theirs", pa.schema([("word", pa.string())])).append(pa.table({"word": ["a"]}))`); got != "16" {
		t.Errorf("pyiceberg counts %s rows", got)
	}
	s.Exec("ALTER TABLE i.shared.theirs ADD n int; INSERT INTO i.shared.theirs VALUES ('b', 1)")
	for _, catalog := range []string{"i", "h"} {
		s.Expect("SELECT count(*), sum(id), (SELECT count(word) + sum(n) FROM "+catalog+".shared.theirs) FROM "+catalog+".shared.t", "17|220|3")
		if detail := s.Exec("DESCRIBE DETAIL " + catalog + ".shared.t"); !strings.HasPrefix(detail, "iceberg|") {
			t.Errorf("got %s", detail)
		}
	}
	s.ExpectError("DELETE FROM h.shared.t", "0A000")
	s.Exec("CREATE INDEX by_id ON i.shared.t USING xtable (id)")
	if plan := s.Exec("EXPLAIN SELECT * FROM h.shared.t WHERE id = 3"); !strings.Contains(plan, "files: 1 of") {
		t.Errorf("the Hive catalog does not use the index:\n%s", plan)
	}
	s.ExpectError("DROP INDEX by_id ON h.shared.t", "0A000")
	s.Expect("SHOW TABLES FROM i.db", "")
	s.ExpectError("DROP SCHEMA db CASCADE", "2BP01")
	s.ExpectError("CREATE TABLE i.db.sales (id int)", "42P07")
	s.ExpectError(`CREATE TABLE i.shared."Upper" (id int)`, "42602")
	s.Exec("DROP SCHEMA shared CASCADE")
	s.ExpectError("TABLE i.shared.t", "42P01")
}
