// Package pooling has the limits that the pools of connections of all SQL sources share.
package pooling

import (
	"time"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// SizeOption is the option that limits a catalog's connections.
	SizeOption = "pool_size"
	// DefaultSize is its default.
	DefaultSize = 20
	// Wait is how long a statement waits for a free connection.
	Wait = 30 * time.Second
	// IdleLifetime is how long a connection may be idle and still be used.
	IdleLifetime = 5 * time.Minute
)

// Exhausted is the error for a statement that has waited for Wait.
func Exhausted(catalogName string, size int) *sqlerr.Error {
	return sqlerr.New(sqlerr.TooManyConnections, `no connection to catalog "%s" became free within %s`, catalogName, Wait).
		WithHint("Its POOL_SIZE is %d.", size)
}
