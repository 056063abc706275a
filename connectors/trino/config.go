package trino

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/internal/pooling"
	"github.com/pgweir/pgweir/connectors/internal/stall"
)

const (
	connectTimeout = 5 * time.Second
	// defaultStallSeconds leaves time for a collection of garbage. A coordinator answers within seconds, however long a query runs.
	defaultStallSeconds = 60
	// attempts at a request that fails on its way take about a second and a half.
	attempts = 6
	// noTimeout leaves a query's time to statement_timeout. The driver would end it after ten hours.
	noTimeout = 365 * 24 * time.Hour
)

// settings are what a catalog's options come to.
type settings struct {
	// remoteCatalog is empty for a cluster that only reads twins.
	remoteCatalog, remoteSchema string
	transport                   *http.Transport
	connector                   *trino.Connector
}

// configure's errors repeat no part of the URL, since a mistyped password could stand anywhere in it.
func configure(name string, options catalog.Options) (s settings, _ error) {
	invalid := func(key, cause string) (settings, error) {
		return settings{}, option.Invalid(name, key, cause)
	}
	const shape = "it must look like https://user@host:8443/catalog, with special characters percent-encoded"
	u, err := url.Parse(options["url"])
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.Fragment != "" || strings.Contains(u.EscapedPath()+u.RawQuery, "@") {
		return invalid("url", shape)
	}
	if s.remoteCatalog, s.remoteSchema, _ = strings.Cut(strings.ToLower(strings.Trim(u.Path, "/")), "/"); strings.Contains(s.remoteSchema, "/") {
		return invalid("url", shape)
	}
	inURL, _ := u.User.Password()
	user, password, token := cmp.Or(options["user"], u.User.Username()), cmp.Or(options["password"], inURL), options["token"]
	switch {
	case user == "" && token == "":
		return invalid("url", "it must name a user, unless USER or TOKEN is given")
	case password != "" && token != "":
		return invalid("token", "it cannot be given together with a password")
	case password+token != "" && u.Scheme != "https":
		return invalid("url", "a password or a token is sent only over https")
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return invalid("token", "it must be printable ASCII without spaces")
	}
	seconds, err := option.Int(name, options, stall.Option, defaultStallSeconds, 0)
	if err != nil {
		return settings{}, err
	}
	patience := time.Duration(seconds) * time.Second
	if s.transport, err = newTransport(u, patience); err != nil {
		return invalid("url", err.Error())
	}
	server := url.URL{Scheme: u.Scheme, Host: u.Host}
	if password != "" {
		server.User = url.UserPassword(user, password)
	} else if user != "" {
		server.User = url.User(user)
	}
	s.connector, err = trino.NewConnector(&trino.Config{
		ServerURI: server.String(), AccessToken: token, Catalog: s.remoteCatalog, Source: "pgweir", TimeZone: "UTC",
		HTTPClient:   &http.Client{Transport: tracker{s.transport}},
		QueryTimeout: new(noTimeout), RequestRetryTimeout: new(cmp.Or(patience, noTimeout)), RequestRetryMaxAttempts: new(attempts),
	})
	if err != nil {
		return invalid("url", shape)
	}
	return s, nil
}

// newTransport gives the URL's parameters libpq's meanings.
func newTransport(u *url.URL, patience time.Duration) (*http.Transport, error) {
	config, mode := trino.Config{}, "verify-full"
	parameters := map[string]*string{"sslmode": &mode, "sslrootcert": &config.SSLCertPath, "sslcert": &config.SSLClientCertPath, "sslkey": &config.SSLClientKeyPath}
	given, err := url.ParseQuery(u.RawQuery)
	for key := range given {
		if parameters[key] == nil || u.Scheme != "https" {
			err = errors.ErrUnsupported
		} else {
			*parameters[key] = given.Get(key)
		}
	}
	if err != nil {
		return nil, errors.New("its parameters can be sslcert, sslkey, sslmode and sslrootcert, and need https")
	}
	if mode == "require" && config.SSLCertPath != "" {
		mode = "verify-ca"
	}
	if config.SSLVerification = map[string]string{"verify-full": "FULL", "verify-ca": "CA", "require": "NONE"}[mode]; config.SSLVerification == "" {
		return nil, errors.New("sslmode must be require, verify-ca or verify-full")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = stall.Impatient((&net.Dialer{Timeout: connectTimeout}).DialContext, patience)
	transport.MaxIdleConnsPerHost = pooling.DefaultSize
	// HTTP/2 always has a read waiting, and so would take a client that pauses for a stall.
	transport.Protocols = new(http.Protocols)
	transport.Protocols.SetHTTP1(true)
	if transport.TLSClientConfig, err = config.TLSConfig(); err != nil {
		return nil, errors.New("sslrootcert, sslcert and sslkey must be readable PEM files")
	}
	return transport, nil
}
