package delta

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"strconv"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// FileCount is a number of data files, and their size.
type FileCount struct{ Files, Bytes int64 }

func countOf(files []*deltalog.Add) FileCount { return FileCount{int64(len(files)), sizeOf(files)} }

// Restoration is what Restore has done.
type Restoration struct{ After, Removed, Restored FileCount }

// Restore gives the table the rows and the definition of an earlier version, in a new one.
func (t *openTable) Restore(ctx context.Context, caller lake.Caller, when plan.AsOf) (*Restoration, error) {
	if err := t.begin(ctx, caller, true); err != nil {
		return nil, err
	} else if t.seen != nil {
		return nil, sqlerr.New(sqlerr.ActiveSQLTransaction, "RESTORE cannot follow other changes in a transaction")
	}
	old, err := t.snapshotAt(ctx, when)
	if err != nil {
		return nil, err
	}
	c := change{
		operation: operation{name: restoreOperation, parameters: map[string]string{"version": strconv.FormatInt(old.Version, 10)}},
		adds:      slices.DeleteFunc(slices.Clone(old.Files), t.snapshot.Has), removes: slices.DeleteFunc(slices.Clone(t.snapshot.Files), old.Has),
		metadata: restoredMetadata(old.Metadata, t.snapshot.Metadata), exclusive: true,
	}
	if err := t.allowRemoval(); err != nil && len(c.removes) > 0 {
		return nil, err
	}
	if _, err := old.Schema(); err != nil {
		return nil, err
	}
	if err := t.requireFiles(ctx, c.adds, old.Version); err != nil {
		return nil, err
	}
	r := &Restoration{countOf(old.Files), countOf(c.removes), countOf(c.adds)}
	c.metrics = map[string]int64{
		"tableSizeAfterRestore": r.After.Bytes, "numOfFilesAfterRestore": r.After.Files, "numRemovedFiles": r.Removed.Files,
		"numRestoredFiles": r.Restored.Files, "removedFilesSize": r.Removed.Bytes, "restoredFilesSize": r.Restored.Bytes,
	}
	t.apply(caller, c)
	return r, nil
}

// restoredMetadata returns nil if the definition stays.
func restoredMetadata(old, current *deltalog.Metadata) *deltalog.Metadata {
	m := old.Copy()
	m.ID = current.ID
	keepTimes(m, current)
	if highest := current.Configuration[deltalog.MaxColumnID]; highest != "" { // an id is never used twice
		m.Configuration[deltalog.MaxColumnID] = highest
	}
	keepIdentities(m, current)
	if reflect.DeepEqual(m, current.Copy()) {
		return nil
	}
	return m
}

// keepIdentities carries over how far each identity column has counted, so that no writer gives out a number twice.
func keepIdentities(restored, current *deltalog.Metadata) {
	const mark = "delta.identity.highWaterMark"
	columns := restored.Columns()
	for _, now := range current.Columns() {
		i := slices.IndexFunc(columns, func(c deltalog.Column) bool { return c.StoredName() == now.StoredName() })
		if i >= 0 && now.Metadata[mark] != nil && columns[i].Metadata[identityKey] != nil && !bytes.Equal(columns[i].Metadata[mark], now.Metadata[mark]) {
			columns[i].Metadata[mark] = now.Metadata[mark]
			restored.SetColumns(columns)
		}
	}
}

func (t *openTable) requireFiles(ctx context.Context, files []*deltalog.Add, version int64) error {
	present, listed := map[storage.Path]bool{}, map[storage.Path]bool{}
	require := func(file storage.Path, err error) error {
		if err == nil && !listed[file.Parent()] {
			var entries []storage.Entry
			entries, err = file.Parent().List(ctx, "")
			for _, e := range entries {
				present[file.Parent().Join(e.Name)] = true
			}
			listed[file.Parent()] = true
		}
		if err == nil && !present[file] {
			return sqlerr.New(sqlerr.UndefinedFile, "cannot restore version %d: %s is missing", version, file).WithHint("VACUUM may have removed it.")
		}
		return err
	}
	for _, f := range files {
		if err := require(f.Locate(t.log.Root)); err != nil {
			return err
		}
		if f.Vector == nil {
			continue
		}
		if file, hasFile, err := f.Vector.Locate(t.log.Root); hasFile {
			if err := require(file, err); err != nil {
				return err
			}
		}
	}
	return nil
}
