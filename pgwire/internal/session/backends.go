package session

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/pgweir/pgweir/pgwire/internal/advisory"
	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/sql/function"
)

// Backends finds sessions by their ids. The zero value is ready.
type Backends struct {
	mu       sync.Mutex
	sessions map[uint32]*Session
	lastID   uint32
	// lastTransaction is the highest id that a transaction has asked for.
	lastTransaction int64
}

// add gives a session an id, which clients read as a positive int4, and a random secret, if there is room for it.
func (b *Backends) add(s *Session) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := s.roomFor(b.sessions); err != nil {
		return err
	}
	if b.sessions == nil {
		b.sessions = map[uint32]*Session{}
	}
	for taken := true; taken; {
		b.lastID = b.lastID%math.MaxInt32 + 1
		_, taken = b.sessions[b.lastID]
	}
	s.id, b.sessions[b.lastID] = b.lastID, s
	rand.Read(s.secret[:])
	return nil
}

func (b *Backends) remove(s *Session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.sessions, s.id)
	close(s.ended)
}

func (b *Backends) find(id uint32) *Session {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sessions[id]
}

func (b *Backends) all() (sessions []*Session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(b.sessions)) {
		sessions = append(sessions, b.sessions[id])
	}
	return sessions
}

// Cancel answers a cancel request.
func (b *Backends) Cancel(key protocol.Key) {
	if s := b.find(key.ID); s != nil && subtle.ConstantTimeCompare(s.secret[:], key.Secret[:]) == 1 {
		s.cancel()
	}
}

// PID and the methods below are what the built-in functions ask of a session; see sql/function/builtin/internal/backend.
func (e *env) PID() int32 { return int32(e.session.id) }

func (e *env) Query() string { return e.statement.shown }

// TransactionID follows the clock, so that ids keep rising over a restart without being stored.
func (e *env) TransactionID() int64 {
	b := &e.session.shared.Backends
	b.mu.Lock()
	defer b.mu.Unlock()
	if e.tx.id == 0 {
		b.lastTransaction = max(b.lastTransaction+1, time.Now().UnixMicro())
		e.tx.id = b.lastTransaction
	}
	return e.tx.id
}

func (e *env) Signal(pid int32, terminate bool) (<-chan struct{}, error) {
	target := e.session.shared.Backends.find(uint32(pid))
	if target == nil {
		return nil, nil
	}
	if err := e.maySignal(target, terminate); err != nil {
		return nil, err
	}
	if terminate {
		target.end(ErrShutdown)
	} else {
		target.cancel()
	}
	return target.ended, nil
}

func (e *env) lockKey(lock function.AdvisoryLock) advisory.Key {
	return advisory.Key{Catalog: e.catalog, Number: lock.Key, Pair: lock.Pair}
}

func (e *env) Lock(ctx context.Context, lock function.AdvisoryLock, transaction, wait bool) (bool, error) {
	if limit := e.LockTimeout(); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, errLockTimeout)
		defer cancel()
	}
	return e.session.locks.Lock(ctx, advisory.Request{Key: e.lockKey(lock), Shared: lock.Shared, Transaction: transaction, Wait: wait})
}

func (e *env) Unlock(lock function.AdvisoryLock) bool {
	return e.session.locks.Unlock(e.lockKey(lock), lock.Shared)
}

func (e *env) UnlockAll() { e.session.locks.UnlockAll() }
