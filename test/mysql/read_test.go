package mysql_test

import (
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// thousand is a table of the numbers from 0 to 999.
const thousand = `CREATE TABLE ten (n int); INSERT INTO ten VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
	CREATE TABLE thousand (n int PRIMARY KEY) AS SELECT a.n * 100 + b.n * 10 + c.n AS n FROM ten a, ten b, ten c;`

func TestTextComparesByBytes(t *testing.T) {
	for _, declared := range []string{"varchar(10)", "varchar(10) CHARACTER SET latin1", "varchar(10) CHARACTER SET utf16 COLLATE utf16_bin"} {
		t.Run(declared, func(t *testing.T) {
			f := mount(t, "CREATE TABLE t (id int PRIMARY KEY, s "+declared+", KEY (s)); INSERT INTO t VALUES (1, 'a'), (2, 'A'), (3, 'a '), (4, 'b'), (5, NULL)")
			for query, want := range map[string]string{
				"SELECT id FROM t WHERE s = 'a'":                                       "1",
				"SELECT id FROM t WHERE s IN ('A', '日本', 'b ')":                        "2",
				"SELECT count(*) FROM t WHERE s <> 'a'":                                "3",
				"SELECT count(DISTINCT s), min(s), max(s) FROM t":                      "4|A|b",
				"SELECT id FROM t WHERE s LIKE 'a_' OR s < 'a' ORDER BY 1":             "2\n3",
				"SELECT id FROM t ORDER BY s LIMIT 4":                                  "2\n1\n3\n4",
				"SELECT id FROM t ORDER BY s DESC LIMIT 2":                             "5\n4",
				"SELECT s, count(*) FROM t WHERE id < 4 GROUP BY s ORDER BY s":         "A|1\na|1\na |1",
				"SELECT count(*) FROM t a JOIN t b USING (s)":                          "4",
				"SELECT sum((SELECT count(*) FROM t b WHERE b.s < a.s)) FROM t a":      "6",
				"SELECT count(*) FROM t WHERE s IN (SELECT s FROM t b WHERE b.id = 1)": "1",
			} {
				f.pushed(query, want)
			}
			f.Exec("UPDATE t SET id = 6 WHERE s = 'A' OR s = '日本'; DELETE FROM t WHERE s = 'a'")
			f.Expect("SELECT id FROM t ORDER BY id", "3\n4\n5\n6")
		})
	}
}

// TestConditionsUseIndexes has the source explain the very query that it would be sent.
func TestConditionsUseIndexes(t *testing.T) {
	f := mount(t, thousand+`CREATE TABLE t (id int unsigned PRIMARY KEY, s varchar(10), l varchar(10) CHARACTER SET latin1, b varchar(10) COLLATE utf8mb4_bin,
			at timestamp NULL, KEY by_s (s), KEY by_l (l), KEY by_b (b), KEY by_at (at));
		INSERT INTO t SELECT n, concat('s', n), concat('l', n), concat('b', n), TIMESTAMP '2020-01-01 00:00:00' + INTERVAL n DAY FROM thousand;
		INSERT INTO t VALUES (1000, 'x🙂', 'é', 'x🙂', NULL), (1001, concat('x', char(9)), NULL, concat('x', char(9)), NULL); ANALYZE TABLE t`)
	f.source.Exec("SET time_zone = '+00:00'")
	for rest, index := range map[string]string{
		"WHERE s = 'a'": "by_s", `WHERE s IN ('s1', 'back\slash', 'é')`: "by_s", "WHERE s = 's1' OR s = 's2' AND id > 0": "by_s", "WHERE l = 'é'": "by_l",
		"WHERE at >= '2022-09-01' AND at < '2022-09-05'": "by_at", "ORDER BY id DESC LIMIT 3": "PRIMARY",
		"JOIN (SELECT s AS other FROM t WHERE id = 7) o ON other = l": "by_l",
	} {
		sent := harness.SentSQL(f.Exec("EXPLAIN SELECT id, s, l FROM t " + rest))
		if plan := f.source.Query("EXPLAIN FORMAT=JSON " + sent); !strings.Contains(plan, `"key": "`+index+`"`) && !strings.Contains(plan, `"index_name": "`+index+`"`) {
			t.Errorf("%s does not use %s:\n%s\n%s", rest, index, sent, plan)
		}
	}
	f.pushed("SELECT id FROM t WHERE s LIKE 'x%' ORDER BY id", "1000\n1001")
	f.pushed("SELECT id FROM t WHERE b LIKE 'x%' ORDER BY id", "1000\n1001")

	f.Exec("CREATE TEMP TABLE wanted AS SELECT unnest(ARRAY['s1', 'S2', 's3 ']) AS s")
	const join = "SELECT id FROM t JOIN wanted USING (s)"
	if f.Expect(join, "1"); !strings.Contains(f.Exec("EXPLAIN ANALYZE "+join), "Source my: rows=1 ") {
		t.Errorf("keys were not shipped:\n%s", f.Exec("EXPLAIN ANALYZE "+join))
	}
}

func TestLongTextSortsWhole(t *testing.T) {
	f := mount(t, `CREATE TABLE t (id int, s text, v varchar(1024));
		INSERT INTO t SELECT n, concat(repeat('x', 9000), 9 - n), concat(repeat('🙂', 1023), 9 - n) FROM (SELECT 1 AS n UNION SELECT 2 UNION SELECT 3) few`)
	f.Expect("SELECT id FROM t ORDER BY s LIMIT 2", "3\n2")
	f.Expect("SELECT count(DISTINCT s) FROM t", "3")
	f.pushed("SELECT id FROM t ORDER BY v LIMIT 2", "3\n2")
	f.pushed("SELECT count(*) FROM t GROUP BY v", "1\n1\n1")
}

func TestNumbers(t *testing.T) {
	f := mount(t, `CREATE TABLE t (id int, n int, d decimal(5,0), price decimal(10,2), z int(5) zerofill);
		INSERT INTO t VALUES (1, 7, 1, 1.10, 42), (2, -7, 1, 2.25, NULL), (3, NULL, 2, NULL, NULL);
		CREATE TABLE most (a tinyint unsigned, b smallint unsigned, c mediumint unsigned, d int unsigned, e bigint unsigned, least bigint);
		INSERT INTO most VALUES (255, 65535, 16777215, 4294967295, 18446744073709551615, -9223372036854775808), (0, 0, 0, 0, 18446744073709551614, 0)`)
	for query, want := range map[string]string{
		"SELECT n / 2, n % 2 FROM t WHERE n / 2 IN (3, -3) ORDER BY id":         "3|1\n-3|-1",
		"SELECT id FROM t ORDER BY n LIMIT 2":                                   "2\n1",
		"SELECT id FROM t ORDER BY n DESC NULLS LAST LIMIT 1":                   "1",
		"SELECT avg(d), avg(n), avg(price) FILTER (WHERE id > 5) FROM t":        "1.3333333333333333|0.00000000000000000000|NULL",
		"SELECT sum(price * (1 - price) + n), max(z || '') FROM t":              "-2.9225|42",
		"SELECT a, b, c, d, e FROM most WHERE e = 18446744073709551615":         "255|65535|16777215|4294967295|18446744073709551615",
		"SELECT sum(e), max(e) + 1, min(d - 1), count(DISTINCT e) FROM most":    "36893488147419103229|18446744073709551616|-1|2",
		"SELECT count(*) FROM most WHERE e > -1 AND d > -1 AND e * e > e + 0.5": "2",
	} {
		f.pushed(query, want)
	}
	f.Expect("SELECT coalesce(price, 0) FROM t ORDER BY id", "1.10\n2.25\n0")
	f.fails("SELECT 1 / (n - 7) FROM t", "22012", "division by zero")
	for _, overflow := range []string{"c * 1000", "a * a", "0 - least", "-least", "abs(least)", "least / -1", "d::int"} {
		f.fails("SELECT "+overflow+" FROM most", "22003", "out of range")
	}
}

func TestTypes(t *testing.T) {
	f := mount(t, `CREATE TABLE t (ok boolean, one bit(1), bits bit(64), y year, f float, d double(6,2), c char(3), e enum('z', 'a'), s set('x', 'y'),
			b varbinary(4), tm time(3), dt datetime, j json, p point);
		INSERT INTO t VALUES (1, 1, 18446744073709551615, 2024, 1.2345678, 0.1, 'a', 'z', 'x,y', x'00ff', '24:00:00', '9999-12-31 23:59:59', '[1]', point(0, 0)),
			(0, 0, 5, 1999, 0, 0, '', 'a', '', '', '00:00:00.5', '1000-01-01', 'null', NULL)`)
	f.Expect("SELECT string_agg(format_type(atttypid, atttypmod), ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum BETWEEN 1 AND 12",
		"boolean, boolean, numeric(20,0), smallint, real, double precision, character(3), character varying(1), character varying(3), "+
			"bytea, time(3) without time zone, timestamp(0) without time zone")
	f.pushed("SELECT * FROM t WHERE ok AND one AND bits > 5 AND y <> 24 AND f > 1.2345 AND c = 'a  ' AND e > 'a' AND b = '\\x00ff' AND tm > '23:00'",
		`t|t|18446744073709551615|2024|1.2345678|0.1|a  |z|x,y|\x00ff|24:00:00|9999-12-31 23:59:59|[1]|\x00000000010100000000000000000000000000000000000000`)
	f.pushed("SELECT e, f FROM t ORDER BY e LIMIT 1", "a|0")

	f.source.Exec("UPDATE t SET ok = 2, tm = '-01:00', c = concat('a', char(0)) WHERE y = 1999")
	f.fails("SELECT ok FROM t", "22000", `"t.ok"`)
	f.fails("SELECT count(*) FROM t WHERE ok", "22000", `"t.ok"`)
	f.fails("SELECT tm FROM t", "22008", `"t.tm"`)
	f.fails("SELECT max(tm) FROM t", "22008", `"t.tm"`)
	f.fails("SELECT c FROM t", "22021", `"t.c"`)
	f.Exec("ALTER CATALOG my SET (tinyint1 = 'smallint')")
	f.pushed("SELECT sum(ok) FROM t", "3")

	f.Exec("CREATE TABLE made AS SELECT 1.5::numeric AS n, now() AS at, 1e0::float8 AS f, '2000-01-01'::date AS day")
	for value, code := range map[string]string{
		"(n) VALUES ('NaN')": "22003", "(f) VALUES ('Infinity')": "22003", "(day) VALUES ('infinity')": "22008", "(at) VALUES ('1960-01-01')": "22008",
	} {
		f.ExpectError("INSERT INTO made "+value, code)
	}
	f.Expect("SELECT count(*) FROM made WHERE n < 'NaN' AND f < 'Infinity' AND day > '0044-03-15 BC' AND at > '1960-01-01'", "1")
}

func TestTimestampsIgnoreTheServersZone(t *testing.T) {
	f := mount(t, `CREATE TABLE t (id int, at timestamp NULL, wall datetime, KEY (at));
		INSERT INTO t VALUES (1, '2024-01-01 08:59:59', '2024-01-01 08:59:59'), (2, '2024-01-01 09:00:00', '2024-01-01 09:00:00')`)
	f.pushed("SELECT * FROM t WHERE at >= '2024-01-01 00:00+00'", "2|2024-01-01 00:00:00+00|2024-01-01 09:00:00")
	f.Exec("SET TimeZone = 'America/New_York'")
	f.pushed("SELECT * FROM t WHERE at < '2023-12-31 19:00' AND wall < '2024-01-01 09:00'", "1|2023-12-31 18:59:59-05|2024-01-01 08:59:59")
	f.Exec("INSERT INTO t VALUES (3, '2024-07-01 12:00', '2024-07-01 12:00')")
	if got := f.source.Query("SELECT at, wall FROM t WHERE id = 3"); got != "2024-07-02 01:00:00|2024-07-01 12:00:00" {
		t.Errorf("the source holds %s", got)
	}
}

func TestZeroDates(t *testing.T) {
	f := mount(t, `SET sql_mode = 'ALLOW_INVALID_DATES';
		CREATE TABLE t (id int, day date NOT NULL, at datetime, stamp timestamp NULL, partial date, impossible date, KEY (day));
		INSERT INTO t VALUES (1, '0000-00-00', '0000-00-00', '0000-00-00', '2020-00-15', '2020-02-30'), (2, '2024-01-01', '2024-01-01', '2024-01-01 12:00', '2024-01-01', '2024-01-01')`)
	queries := map[string]string{
		"SELECT {c} IS NULL FROM t ORDER BY id": "t\nf", "SELECT count({c}) FROM t": "1", "SELECT id FROM t WHERE {c} IS NULL": "1",
		"SELECT id FROM t WHERE {c} < '2030-01-01'": "2", "SELECT id FROM t WHERE {c} > '2023-01-01'": "2", "SELECT id FROM t WHERE NOT ({c} > '2030-01-01')": "2",
		"SELECT id FROM t ORDER BY {c} LIMIT 1": "2", "SELECT count(*) FROM t a JOIN t b USING ({c})": "1",
	}
	columns := []string{"day", "at", "stamp", "partial", "impossible"}
	for _, column := range columns {
		f.fails("SELECT "+column+" FROM t", "22008", `"t.`+column+`"`)
		for query := range queries {
			f.fails(strings.ReplaceAll(query, "{c}", column), "22008", `"t.`+column+`"`)
		}
	}
	f.pushed("SELECT count(*) FROM t", "2")
	f.Exec("ALTER CATALOG my SET (zero_dates = null)")
	for _, column := range columns {
		f.pushed("SELECT id, "+column+" FROM t WHERE id = 1", "1|NULL")
		for query, want := range queries {
			f.pushed(strings.ReplaceAll(query, "{c}", column), want)
		}
	}
	f.Expect("UPDATE t SET partial = '2000-01-01' WHERE partial IS NULL AND day IS NULL; SELECT partial FROM t WHERE id = 1", "2000-01-01")
}

func TestSystemCatalogs(t *testing.T) {
	f := mount(t, thousand+`CREATE TABLE person (id int AUTO_INCREMENT PRIMARY KEY, mail varchar(50) NOT NULL DEFAULT 'none' COMMENT 'where', UNIQUE KEY mail (mail)) COMMENT 'who';
		CREATE TABLE Pet (id int PRIMARY KEY, Owner int, KEY owner (Owner), CONSTRAINT owned FOREIGN KEY (Owner) REFERENCES person (id) ON DELETE CASCADE);
		CREATE VIEW names AS SELECT mail FROM person`)
	for query, want := range map[string]string{
		"SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = current_schema AND table_name !~ '^t' ORDER BY 1":                                                   "Pet|BASE TABLE\nnames|VIEW\nperson|BASE TABLE",
		"SELECT column_name, is_nullable, column_default, is_identity FROM information_schema.columns WHERE table_schema = current_schema AND table_name = 'person' ORDER BY ordinal_position": "id|NO|NULL|YES\nmail|NO|'none'|NO",
		"SELECT obj_description('person'::regclass, 'pg_class'), col_description('person'::regclass, 2)":                                                                                       "who|where",
		`SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = '"Pet"'::regclass ORDER BY 1`:                                                                           "Pet_pkey|PRIMARY KEY (id)\n" + `owned|FOREIGN KEY ("Owner") REFERENCES person(id) ON UPDATE RESTRICT ON DELETE CASCADE`,
		"SELECT conname FROM pg_constraint WHERE confrelid = 'person'::regclass":                                                                                                               "owned",
		"SELECT relkind FROM pg_class WHERE oid = 'person_mail'::regclass":                                                                                                                     "i",
		"SELECT count(*) FROM pg_namespace WHERE nspname IN ('mysql', 'sys', 'performance_schema')":                                                                                            "0",
		"SELECT count(owner) FROM pet": "0",
	} {
		if f.server.IsMySQL {
			want = strings.Replace(want, " ON UPDATE RESTRICT", "", 1)
		}
		f.Expect(query, want)
	}
	if explained := f.Exec("EXPLAIN TABLE thousand"); !strings.Contains(explained, "1000") {
		t.Errorf("the estimate is not of 1000 rows:\n%s", explained)
	}
}

func TestLongConcatenation(t *testing.T) {
	f := mount(t, `CREATE TABLE t (id int PRIMARY KEY, body longtext, tag varchar(9) CHARACTER SET latin1 NOT NULL);
		INSERT INTO t VALUES (1, REPEAT('x', @@max_allowed_packet DIV 2 + 1), 'a'), (2, NULL, 'b'), (3, '', 'C')`)
	f.pushed("SELECT id || tag || '-' || body || id FROM t WHERE id > 1 ORDER BY id", "NULL\n3C-3")
	f.pushed("SELECT id FROM t WHERE tag || tag IN ('aa', 'cc')", "1")
	for _, query := range []string{"SELECT count(body || body) FROM t", "SELECT id FROM t WHERE body || body || tag IS NULL"} {
		f.Exec("SET gateway.pushdown = off")
		f.Expect(query, "2")
		f.Exec("SET gateway.pushdown = on")
		f.ExpectError(query, "54000")
	}
	f.ExpectError("UPDATE t SET body = body || body", "54000")
	f.Expect("CREATE TABLE checked (a text, b text, CHECK (a || b <> 'xy')); INSERT INTO checked VALUES ('x', 'z'); TABLE checked", "x|z")
	f.ExpectError("INSERT INTO checked VALUES ('x', 'y')", "23514")
}
