// Package operations_test runs the gateway as its operator would: it watches it, breaks its sources, stops it and backs it up.
package operations_test

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func start(t *testing.T, flags ...string) (*harness.Gateway, *harness.Conn) {
	t.Helper()
	g := harness.StartGateway(t, harness.GatewayOptions{Args: append(flags, "--http", "127.0.0.1:0")})
	return g, g.Connect(t, "gateway")
}

// mountShop mounts a new PostgreSQL database, and returns a connection straight to it.
func mountShop(t *testing.T, g *harness.Gateway, script string) *harness.Conn {
	t.Helper()
	postgres := harness.SharedPostgres(t)
	database := postgres.NewDatabase(t, script)
	g.Mount(t, "shop", "postgres", postgres.URL(database))
	return postgres.Connect(t, database)
}

// background runs a query, and then sends its error.
func background(conn *harness.Conn, query string) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := conn.Try(query)
		done <- err
	}()
	return done
}

func await(t *testing.T, conn *harness.Conn, query, want string) {
	t.Helper()
	harness.Eventually(t, query+" gives "+want, func() bool { return conn.Exec(query) == want })
}

func loginAs(t *testing.T, g *harness.Gateway, role string) *harness.Conn {
	t.Helper()
	conn, err := harness.Dial(t, g.URL("gateway")+"&user="+role)
	harness.Must(t, err)
	return conn
}
