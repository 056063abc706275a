// Package sqlsource is for whoever writes a plugin for a SQL database. It caches the tables' metadata, gathers rows into
// batches, and words the errors of a connection.
package sqlsource

import (
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// QuoteName quotes an identifier as standard SQL does.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Unreachable is the error for a source to which no connection can be made.
func Unreachable(catalogName string, cause error) *sqlerr.Error {
	return sqlerr.New(sqlerr.SqlclientUnableToEstablishSqlconnection,
		`could not connect to catalog "%s": %v`, catalogName, cause)
}

// Lost is the error for a connection that broke.
func Lost(catalogName string, cause error) *sqlerr.Error {
	return sqlerr.New(sqlerr.ConnectionFailure, `lost the connection to catalog "%s": %v`, catalogName, cause)
}
