// Package awkward checks that names and values stay text on their way to a source, whatever they hold.
package awkward

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// fragments mean something to one SQL or another, to a driver, or to the templates of the SQL writer.
var fragments = []string{
	"'", "''", `"`, "`", `\`, `\\`, `\'`, `\0`, "--", "-- ", "#", "/*", "*/", "/*!", ";", "?", "$1", "$$", "%", "_", "%s", "*", "[", "]", "(", ")",
	",", ".", " ", "\n", "\x1a", "a", "A", "é", "日", "' OR '1'='1", "t1", "c1", "true",
}

func awkward(random *rand.Rand) (text string) {
	for range 1 + random.IntN(4) {
		text += fragments[random.IntN(len(fragments))]
	}
	return text
}

// Check runs the same statements on a table of the current catalog and on a temporary twin, with such text in every place.
// reader is the catalog that should be sent the queries.
func Check(t *testing.T, conn *harness.Conn, reader string, seed uint64, rounds int) {
	if harness.Soak() {
		rounds *= 50
	}
	random, shipped := rand.New(rand.NewPCG(seed, 0)), 0
	// MySQL takes no name that ends with a space.
	name := func(end string) string { return `"` + strings.ReplaceAll(awkward(random), `"`, `""`) + end + `"` }
	text := func() string { return parser.QuoteString(awkward(random)) }
	for round := range rounds {
		table, one, two := name(fmt.Sprint(round)), text(), text()
		places := []string{"{key}", name("k"), "{value}", name("v"), "{one}", one, "{two}", two, "{other}", text(), "{default}", text()}
		rows := "(1, {one}, {two}), (2, {two}, ''), (3, {one} || ' ', NULL)"
		for id := 4; id < 12; id++ {
			rows += fmt.Sprintf(", (%d, %s, %s)", id, text(), text())
		}
		conn.Exec("CREATE TEMP TABLE keys AS SELECT " + one + "::text AS k UNION SELECT " + two)
		for _, statement := range []string{
			"CREATE TABLE {t} (id int PRIMARY KEY, {key} varchar(100), {value} varchar(200) DEFAULT {default})",
			"CREATE INDEX ON {t} ({key})",
			"INSERT INTO {t} VALUES " + rows,
			"INSERT INTO {t} (id, {key}) SELECT n, 'filler' || n FROM generate_series(100, 300) n",
			"SELECT * FROM {t} WHERE id <= 100 ORDER BY id",
			"SELECT id FROM {t} WHERE {key} = {one} OR {key} IN ({two}, {other}) ORDER BY id",
			"SELECT id, {key} || {other} FROM {t} WHERE {key} <> {one} AND {value} >= {two} ORDER BY {key}, id LIMIT 5",
			"SELECT id FROM {t} WHERE {key} LIKE {one} || 'x%' OR {key} LIKE replace({two}, '\\', '\\\\') || '%' ORDER BY id LIMIT 20",
			"SELECT id FROM {t} JOIN pg_temp.keys ON k = {key} ORDER BY id",
			"UPDATE {t} SET {value} = {value} || {other} WHERE {key} = {one}",
			"UPDATE {t} SET {value} = reverse({key}) WHERE reverse({key}) = reverse({two})",
			"DELETE FROM {t} USING pg_temp.keys WHERE {value} = k",
			"SELECT * FROM {t} WHERE id <= 100 ORDER BY id",
		} {
			on := func(table string) string {
				return strings.NewReplacer(append(places, "{t}", table)...).Replace(statement)
			}
			conn.Expect(on(table), conn.Exec(on("pg_temp.twin")))
			if !strings.Contains(statement, "JOIN") {
				continue
			}
			if explained := conn.Exec("EXPLAIN ANALYZE " + on(table)); strings.Contains(explained, " sent") && strings.Contains(explained, "Remote "+reader) {
				shipped++
			}
		}
		conn.Exec("DROP TABLE pg_temp.twin, pg_temp.keys")
		conn.Exec("DROP TABLE " + table)
	}
	if shipped < rounds {
		t.Errorf("keys were shipped in only %d of %d rounds", shipped, rounds)
	}
}
