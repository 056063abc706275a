package session

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire/internal/scroll"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/store/spill"
)

// portal is a statement with its arguments, from Bind or DECLARE until it is closed or its transaction ends.
type portal struct {
	parsed
	analyzed
	// env is nil once the statement has no more rows to compute. The position may still have some.
	env  *env
	args []types.Datum
	// binary and format say in what form the statement gives its values.
	binary []bool
	format *types.Format
	// depth is the number of savepoints that there were at its opening, or held.
	depth int
	// declared is nil unless DECLARE opened it.
	declared *plan.DeclareCursor
	opened   time.Time

	state    portalState
	cursor   planner.Cursor
	position *scroll.Cursor
	// These follow the cursor: it was started, it reached its end, and the listeners have heard of that.
	launched, exhausted, announced bool
	rows                           int64
	tracked                        tracked
	// tag is the cursor's, once it is exhausted.
	tag string
}

// held is the depth of a cursor that has outlived its transaction.
const held = -1

type portalState uint8

const (
	waiting portalState = iota // not started, or suspended
	running
	finished
	closed // failed, or given up before its end
)

// open makes a portal, which prepare fills in. The caller must see that it is stopped.
func (s *Session) open(statement parsed, prepare func(*portal) error) (*portal, error) {
	var e *env
	err := s.refuseIfFailed(statement.node)
	if err == nil {
		e, err = s.newEnv(statement)
	}
	if err != nil {
		s.announceFailure(statement, err)
		return nil, err
	}
	s.showActive(statement)
	p := &portal{parsed: statement, env: e, format: e.Format(), depth: len(s.tx.savepoints), opened: time.Now()}
	s.track(&p.tracked, statement, p.opened, e.scope)
	p.position = scroll.New(func() ([][]byte, error) { return s.pull(p) }, spill.From(s.ctx))
	if err := s.interruptibly(e.ctx, e.cancel, func() error { return prepare(p) }); err != nil {
		s.stop(p, "", err)
		return nil, err
	}
	return p, nil
}

// run sends a portal's rows, at most limit of them if that is positive, and returns the message that ends them.
func (s *Session) run(p *portal, limit int64) (pgproto3.BackendMessage, error) {
	defer s.restartClock()
	if p.node == nil {
		return &pgproto3.EmptyQueryResponse{}, nil
	}
	if p.state == finished {
		return commandComplete(p.tagFor(0)), nil
	}
	before, more := p.rows, false
	p.state = running
	err := s.drive(p, func(ctx context.Context) (err error) {
		more, err = s.stream(ctx, p, limit)
		return err
	})
	s.sendNotices()
	if p.state = waiting; err != nil {
		s.stop(p, "", err)
		return nil, p.locate(err)
	}
	if more {
		return &pgproto3.PortalSuspended{}, nil
	}
	if p.declared == nil {
		p.state = finished
		s.stop(p, p.tagFor(p.rows), nil)
	}
	return commandComplete(p.tagFor(p.rows - before)), nil
}

// stream reports whether it stopped at the limit.
func (s *Session) stream(ctx context.Context, p *portal, limit int64) (bool, error) {
	next := scroll.Rows(p.position.Next)
	if p.declared != nil {
		e, err := s.newEnv(p.parsed) // as that of a FETCH
		if err != nil {
			return false, err
		}
		defer e.release()
		next = p.recode(next, nil, e.Format())
	}
	// Whatever the limit, a command does all its work at once.
	if limit > 0 && !p.isQuery {
		if err := p.position.Drain(); err != nil {
			return false, err
		}
	}
	for sent := int64(0); limit <= 0 || sent < limit; sent++ {
		row, err := next()
		if scroll.AtEnd(err) {
			return false, nil
		}
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			s.sendNotices()
			err = s.conn.SendRow(row)
		}
		if err != nil {
			return false, err
		}
		p.rows++
		p.tracked.rows.Store(p.rows)
	}
	return true, ctx.Err()
}

// drive does work that moves a portal.
func (s *Session) drive(p *portal, work func(context.Context) error) error {
	defer s.pause(p)
	if e := p.env; e != nil {
		return s.interruptibly(e.ctx, e.cancel, func() error { return work(e.ctx) })
	}
	ctx, cancel := context.WithCancelCause(s.ctx)
	defer cancel(nil)
	return s.interruptibly(ctx, cancel, func() error { return work(ctx) })
}

// pause follows a move: the client may now take its time.
func (s *Session) pause(p *portal) {
	if p.exhausted {
		s.release(p)
	} else if p.cursor != nil {
		p.cursor.Suspend()
	}
}

// launch starts a portal's statement, unless it has started.
func (s *Session) launch(p *portal) error {
	if p.launched || p.node == nil {
		return nil
	}
	p.launched = true
	if err := s.makeRoom(p); err != nil {
		return err
	}
	cursor, err := p.start(p.args, p.binary)
	if err != nil {
		return err
	}
	p.cursor = cursor
	s.sendNotices()
	return nil
}

// pull computes a portal's next row.
func (s *Session) pull(p *portal) ([][]byte, error) {
	if err := s.launch(p); err != nil {
		return nil, err
	}
	row, err := p.cursor.Next()
	if scroll.AtEnd(err) {
		p.exhausted, p.tag = true, p.cursor.Tag()
	} else if err == nil && p.env.ctx.Err() != nil {
		return nil, context.Cause(p.env.ctx)
	}
	return row, err
}

// tagFor returns the command tag. That of a statement with rows counts those that one Execute sent.
func (p *portal) tagFor(rows int64) string {
	words := strings.TrimRight(p.tag, "0123456789")
	if p.tag == "" {
		words = "SELECT "
	} else if words == p.tag || !p.returnsRows {
		return p.tag
	}
	return words + strconv.FormatInt(rows, 10)
}

func commandComplete(tag string) pgproto3.BackendMessage {
	return &pgproto3.CommandComplete{CommandTag: []byte(tag)}
}

// release frees the sources, the engine and the catalogs that a portal's statement holds.
func (s *Session) release(p *portal) {
	if p.env == nil {
		return
	}
	if !p.exhausted {
		p.env.cancel(errCanceled) // so that closing the cursor does not wait for the sources
	}
	if p.cursor != nil {
		_ = s.guard(func() error { // nothing is left to fail, so a panic is only logged
			p.cursor.Close()
			return nil
		})
	}
	p.env.release()
	p.env, p.cursor, p.start, p.args = nil, nil, nil, nil
}

// stop ends a portal's work and frees all that it holds. Stopping it again does nothing.
func (s *Session) stop(p *portal, tag string, err error) {
	if p.state != finished {
		p.state = closed
	}
	s.release(p)
	p.position.Close()
	if mayHoldSecret(p.place.Text, err) {
		s.withholdQuery()
	}
	ran := p.node != nil && (p.launched || err != nil)
	if s.shared.History.untrack(&p.tracked, ran, err); ran && !p.announced {
		s.announce(p.parsed, extensions.Event{Start: p.opened, Tag: tag, Rows: p.rows, Err: err})
	}
	p.announced = true
}

func (s *Session) addPortal(name string, p *portal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.portals[name] = p
}

// closePortals closes and forgets the portals that match.
func (s *Session) closePortals(match func(*portal) bool) {
	for name, p := range s.portals {
		if match(p) {
			s.closePortal(name)
		}
	}
}

// closePortal only forgets one that is running: it is the statement that asked for this, and is stopped when it ends.
func (s *Session) closePortal(name string) {
	p := s.portals[name]
	if p == nil {
		return
	}
	s.mu.Lock()
	delete(s.portals, name)
	s.mu.Unlock()
	if p.state != running {
		s.stop(p, "", nil)
	}
}

func (s *Session) portal(name string) (*portal, error) {
	if p := s.portals[name]; p != nil {
		return p, nil
	}
	return nil, sqlerr.New(sqlerr.InvalidCursorName, `portal "%s" does not exist`, name)
}

func duplicateCursor(name string) error {
	return sqlerr.New(sqlerr.DuplicateCursor, `cursor "%s" already exists`, name)
}

func cannotRun(name string) error {
	return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `portal "%s" cannot be run`, name)
}
