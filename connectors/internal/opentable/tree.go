package opentable

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

// Tree finds the tables of a catalog that is only folders.
type Tree struct {
	IsTable func(context.Context, storage.Path) (bool, error)
	// sighted has the time.Time at which a storage.Path was last seen to be a table.
	sighted sync.Map
}

// Forget makes the next Survey ask every folder.
func (t *Tree) Forget() { t.sighted.Clear() }

// IsFolderName reports whether a schema or a table can have this name.
func IsFolderName(name string) bool {
	return lakepath.IsName(name) && name[0] != '.' && name != "_delta_log"
}

// Survey sorts the visible folders in a folder into tables and others. A table that was seen within trusted is not
// asked again, since each statement lists the schemas.
func (t *Tree) Survey(ctx context.Context, folder storage.Path, trusted time.Duration) (tables, others []string, _ error) {
	entries, err := folder.List(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	entries = slices.DeleteFunc(entries, func(e storage.Entry) bool { return !e.Folder || !IsFolderName(e.Name) })
	isTable, isFolder := make([]bool, len(entries)), make([]bool, len(entries))
	var probes errgroup.Group
	probes.SetLimit(16)
	for i, e := range entries {
		path := folder.Join(e.Name)
		if seen, ok := t.sighted.Load(path); ok && time.Since(seen.(time.Time)) < trusted {
			isTable[i] = true
			continue
		}
		probes.Go(func() (err error) {
			if isTable[i], err = t.IsTable(ctx, path); isTable[i] {
				t.sighted.Store(path, time.Now())
			} else {
				t.sighted.Delete(path)
			}
			if isFolder[i] = path.OnDisk(); !isTable[i] && !isFolder[i] && err == nil { // some servers list folders that are gone
				isFolder[i], err = path.Holds(ctx, "")
			}
			if path.OnDisk() && errors.Is(err, fs.ErrPermission) { // such as lost+found
				isFolder[i], err = false, nil
			}
			return err
		})
	}
	err = probes.Wait()
	for i, e := range entries {
		if isTable[i] {
			tables = append(tables, e.Name)
		} else if isFolder[i] {
			others = append(others, e.Name)
		}
	}
	return tables, others, err
}

// ForeignEntry names something in a schema's folder that is not the catalog's to delete, if there is any.
// own is an entry that the folder of every table has.
func ForeignEntry(ctx context.Context, folder storage.Path, own string) (string, error) {
	entries, err := folder.List(ctx, "")
	for _, e := range entries {
		if e.Name[0] == '.' {
			continue
		}
		if ours, err := folder.Join(e.Name).Holds(ctx, own); err != nil || !e.Folder {
			return e.Name, err
		} else if ours {
			continue
		}
		if used, err := folder.Join(e.Name).Holds(ctx, ""); err != nil || used {
			return e.Name, err
		}
	}
	return "", err
}
