package iceberg

import (
	"cmp"
	"context"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// begin precedes every change. One that does more than append takes the lock.
func (t *openTable) begin(ctx context.Context, caller lake.Caller, lock bool) error {
	if t.tx == nil {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cannot change an earlier version of a table")
	} else if err := t.snapshot.State.ReadOnly; err != nil {
		return err
	} else if err := t.tx.claim(nameOf(t.name), t.Folder()); err != nil {
		return err
	} else if t.tx.Now().draft != t.seen {
		return catalog.ErrStale
	}
	if lock {
		return t.tx.target.writer.Lock(ctx, caller.LockTimeout())
	}
	return nil
}

// apply adds a statement's change to the transaction. The statement runs again if another program has changed its rows meanwhile.
func (t *openTable) apply(ctx context.Context, caller lake.Caller, c change) error {
	before := cmp.Or(t.seen, &draft{name: nameOf(t.name), base: t.snapshot.State, user: caller.User()})
	d, latest := before.then(c), t.committed
	if len(d.touched) > len(before.touched) {
		var err error
		if latest, err = t.tx.registry.Load(ctx, d.name); err != nil {
			return err
		} else if sqlerr.Is(d.conflict(ctx, latest), sqlerr.TRSerializationFailure) {
			return catalog.ErrStale
		}
	}
	if len(c.updates) > 0 {
		if _, err := d.on(ctx, latest); err != nil {
			return err
		}
	}
	t.seen = d
	t.tx.Update(func(p *pending) { p.draft = d })
	return nil
}

// SetProperties sets some of the table's properties and removes others, in its transaction.
func (t *openTable) SetProperties(ctx context.Context, caller lake.Caller, set map[string]string, remove []string) error {
	if err := t.begin(ctx, caller, true); err != nil {
		return err
	}
	return t.apply(ctx, caller, change{statement: "ALTER TABLE", updates: propertyUpdates(set, remove)})
}

func propertyUpdates(set map[string]string, remove []string) (updates []icetable.Update) {
	if len(remove) > 0 {
		updates = append(updates, icetable.NewRemovePropertiesUpdate(remove))
	}
	if len(set) > 0 {
		updates = append(updates, icetable.NewSetPropertiesUpdate(set))
	}
	return updates
}

func (t *openTable) Change(ctx context.Context, work catalog.Work, intent catalog.Intent) (catalog.RowWriter, error) {
	if t.Schema(); t.unmet != nil {
		return nil, t.unmet
	}
	w := &rowWriter{ctx: ctx, caller: work, table: t, verb: intent.Verb, row: make([]any, len(t.snapshot.Schema.Fields)), gone: opentable.Gone{}}
	// Version 3 always takes deletion vectors, so that the other rows keep their lineage.
	state := t.snapshot.State
	w.marks = state.Version() > 2 || state.Version() == 2 && state.Properties()["write."+strings.ToLower(string(intent.Verb))+".mode"] == "merge-on-read"
	if kind := t.snapshot.Schema.Unwritable; kind != "" && (intent.Verb != plan.Delete || !w.marks) {
		return nil, sqlerr.Unsupported("writing to an Iceberg table with a column of type %s", kind)
	}
	err := t.begin(ctx, work, intent.Verb != plan.Insert && intent.Verb != plan.Copy)
	if err != nil {
		return nil, err
	}
	if w.output, err = t.snapshot.NewOutput(func(partition string) storage.Path { return t.tx.target.newFile(state, partition, ".parquet") }); err != nil {
		return nil, err
	}
	return w, nil
}

// rowWriter carries out one statement's changes to rows.
type rowWriter struct {
	ctx    context.Context
	caller lake.Caller
	table  *openTable
	verb   plan.Verb
	output *tablemeta.Output
	// marks says to write delete files, and not to copy the rows that are left.
	marks bool
	row   []any
	gone  opentable.Gone
}

func (w *rowWriter) Insert(row []types.Datum) (err error) {
	for i, value := range row {
		if w.row[i], err = w.table.snapshot.Schema.Fields[i].FromSQL(value); err != nil {
			return err
		}
	}
	return w.output.Append(w.ctx, w.row)
}

func (w *rowWriter) Update(at plan.Position, _, row []types.Datum) error {
	w.gone.Add(at)
	return w.Insert(row)
}

func (w *rowWriter) Delete(at plan.Position, _ []types.Datum) error {
	w.gone.Add(at)
	return nil
}

func (w *rowWriter) Finish() error {
	t, c := w.table, change{statement: string(w.verb)}
	var deletions []tablemeta.Deletion
	for _, index := range w.gone.Files() {
		d, err := w.deletion(index)
		if err != nil {
			return err
		}
		c.touched, c.Removes = append(c.touched, d.File), append(c.Removes, d.File.Own()...)
		left := int64(d.Rows.GetCardinality()) != d.File.File.Count()
		if left && w.marks {
			deletions = append(deletions, d)
			continue
		}
		if c.Removes = append(c.Removes, d.File.Entry); left {
			if err := t.eachLive(w.ctx, d.File, d.Rows, func(row []any) error { return w.output.Append(w.ctx, row) }); err != nil {
				return err
			}
		}
	}
	deletes, err := t.snapshot.WriteDeletes(w.ctx, deletions, func(extension string) storage.Path {
		return t.tx.target.newFile(t.snapshot.State, "", "-deletes"+extension)
	})
	if err == nil {
		c.Adds, err = w.output.Finish()
	}
	if c.Adds = append(c.Adds, deletes...); err != nil || len(c.Adds)+len(c.Removes) == 0 {
		return err
	}
	return t.apply(w.ctx, w.caller, c)
}

// deletion returns all that is gone of a file, by this statement or before.
func (w *rowWriter) deletion(index int) (d tablemeta.Deletion, _ error) {
	files, err := w.table.Files(w.ctx)
	if err != nil {
		return d, err
	}
	d = tablemeta.Deletion{File: files[index].Detail.(*tablemeta.File), Rows: w.gone[index]}
	before, err := w.table.snapshot.Deleted(w.ctx, d.File)
	if before != nil {
		d.Rows.Or(before)
	}
	d.Rows.RemoveRange(uint64(files[index].Rows), 1<<plan.RowBits) // positions beyond the file must not count as rows
	return d, err
}

func (t *openTable) eachLive(ctx context.Context, f *tablemeta.File, gone *roaring64.Bitmap, visit func([]any) error) error {
	file, fields, err := t.open(ctx, f)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.EachLive(ctx, fields, gone, visit)
}

func (w *rowWriter) Close() { w.output.Abort() }
