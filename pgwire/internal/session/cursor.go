package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/pgwire/internal/scroll"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// analyzeDeclare analyzes the query for its errors and its parameters. The cursor does so again, in an env of its own.
func (s *Session) analyzeDeclare(e *env, n *plan.DeclareCursor, declared []types.OID) (analyzed, error) {
	query, err := s.analyze(e, n.Query, declared)
	if err != nil {
		return analyzed{}, err
	}
	if !query.isQuery {
		return analyzed{}, sqlerr.New(sqlerr.SyntaxError, "SELECT ... INTO is not allowed here")
	}
	return analyzed{shape: shape{params: query.params}, start: func(args []types.Datum, _ []bool) (planner.Cursor, error) {
		return &textCursor{tag: "DECLARE CURSOR"}, s.declare(e, n, oidsOf(query.params), args)
	}}, nil
}

func (s *Session) declare(e *env, n *plan.DeclareCursor, params []types.OID, args []types.Datum) error {
	if !n.Hold && s.tx.block == noBlock {
		return outsideBlock("DECLARE CURSOR")
	}
	if s.portals[n.Name] != nil {
		return duplicateCursor(n.Name)
	}
	if err := s.roomForPortal(n.Name); err != nil {
		return err
	}
	statement := e.statement
	statement.node = n.Query
	p, err := s.open(statement, func(p *portal) (err error) {
		p.declared, p.args, p.announced = n, args, true // the listeners hear of DECLARE and FETCH
		p.analyzed, err = s.analyze(p.env, p.node, params)
		return err
	})
	if err != nil {
		return err
	}
	// Each FETCH has formats and settings of its own, and only the binary form depends on none.
	p.binary = slices.Repeat([]bool{true}, len(p.columns))
	if !n.NoScroll {
		p.position.AllowScrolling()
	}
	s.addPortal(n.Name, p)
	isSystem := func(table plan.Table) bool { return catalog.IsSystemSchema(table.Name().Namespace) }
	if len(p.sources()) == 0 && !slices.ContainsFunc(p.reads(), isSystem) {
		return nil
	}
	// A source takes its snapshot when it gets the query, and the system relations ask the sources when they are read.
	return s.workAhead(p, func() error { return s.launch(p) })
}

// workAhead does a portal's work before the client has asked for it. A failure is kept until it does.
func (s *Session) workAhead(p *portal, work func() error) error {
	ctx := p.env.ctx
	err := s.drive(p, func(context.Context) error { return work() })
	if err == nil {
		return nil
	}
	interrupted := ctx.Err() != nil && !p.exhausted
	p.position.Fail(err)
	if s.release(p); interrupted {
		return err
	}
	return nil
}

// holdCursors computes the rows of the cursors that are about to outlive their transaction.
func (s *Session) holdCursors() error {
	for _, p := range s.portals {
		if p.holdable() && p.depth != held {
			if err := s.drive(p, func(context.Context) error { return p.position.Drain() }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *portal) holdable() bool { return p.declared != nil && p.declared.Hold && p.state != closed }

func (s *Session) cursor(name string) (*portal, error) {
	if p := s.portals[name]; p != nil {
		return p, nil
	}
	return nil, sqlerr.New(sqlerr.InvalidCursorName, `cursor "%s" does not exist`, name)
}

func (s *Session) closeCursor(n *plan.ClosePortal) (string, error) {
	if n.Name == "" {
		s.closePortals(func(p *portal) bool { return p.state != running })
		return "CLOSE CURSOR ALL", nil
	}
	_, err := s.cursor(n.Name)
	s.closePortal(n.Name)
	return "CLOSE CURSOR", err
}

// analyzeFetch describes the rows of the cursor that has the name now. A missing one is an error only when it runs.
func (s *Session) analyzeFetch(e *env, n *plan.Fetch, declared []types.OID) (a analyzed, err error) {
	if p := s.portals[n.Name]; p != nil && !n.Move {
		a.shape, a.binaryByDefault = p.shape, p.declared != nil && p.declared.Binary
	}
	described := a.shape
	a.start = func(_ []types.Datum, binary []bool) (planner.Cursor, error) {
		p, err := s.cursor(n.Name)
		switch {
		case err != nil:
			return nil, err
		case p.state == running || p.state == closed || !p.returnsRows:
			return nil, cannotRun(n.Name)
		case !n.Move && !p.sameResult(described):
			return nil, planner.ErrResultChanged
		}
		return s.fetch(e, p, n, binary)
	}
	a.params, err = declaredParams(declared)
	return a, err
}

func (s *Session) fetch(e *env, p *portal, n *plan.Fetch, binary []bool) (planner.Cursor, error) {
	f := &fetch{session: s, portal: p, verb: "FETCH", detach: func() {}}
	if p.env != nil {
		f.detach = s.attach(p.env.ctx, p.env.cancel)
	}
	var err error
	if f.rows, err = p.position.Fetch(n); err != nil {
		f.Close()
		return nil, err
	}
	if !n.Move {
		f.rows = p.recode(f.rows, binary, e.Format())
		return f, nil
	}
	defer f.Close()
	for f.verb = "MOVE"; err == nil; {
		_, err = f.Next()
	}
	if !scroll.AtEnd(err) {
		return nil, err
	}
	return &textCursor{tag: f.Tag()}, nil
}

// fetch is a running FETCH or MOVE. To cancel it is to cancel the portal that it moves.
type fetch struct {
	session *Session
	portal  *portal
	rows    scroll.Rows
	detach  func()
	verb    string
	count   int64
	done    bool
}

func (f *fetch) Next() ([][]byte, error) {
	row, err := f.rows()
	if f.done = scroll.AtEnd(err); err == nil {
		f.count++
	}
	return row, err
}

func (f *fetch) Tag() string { return fmt.Sprint(f.verb, " ", f.count) }
func (f *fetch) Suspend()    {}

// Close leaves the portal failed unless the fetch has reached its end, as PostgreSQL does.
func (f *fetch) Close() {
	if f.detach(); f.done {
		f.session.pause(f.portal)
	} else {
		f.session.stop(f.portal, "", nil)
	}
}

// recode puts a portal's rows into other formats, where nil means text.
func (p *portal) recode(next scroll.Rows, binary []bool, format *types.Format) scroll.Rows {
	codecs := make([]types.Codec, len(p.columns)) // nil for a column that stays as it is
	for i, column := range p.columns {
		if isBinary(binary, i) != isBinary(p.binary, i) {
			codecs[i] = column.Type.Codec()
		}
	}
	buffer, recoded := []byte{}, make([][]byte, len(codecs)) // an empty value is not nil
	printed := *p.format
	printed.Context = format.Context // the statement that printed the rows may have ended
	return func() ([][]byte, error) {
		row, err := next()
		buffer = buffer[:0]
		for i := 0; i < len(row) && err == nil; i++ {
			if recoded[i] = row[i]; row[i] == nil || codecs[i] == nil {
				continue
			}
			var value types.Datum
			start := len(buffer)
			if isBinary(p.binary, i) {
				if value, err = codecs[i].Decode(row[i]); err == nil {
					buffer = codecs[i].AppendText(buffer, value, format)
				}
			} else if value, err = codecs[i].Parse(string(row[i]), &printed); err == nil {
				buffer = codecs[i].AppendBinary(buffer, value)
			}
			recoded[i] = buffer[start:]
		}
		return recoded, err
	}
}

func isBinary(binary []bool, column int) bool { return binary != nil && binary[column] }
