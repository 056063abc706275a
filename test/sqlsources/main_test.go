// Package sqlsources_test has what every SQL source must do alike: keep text apart from SQL, and write as PostgreSQL does.
package sqlsources_test

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// emptySources make a source without tables, and return its URL.
var emptySources = map[string]func(*testing.T) string{
	"mysql": func(t *testing.T) string {
		server := harness.SharedMariaDB(t)
		return server.URL(server.NewDatabase(t, ""))
	},
	"sqlite": func(t *testing.T) string { return harness.NewSQLite(t, "PRAGMA journal_mode = WAL") },
	"postgres": func(t *testing.T) string {
		server := harness.SharedPostgres(t)
		return server.URL(server.NewDatabase(t, ""))
	},
}

// mountEmpty starts a gateway with a source as the catalog src.
func mountEmpty(t *testing.T, kind string) *harness.Gateway {
	url := emptySources[kind](t)
	g := harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "src", kind, url)
	return g
}
