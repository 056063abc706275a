package sparksql

import (
	"strings"
	"testing"
)

func TestTranslation(t *testing.T) {
	columns := []string{"id", "Birth Date", "ts", "Name"}
	for _, c := range []struct {
		translate  func(string, []string) (string, bool)
		from, want string
	}{
		{ToPostgres, "`birth date` > '1900-01-01' and ID==-1", `"Birth Date" > '1900-01-01' AND id = - 1`},
		{ToPostgres, "YEAR(ts) in (1, 2.5)", "CAST(date_part('year', ts) AS integer) IN (1, 2.5)"},
		{ToPostgres, "CAST(ts AS DATE)", "CAST(ts AS date)"},
		{ToPostgres, "name <> 'a (b'", `"Name" <> 'a (b'`},
		{FromPostgres, `length("Name") > id OR "Birth Date" IS NULL`, "length(`Name`) > id OR `Birth Date` IS NULL"},
		{ToPostgres, "id / 2 > 1", ""},
		{ToPostgres, "id <=> 1", ""},
		{ToPostgres, "id > 1L", ""},
		{ToPostgres, "id > 1 --1", ""},
		{ToPostgres, "name = 'it''s'", ""},
		{ToPostgres, "name = 'open", ""},
		{ToPostgres, "CAST(id AS INT)", ""},
		{ToPostgres, "id) OR (true", ""},
		{ToPostgres, "upper(name) = name", ""},
		{FromPostgres, "id::text = '1'", ""},
	} {
		if got, ok := c.translate(c.from, columns); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.from, got, ok, c.want)
		}
	}
}

// Whatever is translated to PostgreSQL stays one expression.
func FuzzTranslation(f *testing.F) {
	f.Add("`birth date` > '1900-01-01' and ID==-1 or YEAR(id) in (1, 2.5)")
	f.Add(`length("Birth Date") > CAST(id AS DATE)`)
	columns := []string{"id", "Birth Date"}
	f.Fuzz(func(t *testing.T, expression string) {
		FromPostgres(expression, columns)
		translated, ok := ToPostgres(expression, columns)
		for i, part := range strings.Split(translated, "'") {
			if ok && i%2 == 0 && (strings.Contains(part, ";") || strings.Contains(part, "--") || strings.Contains(part, "/*")) {
				t.Fatalf("%q became %q", expression, translated)
			}
		}
	})
}
