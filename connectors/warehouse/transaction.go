package warehouse

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

const fileExtension = ".parquet"

// transaction is a private draft. Commit makes its changes again on the newest state, and publishes that.
type transaction struct {
	house      *warehouse
	session    *session
	store      updater
	locks      *lock.Owner
	savepoints []savepoint
	// files are all that the transaction has made, whether or not its draft still has them.
	files []string

	// mu guards the rest against the goroutines of a statement.
	mu    sync.Mutex
	draft draft
	// version goes up with each change and each lock, so that a view can tell that it has missed one.
	version int
	// drawn has the sequences that the transaction has moved.
	drawn map[uint32]bool
}

type savepoint struct {
	draft draft
	locks int
}

func (w *warehouse) begin(s *session) *transaction {
	return &transaction{house: w, session: s, store: w.store, locks: w.locks.NewOwner(), draft: newDraft(*w.committed.Load())}
}

func (t *transaction) View() catalog.View {
	t.mu.Lock()
	defer t.mu.Unlock()
	unpin := t.house.folder.pin()
	t.draft = t.draft.on(*t.house.committed.Load())
	return &view{tx: t, draft: t.draft, version: t.version, unpin: unpin}
}

func (t *transaction) adopt(d draft) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.draft = d
	t.version++
}

func (t *transaction) newFile(table uint32) string {
	name := fmt.Sprint(table, "-", strings.ToLower(rand.Text()), fileExtension)
	t.files = append(t.files, name)
	return name
}

func (t *transaction) Savepoint(_ context.Context, index int) error {
	t.savepoints = append(t.savepoints[:index], savepoint{t.draft, t.locks.Count()})
	return nil
}

func (t *transaction) RollbackTo(_ context.Context, index int) error {
	t.savepoints = t.savepoints[:index+1]
	t.adopt(t.savepoints[index].draft)
	t.locks.ReleaseAfter(t.savepoints[index].locks)
	return nil
}

func (t *transaction) Release(_ context.Context, index int) error {
	t.savepoints = t.savepoints[:index]
	return nil
}

// Discard needs no locks, since no other session can see what it drops.
func (t *transaction) Discard(temporary, sequences bool) {
	if s := t.session; sequences {
		s.mu.Lock()
		s.current, s.last = map[uint32]int64{}, 0
		s.mu.Unlock()
	}
	if schema := t.session.temporarySchema.Load(); temporary && schema != 0 {
		d := t.draft
		for _, o := range d.members(schema) {
			d.erase(o)
		}
		t.adopt(d)
	}
}

// Prepare saves the sequences that the transaction has moved, before another catalog commits their numbers.
func (t *transaction) Prepare(context.Context) error {
	if len(t.drawn) == 0 {
		return nil
	}
	return t.publish(newDraft(*t.house.committed.Load()))
}

func (t *transaction) Carry(state *store.Tx) { t.store = state }

func (t *transaction) End(ctx context.Context, commit bool) (err error) {
	defer t.locks.ReleaseAfter(0)
	defer func() { t.house.folder.retire(t.files) }()
	if !commit || t.draft.changes.Len()+len(t.drawn) == 0 {
		return nil
	}
	defer t.house.folder.pin()()
	d := t.draft
	t.endTemporaryRows(&d)
	t.compactChanged(ctx, &d)
	if len(t.files) > 0 {
		if err := syncDir(t.house.folder.dir); err != nil {
			return err
		}
	}
	return t.publish(d)
}

// publish commits a draft. It leaves in t.files those that are now unwanted.
func (t *transaction) publish(d draft) error {
	w := t.house
	w.committing.Lock()
	defer w.committing.Unlock()
	d = d.on(*w.committed.Load())
	e, err := changedEntries(d)
	if err != nil {
		return err
	}
	settle := saveCounters(e, d, t.drawn)
	err = sqlerr.FileError("commit", w.save(e, t.store))
	if settle(err == nil); err != nil {
		if !sqlerr.Is(err, sqlerr.DiskFull) {
			t.files = nil // the commit may have reached the disk, so the next start has to decide
		}
		return err
	}
	w.committed.Store(&d.state)
	if d.changes.Len() > 0 {
		t.files = unwantedFiles(d, t.files)
	}
	return nil
}

// unwantedFiles returns the files, of those made and those that the draft's base had, that the draft lacks.
func unwantedFiles(d draft, made []string) []string {
	files := map[string]bool{}
	for _, name := range made {
		files[name] = true
	}
	for key := range under[record](d.changes, segmentPrefix) {
		if before, ok := d.base.get(key).(*segment); ok && before.File != "" {
			files[before.File] = true
		}
	}
	for _, after := range under[*segment](d.changes, segmentPrefix) {
		if after != nil {
			delete(files, after.File)
		}
	}
	return slices.Collect(maps.Keys(files))
}

// endTemporaryRows carries out ON COMMIT.
func (t *transaction) endTemporaryRows(d *draft) {
	schema := t.session.temporarySchema.Load()
	if schema == 0 {
		return
	}
	for _, o := range d.members(schema) {
		if o.onCommit == "DROP" {
			d.dropWithDependents(o.OID)
		} else if o.onCommit != "" {
			d.clear(o)
		}
	}
}

// clear removes a table's rows.
func (d *draft) clear(table *object) {
	for _, s := range d.segments(table.OID) {
		d.remove(s)
	}
}

// erase removes an object with its rows.
func (d *draft) erase(o *object) {
	d.clear(o)
	d.remove(o)
}
