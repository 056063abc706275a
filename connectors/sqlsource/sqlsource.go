// Package sqlsource holds what the connectors of SQL databases share: cached metadata, options and errors.
package sqlsource

import (
	"strconv"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// PoolSizeOption is the option that limits a catalog's connections.
const PoolSizeOption = "pool_size"

// The ways of a pool of connections.
const (
	DefaultPoolSize = 20
	// PoolWait is how long a statement waits for a free connection.
	PoolWait = 30 * time.Second
	// IdleLifetime is how long a connection may be idle and still be used.
	IdleLifetime = 5 * time.Minute
)

// PoolExhausted is the error for a statement that has waited for PoolWait.
func PoolExhausted(catalogName string, size int) *sqlerr.Error {
	return sqlerr.New(sqlerr.TooManyConnections, `no connection to catalog "%s" became free within %s`, catalogName, PoolWait).
		WithHint("Its POOL_SIZE is %d.", size)
}

// QuoteName quotes an identifier as standard SQL does.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// InvalidOption is the error for a catalog's option. The cause must not repeat a secret.
func InvalidOption(catalogName, key, cause string) *catalog.OptionError {
	return &catalog.OptionError{Key: key, Err: sqlerr.New(sqlerr.InvalidParameterValue, `invalid option %s of catalog "%s": %s`,
		strings.ToUpper(key), catalogName, cause)}
}

// IntOption reads an option that is a whole number from least to a million.
func IntOption(catalogName string, options catalog.Options, key string, fallback, least int) (int, error) {
	const most = 1_000_000
	text, given := options[key]
	if !given {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, InvalidOption(catalogName, key,
			"it must be a whole number from "+strconv.Itoa(least)+" to "+strconv.Itoa(most))
	}
	return n, nil
}

// Unreachable is the error for a source to which no connection can be made.
func Unreachable(catalogName string, cause error) *sqlerr.Error {
	return sqlerr.New(sqlerr.SqlclientUnableToEstablishSqlconnection,
		`could not connect to catalog "%s": %v`, catalogName, cause)
}

// Lost is the error for a connection that broke.
func Lost(catalogName string, cause error) *sqlerr.Error {
	return sqlerr.New(sqlerr.ConnectionFailure, `lost the connection to catalog "%s": %v`, catalogName, cause)
}
