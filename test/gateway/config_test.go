package gateway

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestStaticCatalogs(t *testing.T) {
	url := harness.NewSQLite(t, "create table t (n integer); insert into t values (7)")
	g := harness.StartGateway(t, harness.GatewayOptions{Env: []string{"APP_URL=" + url}, Config: `
default_catalog = "app"

[catalogs.app]
type = "SQLite"
URL = "${APP_URL}"
metadata_ttl = 5
`})
	conn := g.Connect(t, "postgres")
	conn.Expect("select n from t", "7")
	conn.Expect("show catalogs like 'app'", "app|sqlite|config")
	for _, change := range []string{"drop catalog app", "alter catalog app rename to b", "alter catalog app set (metadata_ttl = 1)"} {
		conn.ExpectError(change, "55000")
	}
}

func TestExtensionsCanBeLeftOut(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{Config: "extensions = []"}).Connect(t, "gateway")
	conn.ExpectError("use gateway", "42601")
	conn.Expect("select 1", "1")
}

func TestBadConfigStopsTheStart(t *testing.T) {
	const app = "[catalogs.app]\ntype = 'sqlite'\n"
	for config, want := range map[string]string{
		"\nextensions = [":                               "2: ",
		"\n\ndefault_catalogue = 'x'":                    `3: unknown key "default_catalogue"`,
		"extensions = 'catalogs'":                        "1: extensions must be a list",
		"\nextensions = ['catalogs', 'catalogs']":        `2: extension "catalogs" is listed twice`,
		"extensions = ['absent']":                        `1: unknown extension "absent"; this build has: catalogs`,
		"\ndefault_catalog = 'absent'":                   `2: catalog "absent" does not exist`,
		"[catalogs.app]\nurl = 'x'":                      `1: catalog "app" needs a type`,
		"[catalogs.app]\n\ntype = 'oracle'":              `3: unknown type "oracle"`,
		"\n[catalogs.gateway]\ntype = 'sqlite'":          `2: catalog "gateway" already exists`,
		app:                                              `1: catalog "app" needs the option "url"`,
		app + "url = 'file:///a'\nURI = 'x'":             `4: unknown option "uri"`,
		app + "url = 'file:///a'\nurl = 'file:///'":      "4: ",
		app + "url = ['x']":                              "3: url must be a string",
		app + "url = '${PGWEIR_UNSET}'":                  "3: the environment variable PGWEIR_UNSET is not set",
		"settings = 1":                                   "1: settings must be a table",
		"[settings]\nmax_connections = 3":                "2: superuser_reserved_connections (3) must be less",
		"[settings]\n\nstatement_timeout = 'soon'":       `3: invalid value for parameter "statement_timeout"`,
		"[settings]\njit = true\ngateway.pushdwn = true": `3: unrecognized configuration parameter "gateway.pushdwn"`,
		"[settings]\nrole = 'postgres'":                  `2: parameter "role" cannot be set`,
		app + "url = 'nowhere'":                          `3: invalid option URL of catalog "app"`,
		app + "url = 'file:///a'\nMetadata_TTL = -1":     `4: invalid option METADATA_TTL of catalog "app"`,
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, "bad.toml")
		harness.Must(t, os.WriteFile(file, []byte(config), 0o600))
		code, output := harness.ExitCode(t, harness.Command(harness.Binary(t), "serve", "--listen", "127.0.0.1:0", "--data-dir", dir, "--config", file))
		if code != 1 || !strings.Contains(output, file+":"+want) {
			t.Errorf("%q: exit code %d, %q; want %q", config, code, output, want)
		}
	}
}

func TestBadFlagsStopTheStart(t *testing.T) {
	running := start(t)
	for want, args := range map[string][]string{
		"in use by another gateway": {"--data-dir", running.DataDir},
		"another with --listen":     {"--listen", running.Address},
		"loopback addresses only":   {"--auth", "trust", "--listen", "0.0.0.0:0", "--data-dir", running.DataDir}, // locked, so that it can never listen
		"scram or trust":            {"--auth", "md5"},
		"such as 512MB":             {"--memory-limit", "4"},
		"absent.toml":               {"--config", "absent.toml"},
		`unexpected argument "now"`: {"now"},
	} {
		args = append([]string{"serve", "--listen", "127.0.0.1:0", "--data-dir", t.TempDir()}, args...)
		if code, output := harness.ExitCode(t, harness.Command(harness.Binary(t), args...)); code == 0 || !strings.Contains(output, want) {
			t.Errorf("%q: exit code %d, %q; want %q", args, code, output, want)
		}
	}
	running.Connect(t, "gateway").Expect("show timezone", "UTC")
}
