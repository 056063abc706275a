package trino_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/awkward"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestTypes(t *testing.T) {
	c := shared(t)
	memory, source := c.NewCatalog(t, "memory"), c.Connect(t)
	var written, described, read []string
	for i, column := range [][3]string{
		{"true", "boolean", "t"}, {"TINYINT '-128'", "smallint", "-128"}, {"BIGINT '9007199254740993'", "bigint", "9007199254740993"},
		{"REAL '0.1'", "real", "0.1"}, {"nan()", "double precision", "NaN"}, {"DECIMAL '-1.50'", "numeric(3,2)", "-1.50"},
		{"CAST('é' AS char(3))", "character(3)", "é  "}, {"'a '", "character varying(2)", "a "}, {"VARCHAR 'x'", "text", "x"},
		{"X'00ff'", "bytea", `\x00ff`}, {`JSON '{"b": [1], "a": null}'`, "jsonb", `{"a": null, "b": [1]}`},
		{"UUID 'ffffffff-0000-0000-0000-000000000001'", "uuid", "ffffffff-0000-0000-0000-000000000001"},
		{"DATE '1500-03-01'", "date", "1500-03-01"}, {"TIME '01:02:03.5'", "time(1) without time zone", "01:02:03.5"},
		{"TIMESTAMP '2024-01-01 00:00:00.123456789'", "timestamp without time zone", "2024-01-01 00:00:00.123457"},
		// The second 01:30 of that night.
		{"TIMESTAMP '2024-11-03 06:30:00.000 UTC' AT TIME ZONE 'America/New_York'", "timestamp(3) with time zone", "2024-11-03 06:30:00+00"},
		{"ARRAY[1, NULL]", "integer[]", "{1,NULL}"}, {"ARRAY[VARCHAR 'a b']", "text[]", `{"a b"}`}, {"ARRAY[ARRAY[1], ARRAY[]]", "jsonb", "[[1], []]"},
		{"MAP(ARRAY['k'], ARRAY[2.5])", "jsonb", `{"k": 2.5}`}, {"CAST(ROW(1, 'x') AS ROW(n int, s varchar))", "jsonb", `{"n": 1, "s": "x"}`},
		{"CAST(ROW(X'01') AS ROW(b varbinary))", "jsonb", `{"b": "\\x01"}`},
		{"IPADDRESS '10.0.0.1'", "text", "10.0.0.1"}, {"INTERVAL '2' DAY", "text", "2 00:00:00.000"},
	} {
		written, read = append(written, fmt.Sprint(column[0], " AS v", i)), append(read, column[2])
		described = append(described, fmt.Sprint("v", i, "|", column[1], "|YES"))
	}
	source.Exec("CREATE TABLE " + memory + ".default.all AS SELECT " + strings.Join(written, ", "))
	source.Exec("INSERT INTO " + memory + ".default.all (v0) VALUES NULL")
	source.Exec("CREATE VIEW " + memory + ".default.odd AS SELECT 'a' || chr(0) AS s, DATE '12345-01-01' AS far")
	s := open(t, c, memory+"/default")
	s.Expect("DESCRIBE cluster.all", strings.Join(described, "\n"))
	s.Expect("SELECT * FROM cluster.all ORDER BY v0", strings.Join(read, "|")+"\n"+strings.Repeat("NULL|", len(read)-1)+"NULL")
	s.Fails("SELECT s FROM cluster.odd", "22021", `column "odd.s" of catalog "cluster"`)
	s.Fails("SELECT far FROM cluster.odd", "22008", "1 BC to 9999")
	s.Fails("INSERT INTO cluster.all (v0) VALUES (true)", "0A000", "type trino")
	s.Fails("TABLE cluster.default.missing", "42P01", "missing")

	s.Exec("USE cluster")
	s.Expect("SHOW SCHEMAS", "default")
	s.Expect("SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'default' ORDER BY 1", "all|BASE TABLE\nodd|VIEW")
	s.Expect("SELECT column_name, data_type FROM information_schema.columns WHERE table_name = 'odd' ORDER BY 1", "far|date\ns|text")

	source.Exec("DROP VIEW " + memory + ".default.odd")
	s.Fails("SELECT s FROM odd", "42P01", "odd")
}

func TestPushdown(t *testing.T) {
	c, pg := shared(t), harness.SharedPostgres(t)
	database := pg.NewDatabase(t, `
		CREATE TABLE teams AS SELECT id, (ARRAY['Aa', 'b', 'É'])[id % 3 + 1] || id AS name, nullif(id % 4, 0) AS league FROM generate_series(0, 11) id;
		CREATE TABLE players AS SELECT id, id % 10 AS team, (id * id / 7.0)::numeric(8,2) AS pay FROM generate_series(1, 100) id`)
	s, reference := open(t, c, c.MountPostgres(t, pg, database)), pg.Connect(t, database)
	s.Exec("USE cluster")
	for _, query := range []string{
		"SELECT league, count(*), sum(pay) FROM teams LEFT JOIN players ON team = teams.id GROUP BY ROLLUP (1) ORDER BY 1 DESC, 2",
		"SELECT name, rank() OVER w, lag(name) OVER w FROM teams WINDOW w AS (PARTITION BY league ORDER BY name DESC) ORDER BY 1 LIMIT 4 OFFSET 2",
		"SELECT name FROM teams t WHERE NOT EXISTS (SELECT FROM players WHERE team = t.id AND pay > 1300) ORDER BY 1",
		"SELECT id FROM players p WHERE pay > (SELECT avg(2.5 * pay) FROM players WHERE team = p.team) ORDER BY 1",
		"SELECT lower(substr(name, 0, 3)) FROM teams WHERE id IN (SELECT team FROM players) AND name NOT LIKE 'b%' EXCEPT SELECT 'É2' ORDER BY 1",
		// Trino's optimizer gets these wrong if it sees through them.
		"SELECT count(DISTINCT one), count(DISTINCT 2) FROM (SELECT 1 AS one FROM teams) t",
		`SELECT sum(CASE id WHEN 1 THEN id END), sum(CASE id WHEN 2 THEN id END), sum(CASE id WHEN 3 THEN id END),
			sum(6 / id) FILTER (WHERE id = 2) FROM teams`,
	} {
		s.offloads(query, reference.Exec(query))
	}
	const guarded = "SELECT CASE WHEN id > 0 THEN (SELECT 900 / sum(team) FROM players WHERE team = t.id) END FROM teams t ORDER BY id"
	s.Expect(guarded, reference.Exec(guarded))
	s.explains("SELECT id FROM teams WHERE name ~ 'A'", "Local because: not sent to cluster")
	s.Fails("SELECT 1 / id FROM teams", "22012", "division by zero")
	s.Fails("SELECT id::int2 * 5000::int2 FROM teams", "22003", `catalog "cluster"`)
}

// TestQuotients has the cluster compare its quotients with PostgreSQL's, to the last digit.
func TestQuotients(t *testing.T) {
	random, count := rand.New(rand.NewPCG(1, 0)), 500
	if harness.Soak() {
		count = 50_000
	}
	number := func() string {
		digits := []int64{1, 9999, 10000, 10001, 5, 1 + random.Int64N(99), 1 + random.Int64N(999_999), 1 + random.Int64N(99_999)}[random.IntN(8)]
		return fmt.Sprint(digits*int64(1-2*random.IntN(2)), "e", random.IntN(3)-2)
	}
	rows := []string{"(0, 3)", "(NULL, 1)", "(1, NULL)"}
	for range count {
		rows = append(rows, "("+number()+", "+number()+")")
	}
	s := open(t, shared(t), "")
	source := s.postgres("pg", "CREATE TABLE n (a numeric(12,2), b numeric(14,5), q numeric(38,24)); INSERT INTO n VALUES "+strings.Join(rows, ", ")+
		"; DELETE FROM n WHERE a <> 0 AND abs(a / b) < 1e-7; UPDATE n SET q = a / b")
	s.Exec("SET gateway.engine = cluster")
	s.offloads("SELECT count(*) FROM pg.n WHERE a / b IS NOT DISTINCT FROM q", source.Exec("SELECT count(*) FROM n"))
	for _, query := range []string{
		"SELECT count(*) FROM n WHERE a * a * a * a * a * 1e9 > 1", "SELECT count(*) FROM n WHERE 0.0001 / (b * 1000) > 0",
	} {
		s.restarts(strings.ReplaceAll(query, "FROM ", "FROM pg."), source.Exec(query), `catalog "cluster"`)
	}
	// The first sum prints as 0, since its other branch is never taken.
	const scales = "SELECT sum(CASE WHEN a > 1e9 THEN b ELSE 0 END), sum(coalesce(a, 0.001)), avg(CASE WHEN a > 0 THEN a ELSE b END) FROM "
	s.Expect(scales+"pg.n", source.Exec(scales+"n"))
	s.explains("ANALYZE "+scales+"pg.n", "Source cluster: rows=1 ")
}

func TestTextStaysText(t *testing.T) {
	s := open(t, shared(t), "")
	s.postgres("pg", "", "case-insensitive-name-matching=true", "case-insensitive-name-matching.cache-ttl=0s")
	s.Exec("USE pg; SET gateway.engine = cluster")
	awkward.Check(t, s.Conn, "cluster", 1, 1)
}
