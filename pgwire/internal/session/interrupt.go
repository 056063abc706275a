package session

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// ErrShutdown is what a client is told when the server stops, or another session ends its own.
var ErrShutdown = sqlerr.New(sqlerr.AdminShutdown, "terminating connection due to administrator command")

// ErrHangup ends the statement and the session of a client that has gone.
var ErrHangup = sqlerr.New(sqlerr.ConnectionFailure, "connection to client lost")

var (
	errCanceled    = sqlerr.New(sqlerr.QueryCanceled, "canceling statement due to user request")
	errTimeout     = sqlerr.New(sqlerr.QueryCanceled, "canceling statement due to statement timeout")
	errLockTimeout = sqlerr.New(sqlerr.LockNotAvailable, "canceling statement due to lock timeout")
)

// cancel stops the running statement, if there is one. Any goroutine may call it.
func (s *Session) cancel() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancelRunning != nil {
		s.cancelRunning(errCanceled)
	}
}

// interruptibly does a statement's work under attach, and makes an interruption the reason for its failure.
func (s *Session) interruptibly(ctx context.Context, cancel context.CancelCauseFunc, work func() error) error {
	defer s.attach(ctx, cancel)()
	err := s.guard(work)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil && s.conn.Err() != nil {
		return ErrHangup
	}
	return err
}

// attach lets a cancel request, statement_timeout or the loss of the client end a context.
// One that is attached while a statement runs, such as that of the cursor that it moves, ends with that statement's.
func (s *Session) attach(ctx context.Context, cancel context.CancelCauseFunc) (detach func()) {
	if outer := s.running; outer != nil {
		stop := context.AfterFunc(outer, func() { cancel(context.Cause(outer)) })
		return func() { stop() }
	}
	s.running = ctx
	s.setCancel(cancel)
	if timeout := s.settings.Duration(settings.StatementTimeout); timeout > 0 && s.deadline.IsZero() {
		s.deadline = time.Now().Add(timeout)
	}
	var timer *time.Timer
	if !s.deadline.IsZero() {
		timer = time.AfterFunc(time.Until(s.deadline), func() { cancel(errTimeout) })
	}
	s.conn.WatchForHangup(func() { s.end(ErrHangup) })
	return func() {
		if s.conn.StopWatching(); timer != nil {
			timer.Stop()
		}
		s.running = nil
		s.setCancel(nil)
	}
}

// restartClock gives the next statement the whole of statement_timeout.
func (s *Session) restartClock() { s.deadline = time.Time{} }

func (s *Session) setCancel(cancel context.CancelCauseFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelRunning = cancel
}
