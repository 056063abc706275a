package delta_test

import (
	"context"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestDeltaRSReadsOurs(t *testing.T) {
	everywhere(t, func(t *testing.T, l *lake) {
		l.Exec(`CREATE TABLE t (id int, p text, day date, i2 int2, f4 float4, d numeric(9,2), wide numeric(30,6), s varchar(50), bin bytea, ok bool,
			ts timestamp, tz timestamptz, ia int[], u uuid) WITH (partitioned_by = 'p, day', "delta.checkpointInterval" = 3)`)
		l.Exec(`INSERT INTO t VALUES (1, 'a b/c=d%20:+é', '2024-02-29', -1, 1.5, -1.25, -123456789012345678901234.567891, repeat('z', 40), '\x00ff', true,
			'2024-01-01 01:02:03.000456', '2024-01-01 01:02:03.000456+00', '{1,NULL}', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11')`)
		_, err := l.CopyFrom(context.Background(), strings.NewReader("2\n3\n4\n"), "COPY t (id) FROM STDIN")
		harness.Must(t, err)
		l.Exec("DELETE FROM t WHERE id = 3")
		l.Exec("ALTER TABLE t ADD later bigint")
		l.Exec("UPDATE t SET later = 7 WHERE id = 4")
		l.Exec(`CREATE TABLE v WITH ("delta.enableDeletionVectors" = true, "delta.columnMapping.mode" = 'name', "delta.checkpointInterval" = 2,
			"delta.enableInCommitTimestamps" = true) AS SELECT i AS id FROM generate_series(1, 100000) i`)
		l.Exec("DELETE FROM v WHERE id % 2 = 0")
		l.Exec("UPDATE v SET id = 0 WHERE id = 1")
		l.Exec("ALTER TABLE v RENAME id TO renamed")
		l.Exec(`CREATE TABLE odd WITH (partitioned_by = '"p q"') AS SELECT i AS id, chr(i) AS "p q" FROM generate_series(32, 126) i WHERE chr(i) !~ '[b-zA-Z1-9]'`)
		l.Exec("CREATE TABLE c (id int CHECK (id > 0))")
		l.python(`
show("public/t")
show("public/t", "SELECT max(id) FROM t WHERE id < 4", version=2)
show("public/t", "SELECT id FROM t WHERE s = repeat('z', 40) AND ts > '2024-01-01T01:02:03.0004' AND d < 0 AND day = '2024-02-29'")
print([c["operation"] for c in table("public/t").history()])
show("public/v", "SELECT count(*), min(renamed), max(renamed) FROM t")
write("public/c", {"id": pa.array([1, None], pa.int32())}, mode="append")
try:
    write("public/c", {"id": pa.array([0], pa.int32())}, mode="append")
except Exception:
    print("refused")
`, `
1|a b/c=d%20:+é|2024-02-29|-1|1.5|-1.25|-123456789012345678901234.567891|zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz|b'\x00\xff'|True|2024-01-01 01:02:03.000456|2024-01-01 01:02:03.000456+00:00|[1, None]|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|None
2|None|None|None|None|None|None|None|None|None|None|None|None|None|None
4|None|None|None|None|None|None|None|None|None|None|None|None|None|7
3
1
['UPDATE', 'ADD COLUMNS', 'DELETE', 'WRITE', 'WRITE', 'CREATE TABLE']
50000|0|99999
refused`)
		l.python(`
write("public/t", {"id": pa.array([9], pa.int32()), "p": ["x"], "day": [datetime.date(2024, 1, 1)]}, mode="append", schema_mode="merge")
t = table("public/t")
t.update({"later": "8"}, predicate="id = 1")
t.optimize.compact()
t.create_checkpoint()
t.vacuum(retention_hours=0, enforce_retention_duration=False, dry_run=False)
print(sorted(t.to_pyarrow_table()["id"].to_pylist()))
table("public/odd").update({"id": "0"}, predicate="id > 0")
show("public/odd", "SELECT count(id), max(id) FROM t")
`, "[1, 2, 4, 9]\n35|0")
		l.Expect("SELECT count(id), max(id) FROM odd", "35|0")
		l.Exec("REFRESH CATALOG d")
		l.Expect("SELECT id, later, p, u, ts FROM t WHERE later > 7", "1|8|a b/c=d%20:+é|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|2024-01-01 01:02:03.000456")
	})
}

func TestWeReadDeltaRS(t *testing.T) {
	everywhere(t, func(t *testing.T, l *lake) {
		l.python(`
point = pa.struct([("x", pa.int8()), ("at", pa.timestamp("us", "UTC")), ("tags", pa.list_(pa.string()))])
write("s/t", {
    "id": [1, 2, 3], "p": ["a b/%+", None, "é"], "bin": [b"\x01\xff", None, b"a"], "tiny": pa.array([1, None, -128], pa.int8()),
    "d": pa.array([Decimal("12345678901234567890.123456789"), None, Decimal(0)], pa.decimal128(38, 9)),
    "point": pa.array([{"x": 1, "at": datetime.datetime(2024, 1, 1), "tags": ["a", None]}, None, {"tags": []}], point),
    "pairs": pa.array([[(1, [1.5])], [], None], pa.map_(pa.int32(), pa.list_(pa.float64()))),
}, partition_by=["p", "bin"])
table("s/t").create_checkpoint()
write("s/t", {"id": [4], "p": ["x"], "bin": [b"b"], "more": [True]}, mode="append", schema_mode="merge")
table("s/t").delete("id = 3")
write("vectors", {"id": [1, 2]}, configuration={"delta.enableDeletionVectors": "true"})
write("feed", {"id": [1, 2]}, configuration={"delta.enableChangeDataFeed": "true"})
write("ledger", {"id": [1], "Name": ["a"]}, configuration={"delta.appendOnly": "true"})
table("ledger").alter.add_constraint({"positive": "id > 0"})
`, "")
		const first = `1|a b/%+|\x01ff|1|12345678901234567890.123456789|{"x": 1, "at": "2024-01-01T00:00:00+00:00", "tags": ["a", null]}|{"1": [1.5]}|NULL`
		l.Expect("SELECT id, p, bin, tiny, d, point, pairs, more FROM s.t ORDER BY id", first+"\n2|NULL|NULL|NULL|NULL|NULL|{}|NULL\n4|x|\\x62|NULL|NULL|NULL|NULL|t")
		l.Expect("SELECT id FROM s.t WHERE d = 12345678901234567890.123456789", "1")
		l.Expect("SELECT point FROM s.t VERSION AS OF 0 WHERE id = 3", `{"x": null, "at": null, "tags": []}`)
		l.reads("SELECT * FROM s.t WHERE p = 'x'", "1 of 3")
		l.reads("SELECT * FROM s.t WHERE id < 2", "1 of 3")

		l.Exec(`UPDATE s.t SET point = '{"x": 5, "tags": ["b"]}', pairs = '{"7": [null], "8": null}' WHERE id = 2`)
		l.fails("UPDATE s.t SET tiny = 128 WHERE id = 2", "22003", "tiny")
		l.fails(`UPDATE s.t SET point = '{"y": 1}' WHERE id = 2`, "22023", `"y"`)
		l.fails(`UPDATE s.t SET point = '{"x": "1"}' WHERE id = 2`, "22023", "point")
		l.Exec("DELETE FROM vectors WHERE id = 1")
		l.Exec("INSERT INTO feed VALUES (3)")
		l.fails("DELETE FROM feed", "0A000", "changeDataFeed")
		l.Exec("INSERT INTO ledger (id, name) VALUES (2, 'b')")
		l.fails("INSERT INTO ledger VALUES (0)", "23514", "positive")
		l.fails("INSERT INTO ledger VALUES (NULL)", "23514", "positive")
		l.fails("UPDATE ledger SET id = 3", "55000", "append-only")
		l.fails("TRUNCATE ledger", "55000", "append-only")
		l.python(`
show("s/t", "SELECT point, pairs FROM t WHERE id = 2")
show("vectors")
write("ledger", {"id": [3], "Name": ["c"]}, mode="append")
`, "{'x': 5, 'at': None, 'tags': ['b']}|[(7, [None]), (8, None)]\n2")
		l.Expect("SELECT sum(id) FROM ledger", "6")
		l.Expect("SHOW SCHEMAS", "public\ns")
	})
}

// TestAnyonesParquet converts files in the encodings that other writers choose.
func TestAnyonesParquet(t *testing.T) {
	l := onDisk(t)
	l.python(`
n = 5000
rows = pa.table({
    "id": pa.array(range(n), pa.uint32()), "big": pa.array([2**64 - 1] * n, pa.uint64()), "s": [f"s{i % 7}" if i % 5 else None for i in range(n)],
    "d": pa.array([Decimal(i - 10) / 100 for i in range(n)], pa.decimal128(7, 2)),
    "at": pa.array([datetime.datetime(1, 1, 1, 0, 0, 1)] * n, pa.timestamp("ms", "UTC")),
    "list": [list(range(i % 4)) if i % 9 else None for i in range(n)],
})
rows = rows.cast(rows.schema.set(0, rows.schema.field(0).with_nullable(False)))
for i, options in enumerate([
    dict(use_deprecated_int96_timestamps=True, use_compliant_nested_type=False, compression="gzip"),
    dict(data_page_version="2.0", compression="zstd", store_decimal_as_integer=True, data_page_size=512),
    dict(use_dictionary=False, column_encoding={"id": "DELTA_BINARY_PACKED", "s": "DELTA_BYTE_ARRAY"}, compression="lz4"),
    dict(row_group_size=1000, compression="brotli"),
]):
    os.makedirs(f"{ROOT}/t/kind={i}/label=a%2Fb")
    pq.write_table(rows, f"{ROOT}/t/kind={i}/label=a%2Fb/f.parquet", **options)
`, "")
	l.write("t/_SUCCESS", "done")
	convert := "CONVERT TO DELTA parquet.`" + l.root + "/t`"
	l.fails(convert, "42P16", "PARTITIONED BY")
	l.fails(convert+" PARTITIONED BY (kind int, label int)", "22P02", "label")
	l.Exec(convert + " PARTITIONED BY (kind int, label string)")
	l.Exec(convert)
	l.Expect(`SELECT DISTINCT label, sum(id), max(big), count(s), max(s), sum(d), max(at), count(list), sum(cardinality(list)) FROM t GROUP BY kind, label`,
		"a/b|12497500|18446744073709551615|4000|s6|124475.00|0001-01-01 00:00:01+00|4444|6666")
	l.reads("SELECT * FROM t WHERE id > 5000", "0 of 4")
	if plan := l.Exec("EXPLAIN ANALYZE SELECT s FROM t WHERE kind = 3 AND id = 2500"); !strings.Contains(plan, "Examined: rows=1000\n") {
		t.Errorf("one row group should be read:\n%s", plan)
	}
	l.Exec("DELETE FROM t WHERE kind = 3 AND id = 2500")
	l.Expect("SELECT id FROM t WHERE kind = 3 AND id BETWEEN 2499 AND 2501 ORDER BY id", "2499\n2501")
}

// TestWayBackToParquet follows docs/delta.md.
func TestWayBackToParquet(t *testing.T) {
	l := onDisk(t)
	l.Exec(`CREATE TABLE t WITH (partitioned_by = 'p', "delta.enableDeletionVectors" = true) AS SELECT i AS id, i % 2 AS p FROM generate_series(1, 6) i`)
	l.Exec("DELETE FROM t WHERE id = 3")
	l.Exec("UPDATE t SET id = 40 WHERE id = 4")
	l.Exec("OPTIMIZE t")
	l.Exec("SET delta.retention_check = off")
	l.Exec("VACUUM t RETAIN 0 HOURS")
	l.python(`
import shutil
shutil.rmtree(f"{ROOT}/public/t/_delta_log")
print(sorted(tuple(row.values()) for row in pq.read_table(f"{ROOT}/public/t").to_pylist()))
`, "[(1, 1), (2, 0), (5, 1), (6, 0), (40, 0)]")
	l.ExpectError("TABLE t", "42P01")
	l.fails("CREATE TABLE t (id int)", "58P02", "not empty")
}

// TestSparksVariations has Spark's Julian calendar, and a checkpoint whose statistics are structs.
func TestSparksVariations(t *testing.T) {
	l := onDisk(t)
	l.python(`
os.makedirs(f"{ROOT}/old")
days = [-719164, -141428, -141427]
rows = pa.table({"day": pa.array(days, pa.date32()), "at": pa.array([d * 86400_000 + 1 for d in days], pa.timestamp("ms", "UTC"))})
pq.write_table(rows.replace_schema_metadata({"org.apache.spark.version": "3.5.0", "org.apache.spark.legacyDateTime": ""}), f"{ROOT}/old/f.parquet")
for n in range(2):
    write("t", {"n": [n]}, mode="append")
table("t").create_checkpoint()
file = f"{ROOT}/t/_delta_log/{1:020}.checkpoint.parquet"
actions = pq.read_table(file, columns=["add", "metaData", "protocol"])
adds = [a and {"path": a["path"], "size": a["size"], "stats_parsed": json.loads(a["stats"])} for a in actions["add"].to_pylist()]
pq.write_table(actions.set_column(0, "add", pa.array(adds)), file)
`, "")
	l.Exec("CONVERT TO DELTA '" + l.root + "/old'")
	l.Expect("SELECT * FROM old WHERE day >= '0001-01-01'",
		"0001-01-01|0001-01-01 00:00:00.001+00\n1582-10-04|1582-10-04 00:00:00.001+00\n1582-10-15|1582-10-15 00:00:00.001+00")
	l.reads("SELECT * FROM t WHERE n = 1", "1 of 2")
	l.Expect("SELECT * FROM t WHERE n = 1", "1")
}

// delta-rs files the NULLs inside a list or a map under names that other columns may have.
func TestNullCountsOfDeltaRS(t *testing.T) {
	l := onDisk(t)
	l.python(`
write("t", {"id": [1], "value": [1], "item": pa.array([None], pa.int64()), "l": [[1]],
    "m": pa.array([[]], pa.map_(pa.string(), pa.int64())), "s": pa.array([[]], pa.list_(pa.struct([("id", pa.int64())])))})`, "")
	for _, condition := range []string{"id = 1", "value = 1", "item IS NULL", "m IS NOT NULL"} {
		l.Expect("SELECT count(*) FROM t WHERE "+condition, "1")
	}
}
