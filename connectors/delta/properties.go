package delta

import (
	"cmp"
	"context"
	"maps"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
)

var _ lake.Table = (*openTable)(nil)

// Folder returns the table's folder, with the means to reach it.
func (t *openTable) Folder() storage.Path { return t.log.Root }

// ColumnKey returns a column's physical name.
func (t *openTable) ColumnKey(ordinal int) string { return t.fields.Fields[ordinal].StoredName() }

// Committed reports whether other transactions see the table.
func (t *openTable) Committed() bool { return t.committed != nil }

// Identify tells files apart by their modification times too.
func (t *openTable) Identify(file *plan.DataFile) lake.FileID {
	add := file.Detail.(*deltalog.Add)
	return lake.FileID{Path: file.Path, Size: add.Size, Added: add.ModificationTime}
}

// Properties returns a copy of the table's properties. An earlier version has those of today.
func (t *openTable) Properties() map[string]string {
	return maps.Clone(cmp.Or(t.present, t.snapshot).Metadata.Configuration)
}

// SetProperties sets some of the table's properties and removes others, in its transaction. It checks none of Delta's own.
func (t *openTable) SetProperties(ctx context.Context, caller lake.Caller, set map[string]string, remove []string) error {
	if err := t.begin(ctx, caller, true); err != nil {
		return err
	}
	metadata := t.snapshot.Metadata.Copy()
	for _, key := range remove {
		delete(metadata.Configuration, key)
	}
	maps.Copy(metadata.Configuration, set)
	t.apply(caller, change{operation: operation{name: "SET TBLPROPERTIES"}, metadata: metadata})
	return nil
}
