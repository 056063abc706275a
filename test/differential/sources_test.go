package differential_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const (
	anyValue     = "true"
	ordinaryYear = "$1 BETWEEN '0001-01-02' AND '9999-12-30'"
	finiteFloat  = "abs($1) < 'Infinity'"
)

// sourceLimits has, for the placements in other SQL sources, the types that they hold and the test that each value must pass.
var sourceLimits = map[string]map[string]string{
	"mysql": {
		`smallint|integer|bigint|boolean|text|character( varying)?\(\d+\)|bytea|time without time zone`: anyValue,
		`real`: "abs($1) < 3e38", `double precision`: finiteFloat, `numeric\(\d\d?,\d\d?\)`: "$1 <> 'NaN' AND scale($1) <> 5",
		`date|timestamp(\(0\))? without time zone`: ordinaryYear, `timestamp with time zone`: "$1 BETWEEN '1970-01-02' AND '2038-01-01'",
	},
	"trino": {
		`smallint|integer|bigint|boolean|text|character( varying)?\(\d+\)|bytea|uuid|real|double precision`: anyValue,
		`numeric\((\d|[12]\d|3[0-8]),\d\d?\)`: "$1 <> 'NaN' AND scale($1) <> 5", `date|timestamp(\(0\))? with(out)? time zone`: ordinaryYear,
	},
	"sqlite": {
		`smallint|integer|bigint|boolean|text|character varying\(\d+\)|bytea`: anyValue,
		`double precision`: "$1 <> 'NaN' AND $1::text <> '-0'", `numeric\((\d|1[0-5]),\d\)`: "$1 <> 'NaN'",
		`date|timestamp with(out)? time zone`: ordinaryYear,
	},
}

// mysqlTables has text under collations that ignore case and trailing spaces, some of it indexed, in a server at +09:00.
func mysqlTables(t *testing.T, g *harness.Gateway) *harness.Conn {
	server := harness.SharedMariaDB(t)
	database := server.NewDatabase(t, "")
	g.Mount(t, "other", "mysql", server.URL(database))
	return sourceTables(t, g, "mysql", func() {
		source := server.Connect(t, database)
		for table, collation := range map[string]string{"a_t": "general_ci", "a_u": "unicode_ci", "b_v": "general_ci", "b_big": "general_ci", "a_edge": "bin"} {
			source.Exec(fmt.Sprintf("ALTER TABLE %s CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_%s; "+
				"ALTER TABLE %[1]s MODIFY s VARCHAR(40), ADD PRIMARY KEY (id), ADD KEY (s), ADD KEY (ch)", table, collation))
		}
		source.Exec("ALTER TABLE a_u MODIFY vc VARCHAR(8) CHARACTER SET latin1, ADD KEY (vc), ADD KEY (dt), ADD KEY (ts), ADD KEY (ok), MODIFY id INT UNSIGNED")
	})
}

func sqliteTables(t *testing.T, g *harness.Gateway) *harness.Conn {
	file := harness.NewSQLite(t, "PRAGMA journal_mode = WAL")
	g.Mount(t, "other", "sqlite", file)
	return sourceTables(t, g, "sqlite", func() {
		harness.OpenSQLite(t, file).Exec(`CREATE INDEX t_s ON a_t (s); CREATE INDEX t_i4 ON a_t (i4); CREATE INDEX big_id ON b_big (id);
			UPDATE a_u SET ts = replace(ts, ' ', 'T'), tz = tz || 'Z', dt = dt || ' 00:00:00', ok = CASE ok WHEN 1 THEN 'true' WHEN 0 THEN 'f' END;
			ALTER TABLE b_v RENAME s TO old; ALTER TABLE b_v ADD s TEXT COLLATE NOCASE; UPDATE b_v SET s = old; CREATE INDEX v_s ON b_v (s)`)
	})
}

// sourceTables copies the tables to the catalog other, and has them adjusted there. A column with a value that the
// source cannot hold is stored as text. Views give the tables their names and types.
func sourceTables(t *testing.T, g *harness.Gateway, kind string, adjust func()) *harness.Conn {
	source, conn := oneSource(t, g), g.Connect(t, "gateway")
	stored := "other." + conn.Exec("USE CATALOG other; SELECT current_schema") + "."
	conn.Exec("USE CATALOG gateway")
	var views []string
	for _, schema := range []string{"a", "b"} {
		conn.Exec("CREATE SCHEMA " + schema)
		for row := range strings.SplitSeq(source.Exec("SHOW TABLES FROM whole."+schema), "\n") {
			name, _, _ := strings.Cut(row, "|")
			table := schema + "." + name
			var written, read []string
			for column := range strings.SplitSeq(source.Exec("DESCRIBE "+table), "\n") {
				parts := strings.Split(column, "|")
				c := `"` + parts[0] + `"`
				if parts[1] == "character" { // which as a cast would have length 1
					parts[1] = "bpchar"
				}
				if read = append(read, c+"::"+parts[1]); !sourceHolds(source, kind, table, c, parts[1]) {
					c = "CASE WHEN " + c + " IS NOT NULL THEN concat(" + c + ") END AS " + c
				}
				written = append(written, c)
			}
			copied := stored + schema + "_" + name
			conn.Exec("CREATE TABLE " + copied + " AS SELECT " + strings.Join(written, ", ") + " FROM whole." + table)
			views = append(views, "CREATE VIEW "+table+" AS SELECT "+strings.Join(read, ", ")+" FROM "+copied)
		}
	}
	adjust()
	conn.Exec("REFRESH CATALOG other")
	conn.Exec(strings.Join(views, ";"))
	return conn
}

func sourceHolds(source *harness.Conn, kind, table, column, columnType string) bool {
	for pattern, test := range sourceLimits[kind] {
		if regexp.MustCompile("^(" + pattern + ")$").MatchString(columnType) {
			return test == anyValue || source.Exec("SELECT count(*) FROM "+table+" WHERE NOT ("+strings.ReplaceAll(test, "$1", column)+")") == "0"
		}
	}
	return false
}
