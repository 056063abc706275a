package backend

import (
	"context"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Session is what the Env of a client's session can do besides: signal other sessions, and take advisory locks.
// pgwire/internal/session implements it.
type Session interface {
	PID() int32
	// Query returns the message that the statement is part of, without its secrets.
	Query() string
	// TransactionID returns a number that is the same throughout the transaction, and above any given out before it.
	TransactionID() int64
	// Signal cancels a session's statement, or ends the session. It returns a channel that
	// closes when that session has ended, or nil if there is no such session. Its error says that the role may not.
	Signal(pid int32, terminate bool) (<-chan struct{}, error)
	// Lock takes a lock until it is unlocked, or else until the transaction ends, and reports whether it did.
	Lock(ctx context.Context, lock function.AdvisoryLock, transaction, wait bool) (bool, error)
	// Unlock reports whether the session held the lock.
	Unlock(lock function.AdvisoryLock) bool
	UnlockAll()
	// MissingSetting returns the error of SHOW for a name that is no parameter here.
	MissingSetting(name string) error
	// Warn sends the client a WARNING.
	Warn(warning *sqlerr.Error)
}
