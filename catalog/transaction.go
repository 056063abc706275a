package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// Transaction is the part of a session's transaction that lives in catalogs. It may read any and write to one,
// since no commit over two is atomic. Temporary objects do not count.
type Transaction struct {
	manager *Manager
	session SessionID
	// claimedBuiltin outlasts End. Until it is set, the session can have no temporary objects.
	claimedBuiltin atomic.Bool

	// mu guards the rest against the goroutines of one statement.
	mu    sync.Mutex
	parts []*part
	// written, like the mount of every part, is held until the end, so that ALTER and DROP CATALOG leave it open.
	written    *mount
	savepoints int
	// state has the edits of extensions, and marks has a place in them for each savepoint.
	state *store.Tx
	marks []int
}

// part is a Tx, or the SQLTransaction at a source.
type part struct {
	Participant
	mounted *mount
	source  SQLSource
	// extension numbers an ExtensionTx from 1.
	extension int
}

// Begin starts a session's transaction. It may be used again after End.
func (m *Manager) Begin(session SessionID) *Transaction {
	return &Transaction{manager: m, session: session, state: m.store.Begin()}
}

// NewScope starts a statement, which sees the transaction's own changes.
func (t *Transaction) NewScope(location Location) *Scope {
	s := &Scope{manager: t.manager, location: location, tx: t}
	if t.written != nil {
		s.pinned = map[string]*mount{t.written.definition.Name: t.manager.retain(t.written)}
	}
	return s
}

func (t *Transaction) find(match func(*part) bool) Participant {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.parts, match); i >= 0 {
		return t.parts[i].Participant
	}
	return nil
}

func (t *Transaction) partIn(mounted *mount) Participant {
	return t.find(func(p *part) bool { return p.mounted == mounted })
}

// join adds a part, and gives it the savepoints so far.
func (t *Transaction) join(ctx context.Context, p *part) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.manager.retain(p.mounted)
	t.parts = append(t.parts, p)
	for index := 0; index < t.savepoints && err == nil; index++ {
		err = p.Savepoint(ctx, index)
	}
	return err
}

// view returns what a new statement sees of a catalog, or nil if that is just what its plugin shows.
func (t *Transaction) view(mounted *mount, plugin Plugin) (View, error) {
	joined := t.partIn(mounted)
	if joined == nil {
		if joined = t.begin(mounted, plugin); joined != nil {
			if err := t.join(context.Background(), &part{Participant: joined, mounted: mounted}); err != nil {
				return nil, err
			}
		}
	}
	if tx, ok := joined.(Tx); ok && mounted.definition.Origin == Builtin {
		return t.extend(mounted, tx.View())
	} else if ok {
		return tx.View(), nil
	}
	return nil, nil
}

// begin returns nil for a plugin without transactions of its own.
func (t *Transaction) begin(mounted *mount, plugin Plugin) Tx {
	switch p := plugin.(type) {
	case Keeper:
		return p.BeginKeeping(keptBy(mounted.definition, t.state))
	case Transactor:
		return p.Begin(t.session)
	}
	return nil
}

// Read returns a statement's view of a source, which includes the transaction's own writes.
func (t *Transaction) Read(ctx context.Context, source SQLSource, options SnapshotOptions) (Snapshot, error) {
	if remote := t.find(func(p *part) bool { return p.source == source }); remote != nil {
		return remote.(SQLTransaction).Snapshot(options.Format), nil
	}
	return source.Begin(ctx, options)
}

// Savepoint adds a savepoint.
func (t *Transaction) Savepoint(ctx context.Context) error {
	t.marks = append(t.marks[:t.savepoints], t.state.Mark())
	return t.forward(ctx, Participant.Savepoint, t.savepoints, t.savepoints+1)
}

// RollbackTo undoes the writes since the savepoint that has index others before it, and keeps that one.
func (t *Transaction) RollbackTo(ctx context.Context, index int) error {
	t.state.RollbackTo(t.marks[index])
	return t.forward(ctx, Participant.RollbackTo, index, index+1)
}

// Release forgets a savepoint and those after it.
func (t *Transaction) Release(ctx context.Context, index int) error {
	return t.forward(ctx, Participant.Release, index, index)
}

func (t *Transaction) forward(ctx context.Context, do func(Participant, context.Context, int) error, index, remaining int) error {
	for _, p := range t.parts {
		if err := do(p.Participant, ctx, index); err != nil {
			return err
		}
	}
	t.savepoints = remaining
	return nil
}

// End commits or rolls back. If it fails, the transaction is over all the same.
func (t *Transaction) End(ctx context.Context, commit bool) (err error) {
	parts, written := t.parts, t.written
	t.parts, t.written, t.savepoints = nil, nil, 0
	// The catalog that was written to goes first, since its commit decides.
	if i := slices.IndexFunc(parts, func(p *part) bool { return p.mounted == written }); i > 0 {
		parts[0], parts[i] = parts[i], parts[0]
	}
	if commit {
		err = t.state.Check()
	}
	for _, p := range parts {
		if preparer, ok := p.Participant.(Preparer); ok && commit && err == nil && written != nil && (p.mounted != written || p.extension > 0) {
			err = preparer.Prepare(ctx)
		}
	}
	end := func(parts []*part) {
		for _, p := range parts {
			if c, ok := p.Participant.(carrier); ok && p == parts[0] && p.mounted == written {
				c.Carry(t.state)
			}
			if failure := p.end(ctx, commit && err == nil); err == nil {
				err = t.manager.redact(p.mounted.definition, failure)
			}
			t.manager.release(p.mounted)
		}
	}
	deciding := min(1, len(parts))
	end(parts[:deciding])
	failure := stateError(t.state.End(commit && err == nil), written)
	end(parts[deciding:])
	err = cmp.Or(err, failure)
	if written != nil {
		written.changes.Add(1)
		t.manager.release(written)
	}
	return err
}

// stateError explains a failure to store the state, which came after the commit of any catalog that was written to.
func stateError(err error, written *mount) error {
	if err == nil {
		return nil
	}
	failure := *sqlerr.From(err)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		failure.Code = sqlerr.DiskFull
	}
	if written != nil {
		return failure.WithDetail(`The changes to catalog "%s" were committed, but not those to roles, grants and the like.`, written.definition.Name)
	}
	return &failure
}

// State returns the transaction's part in what extensions store. The scope must be a session's.
func (s *Scope) State() *store.Tx { return s.tx.state }

// State is its scopes' State.
func (t *Transaction) State() *store.Tx { return t.state }

func (p *part) end(ctx context.Context, commit bool) (err error) {
	defer sqlerr.Recover(&err, "ending a transaction")
	return p.End(ctx, commit)
}

// Discard drops the session's temporary objects, or forgets what currval and lastval return, or both.
func (t *Transaction) Discard(temporary, sequences bool) error {
	scope := t.NewScope(Location{})
	defer scope.Release()
	builtin, err := scope.Catalog(BuiltinName)
	if err != nil {
		return err
	}
	if d, ok := t.partIn(builtin.mounted).(discarder); ok {
		d.Discard(temporary, sequences)
	}
	return nil
}

// EndSession drops a session's temporary objects. The session must have no transaction.
func (m *Manager) EndSession(session SessionID) {
	scope := m.NewScope(Location{})
	defer scope.Release()
	if builtin, err := scope.Catalog(BuiltinName); err == nil {
		if keeper, ok := builtin.plugin.(sessionKeeper); ok {
			keeper.EndSession(session)
		}
	}
}
