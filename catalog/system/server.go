package system

import (
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Server is what a session tells of itself and of the others. A statement's function.Env implements it.
// Each method returns a copy, and any goroutine of the statement may call it.
type Server interface {
	seal.Interface
	// SessionRows returns the rows of a view such as pg_stat_activity, with Go values by the names of their columns.
	// A row names a catalog as datname and a role as usename, and leaves their oids out.
	SessionRows(view string) []map[string]any
	// Queries returns the running and the recent statements of every session, oldest first, for gateway.queries.
	Queries() []Query
}

// serverTables defines the views of pg_catalog that show a Server.
func serverTables() map[string]definition {
	views := map[string]definition{}
	for _, view := range []string{
		"pg_settings", "pg_stat_activity", "pg_stat_ssl", "pg_stat_gssapi", "pg_locks", "pg_prepared_statements", "pg_cursors",
	} {
		views[view] = records(func(q *query) []fields { return q.sessionRows(view) })
	}
	return views
}

func (s *snapshot) server() Server {
	server, ok := s.session.(Server)
	if !ok {
		panic(failure{sqlerr.Unsupported("reading the state of sessions here")})
	}
	return server
}

// sessionRows adds the oids to a Server's rows.
func (s *snapshot) sessionRows(view string) (rows []fields) {
	for _, row := range s.server().SessionRows(view) {
		if name, ok := row["datname"].(string); ok {
			oid := s.databaseOID(name)
			row["datid"], row["database"] = oid, oid
		}
		if name, ok := row["usename"].(string); ok {
			row["usesysid"] = s.owner(name).OID
		}
		rows = append(rows, row)
	}
	return rows
}
