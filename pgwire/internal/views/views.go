// Package views makes the rows of the views of pg_catalog that tell of sessions, for system.Server.
package views

import (
	"crypto/tls"
	"net/netip"
	"time"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// Server is what a session tells of itself and of the others. Each method returns a copy.
type Server interface {
	// Settings returns the session's parameters in name order.
	Settings() []Setting
	// Backends returns every session in the order of their ids.
	Backends() []Backend
	// Locks returns the advisory locks of every session.
	Locks() []Lock
	// PreparedStatements returns the session's named statements.
	PreparedStatements() []PreparedStatement
	// Cursors returns the session's cursors and portals.
	Cursors() []Cursor
}

// Setting is a run-time parameter. Value, Min, Max, Boot and Reset count in Unit.
// An empty Unit, Min or Max, and a nil EnumValues, are NULL in pg_settings.
type Setting struct {
	Name, Value, Unit     string
	Category, Description string
	// Context is user, or internal for a parameter that cannot be changed.
	Context string
	// Type is bool, enum, integer, real or string.
	Type string
	// Source is default, client or session.
	Source      string
	Min, Max    string
	EnumValues  []string
	Boot, Reset string
}

// Backend is a session. A zero time is NULL in pg_stat_activity, and so is an empty WaitEventType or WaitEvent.
type Backend struct {
	PID int32
	// Catalog is the session's current catalog.
	Catalog, User, Application string
	// Client is not valid if the connection is not TCP.
	Client                                            netip.AddrPort
	Start, TransactionStart, QueryStart, StateChanged time.Time
	WaitEventType, WaitEvent                          string
	// State is active, idle, idle in transaction, or idle in transaction (aborted).
	State string
	// Query is the running or the last message, without the secrets that its statements hold.
	Query string
	// TLS is nil unless the connection is encrypted.
	TLS *tls.ConnectionState
	// Hidden says that the session is another role's, and that only PID, Catalog, User and Application are told.
	Hidden bool
}

// Lock is an advisory lock of a catalog, which a session holds or waits for.
type Lock struct {
	function.AdvisoryLock
	Catalog string
	PID     int32
	Granted bool
}

// PreparedStatement is a statement that PREPARE or a Parse message has named.
type PreparedStatement struct {
	Name, Statement string
	Prepared        time.Time
	// ResultTypes is nil if the statement returns no rows.
	ParameterTypes, ResultTypes []types.OID
	FromSQL                     bool
	// Plans counts its runs, each of which has a plan of its own.
	Plans int64
}

// Cursor is a portal that DECLARE or a Bind message has opened.
type Cursor struct {
	Name, Statement              string
	Holdable, Binary, Scrollable bool
	Created                      time.Time
}
