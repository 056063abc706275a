package delta

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// VacuumOptions says what Vacuum deletes.
type VacuumOptions struct {
	// Retain is nil for the table's own retention. A shorter one needs Unchecked.
	Retain    *time.Duration
	Unchecked bool
	// Lite deletes only files that the log has removed.
	Lite   bool
	DryRun bool
}

// Vacuum deletes the files that no version within the retention needs, and returns their URLs. No rollback undoes that.
func (t *openTable) Vacuum(ctx context.Context, o VacuumOptions) (urls []string, _ error) {
	// A listed file is one of a transaction that is found active next, or else of one that the snapshot after that has.
	root := t.log.Root
	entries, err := root.Walk(ctx)
	if err != nil {
		return nil, err
	}
	v := &vacuum{root: root, schema: t.fields, needed: map[string]bool{}, neededNames: map[string]bool{}, removed: map[string]bool{}}
	for _, writer := range t.tx.lake.writers.Active(root) {
		v.active = append(v.active, markOf(writer))
	}
	if err := v.readLog(ctx, t.log, o); err != nil {
		return nil, err
	}
	for _, e := range entries {
		if outer, _, nested := strings.Cut(e.Name+"/", "/"+deltalog.Folder+"/"); nested {
			v.tables = append(v.tables, outer+"/")
		}
	}
	v.tables = slices.Compact(v.tables)
	v.followLinks(entries)
	entries = slices.DeleteFunc(entries, func(e storage.Entry) bool { return v.spares(e) || o.Lite && !v.removed[e.Name] })
	var deletions errgroup.Group
	deletions.SetLimit(8)
	for _, e := range entries {
		if file := root.Join(e.Name); !e.Folder {
			if urls = append(urls, file.String()); !o.DryRun {
				deletions.Go(func() error { return file.Remove(ctx) })
			}
		}
	}
	err = deletions.Wait()
	for _, e := range slices.Backward(entries) {
		if e.Folder && !o.DryRun {
			root.Join(e.Name).RemoveIfEmpty(ctx)
		}
	}
	return urls, err
}

// vacuum knows what to spare. Paths are relative to the table.
type vacuum struct {
	root   storage.Path
	schema *deltalog.Schema
	cutoff time.Time
	// neededNames are the last parts of paths that seem to lie elsewhere, and yet may be another way to the same folder.
	needed, neededNames, removed map[string]bool
	// active are the marks of transactions, and tables the folders of other tables inside this one.
	active, tables []string
}

func (v *vacuum) readLog(ctx context.Context, log *deltalog.Log, o VacuumOptions) error {
	s, err := log.Latest(ctx)
	if err != nil {
		return err
	} else if s == nil {
		return noTableAt(v.root)
	} else if err := s.Protocol.CheckWrite(v.root.String()); err != nil {
		return err
	}
	retention, err := s.Metadata.Retention()
	if err != nil {
		return err
	}
	if o.Retain != nil && *o.Retain < retention && !o.Unchecked {
		return sqlerr.New(sqlerr.InvalidParameterValue, "a retention of %g hours is below the table's, which is %g hours", o.Retain.Hours(), retention.Hours()).
			WithDetail("Files that running queries, other writers or time travel need could be deleted.").
			WithHint("If none does, SET delta.retention_check = off.")
	} else if o.Retain != nil {
		retention = *o.Retain
	}
	v.cutoff = time.Now().Add(-retention)
	for _, f := range s.Files {
		if err := v.note(&f.File, v.needed); err != nil {
			return err
		}
	}
	for _, f := range s.Tombstones {
		set := v.removed
		if time.UnixMilli(f.DeletionTimestamp).After(v.cutoff) {
			set = v.needed
		}
		if err := v.note(&f.File, set); err != nil {
			return err
		}
	}
	return nil
}

// note adds a data file and its deletion vector to a set.
func (v *vacuum) note(f *deltalog.File, set map[string]bool) error {
	add := func(spelled string, located storage.Path, err error) {
		set[spelled] = true // in case its writer did not encode it
		if err == nil {
			if relative, inside := located.Below(v.root); inside {
				set[relative] = true
				return
			}
		}
		v.neededNames[path.Base(spelled)], v.neededNames[path.Base(deltalog.Unescape(spelled))] = true, true
	}
	located, err := f.Locate(v.root)
	if add(f.Path, located, err); f.Vector == nil {
		return nil
	}
	located, hasFile, err := f.Vector.Locate(v.root)
	if !hasFile {
		return err
	}
	add(f.Vector.PathOrInlineDv, located, err)
	return nil
}

// followLinks spares the needed files that the listing has by another path: behind a link, or in a folder whose name
// differs in case on a file system that ignores that.
func (v *vacuum) followLinks(listed []storage.Entry) {
	if !v.root.OnDisk() {
		return
	}
	unlisted := maps.Clone(v.needed)
	for _, e := range listed {
		delete(unlisted, e.Name)
	}
	for name := range unlisted {
		if target, err := filepath.EvalSymlinks(strings.TrimPrefix(v.root.Join(name).String(), "file://")); err == nil {
			v.neededNames[filepath.Base(target)] = true
		}
	}
}

func (v *vacuum) spares(e storage.Entry) bool {
	return v.needed[e.Name] || v.neededNames[path.Base(e.Name)] || e.Modified.After(v.cutoff) ||
		slices.ContainsFunc(strings.Split(e.Name, "/"), v.isHidden) ||
		slices.ContainsFunc(v.active, func(mark string) bool { return strings.Contains(e.Name, mark) }) ||
		slices.ContainsFunc(v.tables, func(folder string) bool { return strings.HasPrefix(e.Name+"/", folder) })
}

func (v *vacuum) isHidden(name string) bool {
	column, _, isPartition := deltalog.ParseFolder(name)
	if isPartition && slices.ContainsFunc(v.schema.Partition, func(i int) bool { return v.schema.Fields[i].StoredName() == column }) {
		return false
	}
	return lakepath.IsHidden(name) && name != "_change_data" && name != "_delta_index"
}
