package access_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestLoggingIn(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{SCRAM: true})
	admin := g.Connect(t, "gateway")
	reference := harness.SharedPostgres(t).Connect(t, "postgres")
	hashed := reference.Exec("begin; create role hashed password 'pw'; select rolpassword from pg_authid where rolname = 'hashed'")
	reference.Exec("rollback")
	admin.Exec(`create user ann password 'pw' connection limit 1; create role idle password 'pw'; create user bare;
		create user late password 'pw' valid until '2001-01-01'; create user hashed encrypted password '` + hashed + `' valid until 'infinity'`)
	admin = crash(t, g)
	ann := logIn(t, g, "ann", "pw")
	ann.Expect("select current_user, session_user, current_setting('is_superuser')", "ann|ann|off")
	logIn(t, g, "hashed", "pw")
	for login, code := range map[string]string{
		"ann:other": "28P01", "nobody:pw": "28P01", "bare:pw": "28P01", "late:pw": "28P01", "idle:other": "28P01", "idle:pw": "28000", "ann:pw": "53300",
	} {
		user, password, _ := strings.Cut(login, ":")
		_, err := harness.Dial(t, urlOf(g, user, password, "gateway", "disable"))
		if got := harness.RequireCode(t, err, code); code == "28P01" && got.Message != `password authentication failed for user "`+user+`"` {
			t.Errorf("%s: %s", login, got.Message)
		}
	}
	ann.Exec("alter role current_user password 'new'")
	admin.Exec("alter role ann connection limit -1")
	logIn(t, g, "ann", "new")
}

// certificate writes a certificate for the loopback address that signs itself, with its key, into one file.
func certificate(t *testing.T) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	harness.Must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "gateway"
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	harness.Must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	harness.Must(t, err)
	file := filepath.Join(t.TempDir(), "server.pem")
	content := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
	harness.Must(t, os.WriteFile(file, content, 0o600))
	return file
}

func TestTLS(t *testing.T) {
	const encrypted = "select ssl, version, current_setting('ssl') from pg_stat_ssl where pid = pg_backend_pid()"
	file := certificate(t)
	flags := []string{"--tls-cert", file, "--tls-key", file}
	optional := harness.StartGateway(t, harness.GatewayOptions{Args: flags})
	optional.Connect(t, "gateway").Expect(encrypted, "f|NULL|on")

	g := harness.StartGateway(t, harness.GatewayOptions{SCRAM: true, Args: append(flags, "--tls-required")})
	_, err := harness.Dial(t, g.URL("gateway"))
	harness.RequireCode(t, err, "28000")
	verified := urlOf(g, "postgres", g.Password, "gateway", "verify-full") + "&sslrootcert=" + file
	conn, err := harness.Dial(t, verified)
	harness.Must(t, err)
	conn.Exec("select pg_sleep(0.2)") // the watch for a hang-up ends by a deadline, which TLS must survive
	conn.Expect(encrypted, "t|TLSv1.3|on")
	if _, output := harness.ExitCode(t, harness.Command(harness.PostgresProgram(t, "psql"), "-XAt", "-c", encrypted, verified)); output != "t|TLSv1.3|on\n" {
		t.Errorf("psql printed %q", output)
	}
}
