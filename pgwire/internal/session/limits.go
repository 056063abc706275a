package session

import (
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// What one session may hold. Drivers' caches keep a few hundred statements, and at most a thousand.
const (
	maxStatements     = 10_000
	maxStatementBytes = 128 << 20
	maxPortals        = 1000
	maxSavepoints     = 1_000_000
)

// roomFor refuses a session for which there is no connection left, beside the others. The caller holds Backends.mu.
func (s *Session) roomFor(others map[uint32]*Session) error {
	free := s.shared.Settings.Integer(settings.MaxConnections) - len(others)
	switch {
	case free <= 0:
		return sqlerr.New(sqlerr.TooManyConnections, "sorry, too many clients already")
	case s.account.Superuser:
		return nil
	case free <= s.shared.Settings.Integer(settings.ReservedConnections):
		return sqlerr.New(sqlerr.TooManyConnections, "remaining connection slots are reserved for roles with the SUPERUSER attribute")
	case s.account.ConnectionLimit < 0:
		return nil
	}
	open := 0
	for _, other := range others {
		if other.account.OID == s.account.OID {
			open++
		}
	}
	if open >= s.account.ConnectionLimit {
		return sqlerr.New(sqlerr.TooManyConnections, `too many connections for role "%s"`, s.user)
	}
	return nil
}

// roomForStatement always lets the unnamed statement in, so that a driver can still send DEALLOCATE.
func (s *Session) roomForStatement(name string, statement *prepared) error {
	const hint = "DEALLOCATE those that are no longer needed, or make the driver's cache smaller."
	switch {
	case name == "":
	case named(s.statements) >= maxStatements:
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a session can have at most %d prepared statements", maxStatements).WithHint(hint)
	case s.statementBytes+statement.size() > maxStatementBytes:
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a session can have at most %d MB of prepared statements", maxStatementBytes>>20).WithHint(hint)
	}
	return nil
}

// roomForPortal is like roomForStatement.
func (s *Session) roomForPortal(name string) error {
	if name != "" && named(s.portals) >= maxPortals {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a session can have at most %d cursors and portals", maxPortals).
			WithHint("CLOSE those that are no longer needed.")
	}
	return nil
}

func named[T any](all map[string]*T) int {
	if all[""] != nil {
		return len(all) - 1
	}
	return len(all)
}
