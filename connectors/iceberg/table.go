package iceberg

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// openTable is an Iceberg table as one statement sees it. Its methods that change it may return catalog.ErrStale.
// The Path of a data file is the one that its manifest records.
type openTable struct {
	seal.Mark
	// tx is nil for a table that can only be read.
	tx   *transaction
	name plan.TableName
	// snapshot is committed, which is nil for a new table, with the draft that was seen.
	snapshot  *tablemeta.Snapshot
	committed *tablemeta.State
	seen      *draft

	schema func() *plan.Schema
	// unmet says why rows cannot be added, once schema has been called.
	unmet error
}

var _ lake.Table = (*openTable)(nil)

func (t *openTable) showing(snapshot *tablemeta.Snapshot) *openTable {
	t.snapshot, t.schema = snapshot, sync.OnceValue(func() *plan.Schema {
		schema := &plan.Schema{Rows: snapshot.Rows()}
		for i, f := range snapshot.Schema.Fields {
			c := plan.TableColumn{Name: f.Name, Type: f.Type.SQL(), NotNull: f.Required}
			var err error
			c.Default, err = defaultOf(&f, snapshot.Schema.Source.Field(i).WriteDefault)
			schema.Columns, t.unmet = append(schema.Columns, c), cmp.Or(t.unmet, err)
		}
		return schema
	})
	return t
}

// defaultOf spells a write default in SQL.
func defaultOf(f *tablefile.Field, recorded any) (string, error) {
	stored, err := tablemeta.DefaultOf(f, recorded)
	if stored == nil {
		return "", err
	}
	value, err := f.Type.ToSQL(stored)
	if err != nil {
		return "", err
	}
	text := f.Type.SQL().Codec().AppendText(nil, value, types.DefaultFormat())
	return "'" + strings.ReplaceAll(string(text), "'", "''") + "'", nil
}

func (t *openTable) Name() plan.TableName { return t.name }
func (t *openTable) Schema() *plan.Schema { return t.schema() }

// Folder returns the table's folder, with the means to reach it.
func (t *openTable) Folder() storage.Path { return t.snapshot.State.Folder }

// Location returns the URL of the table's folder.
func (t *openTable) Location() string { return t.Folder().String() }

// Properties returns a copy of the table's properties.
func (t *openTable) Properties() map[string]string { return tablemeta.PropertiesOf(t.snapshot.State) }

// ColumnKey returns a column's field id.
func (t *openTable) ColumnKey(ordinal int) string {
	return strconv.Itoa(t.snapshot.Schema.Fields[ordinal].ID)
}

// Committed reports whether other transactions see the table.
func (t *openTable) Committed() bool { return t.committed != nil }

// Identify tells files apart by their data sequence numbers too.
func (t *openTable) Identify(file *plan.DataFile) lake.FileID {
	f := file.Detail.(*tablemeta.File)
	return lake.FileID{Path: file.Path, Size: f.File.FileSizeBytes(), Added: f.Sequence()}
}

func (t *openTable) Files(ctx context.Context) ([]*plan.DataFile, error) {
	return t.snapshot.Files(ctx)
}

func (t *openTable) Deleted(ctx context.Context, file *plan.DataFile) (*roaring64.Bitmap, error) {
	return t.snapshot.Deleted(ctx, file.Detail.(*tablemeta.File))
}

func (t *openTable) ReadFile(ctx context.Context, file *plan.DataFile, ordinals []int) (batch.Reader, error) {
	return t.ReadParts(ctx, file, ordinals, nil)
}

func (t *openTable) ReadParts(ctx context.Context, file *plan.DataFile, ordinals []int, wanted func([]plan.Bounds) bool) (catalog.PartReader, error) {
	schema := t.snapshot.Schema
	for _, i := range ordinals {
		if kind := schema.Opaque[i]; kind != "" {
			return nil, sqlerr.Unsupported("reading column %q, which holds the Iceberg type %s,", schema.Fields[i].Name, kind)
		}
	}
	opened, fields, err := t.open(ctx, file.Detail.(*tablemeta.File))
	if err != nil {
		return nil, err
	}
	return opened.Batches(ctx, fields, ordinals, wanted), nil
}

func (t *openTable) open(ctx context.Context, f *tablemeta.File) (*tablefile.File, []tablefile.Field, error) {
	fields, err := f.Complete(t.snapshot.Schema.Fields)
	if err != nil {
		return nil, nil, err
	}
	opened, err := t.snapshot.Open(ctx, f.Entry)
	return opened, fields, err
}

// AsOf returns a snapshot, a branch or a tag, for reading.
func (t *openTable) AsOf(_ context.Context, when plan.AsOf) (plan.Table, error) {
	if t.committed == nil {
		return nil, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "the Iceberg table %s has no committed version yet", t.name)
	}
	snapshot, err := t.committed.AsOf(when)
	if err != nil {
		return nil, err
	}
	return (&openTable{name: t.name, committed: t.committed}).showing(snapshot), nil
}

// Pin implements catalog.PinnedTable. A snapshot that is asked for by its id comes with the schema of its time.
func (t *openTable) Pin() (catalog.Pin, string) {
	switch source, schema := t.snapshot.Source, t.snapshot.Schema.Source.ID; {
	case t.committed == nil || t.seen != nil && t.seen.name == nameOf(t.name):
		return catalog.Pin{}, "it has uncommitted writes"
	case source == nil:
		return catalog.Pin{}, "it has no snapshot"
	case source.SchemaID == nil || *source.SchemaID != schema || schema != t.committed.CurrentSchema().ID:
		return catalog.Pin{}, "its columns have changed since its snapshot"
	default:
		return catalog.Pin{Version: source.SnapshotID}, ""
	}
}
