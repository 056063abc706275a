package session

import (
	"context"
	"io"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// portal is a statement with its arguments, from Bind until its transaction ends.
type portal struct {
	parsed
	analyzed
	env    *env
	args   []types.Datum
	binary []bool
	// depth is the number of savepoints that there were at Bind.
	depth int

	state  portalState
	cursor planner.Cursor
	opened time.Time
	rows   int64
	// tag is the cursor's, once it has ended.
	tag string
}

type portalState uint8

const (
	waiting portalState = iota // not started, or suspended
	running
	finished
	closed // failed, or given up before its end
)

// open makes a portal, which prepare fills in. The caller must see that it is stopped.
func (s *Session) open(statement parsed, prepare func(*portal) error) (*portal, error) {
	if err := s.refuseIfFailed(statement.node); err != nil {
		return nil, err
	}
	e, err := s.newEnv()
	if err != nil {
		return nil, err
	}
	p := &portal{parsed: statement, env: e, depth: len(s.tx.savepoints), opened: time.Now()}
	if err := s.interruptibly(e, func() error { return prepare(p) }); err != nil {
		s.stop(p, "", err)
		return nil, statement.locate(err)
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
	before := p.rows
	p.state = running
	err := s.interruptibly(p.env, func() error { return s.stream(p, limit) })
	s.sendNotices()
	switch {
	case err != nil:
		s.stop(p, "", err)
		return nil, p.locate(err)
	case p.state == waiting:
		return &pgproto3.PortalSuspended{}, nil
	}
	s.stop(p, p.tagFor(p.rows), nil)
	return commandComplete(p.tagFor(p.rows - before)), nil
}

// launch starts a portal's statement, unless it has started.
func (s *Session) launch(p *portal) error {
	if p.cursor != nil || p.node == nil {
		return nil
	}
	cursor, err := p.start(p.args, p.binary)
	if err != nil {
		return err
	}
	p.cursor = cursor
	s.sendNotices()
	return nil
}

func (s *Session) stream(p *portal, limit int64) error {
	if err := s.launch(p); err != nil {
		return err
	}
	for sent := int64(0); limit <= 0 || sent < limit; sent++ {
		row, err := p.cursor.Next()
		if err == io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the rows
			p.state, p.tag = finished, p.cursor.Tag()
			return nil
		}
		if err == nil {
			err = p.env.ctx.Err()
		}
		if err == nil {
			err = s.conn.SendRow(row)
		}
		if err != nil {
			return err
		}
		p.rows++
	}
	p.cursor.Suspend()
	p.state = waiting
	return context.Cause(p.env.ctx)
}

func (p *portal) tagFor(rows int64) string {
	if p.tag != "" {
		return p.tag
	}
	return "SELECT " + strconv.FormatInt(rows, 10)
}

func commandComplete(tag string) pgproto3.BackendMessage {
	return &pgproto3.CommandComplete{CommandTag: []byte(tag)}
}

// stop ends a portal's work and frees what it holds. Stopping it again does nothing.
func (s *Session) stop(p *portal, tag string, err error) {
	if p.env == nil {
		return
	}
	if p.state != finished {
		p.state = closed
		p.env.cancel(errCanceled) // so that closing the cursor does not wait for the sources
	}
	if p.cursor != nil {
		_ = s.guard(func() error { // nothing is left to fail, so a panic is only logged
			p.cursor.Close()
			return nil
		})
	}
	p.env.release()
	if p.node != nil && (p.cursor != nil || err != nil) {
		s.announce(p.parsed, extensions.Event{Start: p.opened, Tag: tag, Rows: p.rows, Err: err})
	}
	p.env, p.cursor, p.start, p.args = nil, nil, nil, nil
}

// closePortals closes and forgets the portals that match. One that is running is only forgotten:
// it is the statement that asked for this, and is stopped when it ends.
func (s *Session) closePortals(match func(*portal) bool) {
	for name, p := range s.portals {
		if match(p) {
			delete(s.portals, name)
			if p.state != running {
				s.stop(p, "", nil)
			}
		}
	}
}

func (s *Session) closePortal(name string) {
	if named := s.portals[name]; named != nil {
		s.closePortals(func(p *portal) bool { return p == named })
	}
}

func (s *Session) portal(name string) (*portal, error) {
	if p := s.portals[name]; p != nil {
		return p, nil
	}
	return nil, sqlerr.New(sqlerr.InvalidCursorName, `portal "%s" does not exist`, name)
}
