package hive_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestSparkTables(t *testing.T) {
	s := start(t, "")
	s.Expect("SELECT to_jsonb(s) - 'tags', tags FROM db.sales s WHERE id = 1", `{"at": "2024-01-01T10:00:00.123456", "id": 1, "day": "2024-01-01", `+
		`"who": {"age": 36, "Name": "Ada"}, "code": "x  ", "added": null, "price": 1.50, "region": "a b/c=d%"}|{a,NULL}`)
	s.Expect("SELECT id, region IS NULL, day IS NULL FROM db.sales ORDER BY id", "1|f|f\n2|t|f\n3|f|t")
	s.Expect("SELECT * FROM db.notes WHERE n = 1", `1|a,b\c|t|1e-07|1.5|2024-01-01 10:00:00.5|\x00ff|{1,NULL}|{"k": [1, 2]}|{"a": 1, "b": "x"}|1`)
	s.Expect("SELECT body = '', ok IS NULL, f, list, m IS NULL FROM db.notes WHERE n = 2", "t|t|NaN|{}|t")
	s.Expect("SELECT * FROM db.native ORDER BY id", "1|x\n2|y")
	s.Expect("SELECT count(*) FROM db.sales, db.notes", "6")
	s.reads("SELECT * FROM db.sales WHERE day > '2024-01-01'", "1 of 3")
	s.reads("SELECT * FROM db.sales WHERE region IS NULL OR region = 'north'", "2 of 3")
	s.Expect("SELECT count(*) FROM information_schema.tables WHERE table_schema = 'db'", "7")
	s.fails("TABLE db.in_orc", "0A000", "ORC")
	s.fails("TABLE db.in_json", "0A000", "JSON")
	s.fails("TABLE db.seen", "0A000", "view")
	s.ExpectError("TABLE db.absent", "42P01")
	s.ExpectError("INSERT INTO db.vip_info VALUES (1, 'x')", "0A000")
	s.ExpectError("DROP TABLE db.vip_info", "0A000")
	s.register("acid", t.TempDir(), map[string]string{"transactional": "true"}, "id int")
	s.fails("TABLE acid", "0A000", "transactional")
}

func TestTextInS3(t *testing.T) {
	server := harness.SharedS3(t)
	s, bucket := start(t, server.Keys()), server.NewBucket(t)
	root, err := storage.Open("test", map[string]string{
		"url": "s3://" + bucket + "/t", "endpoint_url": server.Endpoint, "access_key_id": harness.S3Key, "secret_access_key": harness.S3Secret,
	})
	harness.Must(t, err)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err = zipper.Write([]byte("head\n4\t2024-02-30\t1.25\textra\nfoot"))
	harness.Must(t, errors.Join(err, zipper.Close()))
	for name, content := range map[string]string{
		"a": "head\r\n1\t2024-01-01\t9.94\r\n2.9\ttoday\t99\n3\nfoot\n", "deep/b.gz": zipped.String(), "_SUCCESS": "a\nb\nc", ".hidden/c": "a\nb\nc",
	} {
		harness.Must(t, root.Join(name).Put(t.Context(), []byte(content)))
	}
	s.register("loose", "s3a://"+bucket+"/t", map[string]string{"field.delim": "\t", "skip.header.line.count": "1", "skip.footer.line.count": "1"},
		"id int", "day date", "d decimal(2,1)", "u uniontype<int,string>")
	s.Expect("SELECT concat_ws(',', id, day, d) FROM loose ORDER BY id", "1,2024-01-01,9.9\n2\n3\n4,1.3")
	s.fails("TABLE loose", "0A000", "uniontype")
}

func TestTablesRegisteredByLocation(t *testing.T) {
	s, folder := start(t, ""), t.TempDir()
	s.gateway.Mount(t, "d", "DELTA", "file://"+folder)
	s.Exec(`CREATE TABLE d.public.t WITH ("delta.enableDeletionVectors" = true) AS SELECT generate_series(1, 3) AS id`)
	s.Exec("DELETE FROM d.public.t WHERE id = 2")
	s.register("in_delta", "file:"+folder+"/public/t", map[string]string{"spark.sql.sources.provider": "DELTA"}, "col array<string>")
	s.Expect("SELECT sum(id), (SELECT sum(id) FROM in_delta VERSION AS OF 0) FROM in_delta", "4|6")
	s.ExpectError("DELETE FROM in_delta", "0A000")
	s.ExpectError("OPTIMIZE in_delta", "42809")

	s.gateway.Mount(t, "i", "ICEBERG", "file://"+folder)
	s.Exec("CREATE TABLE i.public.u AS SELECT 7 AS id")
	s.register("by_location", folder+"/public/u", map[string]string{"table_type": "ICEBERG"}, "id int")
	s.Expect("TABLE by_location", "7")
}

func TestOddLocations(t *testing.T) {
	s, file := start(t, ""), filepath.Join(t.TempDir(), "rows.txt")
	harness.Must(t, os.WriteFile(file, []byte("1\n2\n"), 0o644))
	for name, location := range map[string]string{"one_file": file, "no_files": t.TempDir(), "no_folder": file + "2"} {
		s.register(name, location, nil, "id int")
	}
	s.Expect("SELECT sum(id), (SELECT count(*) FROM no_files) FROM one_file", "3|0")
	s.fails("TABLE no_folder", "58P01", "does not exist")
}

func TestBadConnections(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway")
	for _, options := range []string{"URL = 'http://host/x'", "URL = '127.0.0.1:1' THRIFT_PROTOCOL = JSON", "REGION = 'x'", "URL = 'a:1' METASTORE_ADDRESS = 'b:1'"} {
		conn.ExpectError("CREATE CATALOG h TYPE = HIVE CONNECTION = ("+options+")", "22023")
	}
}

func TestConforms(t *testing.T) {
	s, registered := start(t, ""), false
	catalogtest.Run(t, catalogtest.Plugin{Namespace: "default", Source: func(_ *testing.T, table catalogtest.Table) string {
		if !registered {
			var text strings.Builder
			for _, row := range table.Rows {
				text.WriteString(strings.NewReplacer(`\N`, `\N`, `\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(strings.Join(row, "\x01")) + "\n")
			}
			var columns []string
			for _, c := range table.Columns {
				columns = append(columns, c.Name+" "+strings.NewReplacer("text", "string", "integer", "int").Replace(c.Type))
			}
			folder := t.TempDir()
			harness.Must(t, os.WriteFile(filepath.Join(folder, "rows"), []byte(text.String()), 0o644))
			s.register(table.Name, folder, map[string]string{"escape.delim": `\`, "serialization.escape.crlf": "true"}, columns...)
			registered = true
		}
		return "TYPE = HIVE CONNECTION = (METASTORE_ADDRESS = 'thrift://" + s.address + "')"
	}})
}

func TestManualsExamples(t *testing.T) {
	s := start(t, "")
	s.RunExamples("docs/hive.md", "127.0.0.1:9083", s.address)
}
