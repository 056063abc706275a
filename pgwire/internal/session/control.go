package session

import (
	"cmp"
	"io"

	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// control is a statement that the session runs without the planner.
type control struct {
	// columns are all of type text.
	columns []string
	run     func() (tag string, rows [][]string, err error)
	// invalid says why the statement cannot even be described.
	invalid error
}

// control returns how to run a node, if it is the session's own. No node is the empty statement.
func (s *Session) control(e *env, node plan.Node) (control, bool) {
	switch n := node.(type) {
	case nil:
		return control{}, true
	case *plan.ShowSetting:
		return s.show(n.Name), true
	case *plan.SetSetting:
		return rowless(s.setSetting, n), true
	case *plan.ResetSettings:
		return rowless(s.resetAll, n), true
	case *plan.Begin:
		return rowless(s.beginBlock, n), true
	case *plan.SetTransaction:
		return rowless(s.setTransaction, n), true
	case *plan.EndTransaction:
		return rowless(s.endBlock, n), true
	case *plan.Savepoint:
		return rowless(s.savepoint, n), true
	case *plan.Discard:
		return rowless(s.discard, n), true
	case *plan.Deallocate:
		return rowless(s.deallocate, n), true
	case *plan.ClosePortal:
		return rowless(s.closeCursor, n), true
	case *plan.Prepare:
		return rowless(func(n *plan.Prepare) (string, error) { return s.prepareStatement(e, n) }, n), true
	case *plan.Unlisten: // LISTEN is refused, so there is nothing to end
		return rowless(func(*plan.Unlisten) (string, error) { return "UNLISTEN", nil }, n), true
	}
	return control{}, false
}

func rowless[N plan.Node](run func(N) (tag string, err error), node N) control {
	return control{run: func() (string, [][]string, error) {
		tag, err := run(node)
		return tag, nil, err
	}}
}

// declaredParams returns the parameters of a statement that uses none, and so can infer none.
func declaredParams(declared []types.OID) (params []types.Type, err error) {
	for i, oid := range declared {
		if oid == 0 {
			return nil, sqlerr.New(sqlerr.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1)
		}
		params = append(params, types.Of(oid))
	}
	return params, nil
}

func (c control) analyzed(declared []types.OID) (analyzed, error) {
	params, err := declaredParams(declared)
	a := analyzed{shape: shape{params: params, returnsRows: c.columns != nil}}
	for _, name := range c.columns {
		a.columns = append(a.columns, plan.Column{Name: name, Type: types.Of(types.Text)})
	}
	a.start = func([]types.Datum, []bool) (planner.Cursor, error) {
		tag, rows, err := c.run()
		return &textCursor{tag: tag, rows: rows}, err
	}
	return a, cmp.Or(c.invalid, err)
}

// textCursor serves rows of text, whose binary form is the same as its text form.
type textCursor struct {
	tag  string
	rows [][]string
}

func (c *textCursor) Next() ([][]byte, error) {
	if len(c.rows) == 0 {
		return nil, io.EOF
	}
	var row [][]byte
	for _, value := range c.rows[0] {
		row = append(row, []byte(value))
	}
	c.rows = c.rows[1:]
	return row, nil
}

func (c *textCursor) Tag() string { return c.tag }
func (c *textCursor) Suspend()    {}
func (c *textCursor) Close()      {}

// discard has nothing to do for PLANS, since a session keeps none.
func (s *Session) discard(n *plan.Discard) (string, error) {
	tag, all := "DISCARD "+n.Target, n.Target == "ALL"
	if all && s.tx.block != noBlock {
		return "", insideBlock(tag)
	}
	if err := s.writes.Discard(all || n.Target == "TEMP", all || n.Target == "SEQUENCES"); err != nil || !all {
		return tag, err
	}
	s.closePortals(func(*portal) bool { return true })
	s.deallocateAll()
	s.locks.UnlockAll()
	s.settings.Restore(s.atLogin)
	return tag, s.finish(true)
}
