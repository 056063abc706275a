package files

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// locationOption names a declared table's file or folder.
const locationOption = "location"

// view finds tables: those that are declared, and then those that the files' names give.
type view struct {
	*mount
	declared declared.Tables
}

// Namespaces lists each folder of the root, since nothing tells a folder of tables from one of a table's parts.
func (v view) Namespaces(ctx context.Context) ([]string, error) {
	entries, err := v.root.List(ctx, "")
	if len(entries) == 0 && err == nil && v.root.OnDisk() {
		err = requireFolder(v.root)
	}
	names := []string{rootNamespace}
	for _, e := range entries {
		if e.Folder && tableName(e) != "" && e.Name != rootNamespace {
			names = append(names, e.Name)
		}
	}
	return names, err
}

// entries returns what lies in a namespace. The folder of one table holds nothing.
func (v view) entries(ctx context.Context, namespace string) (storage.Path, []storage.Entry, error) {
	folder := v.root
	if namespace != rootNamespace {
		if folder = v.root.Join(namespace); !lakepath.IsName(namespace) || lakepath.IsHidden(namespace) || v.requireInside(folder) != nil {
			return folder, nil, nil
		}
	}
	entries, err := folder.List(ctx, "")
	if namespace != rootNamespace && slices.ContainsFunc(entries, func(e storage.Entry) bool {
		return e.Folder && (strings.Contains(e.Name, "=") || e.Name == "_delta_log" || e.Name == "metadata") || strings.HasPrefix(e.Name, "part-")
	}) {
		entries = nil
	}
	return folder, entries, err
}

func (v view) Tables(ctx context.Context, namespace string) ([]string, error) {
	_, entries, err := v.entries(ctx, namespace)
	var names []string
	uses := map[string]int{}
	for _, e := range entries {
		uses[tableName(e)]++
	}
	for _, e := range entries {
		if name := tableName(e); name != "" && uses[name] > 1 {
			names = append(names, e.Name)
		} else if name != "" {
			names = append(names, name)
		}
	}
	return v.declared.Names(namespace, names), err
}

// locate finds a table's file or folder, or returns nil. A name is only compared with those of a listing, and so leads nowhere else.
func (v view) locate(ctx context.Context, name plan.TableName, location string) (*dataFile, error) {
	if location != "" {
		return v.locatePath(ctx, location)
	}
	folder, entries, err := v.entries(ctx, name.Namespace)
	var found []storage.Entry
	for _, e := range entries {
		if own := tableName(e); own != "" && e.Name == name.Table {
			return &dataFile{Entry: e, path: folder.Join(e.Name)}, nil
		} else if own != "" && own == name.Table {
			found = append(found, e)
		}
	}
	if len(found) > 1 {
		return nil, sqlerr.New(sqlerr.AmbiguousAlias, "table %q may be %s or %s", name.Table, found[0].Name, found[1].Name).
			WithHint(`Use a file's whole name, as in "%s".`, found[0].Name)
	} else if len(found) == 0 {
		return nil, err
	}
	return &dataFile{Entry: found[0], path: folder.Join(found[0].Name)}, nil
}

func (v view) locatePath(ctx context.Context, location string) (*dataFile, error) {
	target, err := v.root.Resolve(location)
	if err != nil || target == v.root {
		return &dataFile{Entry: storage.Entry{Folder: true}, path: target}, err
	} else if err := v.requireInside(target); err != nil {
		return nil, err
	}
	siblings, err := target.Parent().List(ctx, "")
	for _, e := range siblings {
		if target.Parent().Join(e.Name) == target {
			return &dataFile{Entry: e, path: target}, nil
		}
	}
	return nil, cmp.Or(err, error(sqlerr.New(sqlerr.UndefinedFile, "there is no file or folder %s", target)))
}

func (v view) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	full := plan.TableName{Catalog: v.name, Namespace: namespace, Table: name}
	declaration, err := v.declared.Find(full)
	var t *table
	if err == nil {
		t, err = v.open(ctx, full, cmp.Or(declaration, &declared.Table{}))
	}
	if t == nil && err == nil && declaration != nil {
		err = sqlerr.New(sqlerr.UndefinedFile, "the files of table %s are gone", full)
	}
	if err != nil {
		return nil, catalog.Unreadable(full, err)
	} else if t == nil {
		return nil, nil
	}
	return t, nil
}

// open returns nil if the table has no files.
func (v view) open(ctx context.Context, name plan.TableName, d *declared.Table) (*table, error) {
	chosen, err := v.defaults.with(d.Options, func(key, problem string) error { return declared.InvalidOption(key, problem) })
	if err != nil {
		return nil, err
	}
	top, err := v.locate(ctx, name, d.Options[locationOption])
	if top == nil || err != nil {
		return nil, err
	}
	t := &table{mount: v.mount, settings: chosen, full: name, inferred: len(d.Columns) == 0}
	if t.files, err = v.gather(ctx, top, chosen); err != nil {
		return nil, err
	}
	return t, t.describe(ctx, d.Columns)
}

func (t transaction) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) (int64, error) {
	if s, ok := statement.(*ddl.CreateTable); ok {
		return 0, t.declare(ctx, s)
	} else if s, ok := statement.(*ddl.Drop); ok && s.Kind == ddl.Table {
		return 0, t.declared.Drop(work, s, func(name plan.TableName) error {
			if found, err := t.locate(ctx, name, ""); found == nil {
				return err
			}
			return sqlerr.Unsupported("dropping the files of %q", name.Table).WithDetail("DROP TABLE removes only what CREATE TABLE has declared, and never a file.")
		})
	}
	return 0, sqlerr.Unsupported("%s in a catalog of type %s", statement.Tag(), typeName)
}

func (v view) declare(ctx context.Context, s *ddl.CreateTable) error {
	keys := []string{locationOption}
	for _, o := range readOptions {
		keys = append(keys, o.key)
	}
	declaration, err := declared.Of(s, typeName, keys)
	if err != nil {
		return err
	}
	if t, err := v.open(ctx, s.Name, declaration); err != nil {
		return err
	} else if t == nil {
		return sqlerr.Unsupported("creating files in a catalog of type %s", typeName).
			WithHint("To declare a table over files that exist, name them by WITH (location = '…').")
	}
	return v.declared.Add(s.Name, declaration)
}
