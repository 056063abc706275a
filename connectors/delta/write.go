package delta

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// The operations that a commit tells apart.
const (
	createOperation   = "CREATE TABLE"
	replaceOperation  = "REPLACE TABLE"
	writeOperation    = "WRITE"
	optimizeOperation = "OPTIMIZE"
	restoreOperation  = "RESTORE"
)

// begin precedes every change. One that does more than append takes the lock.
func (t *openTable) begin(ctx context.Context, caller lake.Caller, lock bool) error {
	if t.present != nil {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cannot change an earlier version of a table")
	}
	if t.Exists() {
		if err := t.snapshot.Protocol.CheckWrite(t.Location()); err != nil {
			return err
		}
	}
	if err := t.tx.claim(t.log); err != nil {
		return err
	}
	if t.tx.changes.Now().draft != t.seen {
		return catalog.ErrStale
	}
	if lock {
		return t.tx.target.writer.Lock(ctx, caller.LockTimeout())
	}
	return nil
}

// apply adds a statement's change to the transaction.
func (t *openTable) apply(caller lake.Caller, c change) {
	d := t.seen
	if d == nil {
		d = &draft{base: orEmpty(t.committed, t.log.Root)}
	}
	c.user = caller.User()
	t.seen = d.then(c, orEmpty(t.snapshot, t.log.Root).Protocol)
	t.tx.changes.Update(func(p *pending) { p.draft = t.seen })
}

// applyIfCurrent is apply for a statement that can run again, as it must if another program has changed its rows meanwhile.
func (t *openTable) applyIfCurrent(ctx context.Context, caller lake.Caller, c change) error {
	if len(c.removes) > 0 && t.committed != nil {
		latest, err := t.log.Latest(ctx)
		if err != nil {
			return err
		} else if latest == nil || slices.ContainsFunc(c.removes, func(f *deltalog.Add) bool { return t.committed.Has(f) && !latest.Has(f) }) {
			return catalog.ErrStale
		}
	}
	if len(c.adds)+len(c.removes) > 0 {
		t.apply(caller, c)
	}
	return nil
}

func (t *openTable) Change(ctx context.Context, work catalog.Work, intent catalog.Intent) (catalog.RowWriter, error) {
	var actions []plan.Verb
	for verb, intended := range map[plan.Verb]bool{plan.Insert: intent.Inserts, plan.Update: intent.Updates, plan.Delete: intent.Deletes} {
		if intended {
			actions = append(actions, verb)
		}
	}
	if err := t.Allows(actions...); err != nil {
		return nil, err
	}
	appends := intent.Verb == plan.Insert || intent.Verb == plan.Copy
	if err := t.begin(ctx, work, !appends); err != nil {
		return nil, err
	}
	w := &rowWriter{ctx: ctx, caller: work, output: t.newOutput(), row: make([]any, len(t.fields.Fields)), gone: opentable.Gone{}}
	if w.name = string(intent.Verb); appends {
		w.name, w.parameters = writeOperation, map[string]string{"mode": "Append"}
	}
	return w, nil
}

// rowWriter carries out one statement's changes to rows.
type rowWriter struct {
	*output
	operation
	ctx                        context.Context
	caller                     lake.Caller
	row                        []any
	gone                       opentable.Gone
	inserted, updated, deleted int64
}

func (w *rowWriter) Insert(row []types.Datum) error {
	w.inserted++
	return w.add(row)
}

func (w *rowWriter) Update(at plan.Position, _, row []types.Datum) error {
	w.updated++
	w.gone.Add(at)
	return w.add(row)
}

func (w *rowWriter) Delete(at plan.Position, _ []types.Datum) error {
	w.deleted++
	w.gone.Add(at)
	return nil
}

func (w *rowWriter) add(row []types.Datum) (err error) {
	for i, value := range row {
		if w.row[i], err = w.table.fields.Fields[i].FromSQL(value); err != nil {
			return err
		}
	}
	return w.append(w.ctx, w.row)
}

func (w *rowWriter) Finish() error {
	t, c := w.table, change{operation: w.operation}
	vectors := &deltalog.VectorFile{ID: t.tx.target.newID()}
	for _, index := range w.gone.Files() {
		file := t.snapshot.Files[index]
		kept, err := w.keepRest(file, w.gone[index], vectors)
		if err != nil {
			return err
		}
		if c.removes = append(c.removes, file); kept != nil {
			c.adds = append(c.adds, kept)
		}
	}
	if vectors.Data != nil {
		if err := t.putFile(w.ctx, t.log.Root.Join(vectors.Name()), vectors.Data); err != nil {
			return err
		}
	}
	adds, err := w.finish()
	if err != nil {
		return err
	}
	c.adds, c.metrics = append(c.adds, adds...), w.count(adds, c.removes)
	return t.applyIfCurrent(w.ctx, w.caller, c)
}

// keepRest sees to the rows that are left of a file. It returns the file with a new deletion vector if the table
// takes those, and otherwise copies the rows.
func (w *rowWriter) keepRest(add *deltalog.Add, gone *roaring64.Bitmap, vectors *deltalog.VectorFile) (*deltalog.Add, error) {
	t := w.table
	described, err := t.fields.DataFile(w.ctx, t.log.Root, add)
	if err != nil {
		return nil, err
	}
	if described.Deleted != nil {
		gone.Or(described.Deleted)
	}
	file, err := t.openFile(w.ctx, add)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch {
	case int64(gone.GetCardinality()) == file.Rows():
		return nil, nil
	case t.snapshot.Metadata.Enabled(deltalog.DeletionVectors) && t.snapshot.Protocol.Has("deletionVectors"):
		vector, err := vectors.Append(gone)
		return add.WithVector(vector, file.Rows()), err
	}
	return nil, file.EachLive(w.ctx, t.fields.FieldsIn(add), gone, func(row []any) error { return w.append(w.ctx, row) })
}

// count returns the statement's metrics, under Spark's names.
func (w *rowWriter) count(adds, removes []*deltalog.Add) map[string]int64 {
	added, removed := int64(len(adds)), int64(len(removes))
	switch plan.Verb(w.name) {
	case plan.Update:
		return map[string]int64{"numUpdatedRows": w.updated, "numAddedFiles": added, "numRemovedFiles": removed}
	case plan.Delete:
		return map[string]int64{"numDeletedRows": w.deleted, "numAddedFiles": added, "numRemovedFiles": removed}
	case plan.Merge:
		return map[string]int64{
			"numTargetRowsInserted": w.inserted, "numTargetRowsUpdated": w.updated, "numTargetRowsDeleted": w.deleted,
			"numTargetFilesAdded": added, "numTargetFilesRemoved": removed,
		}
	}
	return map[string]int64{"numFiles": added, "numOutputRows": w.inserted, "numOutputBytes": sizeOf(adds)}
}

func sizeOf(files []*deltalog.Add) (bytes int64) {
	for _, f := range files {
		bytes += f.Size
	}
	return bytes
}

func (w *rowWriter) Close() { w.files.Abort() }
