package delta

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// transaction reads any tables, and gathers changes to one for a single commit. It is a catalog.Participant.
// A statement sees what is committed when it starts, with the transaction's own changes.
type transaction struct {
	lake    *Lake
	area    *area
	changes held.Changes[pending]
	// tentative are the folders of the schemas that were created, which writing a table in one makes ahead of the commit.
	tentative []storage.Path
	// target is the table that is written to. It stays claimed after a rollback to a savepoint.
	target *target
}

// pending is what a commit would do.
type pending struct {
	draft *draft
	// dropped are tables, and made and unmade the folders of schemas.
	dropped, made, unmade []storage.Path
}

// target is what a transaction holds of the table that it writes to.
type target struct {
	log    *deltalog.Log
	writer *opentable.Writer
	// unused says that the statement which claimed the table was undone, and may pick another when it runs again.
	unused bool
	// written are the files that have been made, and that End removes.
	written []storage.Path
	files   uint32
}

// markOf starts the id in the name of each of a writer's files, by which VACUUM knows to spare them.
func markOf(writer uuid.UUID) string { return writer.String()[:23] }

func (t *target) newID() uuid.UUID {
	t.files++
	return uuid.MustParse(fmt.Sprintf("%s-%012x", markOf(t.writer.ID), t.files))
}

// Open returns the table at a path or a URL. There need not be one yet: see Table.Exists.
func (tx *transaction) Open(ctx context.Context, name plan.TableName, location string) (*openTable, error) {
	root, err := tx.area.root.Resolve(location)
	if err != nil {
		return nil, err
	}
	return tx.open(ctx, name, root)
}

func (tx *transaction) open(ctx context.Context, name plan.TableName, root storage.Path) (_ *openTable, err error) {
	now := tx.changes.Now()
	t := &openTable{tx: tx, name: name, seen: now.draft, log: &deltalog.Log{Root: root}}
	if !slices.Contains(now.dropped, root) {
		t.log, t.committed, err = tx.area.latest(ctx, root)
		t.snapshot = t.committed
	}
	if err == nil && now.draft != nil && now.draft.base.Root == root {
		if err = now.draft.conflict(t.committed); err == nil {
			t.snapshot = orEmpty(t.committed, root).With(now.draft.actions())
		}
	}
	if err == nil && t.snapshot != nil {
		err = t.describe()
	}
	return t, err
}

func orEmpty(s *deltalog.Snapshot, root storage.Path) *deltalog.Snapshot {
	if s == nil {
		return deltalog.Empty(root)
	}
	return s
}

// claim makes a table the one that the transaction writes to.
func (tx *transaction) claim(log *deltalog.Log) error {
	if t := tx.target; t != nil && t.log.Root != log.Root && t.unused {
		t.release(context.Background())
		tx.target = nil
	}
	if tx.target == nil {
		tx.target = &target{log: log, writer: tx.lake.writers.Join(log.Root)}
	}
	if other := tx.target.log.Root; other != log.Root {
		return sqlerr.New(sqlerr.InvalidTransactionState, "cannot write to the Delta table %s in a transaction that has written to %s", log.Root, other).
			WithHint("A commit over two Delta tables could not be atomic. Write to each in a transaction of its own.")
	}
	tx.target.unused = false
	return nil
}

// Drop deletes the folder at a path or a URL once the transaction has committed.
func (tx *transaction) Drop(location string) error {
	root, err := tx.area.root.Resolve(location)
	if err == nil {
		tx.drop(root)
	}
	return err
}

func (tx *transaction) drop(root storage.Path) {
	tx.changes.Update(func(p *pending) {
		if p.dropped = held.With(p.dropped, root); p.draft != nil && p.draft.base.Root == root {
			p.draft = nil
		}
	})
}

// Mark returns a function that undoes the changes since.
func (tx *transaction) Mark() (undo func()) {
	before, claimed := tx.changes.Now(), tx.target != nil && !tx.target.unused
	return func() {
		if tx.changes.Update(func(p *pending) { *p = before }); tx.target != nil {
			tx.target.unused = !claimed
		}
	}
}

func (tx *transaction) Savepoint(ctx context.Context, index int) error {
	return tx.changes.Savepoint(ctx, index)
}

func (tx *transaction) RollbackTo(ctx context.Context, index int) error {
	return tx.changes.RollbackTo(ctx, index)
}

func (tx *transaction) Release(ctx context.Context, index int) error {
	return tx.changes.Release(ctx, index)
}

// Publish commits the changes to the table, ahead of End. Drops wait for that.
func (tx *transaction) Publish(ctx context.Context) error {
	d := tx.changes.Now().draft
	if d == nil {
		return nil
	}
	tx.changes.Update(func(p *pending) { p.draft = nil })
	return tx.target.writer.Commit(ctx, func() error { return tx.commit(ctx, d) })
}

// End commits or rolls back.
func (tx *transaction) End(ctx context.Context, commit bool) error {
	lasting := context.WithoutCancel(ctx)
	var err error
	if commit {
		err = tx.Publish(ctx)
	}
	tx.target.release(lasting)
	for _, folder := range tx.tentative {
		folder.RemoveIfEmpty(lasting)
	}
	if !commit {
		return nil
	}
	now := tx.changes.Now()
	for i := 0; i < len(now.dropped) && err == nil; i++ {
		err = tx.remove(lasting, now.dropped[i])
	}
	for i := 0; i < len(now.unmade) && err == nil; i++ {
		err = now.unmade[i].RemoveAll(lasting)
	}
	for i := 0; i < len(now.made) && err == nil; i++ {
		err = now.made[i].MakeFolder(lasting)
	}
	return err
}

// remove deletes a table. Its log goes first, so that no reader meets a table that lacks files.
func (tx *transaction) remove(ctx context.Context, root storage.Path) error {
	writer := tx.lake.writers.Join(root)
	defer writer.Leave()
	return writer.Commit(ctx, func() error {
		tx.area.logs.Delete(root)
		if !root.OnDisk() {
			if err := root.Join(deltalog.Folder).RemoveAll(ctx); err != nil {
				return err
			}
		}
		return root.RemoveAll(ctx)
	})
}

// release removes the files that no commit has, and the folders that were made for them alone.
func (t *target) release(ctx context.Context) {
	if t == nil {
		return
	}
	var failure error
	for i := 0; i < len(t.written) && failure == nil; i++ {
		failure = t.written[i].Remove(ctx) // what is left is for VACUUM
		for folder := t.written[i].Parent(); folder != t.log.Root.Parent(); folder = folder.Parent() {
			folder.RemoveIfEmpty(ctx)
		}
	}
	t.writer.Leave()
}
