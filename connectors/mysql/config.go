package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/internal/pooling"
)

const (
	zeroDatesOption = "zero_dates"
	tinyint1Option  = "tinyint1"
)

// settings are a catalog's options, without its secrets.
type settings struct {
	database       string
	poolSize       int
	connectTimeout time.Duration
	// zeroDatesAreNull reads a date that no calendar has as NULL.
	zeroDatesAreNull bool
	// tinyint1IsNumber reads TINYINT(1), which is also how MySQL keeps BOOLEAN, as smallint.
	tinyint1IsNumber bool
}

func configure(name string, options catalog.Options) (s settings, _ driver.Connector, err error) {
	if s.poolSize, err = option.Int(name, options, pooling.SizeOption, pooling.DefaultSize, 1); err != nil {
		return s, nil, err
	}
	if s.zeroDatesAreNull, err = either(name, options, zeroDatesOption, "error", "null"); err != nil {
		return s, nil, err
	}
	if s.tinyint1IsNumber, err = either(name, options, tinyint1Option, "boolean", "smallint"); err != nil {
		return s, nil, err
	}
	config, err := parseURL(options["url"])
	if err != nil {
		return s, nil, option.Invalid(name, "url", err.Error())
	}
	config.User, config.Passwd = cmp.Or(options["user"], config.User, "root"), cmp.Or(options["password"], config.Passwd)
	// PostgreSQL counts the rows that an UPDATE finds. The driver would log to the process's own output.
	config.ClientFoundRows, config.Logger = true, &mysql.NopLogger{}
	config.DialFunc = dialSocket
	s.database, s.connectTimeout = config.DBName, config.Timeout
	config.DBName = "" // every name that we send is qualified, and the database may not exist yet
	if err := config.Apply(mysql.TinyInt1IsBool(false)); err != nil {
		return s, nil, err
	}
	connector, err := mysql.NewConnector(config)
	return s, connector, err
}

// either reads an option of two values, and reports whether it has the second.
func either(name string, options catalog.Options, key, usual, other string) (bool, error) {
	value := strings.ToLower(cmp.Or(options[key], usual))
	if value != usual && value != other {
		return false, option.Invalid(name, key, "it must be '"+usual+"' or '"+other+"'")
	}
	return value == other, nil
}

// parseURL's errors repeat no part of the URL, since a mistyped password could stand anywhere in it.
func parseURL(text string) (*mysql.Config, error) {
	malformed := errors.New("it must look like mysql://user:password@host:3306/database, with special characters percent-encoded")
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "mysql" && u.Scheme != "mariadb" || u.Opaque != "" || u.Fragment != "" || strings.Contains(u.EscapedPath()+u.RawQuery, "@") {
		return nil, malformed
	}
	parameters := map[string]string{"socket": "", "connect_timeout": "5", "sslmode": "prefer", "sslrootcert": "", "sslcert": "", "sslkey": ""}
	given, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, malformed
	}
	for key := range given {
		if _, known := parameters[key]; !known {
			return nil, fmt.Errorf("its parameters can be %s", strings.Join(slices.Sorted(maps.Keys(parameters)), ", "))
		}
		parameters[key] = given.Get(key)
	}
	seconds, err := strconv.ParseUint(parameters["connect_timeout"], 10, 16)
	if err != nil || seconds == 0 {
		return nil, errors.New("connect_timeout must be a positive number of seconds")
	}
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306"))
	config.User, config.DBName, config.Timeout = u.User.Username(), strings.TrimPrefix(u.Path, "/"), time.Duration(seconds)*time.Second
	config.Passwd, _ = u.User.Password()
	if parameters["socket"] != "" {
		config.Net, config.Addr = "unix", parameters["socket"]
	} else if u.Hostname() == "" {
		return nil, malformed
	}
	config.AllowFallbackToPlaintext = parameters["sslmode"] == "prefer"
	config.TLS, err = tlsConfig(u.Hostname(), parameters)
	return config, err
}

// tlsConfig gives the parameters libpq's meanings.
func tlsConfig(host string, parameters map[string]string) (*tls.Config, error) {
	mode, config := parameters["sslmode"], &tls.Config{ServerName: host}
	if mode == "disable" {
		return nil, nil
	}
	if path := parameters["sslrootcert"]; path != "" {
		config.RootCAs = x509.NewCertPool()
		if pem, err := os.ReadFile(path); err != nil || !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, errors.New("sslrootcert must be a readable file of PEM certificates")
		}
		if mode == "require" {
			mode = "verify-ca"
		}
	}
	if parameters["sslcert"]+parameters["sslkey"] != "" {
		certificate, err := tls.LoadX509KeyPair(parameters["sslcert"], parameters["sslkey"])
		if err != nil {
			return nil, errors.New("sslcert and sslkey must be readable PEM files of a certificate and its key")
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	switch mode {
	case "prefer", "require":
		config.InsecureSkipVerify = true
	case "verify-ca":
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			options := x509.VerifyOptions{Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
			for _, certificate := range state.PeerCertificates[1:] {
				options.Intermediates.AddCert(certificate)
			}
			_, err := state.PeerCertificates[0].Verify(options)
			return err
		}
	case "verify-full":
	default:
		return nil, errors.New("sslmode must be disable, prefer, require, verify-ca or verify-full")
	}
	return config, nil
}
