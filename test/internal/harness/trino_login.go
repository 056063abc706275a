package harness

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/crypto/bcrypt"
)

// TrinoLogin is how the user tester logs in to a secure cluster.
type TrinoLogin struct {
	// SecureAddress takes TLS, with the certificate in CertificateFile.
	SecureAddress, CertificateFile string
	Password, Token                string
}

// secure makes the secrets, writes them to a folder, and returns the coordinator's settings.
func (l *TrinoLogin) secure(dir string) (settings []string, err error) {
	if l.SecureAddress, err = FreeAddress(); err != nil {
		return nil, err
	}
	write := func(name, content string) string {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	certificate, key, err := loopbackCertificate()
	if err != nil {
		return nil, err
	}
	l.CertificateFile, l.Password = write("certificate.pem", certificate), "p@ss:/"+rand.Text()
	const leastCost = 8 // that Trino takes
	hash, hashErr := bcrypt.GenerateFromPassword([]byte(l.Password), leastCost)
	passwords := write("passwords", "tester:$2y"+strings.TrimPrefix(string(hash), "$2a"))

	secret, encode := []byte(rand.Text()+rand.Text()), base64.RawURLEncoding.EncodeToString
	claims, signer := encode([]byte(`{"alg":"HS256"}`))+"."+encode([]byte(`{"sub":"tester"}`)), hmac.New(sha256.New, secret)
	signer.Write([]byte(claims))
	l.Token = claims + "." + encode(signer.Sum(nil))

	settings = []string{
		"http-server.https.enabled=true", "http-server.https.port=" + strings.TrimPrefix(l.SecureAddress, "127.0.0.1:"),
		"http-server.https.keystore.path=" + write("server.pem", key+certificate),
		"http-server.authentication.type=PASSWORD,JWT", "http-server.authentication.allow-insecure-over-http=true",
		"http-server.authentication.jwt.key-file=" + write("token.key", base64.StdEncoding.EncodeToString(secret)),
		"password-authenticator.config-files=" + write("password.properties", "password-authenticator.name=file\nfile.password-file="+passwords),
	}
	return settings, errors.Join(err, hashErr)
}

// loopbackCertificate returns a self-signed certificate for 127.0.0.1 and its key, both as PEM.
func loopbackCertificate() (certificate, key string, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", "", err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "127.0.0.1"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	signed, signErr := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})), errors.Join(signErr, err)
}
