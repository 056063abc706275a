// Package session runs one client's messages, and holds its settings, transaction, statements and portals.
package session

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire/internal/advisory"
	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/pgwire/internal/views"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// Shared is what all sessions use.
type Shared struct {
	Parse      parser.Parser
	Planner    *planner.Planner
	Catalogs   *catalog.Manager
	Settings   *settings.Table
	Extensions *extensions.Set
	Log        *slog.Logger
	Store      *store.Store
	// SpoolDir is where sessions keep their temporary files.
	SpoolDir string
	Backends Backends
	Advisory advisory.Table
	History  History
}

// Session is one client that has logged in. Other sessions reach it through Backends.
type Session struct {
	shared *Shared
	conn   *protocol.Conn
	id     uint32
	secret [4]byte
	// user logged in, and account is what that role was then. The settings know whose rights count now.
	user    string
	account extensions.Account
	// ctx ends with the session, and end ends it.
	ctx context.Context
	end context.CancelCauseFunc
	// ended closes once the session holds nothing.
	ended chan struct{}

	settings *settings.Values
	atLogin  settings.Snapshot
	// told has the value that the client last heard of each reported parameter.
	told map[string]string
	// toldAt is the settings as they were then.
	toldAt    *settings.Snapshot
	locks     *advisory.Owner
	templates map[string]*template
	// statementBytes is the size of all prepared statements.
	statementBytes int
	// justParsed is the statement of the message before this one, if that was Parse.
	justParsed *prepared
	// tx is nil between transactions.
	tx *transaction
	// writes is the current transaction's part in the catalogs.
	writes *catalog.Transaction
	// skipping says that an extended-query message failed, and that all is ignored until Sync.
	skipping bool
	// idle says that the last message sent was ReadyForQuery.
	idle bool
	// received is when the message being handled arrived.
	received time.Time
	// deadline is when statement_timeout ends the statement. It spans Parse, Bind and Execute.
	deadline time.Time

	// running is the context of the statement that is running, if one is.
	running context.Context

	notices noticeQueue
	// atRest says that the session waits for a message between transactions, and draining that it is to end then.
	atRest, draining atomic.Bool

	// mu guards the rest. Only the session's own goroutine changes any of it, and so may read without it.
	mu         sync.Mutex
	statements map[string]*prepared
	portals    map[string]*portal
	activity   views.Backend
	// cancelRunning cancels the statement that is running, if one is.
	cancelRunning context.CancelCauseFunc
}

// Run serves the client until it leaves, the session's context ends, or draining and the current transaction have.
// An *sqlerr.Error that it returns is for the client to hear.
func (s *Session) Run(draining context.Context) error {
	defer s.end(nil)
	defer s.endWhenAtRest(draining)()
	defer context.AfterFunc(s.ctx, s.conn.Abandon)()
	if err := s.shared.Backends.add(s); err != nil {
		return err
	}
	defer s.shared.Backends.remove(s)
	s.writes = s.shared.Catalogs.Begin(catalog.SessionID(s.id))
	defer s.shared.Catalogs.EndSession(catalog.SessionID(s.id))
	defer s.locks.UnlockAll()
	defer s.closePortals(func(*portal) bool { return true })
	defer s.rollBack()
	s.reportSettings()
	s.conn.Send(&pgproto3.BackendKeyData{ProcessID: s.id, SecretKey: s.secret[:]})
	s.ready()
	for s.conn.Err() == nil && s.ctx.Err() == nil {
		if !s.rest() {
			return ErrShutdown
		}
		patience, expired := s.idleLimit()
		message, err := s.conn.Receive(patience)
		switch s.atRest.Store(false); {
		case errors.Is(err, protocol.ErrInterrupted):
			return ErrShutdown
		case errors.Is(err, os.ErrDeadlineExceeded) && expired != nil:
			return expired
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, protocol.ErrMalformed):
			return err
		}
		if _, leaving := message.(*pgproto3.Terminate); leaving {
			return nil
		}
		s.handle(message, err)
	}
	return errors.Join(context.Cause(s.ctx), s.conn.Err())
}

// idleLimit returns how long to wait for the next message, and the error when that time has passed.
func (s *Session) idleLimit() (time.Duration, error) {
	switch {
	case !s.idle:
		return 0, nil
	case s.tx != nil:
		return s.settings.Duration(settings.IdleInTransactionTimeout), errIdleInTransaction
	}
	return s.settings.Duration(settings.IdleSessionTimeout), errIdle
}

var (
	errIdleInTransaction = sqlerr.New(sqlerr.IdleInTransactionSessionTimeout, "terminating connection due to idle-in-transaction timeout")
	errIdle              = sqlerr.New(sqlerr.IdleSessionTimeout, "terminating connection due to idle-session timeout")
)

// handle answers one message. malformed is the error in its content, if it had one.
func (s *Session) handle(message pgproto3.FrontendMessage, malformed error) {
	s.idle, s.received = false, time.Now()
	endsCycle := false
	switch message.(type) {
	case *pgproto3.Sync:
		s.skipping, endsCycle = false, true
	case *pgproto3.Query, *pgproto3.FunctionCall:
		endsCycle = true
	}
	if s.skipping {
		return
	}
	err := malformed
	if err == nil {
		err = s.guard(func() error { return s.dispatch(message) })
	}
	if err == nil && endsCycle {
		err = s.commitImplicit()
	}
	if err != nil {
		s.abort()
		if s.ctx.Err() != nil {
			return // Run reports why the session ends
		}
		s.sendNotices()
		s.conn.Report(protocol.Error, sqlerr.From(err))
		s.skipping = !endsCycle
	}
	if endsCycle {
		s.ready()
	} else if err != nil {
		_ = s.conn.Flush() // Run checks for a failed write
	}
}

func (s *Session) dispatch(message pgproto3.FrontendMessage) error {
	justParsed := s.justParsed
	s.justParsed = nil
	switch m := message.(type) {
	case *pgproto3.Query:
		return s.query(m.String)
	case *pgproto3.Parse:
		return s.prepare(m)
	case *pgproto3.Bind:
		return s.bind(m)
	case *pgproto3.Describe:
		return s.describe(m, justParsed)
	case *pgproto3.Execute:
		return s.execute(m)
	case *pgproto3.Close:
		return s.close(m)
	case *pgproto3.Flush:
		s.restartClock() // the client now waits, and may take its time over the next message
		return s.conn.Flush()
	case *pgproto3.FunctionCall:
		return sqlerr.Unsupported("the fast-path function call")
	}
	return nil // Sync, and the COPY messages that may trail a failed COPY
}

// guard turns a panic into the failure of one statement.
func (s *Session) guard(work func() error) (err error) {
	defer func() {
		r := recover()
		if refusal, ok := r.(*sqlerr.Error); ok { // as for sqlerr.Recover
			err = refusal
		} else if r != nil {
			s.shared.Log.Error("a statement panicked", "session", s.id, "panic", r, "stack", string(debug.Stack()))
			err = sqlerr.New(sqlerr.InternalError, "internal error: %v", r)
		}
	}()
	return withoutPathSecrets(work())
}

// ready reports the parameters that have changed, and invites the next query.
func (s *Session) ready() {
	s.restartClock()
	s.sendNotices()
	s.reportSettings()
	s.showIdle()
	s.conn.Send(&pgproto3.ReadyForQuery{TxStatus: s.status()})
	_ = s.conn.Flush() // Run checks for a failed write
	s.idle = true
}

func (s *Session) reportSettings() {
	now := s.settings.Snapshot()
	if s.toldAt != nil && s.toldAt.Same(now) {
		return
	}
	s.toldAt = new(now)
	for _, d := range s.shared.Settings.Reported() {
		value := s.settings.Text(d.Name)
		if told, ok := s.told[d.Name]; !ok || told != value {
			s.told[d.Name] = value
			s.conn.Send(&pgproto3.ParameterStatus{Name: d.Name, Value: value})
		}
	}
}
