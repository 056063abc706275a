package delta

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// openTable is a Delta table as one statement sees it. Its methods that change it do so in its transaction,
// and may return catalog.ErrStale.
type openTable struct {
	seal.Mark
	tx   *transaction
	name plan.TableName
	log  *deltalog.Log
	// snapshot is committed with the draft that was seen. Both are nil if there is no table.
	snapshot, committed *deltalog.Snapshot
	seen                *draft
	// present is nil unless the snapshot is an earlier one, by request.
	present *deltalog.Snapshot

	fields *deltalog.Schema
	schema func() *plan.Schema
	// unmet says why rows cannot be added, once schema has been called.
	unmet error
}

func (t *openTable) describe() (err error) {
	t.fields, err = t.snapshot.Schema()
	t.schema = sync.OnceValue(func() *plan.Schema {
		schema := &plan.Schema{}
		for _, f := range t.fields.Fields {
			schema.Columns = append(schema.Columns, plan.TableColumn{Name: f.Name, Type: f.Type.SQL(), NotNull: f.Required})
		}
		t.unmet = addRules(schema, t.snapshot, t.fields)
		t.estimate(schema)
		return schema
	})
	return err
}

// Exists reports whether the folder holds a table. If not, only Create and Convert may be called.
func (t *openTable) Exists() bool { return t.snapshot != nil }

func noTableAt(root storage.Path) error {
	return sqlerr.New(sqlerr.UndefinedTable, "there is no Delta table at %s", root)
}

// Location returns the URL of the table's folder.
func (t *openTable) Location() string { return t.log.Root.String() }

func (t *openTable) Name() plan.TableName { return t.name }
func (t *openTable) Schema() *plan.Schema { return t.schema() }

// estimate adds the number of rows.
func (t *openTable) estimate(schema *plan.Schema) {
	const bytesPerValue = 4
	for _, f := range t.snapshot.Files {
		rows := t.fields.Rows(f)
		if rows < 0 {
			rows = f.Size / int64(bytesPerValue*max(len(schema.Columns), 1))
		}
		if schema.Rows += float64(rows); f.Vector != nil {
			schema.Rows -= float64(f.Vector.Cardinality)
		}
	}
	schema.Rows = max(schema.Rows, 1) // 0 would mean unknown
}

func (t *openTable) Files(ctx context.Context) ([]*plan.DataFile, error) {
	files := make([]*plan.DataFile, len(t.snapshot.Files))
	var vectors errgroup.Group
	vectors.SetLimit(16)
	var failure error
	for i := 0; i < len(files) && failure == nil; i++ {
		load := func() (err error) {
			files[i], err = t.fields.DataFile(ctx, t.log.Root, t.snapshot.Files[i])
			return err
		}
		if t.snapshot.Files[i].Vector != nil {
			vectors.Go(load)
		} else {
			failure = load()
		}
	}
	if err := vectors.Wait(); err != nil {
		return nil, err
	}
	return files, failure
}

func (t *openTable) ReadFile(ctx context.Context, file *plan.DataFile, ordinals []int) (batch.Reader, error) {
	return t.ReadParts(ctx, file, ordinals, nil)
}

func (t *openTable) ReadParts(ctx context.Context, file *plan.DataFile, ordinals []int, wanted func([]plan.Bounds) bool) (catalog.PartReader, error) {
	add := file.Detail.(*deltalog.Add)
	opened, err := t.openFile(ctx, add)
	if err != nil {
		return nil, err
	}
	return opened.Batches(ctx, t.fields.FieldsIn(add), ordinals, wanted), nil
}

func (t *openTable) openFile(ctx context.Context, add *deltalog.Add) (*tablefile.File, error) {
	path, err := add.Locate(t.log.Root)
	if err != nil {
		return nil, err
	}
	file, err := tablefile.Open(ctx, path, add.Version())
	if sqlerr.Is(err, sqlerr.UndefinedFile) {
		return nil, sqlerr.From(err).WithHint("Version %d of the Delta table needs this file. VACUUM may have removed it.", t.snapshot.Version)
	}
	return file, err
}

// AsOf returns the table as it was, for reading.
func (t *openTable) AsOf(ctx context.Context, when plan.AsOf) (plan.Table, error) {
	snapshot, err := t.snapshotAt(ctx, when)
	if err != nil {
		return nil, err
	}
	past := &openTable{tx: t.tx, name: t.name, log: t.log, snapshot: snapshot, present: t.snapshot}
	return past, past.describe()
}

// Pin implements catalog.PinnedTable.
func (t *openTable) Pin() (catalog.Pin, string) {
	switch {
	case t.present == nil && t.snapshot != t.committed:
		return catalog.Pin{}, "it has uncommitted writes"
	case t.present != nil && t.snapshot.Metadata.SchemaString != t.present.Metadata.SchemaString:
		return catalog.Pin{}, "its columns have changed since that version"
	}
	return catalog.Pin{Version: t.snapshot.Version, Newest: t.present == nil, Lineage: t.snapshot.Metadata.ID}, ""
}

func (t *openTable) snapshotAt(ctx context.Context, when plan.AsOf) (*deltalog.Snapshot, error) {
	if err := t.requireCommitted(); err != nil {
		return nil, err
	}
	version := when.Version
	if when.Reference != "" {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the Delta table %s has no version %q", t.log.Root, when.Reference).
			WithDetail("Delta tables have numbered versions, and no branches or tags.")
	} else if when.Time != nil {
		timeline, err := t.log.Timeline(ctx, t.committed)
		if err == nil {
			version, err = timeline.VersionAt(ctx, *when.Time)
		}
		if err != nil {
			return nil, err
		}
	}
	if version == t.committed.Version {
		return t.committed, nil
	}
	return t.log.At(ctx, version)
}

func (t *openTable) requireCommitted() error {
	if t.committed == nil {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "the Delta table %s has no committed version yet", t.log.Root)
	}
	return nil
}
