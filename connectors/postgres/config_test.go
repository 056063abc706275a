package postgres

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/catalog"
)

func TestEnvironmentIsIgnored(t *testing.T) {
	passwords := filepath.Join(t.TempDir(), "pgpass")
	if err := os.WriteFile(passwords, []byte("*:*:*:*:from-file\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"PGPASSFILE": passwords, "PGPASSWORD": "x", "PGUSER": "x", "PGDATABASE": "x", "PGPORT": "1",
		"PGSERVICE": "x", "PGOPTIONS": "-c x=1", "PGTZ": "x", "PGSSLMODE": "x", "PGSSLROOTCERT": "x",
	} {
		t.Setenv(name, value)
	}
	config, err := poolConfig("c", catalog.Options{"url": "postgres://127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	if c := config.ConnConfig; c.Password != "" || c.User != "postgres" || c.Database != "" || c.Port != 5432 || len(c.RuntimeParams) != 2 {
		t.Errorf("got %+v", c.Config)
	}
}

func TestBadURLsHideThePassword(t *testing.T) {
	for _, url := range []string{
		"postgres://u:SECRET@127.0.0.1:port/db",
		"postgres://u:1/SECRET@127.0.0.1/db",
		"postgres://u:1?SECRET@127.0.0.1/db",
		"postgres://u:1#SECRET@127.0.0.1/db",
		"postgres://u:SECRET@127.0.0.1/db?sslmode=x&sslpassword=SECRET",
		"postgres://u:SECRET@/db",
		"host=127.0.0.1 password=SECRET",
	} {
		if _, err := poolConfig("c", catalog.Options{"url": url}); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}
