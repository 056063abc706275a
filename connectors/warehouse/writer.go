package warehouse

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// writer changes the rows of one table, and enforces its keys. As in PostgreSQL,
// unique keys are checked row by row, and foreign keys at the end.
type writer struct {
	op    *operation
	table *object
	// segments are the table's as the statement found them, which old counts, and then those that it has filled.
	segments []*segment
	old      int
	deleted  map[int]*roaring64.Bitmap
	open     *appender

	keys     []*writtenKey
	arbiters []*writtenKey
	parents  []*parentCheck
	children []*childReaction
}

// writtenKey is a unique index with the keys of the open segment.
type writtenKey struct {
	*uniqueKey
	added *keyMap
	// next is the key of the row that is being added, if the index applies to that.
	next    digest
	applies bool
}

// statementWriter is the writer of a statement's own target.
type statementWriter struct{ *writer }

func (t *table) Change(ctx context.Context, work catalog.Work, intent catalog.Intent) (catalog.RowWriter, error) {
	op, err := t.view.begin(ctx, work)
	if err == nil {
		err = op.lockEach(op.locksForChange(t.object, intent, map[uint32]bool{}))
	}
	if err != nil {
		return nil, err
	}
	w, err := op.newWriter(t.object, intent)
	return statementWriter{w}, err
}

func (w statementWriter) Finish() error {
	err := w.finish()
	if err == nil {
		err = w.op.compactOwn(w.table)
	}
	if err == nil {
		w.op.finish()
	}
	return err
}

// locksForChange returns every lock that a change and its cascades may need, so that nothing is stale once rows move.
func (op *operation) locksForChange(table *object, intent catalog.Intent, seen map[uint32]bool) []need {
	mode := lock.Use
	switch changesKey := func(x index) bool { return x.Unique && table.assigns(intent, table.ordinals(x.reads())) }; {
	case intent.Deletes || table.findIndex(changesKey) != nil:
		mode = lock.Change
	case intent.Updates || table.keyed():
		mode = lock.KeepKeys
	}
	needs := []need{{table, mode}}
	for _, key := range table.ForeignKeys {
		if intent.Inserts || table.assigns(intent, table.ordinalsOf(key.Columns)) {
			needs = append(needs, need{op.object(key.Parent), lock.Refer})
		}
	}
	for _, link := range op.referrers(table) {
		switch {
		case !link.affectedBy(table, intent):
		case !link.changesChild():
			needs = append(needs, need{link.child, lock.Use})
		case !seen[link.OID]:
			seen[link.OID] = true
			needs = append(needs, op.locksForChange(link.child, link.intent(), seen)...)
		}
	}
	return needs
}

// assigns reports whether an update may change one of these columns.
func (o *object) assigns(intent catalog.Intent, ordinals []int) bool {
	return intent.Updates && slices.ContainsFunc(ordinals, func(i int) bool { return o.Columns[i].Generated || slices.Contains(intent.Assigned, i) })
}

func (o *object) ordinals(names []string) []int {
	ordinals := make([]int, len(names))
	for i, name := range names {
		ordinals[i] = o.ordinal(name)
	}
	return ordinals
}

func (op *operation) newWriter(table *object, intent catalog.Intent) (*writer, error) {
	w := &writer{op: op, table: table, segments: op.segments(table.OID), deleted: map[int]*roaring64.Bitmap{}}
	w.old = len(w.segments)
	for i := range table.Indexes {
		if x := &table.Indexes[i]; x.Unique && (intent.Inserts || table.assigns(intent, table.ordinals(x.reads()))) {
			key, err := op.uniqueKey(table, x)
			if err != nil {
				return nil, err
			}
			w.keys = append(w.keys, &writtenKey{uniqueKey: key})
		}
	}
	return w, w.watchForeignKeys(intent)
}

func (w *writer) Insert(row []types.Datum) error {
	if err := w.add(row); err != nil {
		return err
	}
	for _, parent := range w.parents {
		if err := parent.see(nil, row); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) Update(at plan.Position, old, row []types.Datum) error {
	w.delete(at)
	if err := w.add(row); err != nil {
		return err
	}
	for _, parent := range w.parents {
		if err := parent.see(old, row); err != nil {
			return err
		}
	}
	for _, child := range w.children {
		child.see(old, row)
	}
	return nil
}

func (w *writer) Delete(at plan.Position, old []types.Datum) error {
	w.delete(at)
	for _, child := range w.children {
		child.see(old, nil)
	}
	return nil
}

func (w *writer) WantsDeleted() bool { return len(w.children) > 0 }

func (w *writer) delete(at plan.Position) {
	if w.deleted[at.File()] == nil {
		w.deleted[at.File()] = roaring64.New()
	}
	w.deleted[at.File()].Add(uint64(at.Row()))
}

func (w *writer) add(row []types.Datum) error {
	for _, key := range w.keys {
		values, err := key.of(row)
		if err != nil {
			return err
		}
		if key.applies = values != nil; !key.applies {
			continue
		}
		key.next = key.digest(values)
		if _, found, _, err := w.find(key, values, key.next); err != nil {
			return err
		} else if found {
			return w.op.violation(w.table, key.Name, sqlerr.New(sqlerr.UniqueViolation, "duplicate key value violates unique constraint %q", key.Name).
				WithDetail("%s already exists.", key.describe(keyNames(key.Keys), values)))
		}
	}
	if w.open == nil {
		w.open = w.op.tx.newAppender(w.table)
		for _, key := range w.keys {
			key.added = &keyMap{first: map[digest]uint32{}}
			w.open.segment.keys.Store(key.OID, key.added)
		}
	}
	for _, key := range w.keys {
		if key.applies {
			key.added.add(key.next, w.open.segment.Rows)
		}
	}
	if err := w.open.add(row); err != nil || !w.open.full() {
		return err
	}
	return w.seal()
}

func (op *operation) violation(table *object, constraint string, err *sqlerr.Error) error {
	err.Schema, err.Table, err.Constraint = op.nameOf(table).Namespace, table.Name, constraint
	return err
}

// find looks for a key among the old rows that are left and the new ones.
func (w *writer) find(key *writtenKey, values []types.Datum, d digest) (at plan.Position, found, fresh bool, err error) {
	if w.open != nil {
		if _, found := key.added.first[d]; found {
			return 0, true, true, nil
		}
	}
	segment, row, found, err := key.find(w.segments, values, func(segment int, row int64) bool {
		return w.deleted[segment] != nil && w.deleted[segment].Contains(uint64(row))
	})
	return plan.PositionOf(segment, row), found, found && segment >= w.old, err
}

func (w *writer) seal() error {
	if w.open == nil {
		return nil
	}
	s, err := w.open.seal()
	s.Order = w.op.tx.house.lastOrder.Add(1)
	w.segments, w.open = append(w.segments, s), nil
	return err
}

// finish puts the changes in the operation's draft, and then sees to the foreign keys.
func (w *writer) finish() error {
	if err := w.seal(); err != nil {
		return err
	}
	for i, rows := range w.deleted {
		if s := w.segments[i].without(rows); s.live() > 0 {
			w.op.put(s)
		} else {
			w.op.remove(s)
		}
	}
	for _, s := range w.segments[w.old:] {
		w.op.put(s)
	}
	return w.settleForeignKeys()
}

func (w *writer) Close() { w.open.abort() }
