package trino_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestLogin(t *testing.T) {
	c, g := shared(t), harness.StartGateway(t, harness.GatewayOptions{})
	conn, address := g.Connect(t, "gateway"), "URL = 'https://tester@"+c.SecureAddress+"/system"
	trusted, password, token := address+"?sslrootcert="+c.CertificateFile+"'", ", PASSWORD = '"+c.Password+"'", ", TOKEN = '"+c.Token+"'"
	var shown string
	for options, failure := range map[string]string{
		trusted + password: "", trusted + token: "", address + "?sslmode=require'" + password: "",
		trusted: "could not log in", trusted + ", PASSWORD = 'mistyped'": "could not log in", trusted + ", TOKEN = '" + c.Token + "x'": "could not log in",
		address + "'" + password: "certificate",
	} {
		conn.Exec("DROP CATALOG IF EXISTS secure")
		conn.Exec("CREATE CATALOG secure TYPE = trino CONNECTION = (" + options + ")")
		if shown += conn.Exec("SHOW CREATE CATALOG secure"); failure == "" {
			conn.Expect("SHOW TABLES FROM secure.runtime", "nodes\noptimizer_rule_stats\nqueries\ntasks\ntransactions")
		} else {
			conn.Fails("SHOW SCHEMAS FROM secure", "08001", failure)
			shown += conn.ExpectError("SHOW SCHEMAS FROM secure", "08001").Message
		}
		stored, err := os.ReadFile(filepath.Join(g.DataDir, "gateway.db"))
		harness.Must(t, err)
		shown += string(stored)
	}
	for _, secret := range []string{c.Password, c.Token, "mistyped"} {
		if strings.Contains(shown+g.Log(), secret) {
			t.Errorf("the secret %q was shown or stored", secret)
		}
	}
}

func TestBadOptions(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway")
	for options, cause := range map[string]string{
		"URL = 'trino://u@127.0.0.1/c'":                           "must look like",
		"URL = 'http://u@127.0.0.1/c/s/t'":                        "must look like",
		"URL = 'http://127.0.0.1/c'":                              "must name a user",
		"URL = 'http://u:hidden@127.0.0.1/c'":                     "only over https",
		"URL = 'http://127.0.0.1/c', TOKEN = 'hidden'":            "only over https",
		"URL = 'https://u:hidden@127.0.0.1/c', TOKEN = 't'":       "together",
		"URL = 'https://u@127.0.0.1/c?password=hidden'":           "its parameters can be",
		"URL = 'https://u@127.0.0.1/c?sslmode=prefer'":            "sslmode must be",
		"URL = 'https://u@127.0.0.1/c?sslrootcert=/no/such/file'": "readable PEM",
		"URL = 'http://u@127.0.0.1/c', STALL_TIMEOUT = 'x'":       "STALL_TIMEOUT",
		"URL = 'http://u@127.0.0.1/c', TRINO_TWIN = 'hive'":       "cluster.catalog",
	} {
		err := conn.ExpectError("CREATE CATALOG bad TYPE = trino CONNECTION = ("+options+")", "22023")
		if !strings.Contains(err.Message, cause) || !strings.Contains(err.Message, `"bad"`) || strings.Contains(err.Message, "hidden") {
			t.Errorf("%s: %s", options, err.Message)
		}
	}
}
