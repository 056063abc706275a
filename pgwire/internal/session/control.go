package session

import (
	"io"
	"maps"
	"strings"

	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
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
}

// control returns how to run a node, if it is the session's own. No node is the empty statement.
func (s *Session) control(node plan.Node) (control, bool) {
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
	}
	return control{}, false
}

func rowless[N plan.Node](run func(N) (tag string, err error), node N) control {
	return control{run: func() (string, [][]string, error) {
		tag, err := run(node)
		return tag, nil, err
	}}
}

func (c control) analyzed(declared []types.OID) (analyzed, error) {
	a := analyzed{shape: shape{returnsRows: c.columns != nil}}
	for i, oid := range declared {
		if oid == 0 {
			return a, sqlerr.New(sqlerr.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1)
		}
		a.params = append(a.params, types.Of(oid))
	}
	for _, name := range c.columns {
		a.columns = append(a.columns, plan.Column{Name: name, Type: types.Of(types.Text)})
	}
	a.start = func([]types.Datum, []bool) (planner.Cursor, error) {
		tag, rows, err := c.run()
		return &textCursor{tag: tag, rows: rows}, err
	}
	return a, nil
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

func (s *Session) show(name string) control {
	table := s.shared.Settings
	if strings.EqualFold(name, "all") {
		return control{columns: []string{"name", "setting", "description"}, run: func() (string, [][]string, error) {
			var rows [][]string
			for _, d := range table.All() {
				rows = append(rows, []string{d.Name, s.settings.Text(d.Name), d.Description})
			}
			return "SHOW", rows, nil
		}}
	}
	if _, known := s.settings.Get(name); !known {
		return control{run: func() (string, [][]string, error) { return "", nil, table.Unknown(name) }}
	}
	return control{columns: []string{table.Title(name)}, run: func() (string, [][]string, error) {
		return "SHOW", [][]string{{s.settings.Text(name)}}, nil
	}}
}

func (s *Session) setSetting(n *plan.SetSetting) (string, error) {
	if n.Local && s.tx.block == noBlock {
		s.notify(protocol.Warning, outsideBlock("SET LOCAL"))
	}
	var value *string
	if n.FromCurrent {
		value = new(s.settings.Text(n.Name))
	} else if n.Values != nil {
		joined, err := s.shared.Settings.Join(n.Name, n.Values)
		if err != nil {
			return "", err
		}
		value = &joined
	}
	tag := "SET"
	if n.Reset {
		tag = "RESET"
	}
	return tag, s.set(n.Name, value, n.Local, s.tx.queried)
}

// set changes a parameter; nil means its default. queried says that the transaction has run a query.
// A running function may call it, so it touches nothing but the settings.
func (s *Session) set(name string, value *string, local, queried bool) error {
	canonical, err := s.settings.Canonical(name, value)
	if err != nil {
		return err
	}
	if queried && canonical != s.settings.Text(name) {
		switch key := strings.ToLower(name); {
		case key == settings.TransactionIsolation:
			return sqlerr.New(sqlerr.ActiveSQLTransaction, "SET TRANSACTION ISOLATION LEVEL must be called before any query")
		case key == settings.TransactionReadOnly && canonical == "off":
			return sqlerr.New(sqlerr.ActiveSQLTransaction, "transaction read-write mode must be set before any query")
		}
	}
	s.settings.Set(name, canonical, local)
	return nil
}

func (s *Session) resetAll(*plan.ResetSettings) (string, error) {
	s.settings.ResetAll()
	return "RESET", nil
}

// discard has nothing to do for PLANS, since a session keeps none.
func (s *Session) discard(n *plan.Discard) (string, error) {
	tag, all := "DISCARD "+n.Target, n.Target == "ALL"
	if all && s.tx.block != noBlock {
		return "", insideBlock(tag)
	}
	if err := s.writes.Discard(all || n.Target == "TEMP", all || n.Target == "SEQUENCES"); err != nil || !all {
		return tag, err
	}
	s.deallocateAll()
	s.settings.Restore(s.atLogin)
	return tag, s.finish(true)
}

func (s *Session) deallocate(n *plan.Deallocate) (string, error) {
	if n.Name == "" {
		s.deallocateAll()
		return "DEALLOCATE ALL", nil
	}
	_, err := s.statement(n.Name)
	delete(s.statements, n.Name)
	return "DEALLOCATE", err
}

func (s *Session) deallocateAll() {
	maps.DeleteFunc(s.statements, func(name string, _ *prepared) bool { return name != "" })
}

func (s *Session) closeCursor(n *plan.ClosePortal) (string, error) {
	if n.Name == "" {
		s.closePortals(func(p *portal) bool { return p.state != running })
		return "CLOSE CURSOR ALL", nil
	}
	if s.portals[n.Name] == nil {
		return "", sqlerr.New(sqlerr.InvalidCursorName, `cursor "%s" does not exist`, n.Name)
	}
	s.closePortal(n.Name)
	return "CLOSE CURSOR", nil
}
