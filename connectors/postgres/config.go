package postgres

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/internal/pooling"
)

// readBuffer saves system calls: pgx alone reads 8 kB at a time.
const readBuffer = 64 << 10

// urlParameters returns what a URL may set, with the defaults. pgx is given every one,
// since it takes those that are missing from the environment and the home folder.
func urlParameters() map[string]string {
	return map[string]string{
		"host": "", "port": "5432", "dbname": "", "user": "postgres", "password": "",
		"application_name": "pgweir", "options": "", "connect_timeout": "5", "target_session_attrs": "any",
		"sslmode": "prefer", "sslrootcert": "", "sslcert": "", "sslkey": "", "sslpassword": "", "sslcertmode": "allow",
		"sslsni": "1", "sslnegotiation": "postgres", "channel_binding": "prefer", "require_auth": "",
		"min_protocol_version": "", "max_protocol_version": "",
	}
}

func poolConfig(name string, options catalog.Options) (*pgxpool.Config, error) {
	size, err := option.Int(name, options, pooling.SizeOption, pooling.DefaultSize, 1)
	if err != nil {
		return nil, err
	}
	parameters, err := parseURL(options["url"])
	if err != nil {
		return nil, option.Invalid(name, "url", err.Error())
	}
	parameters["user"] = cmp.Or(options["user"], parameters["user"], "postgres")
	config, err := parseIsolated(parameters)
	if err != nil {
		return nil, option.Invalid(name, "url", err.Error())
	}
	config.MaxConns, config.MaxConnIdleTime = int32(size), pooling.IdleLifetime
	// A stale connection is found by using it, which saves a round trip on each good one.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }

	conn := config.ConnConfig
	conn.Password = cmp.Or(options["password"], parameters["password"])
	conn.RuntimeParams = map[string]string{"client_encoding": "UTF8", "application_name": parameters["application_name"]}
	if parameters["options"] != "" {
		conn.RuntimeParams["options"] = parameters["options"]
	}
	conn.BuildContextWatcherHandler = func(c *pgconn.PgConn) ctxwatch.Handler { return cancelForwarder{c} }
	if conn.ConnectTimeout == 0 || conn.ConnectTimeout > poolWait {
		conn.ConnectTimeout = poolWait
	}
	conn.OnNotice = forwardNotice
	conn.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(bufio.NewReaderSize(r, readBuffer), w)
	}
	return config, nil
}

// parseURL returns errors that quote nothing of the URL: in a malformed one, any part may be the password.
func parseURL(text string) (map[string]string, error) {
	malformed := errors.New("it must look like postgres://user:password@host:5432/database, with special characters percent-encoded")
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" ||
		u.Opaque != "" || u.Fragment != "" || strings.Contains(u.EscapedPath(), "@") {
		return nil, malformed
	}
	query, err := url.ParseQuery(strings.ReplaceAll(u.RawQuery, "+", "%2B"))
	if err != nil {
		return nil, malformed
	}
	parameters := urlParameters()
	password, _ := u.User.Password()
	for key, value := range map[string]string{
		"host": u.Hostname(), "port": u.Port(), "dbname": strings.TrimPrefix(u.Path, "/"),
		"user": u.User.Username(), "password": password,
	} {
		parameters[key] = cmp.Or(value, parameters[key])
	}
	for key := range query {
		if _, known := parameters[key]; !known {
			return nil, fmt.Errorf("it has a parameter that is not one of %s", strings.Join(slices.Sorted(maps.Keys(parameters)), ", "))
		}
		parameters[key] = query.Get(key)
	}
	if parameters["host"] == "" {
		return nil, malformed
	}
	return parameters, nil
}

// parseIsolated has pgx parse the parameters, all but the password, without a password file or a service.
func parseIsolated(parameters map[string]string) (*pgxpool.Config, error) {
	parameters = maps.Clone(parameters)
	parameters["password"], parameters["passfile"] = "", ""
	if os.Getenv("PGSERVICE") != "" {
		// pgx cannot be told to use no service, only to use another.
		file, err := os.CreateTemp("", "pgweir-service")
		if err != nil {
			return nil, err
		}
		defer os.Remove(file.Name())
		_, err = file.WriteString("[none]\n")
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		parameters["service"], parameters["servicefile"] = "none", file.Name()
	}
	var text strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for key, value := range parameters {
		fmt.Fprintf(&text, "%s='%s' ", key, escape.Replace(value))
	}
	config, err := pgxpool.ParseConfig(text.String())
	if parseError, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		parseError.ConnString = ""
		return nil, errors.New(strings.TrimPrefix(parseError.Error(), "cannot parse ``: "))
	}
	return config, err
}
