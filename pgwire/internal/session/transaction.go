package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// transaction is the state that COMMIT keeps and ROLLBACK undoes: writes, settings and portals.
type transaction struct {
	block block
	start time.Time
	// id is 0 until txid_current asks for one. Backends.mu guards it.
	id int64
	// failed says that an error has aborted the explicit block.
	failed bool
	// queried says that a query has run, after which the transaction's modes are fixed.
	queried    bool
	atStart    settings.Snapshot
	savepoints []savepoint
}

type block uint8

const (
	noBlock       block = iota // one statement, or the messages up to a Sync
	implicitBlock              // the statements of one Query message
	explicitBlock              // BEGIN
)

type savepoint struct {
	name     string
	settings settings.Snapshot
	// locks marks the transaction's advisory locks.
	locks int
	// readOnly is the one setting that RELEASE restores too.
	readOnly string
}

var errFailedTransaction = sqlerr.New(sqlerr.InFailedSQLTransaction,
	"current transaction is aborted, commands ignored until end of transaction block")

func insideBlock(statement string) *sqlerr.Error {
	return sqlerr.New(sqlerr.ActiveSQLTransaction, "%s cannot run inside a transaction block", statement)
}

func outsideBlock(statement string) *sqlerr.Error {
	return sqlerr.New(sqlerr.NoActiveSQLTransaction, "%s can only be used in transaction blocks", statement)
}

// begin starts a transaction, unless there is one.
func (s *Session) begin() {
	if s.tx == nil {
		s.tx = &transaction{start: s.received, atStart: s.settings.Begin()}
	}
}

func (s *Session) failed() bool { return s.tx != nil && s.tx.failed }

func (s *Session) status() byte {
	switch {
	case s.tx == nil:
		return 'I'
	case s.tx.failed:
		return 'E'
	}
	return 'T'
}

// refuseIfFailed lets only the statements that can end a failed block run in one.
func (s *Session) refuseIfFailed(node plan.Node) error {
	switch n := node.(type) {
	case nil, *plan.EndTransaction:
		return nil
	case *plan.Savepoint:
		if n.Action == plan.RollbackToSavepoint {
			return nil
		}
	}
	if s.failed() {
		return errFailedTransaction
	}
	return nil
}

// finish ends the transaction. A commit that fails has rolled back.
func (s *Session) finish(commit bool) error {
	var err error
	if commit {
		err = s.holdCursors()
	}
	s.closePortals(func(p *portal) bool { return p.depth != held && !p.holdable() })
	err = cmp.Or(err, s.guard(func() error { return s.writes.End(s.ctx, commit && err == nil) }))
	if !commit || err != nil {
		s.closePortals(func(p *portal) bool { return p.depth != held })
		s.settings.Restore(s.tx.atStart)
	}
	for _, p := range s.portals {
		p.depth = held
	}
	s.locks.ReleaseAfter(0)
	s.settings.End()
	s.tx = nil
	return err
}

// rollBack ends the transaction, if there is one.
func (s *Session) rollBack() {
	if s.tx != nil {
		_ = s.finish(false) // a source that cannot be told rolls back when it loses the connection
	}
}

// commitImplicit commits the transaction, unless BEGIN has made it a block.
func (s *Session) commitImplicit() error {
	if s.tx == nil || s.tx.block == explicitBlock {
		return nil
	}
	err := s.finish(true)
	if err != nil { // the listeners have heard that its statements succeeded
		s.announceFailure(parsed{place: parser.Statement{Text: "COMMIT"}}, err)
	}
	return err
}

// abort follows an error. In a block it undoes the work since the last savepoint, and leaves the block failed.
func (s *Session) abort() {
	if s.tx == nil {
		return
	}
	if s.tx.block != explicitBlock {
		s.rollBack()
		return
	}
	s.tx.failed = true
	depth := len(s.tx.savepoints)
	for _, p := range s.portals {
		if p.depth >= depth {
			s.stop(p, "", nil)
		}
	}
	if depth > 0 {
		s.settings.Restore(s.tx.savepoints[depth-1].settings)
		// The locks go now, as in PostgreSQL. If that fails, so will the client's own ROLLBACK TO.
		_ = s.writes.RollbackTo(s.ctx, depth-1)
		s.locks.ReleaseAfter(s.tx.savepoints[depth-1].locks)
	} else {
		s.settings.Restore(s.tx.atStart)
		_ = s.writes.End(s.ctx, false)
		s.locks.ReleaseAfter(0)
	}
}

func (s *Session) beginBlock(n *plan.Begin) (string, error) {
	if s.tx.block == explicitBlock {
		s.notify(protocol.Warning, sqlerr.New(sqlerr.ActiveSQLTransaction, "there is already a transaction in progress"))
	}
	if err := s.setModes(n.Modes, "", false); err != nil {
		return "", err
	}
	s.tx.block = explicitBlock
	if n.Start {
		return "START TRANSACTION", nil
	}
	return "BEGIN", nil
}

func (s *Session) setTransaction(n *plan.SetTransaction) (string, error) {
	if n.Default {
		return "SET", s.setModes(n.Modes, "default_", n.Local)
	}
	if s.tx.block == noBlock {
		s.notify(protocol.Warning, outsideBlock("SET TRANSACTION"))
	}
	return "SET", s.setModes(n.Modes, "", false)
}

func (s *Session) setModes(modes []plan.TransactionMode, prefix string, local bool) error {
	for _, mode := range modes {
		if err := s.set(prefix+mode.Setting, &mode.Value, local, s.tx.progress()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) endBlock(n *plan.EndTransaction) (string, error) {
	commit := n.Commit && !s.tx.failed
	tag := "ROLLBACK"
	if commit {
		tag = "COMMIT"
	}
	if s.tx.block != explicitBlock {
		if n.Chain {
			return "", outsideBlock(tag + " AND CHAIN")
		}
		s.notify(protocol.Warning, sqlerr.New(sqlerr.NoActiveSQLTransaction, "there is no transaction in progress"))
	}
	var modes []plan.TransactionMode
	for _, name := range settings.TransactionModes {
		modes = append(modes, plan.TransactionMode{Setting: name, Value: s.settings.Text(name)})
	}
	if err := s.finish(commit); err != nil || !n.Chain {
		return tag, err
	}
	s.begin()
	s.tx.block = explicitBlock
	return tag, s.setModes(modes, "", false)
}

var savepointWords = map[plan.SavepointAction]struct{ statement, tag string }{
	plan.DefineSavepoint:     {"SAVEPOINT", "SAVEPOINT"},
	plan.ReleaseSavepoint:    {"RELEASE SAVEPOINT", "RELEASE"},
	plan.RollbackToSavepoint: {"ROLLBACK TO SAVEPOINT", "ROLLBACK"},
}

func (s *Session) savepoint(n *plan.Savepoint) (string, error) {
	tx, words := s.tx, savepointWords[n.Action]
	if tx.block != explicitBlock {
		return "", outsideBlock(words.statement)
	}
	if n.Action == plan.DefineSavepoint {
		if len(tx.savepoints) >= maxSavepoints {
			return "", sqlerr.New(sqlerr.ProgramLimitExceeded, "a transaction can have at most %d savepoints", maxSavepoints).
				WithHint("RELEASE those that are no longer needed.")
		}
		if err := s.writes.Savepoint(s.ctx); err != nil {
			return "", err
		}
		tx.savepoints = append(tx.savepoints, savepoint{n.Name, s.settings.Snapshot(), s.locks.Mark(), s.settings.Text(settings.TransactionReadOnly)})
		return words.tag, nil
	}
	for i, point := range slices.Backward(tx.savepoints) {
		if point.name != n.Name {
			continue
		}
		if n.Action == plan.RollbackToSavepoint {
			s.closePortals(func(p *portal) bool { return p.depth > i })
			if err := s.writes.RollbackTo(s.ctx, i); err != nil {
				return "", err
			}
			s.settings.Restore(point.settings)
			s.locks.ReleaseAfter(point.locks)
			tx.savepoints, tx.failed = tx.savepoints[:i+1], false
			return words.tag, nil
		}
		if err := s.writes.Release(s.ctx, i); err != nil {
			return "", err
		}
		for _, p := range s.portals {
			p.depth = min(p.depth, i)
		}
		if point.readOnly != s.settings.Text(settings.TransactionReadOnly) {
			s.settings.Set(settings.TransactionReadOnly, point.readOnly, true)
		}
		tx.savepoints = tx.savepoints[:i]
		return words.tag, nil
	}
	return "", sqlerr.New(sqlerr.SEInvalidSpecification, `savepoint "%s" does not exist`, n.Name)
}
