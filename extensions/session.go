package extensions

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Session is one client's state, as one statement's hooks see it. Only the gateway implements it,
// and later releases may add methods. A function's Call.Env is a Session too.
type Session interface {
	planner.Session
	// Catalogs returns the manager that all sessions share.
	Catalogs() *catalog.Manager
	// Use changes the current catalog for later statements, and the search path to one namespace.
	// Without a namespace, a change of catalog resets the search path to that catalog's default.
	Use(c *catalog.Catalog, namespace string)
	// Warn sends the client a WARNING.
	Warn(warning *sqlerr.Error)
	// RequireAutocommit is for a statement whose changes no rollback can undo. It returns an error
	// that names the statement inside a transaction block (25001) or when read-only (25006).
	RequireAutocommit(statement string) error
	// Extensions lists the installed extensions in order.
	Extensions() []Info
}
