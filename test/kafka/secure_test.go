package kafka_test

import (
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// certificate returns a server's configuration for 127.0.0.1, and the file that vouches for it.
func certificate(t *testing.T) (*tls.Config, string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	file := filepath.Join(t.TempDir(), "ca.pem")
	harness.Must(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return &tls.Config{Certificates: server.TLS.Certificates}, file
}

func TestTLSAndSASL(t *testing.T) {
	const password = "s3cret-word"
	config, authority := certificate(t)
	gateway := harness.StartGateway(t, harness.GatewayOptions{})
	conn := gateway.Connect(t, "gateway")
	var said []any
	var refusing atomic.Bool
	try := func(options, code string) {
		t.Helper()
		conn.Exec("DROP CATALOG IF EXISTS k")
		_, err := conn.Try("CREATE CATALOG k TYPE = kafka CONNECTION = (" + options + ")")
		if err == nil {
			said = append(said, conn.Exec("SHOW CREATE CATALOG k"))
			_, err = conn.Try("INSERT INTO k.t (_value) VALUES ('a')")
		}
		if code != "" {
			said = append(said, *harness.RequireCode(t, err, code))
			return
		}
		harness.Must(t, err)
		conn.Expect("SELECT DISTINCT _value FROM k.t", `\x61`)
		said = append(said, conn.Exec("EXPLAIN (ANALYZE, VERBOSE) TABLE k.t"))
	}
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		cluster := broker.Fake(t, kfake.TLS(config), kfake.EnableSASL(), kfake.Superuser(mechanism, "ann", password), kfake.SeedTopics(1, "t"), kfake.NumBrokers(1))
		secure := fmt.Sprintf("SASL_MECHANISM = '%s', TLS_CA_FILE = '%s', ", mechanism, authority)
		try(secure+"URL = '"+cluster.URL()+"', USER = ann, PASSWORD = '"+password+"'", "")
		try(secure+"URL = 'kafka://ann:"+password+"@"+cluster.Brokers+"'", "")
		try(secure+"URL = 'kafka://ann:"+password+"-not@"+cluster.Brokers+"'", "08001") // kfake hangs up
		cluster.Fake.ControlKey(int16(kmsg.SASLAuthenticate), func(request kmsg.Request) (kmsg.Response, error, bool) {
			response := request.ResponseKind().(*kmsg.SASLAuthenticateResponse)
			response.ErrorCode = kerr.SaslAuthenticationFailed.Code // as Kafka answers
			if refusing.Load() {
				cluster.Fake.KeepControl()
			}
			return response, nil, refusing.Load()
		})
		refusing.Store(true)
		try(secure+"URL = 'kafka://ann:"+password+"@"+cluster.Brokers+"'", "28000")
		refusing.Store(false)
		try("URL = 'kafka+ssl://ann:"+password+"@"+cluster.Brokers+"'", "08001") // nobody vouches for the certificate
	}
	for _, options := range []string{
		"URL = 'kafka://ann:" + password + "%zz@127.0.0.1:1'", "URL = 'http://ann:" + password + "'", "URL = 'kafka://127.0.0.1:1', USER = ann",
		"URL = 'kafka://127.0.0.1:1', SASL_MECHANISM = 'GSSAPI'", "URL = 'kafka://127.0.0.1:1', TLS = maybe", "URL = 'kafka://127.0.0.1:1,'",
		"URL = 'kafka://127.0.0.1:1', SCHEMA_REGISTRY_URL = 'ftp://ann:" + password + "@127.0.0.1'",
	} {
		try(options, "22023")
	}
	if all := fmt.Sprint(said, gateway.Log()); strings.Contains(all, password) {
		t.Errorf("the password was shown:\n%s", all)
	}
}
