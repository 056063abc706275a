package delta_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestDamageNamesTheFile(t *testing.T) {
	l := onDisk(t)
	cut := func(path string) error { return os.Truncate(path, 20) }
	flip := func(path string) error {
		data, _ := os.ReadFile(path)
		data[len(data)-6] ^= 1
		return os.WriteFile(path, data, 0o644)
	}
	for i, c := range []struct {
		pattern, code string
		damage        func(string) error
	}{
		{"*3.json", "XX001", cut},
		{"*3.json", "XX001", os.Remove},
		{"*4.json", "XX001", func(path string) error { return os.Truncate(path, 0) }},
		{"*.checkpoint.parquet", "XX001", cut},
		{"part-*", "XX001", cut},
		{"part-*", "58P01", os.Remove},
		{"deletion_vector_*", "XX001", flip},
	} {
		table := fmt.Sprint("t", i)
		l.Exec("CREATE TABLE " + table + ` WITH ("delta.checkpointInterval" = 2, "delta.enableDeletionVectors" = true) AS SELECT generate_series(1, 2) AS id`)
		l.Exec("DELETE FROM " + table + " WHERE id = 1")
		for range 3 {
			l.Exec("INSERT INTO " + table + " VALUES (3)")
		}
		harness.Must(t, os.Remove(l.files("public/"+table, "*4.checkpoint.parquet")[0])) // _last_checkpoint is only a hint
		file := l.files("public/"+table, c.pattern)[0]
		harness.Must(t, c.damage(file))
		l.Exec("REFRESH CATALOG d")
		l.fails("TABLE "+table, c.code, file)
		l.Exec("DROP TABLE " + table)
	}
	l.Expect("SHOW TABLES", "")
}

// define writes the first commit of a table with the columns id and x, the second of which has this metadata.
func (l *lake) define(table, protocol, configuration, metadata string) {
	schema, _ := json.Marshal(`{"type":"struct","fields":[{"name":"id","type":"integer","nullable":true,"metadata":{}},
		{"name":"x","type":"integer","nullable":true,"metadata":{` + metadata + `}}]}`)
	l.write(commitFile(table, 0), fmt.Sprintf(`{"protocol":%s}
{"metaData":{"id":"%s","format":{"provider":"parquet"},"schemaString":%s,"partitionColumns":[],"configuration":{%s}}}
{"unknownAction":{}}`, protocol, table, schema, configuration))
}

func TestFeatures(t *testing.T) {
	l := onDisk(t)
	l.define("r", `{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["catalogManaged"],"writerFeatures":["catalogManaged"]}`, "", "")
	l.fails("TABLE r", "0A000", "catalogManaged")
	l.define("future", `{"minReaderVersion":4,"minWriterVersion":8}`, "", "")
	l.fails("TABLE future", "0A000", "version 4")
	l.define("w", `{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["rowTracking","domainMetadata"]}`, "", "")
	l.Expect("SELECT count(*) FROM w", "0")
	for _, statement := range []string{"INSERT INTO w VALUES (1)", "TRUNCATE w", "VACUUM w", "OPTIMIZE w", "ALTER TABLE w ADD y int"} {
		l.fails(statement, "0A000", "rowTracking")
	}

	const legacy = `{"minReaderVersion":1,"minWriterVersion":6}`
	l.define("generated", legacy, "", `"delta.generationExpression":"ID * 2"`)
	l.Expect("INSERT INTO generated VALUES (2) RETURNING x", "4")
	l.Expect("UPDATE generated SET id = 3 RETURNING x", "6")
	l.ExpectError("INSERT INTO generated VALUES (2, 5)", "428C9")
	l.define("hashed", legacy, "", `"delta.generationExpression":"hash(id)"`)
	l.fails("INSERT INTO hashed VALUES (2)", "0A000", "generatedColumns")
	l.define("numbered", legacy, "", `"delta.identity.start":1,"delta.identity.step":1`)
	l.fails("INSERT INTO numbered VALUES (2)", "0A000", "identityColumns")
	l.define("invariant", legacy, "", `"delta.invariants":"{\"expression\":{\"expression\":\"x > 3\"}}"`)
	l.Exec("INSERT INTO invariant VALUES (1, 4)")
	l.ExpectError("INSERT INTO invariant VALUES (1, NULL)", "23514")
	l.define("halved", legacy, `"delta.constraints.half":"id / 2 > 0"`, "")
	l.fails("INSERT INTO halved VALUES (1)", "0A000", "checkConstraints")
	l.Exec("DELETE FROM halved")
}

// TestForeignActions has what other writers may put in a log, and we never do.
func TestForeignActions(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE source AS SELECT i AS id FROM generate_series(0, 29) i")
	file := l.files("public/source", "part-*")[0]
	l.define("t", `{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["deletionVectors"],"writerFeatures":["deletionVectors"]}`, "", "")
	// The vector is the inline example of the protocol.
	l.write(commitFile("t", 1), `{"add":{"path":"file:`+file+`","partitionValues":{},"size":1,"modificationTime":1,"dataChange":true,"stats":"not JSON",`+
		`"deletionVector":{"storageType":"i","pathOrInlineDv":"wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L","sizeInBytes":40,"cardinality":6}}}`)
	l.Expect("SELECT i FROM generate_series(0, 29) i EXCEPT SELECT id FROM t WHERE x IS NULL ORDER BY 1", "3\n4\n7\n11\n18\n29")
	l.Exec("TRUNCATE t")
	l.Exec("SET delta.retention_check = off")
	l.Exec("VACUUM t RETAIN 0 HOURS")
	l.Expect("SELECT count(*) FROM source", "30")
	l.write(commitFile("t", 3), `{"add":{"path":"../../outside.parquet","partitionValues":{},"size":1,"modificationTime":1,"dataChange":true}}`)
	l.fails("TABLE t", "42501", "outside")
}

func TestNamesStayInsideTheRoot(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE secret AS SELECT 1 AS id")
	l.Exec("CREATE CATALOG narrow TYPE = DELTA CONNECTION = (URL = 'file://" + l.root + "/public/narrow')")
	for _, name := range []string{`narrow.public."../secret"`, `narrow."..".secret`, `narrow.public.".."`} {
		l.ExpectError("TABLE "+name, "42P01")
	}
	l.ExpectError(`CREATE TABLE narrow.public."../../x" (id int)`, "42602")
	l.ExpectError(`CREATE SCHEMA ".."`, "42602")
	l.ExpectError("CREATE TABLE narrow.public.x (id int) WITH (location = '"+l.root+"/x')", "22023")
	l.Exec("CREATE SCHEMA s")
	l.write("s/notes.txt", "mine")
	l.fails("DROP SCHEMA s CASCADE", "2BP01", "notes.txt")
}

func TestInexactValuesAreErrors(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t (p text, n numeric, d numeric(5,2), dt date, ts timestamp, ia int[]) WITH (partitioned_by = 'p')")
	for column, values := range map[string][]string{
		"p": {""}, "n": {"1e-19", "1e20", "Infinity"}, "d": {"NaN"}, "dt": {"infinity"}, "ts": {"-infinity", "294276-01-01"}, "ia": {"{{1},{2}}", "[0:0]={1}"},
	} {
		for _, value := range values {
			l.fails(fmt.Sprintf("INSERT INTO t (%s) VALUES (NULL), ('%s')", column, value), "22", `"`+column+`"`)
		}
	}
	if files := l.files("", "*.parquet"); files != nil {
		t.Errorf("failed statements left %v", files)
	}
	l.Exec("INSERT INTO t (p, n) VALUES (repeat('long', 100), 1.25)")
	l.Expect("SELECT length(p), n FROM t", "400|1.25")
	for _, columns := range []string{"n numeric(39,0)", "id int PRIMARY KEY", "id serial", "id int DEFAULT 1", "s text CHECK (s ~ 'a')"} {
		l.ExpectError("CREATE TABLE u ("+columns+")", "0A000")
	}
	l.ExpectError(`CREATE TABLE u (a int, "A" int)`, "42701")
}

func TestLogIsReadIncrementally(t *testing.T) {
	l := onDisk(t)
	other := l.start()
	l.Exec("CREATE TABLE t AS SELECT 1 AS id")
	l.Exec("INSERT INTO t VALUES (2)")
	other.Expect("SELECT sum(id) FROM t", "3")
	l.Exec("INSERT INTO t VALUES (4)")
	l.write(commitFile("public/t", 0), "no longer read")
	other.Expect("SELECT sum(id) FROM t", "7")

	harness.Must(t, os.RemoveAll(filepath.Join(l.root, "public/t")))
	l.Exec("CREATE TABLE t AS SELECT 'new' AS s")
	for range 11 {
		l.Exec("INSERT INTO t VALUES ('x')")
	}
	other.Expect("SELECT count(s) FROM t", "12")
	for version := range 10 { // as another writer's clean-up does
		harness.Must(t, os.Remove(filepath.Join(l.root, commitFile("public/t", version))))
	}
	other.Expect("SELECT count(*) FROM t VERSION AS OF 10", "11")
	other.fails("SELECT * FROM t VERSION AS OF 9", "22023", "10 to 11")
}

func TestS3Faults(t *testing.T) {
	l := inS3(t)
	l.Exec("CREATE TABLE t AS SELECT generate_series(1, 3) AS id")
	l.Exec("ALTER CATALOG d SET (CACHE_MB = 0)")
	l.Expect(`SELECT sum(id) FROM delta."`+l.root+`/public/t"`, "6")
	l.Exec("ALTER CATALOG d SET (SECRET_ACCESS_KEY = 'mistaken')")
	if err := l.ExpectError("TABLE t", "42501"); strings.Contains(err.Message, "mistaken") {
		t.Errorf("the error shows the secret: %v", err)
	}
	l.Exec("ALTER CATALOG d SET (SECRET_ACCESS_KEY = '" + harness.S3Secret + "', URL = 's3://no-such-bucket')")
	l.fails("TABLE t", "58030", "NoSuchBucket")
	l.fails("ALTER CATALOG d SET (URL = 'gs://bucket')", "22023", "URL")
}
