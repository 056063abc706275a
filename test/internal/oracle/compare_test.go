package oracle

import (
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestDifference(t *testing.T) {
	rows := func(values ...string) Answer { return Answer{Rows: values} }
	failure := func(code string, position int32) Answer {
		return Answer{Err: &pgconn.PgError{Code: code, Position: position}}
	}
	for _, c := range []struct {
		query     string
		want, got Answer
		differs   bool
	}{
		{"SELECT x", rows("1", "2"), rows("2", "1"), false},
		{"SELECT x order by 1", rows("1", "2"), rows("2", "1"), true},
		{"SELECT 'ORDER BY', f(x ORDER BY y)", rows("1", "2"), rows("2", "1"), false},
		{"SELECT '(' ORDER BY 1", rows("1", "2"), rows("2", "1"), true},
		{"SELECT x", rows("1", "1", "2"), rows("1", "2", "2"), true},
		{"SELECT x", Answer{Columns: []string{"x:23(-1)"}}, Answer{Columns: []string{"x:20(-1)"}}, true},
		{"SELECT x", rows(), failure("22012", 0), true},
		{"SELECT x", failure("42703", 8), failure("42703", 8), false},
		{"SELECT x", failure("42703", 8), failure("42703", 1), true},
		{"SELECT x", failure("42703", 8), failure("42702", 8), true},
	} {
		if difference := Difference(c.query, c.want, c.got); (difference != "") != c.differs {
			t.Errorf("%s, with %v and %v: the difference is %q", c.query, c.want, c.got, difference)
		}
	}
}
