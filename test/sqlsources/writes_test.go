package sqlsources_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// TestWrites runs each line of writes.sql on PostgreSQL and on a source, and compares rows, tags and SQLSTATEs.
// A line that ends with "-- not" and kinds of source has to be refused by those, and is then left out.
func TestWrites(t *testing.T) {
	script, err := os.ReadFile("writes.sql")
	harness.Must(t, err)
	for _, kind := range []string{"mysql", "sqlite"} {
		t.Run(kind, func(t *testing.T) {
			postgres, flavor := harness.SharedPostgres(t), kind
			reference, conn := postgres.Connect(t, postgres.NewDatabase(t, "")), mountEmpty(t, kind).Connect(t, "src")
			if kind == "mysql" && !harness.SharedMariaDB(t).IsMySQL {
				flavor = "mariadb"
			}
			for i, line := range strings.Split(string(script), "\n") {
				statement, refusers, _ := strings.Cut(line, " -- not ")
				want := "0A000"
				if !slices.Contains(strings.Fields(refusers), flavor) {
					want, _ = outcome(t, reference, statement)
				}
				if got, err := outcome(t, conn, statement); got != want {
					t.Errorf("line %d: %s\ngot  %s %+v\nwant %s", i+1, statement, got, err, want)
				}
			}
		})
	}
}

func outcome(t *testing.T, conn *harness.Conn, statement string) (text string, _ *pgconn.PgError) {
	results, err := conn.PgConn.Exec(t.Context(), statement).ReadAll()
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code, failure
	}
	harness.Must(t, err)
	for _, result := range results {
		text += result.CommandTag.String() + " "
		for _, row := range result.Rows {
			text += printRow(row)
		}
	}
	return text, nil
}

func printRow(row [][]byte) string {
	values := make([]string, len(row))
	for i, value := range row {
		if values[i] = fmt.Sprintf("%q", value); value == nil {
			values[i] = "NULL"
		}
	}
	return "(" + strings.Join(values, ",") + ")"
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	const sessions, each = 3, 8
	for _, kind := range []string{"mysql", "sqlite"} {
		t.Run(kind, func(t *testing.T) {
			g := mountEmpty(t, kind)
			conn := g.Connect(t, "src")
			conn.Exec("CREATE TABLE counter (id int PRIMARY KEY, pushed bigint, computed bigint); INSERT INTO counter VALUES (1, 0, 0)")
			done := make(chan error)
			for range sessions {
				session := g.Connect(t, "src")
				go func() {
					var err error
					for i := 0; i < 2*each && err == nil; i++ {
						// No source computes gcd, so the gateway reads the row and sends its new value.
						_, err = session.Try([]string{"UPDATE counter SET pushed = pushed + 1", "UPDATE counter SET computed = gcd(computed, 0) + 1"}[i%2])
					}
					done <- err
				}()
			}
			for range sessions {
				harness.Must(t, <-done)
			}
			conn.Expect("SELECT pushed, computed FROM counter", fmt.Sprint(sessions*each, "|", sessions*each))
		})
	}
}
