package session

import (
	"sync/atomic"
	"time"

	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// prepared is a statement of Parse or PREPARE. It holds no catalog: each use checks or repeats its analysis.
type prepared struct {
	parsed
	shape
	created time.Time
	fromSQL bool
	runs    atomic.Int64
	// last is the latest analysis, if the planner may accept it again.
	last *planner.Statement
}

// size is the length of the text, which the memory of its tree follows.
func (p *prepared) size() int { return len(p.place.Text) }

func (s *Session) addStatement(name string, statement *prepared) error {
	if s.statements[name] != nil {
		return sqlerr.New(sqlerr.DuplicatePstatement, `prepared statement "%s" already exists`, name)
	}
	if err := s.roomForStatement(name, statement); err != nil {
		return err
	}
	statement.created = s.received
	s.statementBytes += statement.size()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statements[name] = statement
	return nil
}

func (s *Session) dropStatement(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if statement := s.statements[name]; statement != nil {
		s.statementBytes -= statement.size()
		delete(s.statements, name)
	}
}

func (s *Session) statement(name string) (*prepared, error) {
	switch statement := s.statements[name]; {
	case statement != nil:
		return statement, nil
	case name == "":
		return nil, sqlerr.New(sqlerr.InvalidSQLStatementName, "unnamed prepared statement does not exist")
	}
	return nil, sqlerr.New(sqlerr.InvalidSQLStatementName, `prepared statement "%s" does not exist`, name)
}

// reanalyze analyzes a prepared statement on the catalogs as they are now.
func (s *Session) reanalyze(e *env, statement *prepared) (analyzed, error) {
	if statement.last != nil && s.shared.Planner.Reuse(e.ctx, e, statement.last, nil) {
		s.tx.queried = true
		return s.planned(e, statement.last), nil
	}
	a, err := s.analyze(e, statement.node, oidsOf(statement.params))
	statement.last = nil
	switch statement.node.(type) {
	case *plan.Fetch, *plan.Execute: // their rows are those of whatever has the name by now
	default:
		if err == nil && !a.sameResult(statement.shape) {
			return a, planner.ErrResultChanged
		}
		if _, ordinary := statement.node.(*plan.Unbound); ordinary && a.planned != nil && a.planned.Reusable() {
			statement.last = a.planned
		}
	}
	return a, err
}

func (s *Session) prepareStatement(e *env, n *plan.Prepare) (string, error) {
	declared, err := s.shared.Planner.ListedTypes(e.ctx, e, n)
	if err != nil {
		return "", err
	}
	a, err := s.analyze(e, n.Statement, declared)
	if err != nil {
		return "", err
	}
	statement := &prepared{parsed: e.statement, shape: a.shape, fromSQL: true}
	statement.node = n.Statement
	return "PREPARE", s.addStatement(n.Name, statement)
}

// maxExecuteDepth ends an EXECUTE that a Parse message has made its own statement.
const maxExecuteDepth = 16

func (s *Session) analyzeExecute(e *env, n *plan.Execute, declared []types.OID) (analyzed, error) {
	statement, err := s.statement(n.Name)
	if err != nil || statement.node == nil {
		return control{run: func() (string, [][]string, error) { return "EXECUTE", nil, err }}.analyzed(declared)
	}
	if e.executeDepth++; e.executeDepth > maxExecuteDepth {
		return analyzed{}, sqlerr.New(sqlerr.StatementTooComplex, "stack depth limit exceeded")
	}
	a, err := s.reanalyze(e, statement)
	if err == nil && n.Around != nil {
		var whole plan.Node
		if whole, err = n.Around(statement.node); err == nil {
			a, err = s.analyze(e, whole, oidsOf(statement.params))
		}
	}
	if err != nil {
		return analyzed{}, unplaced(err)
	}
	start := a.start
	a.start = func(_ []types.Datum, binary []bool) (planner.Cursor, error) {
		args, err := s.shared.Planner.Arguments(e.ctx, e, n, statement.params)
		if err != nil {
			return nil, err
		}
		statement.runs.Add(1)
		cursor, err := start(args, binary)
		return cursor, unplaced(err)
	}
	a.params, err = declaredParams(declared)
	return a, err
}

// unplaced drops an error's position, which is one in another statement's text.
func unplaced(err error) error {
	if err == nil || sqlerr.From(err).Position == 0 {
		return err
	}
	moved := *sqlerr.From(err)
	moved.Position = 0
	return &moved
}

func (s *Session) deallocate(n *plan.Deallocate) (string, error) {
	if n.Name == "" {
		s.deallocateAll()
		return "DEALLOCATE ALL", nil
	}
	_, err := s.statement(n.Name)
	s.dropStatement(n.Name)
	return "DEALLOCATE", err
}

func (s *Session) deallocateAll() {
	for name := range s.statements {
		if name != "" {
			s.dropStatement(name)
		}
	}
}
