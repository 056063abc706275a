// Package gateway tests the built binary as its users and operators meet it.
package gateway

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func start(t *testing.T) *harness.Gateway {
	t.Helper()
	return harness.StartGateway(t, harness.GatewayOptions{})
}

// mountPostgres mounts a new database, made by a script, and returns a connection straight to it.
func mountPostgres(t *testing.T, g *harness.Gateway, name, script string) *harness.Conn {
	t.Helper()
	postgres := harness.SharedPostgres(t)
	database := postgres.NewDatabase(t, script)
	g.Mount(t, name, "postgres", postgres.URL(database))
	return postgres.Connect(t, database)
}

// result is the outcome of a query that runs in the background.
type result struct {
	rows string
	err  error
}

func background(conn *harness.Conn, query string) <-chan result {
	done := make(chan result, 1)
	go func() {
		rows, err := conn.Try(query)
		done <- result{rows, err}
	}()
	return done
}

// awaitBackends waits until a number of the source's other connections meet a condition on pg_stat_activity.
func awaitBackends(t *testing.T, source *harness.Conn, condition, count string) {
	t.Helper()
	harness.Eventually(t, count+" backends have "+condition, func() bool {
		return count == source.Exec(`select count(*) from pg_stat_activity where datname = current_database()
			and backend_type = 'client backend' and pid <> pg_backend_pid() and `+condition)
	})
}
