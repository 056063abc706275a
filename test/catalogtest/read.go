package catalogtest

import (
	"slices"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/sql/parser"
)

func (s *subject) checkNames() {
	s.lists("SHOW SCHEMAS FROM "+s.catalog, s.Namespace)
	s.lists("SHOW TABLES FROM "+s.schema(), s.table.Name)
	s.ExpectError("TABLE "+s.schema()+".absent", "42P01")
	s.ExpectError("TABLE "+s.schema()+`."../`+s.table.Name+`"`, "42")
	s.ExpectError("TABLE "+s.catalog+".absent."+s.table.Name, "42P01")
	s.ExpectError("SELECT absent FROM "+s.name(), "42703")

	count := s.Exec("SELECT count(*) FROM twin")
	s.Expect("SELECT count(*) FROM "+s.catalog+"."+s.table.Name, count)
	s.Expect("USE CATALOG "+s.catalog+"; SELECT current_schema, count(*) FROM "+s.table.Name, s.Namespace+"|"+count)

	var want []string
	for _, c := range s.table.Columns {
		want = append(want, c.Name+"|"+c.Type)
	}
	got := strings.Split(s.Exec("SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attnum > 0 AND attrelid = "+
		parser.QuoteString(s.table.Name)+"::regclass ORDER BY attnum"), "\n")
	if s.ExtraColumns {
		got = slices.DeleteFunc(got, func(column string) bool { return !slices.Contains(want, column) })
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the table has the columns %q, want %q", got, want)
	}
}

// lists checks that a row of a listing begins with a name.
func (s *subject) lists(listing, name string) {
	s.t.Helper()
	rows := strings.Split(s.Exec(listing), "\n")
	if !slices.ContainsFunc(rows, func(row string) bool { return strings.HasPrefix(row+"|", name+"|") }) {
		s.t.Errorf("%s: %q is not among %q", listing, name, rows)
	}
}

func (s *subject) checkReads() {
	var rows []string
	for _, row := range s.table.Rows {
		rows = append(rows, strings.ReplaceAll(strings.Join(row, "|"), Null, "NULL"))
	}
	all := strings.Join(rows, "\n")
	s.Expect(s.on(s.name(), everything), all)
	for _, query := range []string{
		"SELECT count(*) FROM {t}",
		"SELECT word, id, word FROM {t} ORDER BY id DESC LIMIT 3 OFFSET 1",
		"SELECT count(*) FROM (SELECT FROM {t} LIMIT 2) few",
		"SELECT id FROM {t} WHERE id < 0",
		"SELECT id / 2, -id % 3 FROM {t} WHERE id BETWEEN 3 AND 7 ORDER BY id",
		"SELECT sum(id), avg(id), min(word), max(word) FROM {t}",
		"SELECT id FROM {t} WHERE word LIKE 'a%' OR word LIKE '%\\%%' ORDER BY id",
		"SELECT id FROM {t} WHERE word NOT IN ('a', NULL) OR id IN (2, NULL)",
		"SELECT a.id, b.id FROM {t} a LEFT JOIN {t} b ON a.word = b.word AND a.id <> b.id ORDER BY 1, 2",
		"SELECT a.id, b.id FROM {t} a JOIN pg_temp.twin b USING (word) WHERE b.id < 3 ORDER BY 1, 2",
		"SELECT id, (SELECT count(*) FROM {t} b WHERE b.word < a.word) FROM {t} a ORDER BY id",
	} {
		s.agree(query)
	}
	for i, c := range s.table.Columns {
		s.checkColumn(i, c.Name)
	}
	if got := s.Extended(s.on(s.name(), "SELECT word FROM {t} WHERE id = $1"), "4"); got != s.table.Rows[3][1] {
		s.t.Errorf("a query with a parameter gave %q", got)
	}
	plan := s.Exec(s.on(s.name(), "EXPLAIN SELECT word FROM {t} WHERE id = 4"))
	if _, sent, _ := strings.Cut(plan, "SQL: "); strings.Contains(sent, "WHERE") != s.can(FilterPushdown) {
		s.t.Errorf("FilterPushdown is declared %t, and the plan is:\n%s", s.can(FilterPushdown), plan)
	}
	var readers sync.WaitGroup
	for range 4 {
		conn := s.gateway.Connect(s.t)
		readers.Go(func() { conn.Expect(s.on(s.name(), everything), all) })
	}
	readers.Wait()
}

// checkColumn filters, orders and groups by a column.
func (s *subject) checkColumn(ordinal int, name string) {
	for _, query := range []string{
		"SELECT id FROM {t} WHERE {c} IS NULL",
		"SELECT id FROM {t} ORDER BY {c}, id LIMIT 4",
		"SELECT id FROM {t} ORDER BY {c} DESC, id LIMIT 4",
		"SELECT {c}, count(*) FROM {t} GROUP BY 1 ORDER BY 1",
		"SELECT count(DISTINCT {c}) FROM {t}",
	} {
		s.agree(strings.ReplaceAll(query, "{c}", name))
	}
	for _, row := range [][]string{s.table.Rows[0], s.table.Rows[1], s.table.Rows[6]} {
		for _, operator := range []string{"=", "<>", "<", ">="} {
			s.agree("SELECT id FROM {t} WHERE " + name + " " + operator + " " + literal(row[ordinal]) + " ORDER BY id")
		}
	}
}

// checkLifeCycle leaves a scan unfinished, and has the plugin opened anew in each way that there is.
func (s *subject) checkLifeCycle() {
	s.Exec(s.on(s.name(), "BEGIN; DECLARE unfinished CURSOR FOR SELECT id FROM {t}; FETCH 1 FROM unfinished; ROLLBACK"))
	s.Exec("REFRESH CATALOG " + s.catalog)
	s.agree(everything)
	if err := s.gateway.Restart(""); err != nil {
		s.t.Fatal(err)
	}
	s.connect()
	s.agree(everything)
	if s.Source == nil {
		return
	}
	s.ExpectError("ALTER CATALOG subject SET (no_such_option = 'x')", "22023")
	s.Exec("ALTER CATALOG subject RENAME TO renamed")
	s.catalog = "renamed"
	s.Exec("ALTER CATALOG renamed SET (read_only = true)")
	s.ExpectError(s.on(s.name(), "INSERT INTO {t} (id) VALUES (10)"), "25006")
	s.agree(everything)
	s.Exec("DROP CATALOG renamed")
	s.ExpectError("TABLE "+s.name(), "3D000")
}

func (s *subject) checkTimeTravel() {
	query := s.on(s.name(), "SELECT count(*) FROM {t} VERSION AS OF 987654321")
	if !s.can(TimeTravel) {
		s.ExpectError(query, "42601")
	} else if failure := s.ExpectError(query, ""); failure.Code == "42601" || failure.Code == "XX000" {
		s.t.Errorf("a version that the table never had must be an error of its own, not %s: %s", failure.Code, failure.Message)
	}
}
