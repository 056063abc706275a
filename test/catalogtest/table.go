package catalogtest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/parser"
)

// Null stands for NULL in a Table's rows.
const Null = `\N`

// Table is the table that the suite reads and changes.
type Table struct {
	Name    string
	Columns []Column
	// Rows have each value as PostgreSQL prints it in UTC, or Null.
	Rows [][]string
}

// Column is a column with its type as PostgreSQL spells it.
type Column struct{ Name, Type string }

// samples has values that sources tend to get wrong.
func samples() map[string][]string {
	return map[string][]string{
		"boolean":                     {"t", "f"},
		"smallint":                    {"-32768", "32767", "0"},
		"integer":                     {"-2147483648", "2147483647", "0"},
		"bigint":                      {"-9223372036854775808", "9223372036854775807", "9007199254740993"},
		"real":                        {"0.1", "-1.5", "3.4e+38"},
		"double precision":            {"0.1", "-1.5", "1e+300"},
		"numeric(12,2)":               {"0.10", "-9999999999.99", "7.00"},
		"date":                        {"1969-12-31", "2024-02-29", "9999-12-31"},
		"timestamp without time zone": {"1969-12-31 23:59:59.999999", "2024-03-31 02:30:00"},
		"timestamp with time zone":    {"1969-12-31 23:59:59.999999+00", "2024-03-31 02:30:00+00"},
		"bytea":                       {`\x00ff`, `\x`, `\x275c`},
		"uuid":                        {"00000000-0000-0000-0000-000000000001", "ffffffff-0000-0000-0000-000000000000"},
	}
}

// Types lists the types that the suite has values for.
func Types() []string { return slices.Sorted(maps.Keys(samples())) }

// newTable makes a table of id, word and a column of each type. The last row is NULL but for its id.
func newTable(types []string) (Table, error) {
	words := []string{"a", "A", "a ", "b", "", "a", `it's "50%" \ _, --`, "Émile 日本 🙂"}
	table := Table{Name: "items", Columns: []Column{{"id", "bigint"}, {"word", "text"}}}
	values := [][]string{words}
	for i, t := range types {
		if samples()[t] == nil {
			return table, fmt.Errorf("the suite has no values of type %q; its types are: %s", t, strings.Join(Types(), ", "))
		}
		table.Columns, values = append(table.Columns, Column{fmt.Sprint("c", i+1), t}), append(values, samples()[t])
	}
	for i := range len(words) + 1 {
		row := []string{strconv.Itoa(i + 1)}
		for _, column := range values {
			if row = append(row, column[i%len(column)]); i == len(words) {
				row[len(row)-1] = Null
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table, nil
}

// SQL returns CREATE TABLE and INSERT in PostgreSQL's spelling.
func (t Table) SQL() string { return t.script(t.Name, "") }

func (t Table) script(name, options string) string {
	if options != "" {
		options = " WITH (" + options + ")"
	}
	var columns, rows []string
	for _, c := range t.Columns {
		columns = append(columns, c.Name+" "+c.Type)
	}
	for _, row := range t.Rows {
		var values []string
		for _, value := range row {
			values = append(values, literal(value))
		}
		rows = append(rows, "("+strings.Join(values, ", ")+")")
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)%s; INSERT INTO %[1]s VALUES %[4]s", name, strings.Join(columns, ", "), options, strings.Join(rows, ", "))
}

func literal(value string) string {
	if value == Null {
		return "NULL"
	}
	return parser.QuoteString(value)
}

func (t Table) columnList() string {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}
