package xtable_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestConditions(t *testing.T) {
	inEachFormat(t, onDisk, func(t *testing.T, l *lake) {
		l.indexed("")
		for _, column := range []string{"small", "name", "code", "day", "uid"} {
			l.Exec("CREATE INDEX ON t USING xtable (" + column + ")")
		}
		for cond, files := range map[string]int{
			"id = 503": 1, "503 = id": 1, "id = 550": 0, "id = '503'": 1, "id = 500 + 3": 1, "id = NULL": 0,
			"id IN (503, 603, 404, 550, NULL)": 2, "id = ANY ('{503,404}')": 2, "id = ANY ('{{503},{404}}'::int[])": 2,
			"small = 503": 1, "small = 503::bigint": 1, "small::bigint = 503": 1, "small IN (503, 5000000000)": 1,
			`"Name" = 'n5-503'`: 1, `"Name" = 'n5-503 '`: 0, "code = '0503'": 1, "code IN ('0503', '0404')": 2, "code = '0503'::text": 1,
			"day = '2000-01-04'": 1, "day IN ('1999-09-27', 'infinity')": 1,
			"uid = '00000503-0000-0000-0000-000000000000'": 1,
			"id = 503 AND v = 0":                           1, "id = 503 AND small = 404": 0, "id = 503 OR id = 404 OR small = 305": 3,
			"id = 503 AND v = 0 OR code = '0404' AND v < 1": 2,
			// No index can tell of these.
			"id = 503 OR v = 1": 10, "id <> 503": 10, "NOT id IN (503, 404)": 10, "id IS NULL": 10, "id = small": 10, "id + 0 = 503": 10,
			"id = 503.0": 10, "id::text = '503'": 10, "id = ALL ('{}')": 10, "id >= ANY ('{503}')": 10, "code::varchar(2) = '05'": 10,
			"day = timestamptz '2000-01-04'": 10, "code = '0503 '::char(5)": 10,
			// Statistics leave four files.
			"id = 3": 4,
		} {
			l.reads("SELECT * FROM t WHERE "+cond+" ORDER BY id", files)
		}
		l.Exec("SET xtable.use_index = off")
		if plan := l.Exec("EXPLAIN ANALYZE SELECT * FROM t WHERE id = 503"); !strings.Contains(plan, "files: 10 of 10") {
			t.Errorf("without the index:\n%s", plan)
		}
		l.Exec("RESET xtable.use_index")
		for query, arg := range map[string]string{"id = $1": "503", "id = ANY ($1)": "{503,603}"} {
			result := l.ExecParams(t.Context(), "EXPLAIN ANALYZE SELECT * FROM t WHERE "+query, [][]byte{[]byte(arg)}, nil, nil, nil).Read()
			if plan := fmt.Sprintf("%s", result.Rows); !strings.Contains(plan, "files: 1 of 10") || !strings.Contains(plan, "Where: ") {
				t.Errorf("%s: %v\n%s", query, result.Err, plan)
			}
		}
	})
}

func TestJoinKeys(t *testing.T) {
	inEachFormat(t, onDisk, func(t *testing.T, l *lake) {
		l.indexed("")
		l.Exec("CREATE INDEX ON t USING xtable (code)")
		l.gateway.Mount(t, "crm", "SQLITE", harness.NewSQLite(t, "CREATE TABLE k (id INTEGER, code TEXT); INSERT INTO k VALUES (503, '0503'), (404, '0305'), (550, NULL), (NULL, 'x')"))
		for query, files := range map[string]int{
			"crm.k JOIN t ON t.id = k.id":                                   2,
			"crm.k JOIN t ON t.code = k.code":                               2,
			"crm.k LEFT JOIN t ON t.id = k.id":                              2,
			"crm.k JOIN t ON t.id = k.id WHERE k.code = 'none'":             0,
			"t WHERE id IN (SELECT id FROM crm.k)":                          2,
			"crm.k WHERE NOT EXISTS (SELECT FROM t WHERE t.id = k.id)":      2,
			"(VALUES (503), (603)) k (id) JOIN t USING (id)":                1,
			"crm.k JOIN (SELECT id, sum(v) FROM t GROUP BY 1) s USING (id)": 2,
			"t LEFT JOIN crm.k ON t.id = k.id":                              10,
			"t FULL JOIN crm.k ON t.id = k.id":                              10,
			"t WHERE NOT EXISTS (SELECT FROM crm.k WHERE t.id = k.id)":      10,
			"crm.k JOIN t ON t.id = k.id::numeric":                          10,
			"(WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT n + 1 FROM r, (SELECT v FROM crm.k JOIN t USING (id) LIMIT 9) j WHERE n < 3) TABLE r) r": 2,
		} {
			l.reads("SELECT r::text FROM (SELECT * FROM "+query+") r ORDER BY 1", files)
		}
		l.Exec("SET gateway.max_shipped_keys = 2")
		l.reads("SELECT count(*) FROM crm.k JOIN t ON t.id = k.id", 10)
	})
}

// Changes succeed although the files without their keys cannot be read, and so does the REFRESH after them.
func TestChangesReadOnlyTheirFiles(t *testing.T) {
	inEachFormat(t, onDisk, func(t *testing.T, l *lake) {
		l.Exec("CREATE TABLE t (" + columns + ")")
		l.fill(0, 7)
		others := l.dataFiles()
		l.fill(7, 10)
		l.Exec("CREATE INDEX i ON t USING xtable (id)")
		restore := hide(t, others)
		l.ExpectError("SELECT sum(v) FROM t", "58P01")
		l.Exec("UPDATE t SET v = 5 WHERE id = 507")
		l.Exec("DELETE FROM t WHERE id IN (508, 608)")
		l.Exec("UPDATE t SET v = k.v FROM (VALUES (409, 6)) k (id, v) WHERE t.id = k.id")
		l.Exec("DELETE FROM t USING (VALUES (309)) k (id) WHERE t.id = k.id")
		l.Exec(`MERGE INTO t USING (VALUES (509, 7), (550, 8)) k (id, v) ON t.id = k.id
			WHEN MATCHED THEN UPDATE SET v = k.v WHEN NOT MATCHED THEN INSERT (id, v) VALUES (k.id, k.v)`)
		l.Exec("REFRESH INDEX i ON t")
		restore()
		l.Expect("SELECT id, v FROM t WHERE v > 1 ORDER BY 1", "409|6\n507|5\n509|7\n550|8")
		l.Expect("SELECT count(id) FROM t", "98")
		l.reads("SELECT * FROM t WHERE id = 550", 1)
	})
}

func TestBehindAndEarlierVersions(t *testing.T) {
	inEachFormat(t, onDisk, func(_ *testing.T, l *lake) {
		l.Exec("CREATE TABLE t (" + columns + ")")
		l.fill(0, 10)
		past := "SELECT * FROM t VERSION AS OF " + strings.Split(l.Exec("DESCRIBE HISTORY t LIMIT 1"), "|")[0] + " WHERE id = 503"
		l.Exec("CREATE INDEX i ON t USING xtable (id)")
		l.fill(10, 12)
		l.notices("SELECT * FROM t WHERE id = 503", "")
		l.reads("SELECT * FROM t WHERE id = 503", 3)
		l.reads("SELECT * FROM t WHERE id = 511", 2)
		l.Exec("DELETE FROM t WHERE id = 503")
		l.Exec("REFRESH INDEX i ON t")
		l.reads("SELECT * FROM t WHERE id = 511", 1)
		l.reads("SELECT * FROM t WHERE id = 503", 0)
		l.reads(past, 1)
	})
}

func TestS3(t *testing.T) {
	inEachFormat(t, inS3, func(_ *testing.T, l *lake) {
		l.indexed("")
		other := l.start()
		other.reads("SELECT * FROM t WHERE id = 503", 1)
		l.fill(10, 11)
		other.reads("SELECT * FROM t WHERE id = 503", 2)
		l.Exec("REFRESH INDEX i ON t")
		other.reads("SELECT * FROM t WHERE id = 503", 1)
		other.Exec("DROP INDEX i ON t")
		l.reads("SELECT * FROM t WHERE id = 503", 11)
	})
}

// pyiceberg keeps the definition, reads the table as before, and makes a branch that the index serves.
func TestWithAnotherWriter(t *testing.T) {
	server := harness.SharedS3(t)
	properties := server.IcebergProperties()
	properties["uri"] = server.IcebergREST(t)
	l := lake{t: t, format: "iceberg", connection: "CATALOG_TYPE = rest, ADDRESS = '" + properties["uri"] + "', " + server.Keys()}.start()
	// The server's own bucket takes only Iceberg's files.
	l.Exec("CREATE TABLE confined (id int)")
	l.ExpectError("CREATE INDEX i ON confined USING xtable (id)", "42501")
	l.ExpectError("REFRESH INDEX i ON confined", "42704")
	l.indexed("WITH (location = 's3://" + server.NewBucket(t) + "/t')")
	if got := harness.PyIceberg(t, properties, `
t = table("s.t")
print(t.properties["xtable.index.i.column"], t.scan().to_arrow().num_rows)
t.manage_snapshots().create_branch(t.current_snapshot().snapshot_id, "audit").commit()
table("s.t").delete("id == 503")`); got != "id 110" {
		t.Errorf("pyiceberg printed %q", got)
	}
	l.reads("SELECT * FROM t WHERE id = 404", 2)
	l.reads("SELECT * FROM t VERSION AS OF 'audit' WHERE id = 503", 1)
	l.Exec("REFRESH INDEX i ON t")
	l.reads("SELECT * FROM t WHERE id IN (404, 503)", 1)
}
