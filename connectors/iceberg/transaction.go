package iceberg

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// transaction reads any tables, and gathers changes to one for a single commit. A statement sees what is committed
// when it starts, with the transaction's own changes.
type transaction struct {
	*plugin
	held.Changes[pending]
	// tentative are the new schemas that the registry had to know before the commit, to place a table in one.
	tentative []string
	// target is the table that is written to. It stays claimed after a rollback to a savepoint.
	target *target
}

// pending is what a commit would do.
type pending struct {
	draft   *draft
	dropped []registry.Name
	// made and unmade are schemas.
	made, unmade []string
}

// target is what a transaction holds of the table that it writes to.
type target struct {
	name   registry.Name
	folder storage.Path
	writer *opentable.Writer
	// written are the files that have been made, and that End removes.
	written []storage.Path
}

// newFile names a data file or a delete file.
func (t *target) newFile(state *tablemeta.State, partition, extension string) storage.Path {
	file := state.Folder.Join("data/" + partition + registry.DataPrefix + uuid.NewString() + extension)
	t.written = append(t.written, file)
	return file
}

// release removes the files that no commit has, and the folders that were made for them alone.
func (t *target) release(ctx context.Context) {
	if t == nil {
		return
	}
	var failure error
	for i := 0; i < len(t.written) && failure == nil; i++ {
		failure = t.written[i].Remove(ctx) // what is left is an orphan, and harms no reader
		for folder := t.written[i].Parent(); folder != folder.Parent(); folder = folder.Parent() {
			if _, inside := folder.Below(t.folder); inside {
				folder.RemoveIfEmpty(ctx)
			}
		}
	}
	t.writer.Leave()
}

// claim makes a table the one that the transaction writes to.
func (tx *transaction) claim(name registry.Name, folder storage.Path) error {
	if tx.target == nil {
		tx.target = &target{name: name, folder: folder, writer: tx.writers.Join(folder)}
	}
	if other := tx.target.name; other != name {
		return sqlerr.New(sqlerr.InvalidTransactionState, "cannot write to the Iceberg table %s in a transaction that has written to %s", name, other).
			WithHint("A commit over two Iceberg tables could not be atomic. Write to each in a transaction of its own.")
	}
	return nil
}

func (tx *transaction) End(ctx context.Context, commit bool) (err error) {
	lasting, now := context.WithoutCancel(ctx), tx.Now()
	if commit && now.draft != nil {
		err = tx.target.writer.Commit(ctx, func() error { return tx.commit(ctx, now.draft) })
	}
	tx.target.release(lasting)
	if !commit || err != nil {
		now = pending{}
	}
	for _, namespace := range tx.tentative {
		if !slices.Contains(now.made, namespace) {
			_ = tx.registry.DropNamespace(lasting, namespace) // another session may have put a table in it
		}
	}
	for i := 0; i < len(now.dropped) && err == nil; i++ {
		err = tx.registry.Drop(lasting, now.dropped[i])
	}
	for i := 0; i < len(now.unmade) && err == nil; i++ {
		err = tx.registry.DropNamespace(lasting, now.unmade[i])
	}
	for i := 0; i < len(now.made) && err == nil; i++ {
		if !slices.Contains(tx.tentative, now.made[i]) {
			err = tx.registry.CreateNamespace(lasting, now.made[i])
		}
	}
	return err
}
