package registry

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	publicSchema   = "public"
	metadataFolder = "metadata"
	hintFile       = "version-hint.text"
	// databaseSuffix ends the folder of a namespace in the warehouse of a metastore.
	databaseSuffix = ".db"
)

// Folders is a catalog without a server: root/SCHEMA/TABLE, and root/TABLE in the schema public.
type Folders struct {
	root  storage.Path
	cache *tablemeta.Cache
	tree  opentable.Tree
}

// NewFolders contacts nothing.
func NewFolders(root storage.Path, cache *tablemeta.Cache) *Folders {
	return &Folders{root: root, cache: cache, tree: opentable.Tree{IsTable: isTable}}
}

func isTable(ctx context.Context, folder storage.Path) (bool, error) {
	metadata := folder.Join(metadataFolder)
	if used, err := metadata.Holds(ctx, ""); !used {
		return false, err
	}
	if hinted, err := metadata.Holds(ctx, hintFile); hinted || err != nil {
		return hinted, err
	}
	entries, err := metadata.List(ctx, "")
	return len(versionsIn(entries)) > 0, err
}

func (f *Folders) Close()                 { f.root.Close() }
func (*Folders) DefaultNamespace() string { return publicSchema }

func (f *Folders) Namespaces(ctx context.Context) ([]string, error) {
	_, names, err := f.tree.Survey(ctx, f.root, 10*time.Second)
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, databaseSuffix)
	}
	return append(names, publicSchema), err
}

// folders returns those that hold the tables of a schema. New tables go in the first.
func (f *Folders) folders(namespace string) []storage.Path {
	if !opentable.IsFolderName(namespace) {
		return nil
	}
	folders := []storage.Path{f.root.Join(namespace), f.root.Join(namespace + databaseSuffix)}
	if namespace == publicSchema {
		folders = append(folders, f.root)
	}
	return folders
}

func (f *Folders) Tables(ctx context.Context, namespace string) (all []string, _ error) {
	for _, folder := range f.folders(namespace) {
		names, _, err := f.tree.Survey(ctx, folder, 0)
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	return all, nil
}

// find returns a table's folder and metadata files, which are none if there is no such table.
func (f *Folders) find(ctx context.Context, name Name) (folder storage.Path, _ listing, _ error) {
	for _, parent := range f.folders(name.Namespace) {
		if folder = parent.Join(name.Table); opentable.IsFolderName(name.Table) {
			if found, err := list(ctx, folder.Join(metadataFolder)); err != nil || len(found.versions) > 0 {
				return folder, found, err
			}
		}
	}
	return folder, listing{}, nil
}

func (f *Folders) Load(ctx context.Context, name Name) (*tablemeta.State, error) {
	_, found, err := f.find(ctx, name)
	if err != nil || len(found.versions) == 0 {
		return nil, err
	}
	return found.load(ctx, f.cache)
}

// OpenFolder reads a table by its location alone.
func (s Site) OpenFolder(ctx context.Context, location string) (*tablemeta.State, error) {
	folder, err := s.Stores.Resolve(location)
	if err != nil {
		return nil, err
	}
	found, err := list(ctx, folder.Join(metadataFolder))
	if err == nil && len(found.versions) == 0 {
		err = sqlerr.New(sqlerr.UndefinedFile, "there is no Iceberg table at %s", folder)
	}
	if err != nil {
		return nil, err
	}
	return found.load(ctx, s.Cache)
}

func (*Folders) CheckName(name string) error {
	if !opentable.IsFolderName(name) || strings.HasSuffix(name, databaseSuffix) {
		return sqlerr.New(sqlerr.InvalidName, "%q cannot be the name of a folder", name).
			WithDetail("The schemas and tables of this catalog are folders. Their names have no slash, no dot at the start and no .db at the end.")
	}
	return nil
}

func (f *Folders) CreateNamespace(ctx context.Context, namespace string) error {
	f.tree.Forget()
	folder := f.root.Join(namespace)
	if taken, err := isTable(ctx, folder); err != nil {
		return err
	} else if taken {
		return sqlerr.New(sqlerr.DuplicateFile, "the folder %s is a table of the schema public", folder)
	}
	return folder.MakeFolder(ctx)
}

// CheckDropNamespace says why a namespace could not go even without its tables.
func (f *Folders) CheckDropNamespace(ctx context.Context, namespace string) error {
	if namespace == publicSchema {
		return sqlerr.Unsupported("dropping the schema public of an Iceberg catalog")
	}
	for _, folder := range f.folders(namespace) {
		if foreign, err := opentable.ForeignEntry(ctx, folder, metadataFolder); err != nil {
			return err
		} else if foreign != "" {
			return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop schema %s because other objects depend on it", namespace).
				WithDetail("Its folder holds %s, which is no Iceberg table.", foreign)
		}
	}
	return nil
}

func (f *Folders) DropNamespace(ctx context.Context, namespace string) error {
	if tables, err := f.Tables(ctx, namespace); err != nil {
		return err
	} else if len(tables) > 0 {
		return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop schema %s because table %s has been created in it", namespace, tables[0])
	}
	err := f.CheckDropNamespace(ctx, namespace)
	for _, folder := range f.folders(namespace) {
		if err == nil {
			err = folder.RemoveAll(ctx)
		}
	}
	return err
}

func (f *Folders) Stage(ctx context.Context, name Name, d Definition) (*tablemeta.State, error) {
	folder := f.root.Join(name.Namespace).Join(name.Table)
	if d.Location != "" && lakepath.Canonical(d.Location) != lakepath.Canonical(folder.String()) {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the location of this table must be %s", folder).
			WithDetail("This catalog finds its tables by their folders.")
	}
	// DROP would delete other people's files. What a crash has left of ours is known by its names.
	entries, err := folder.Walk(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(entries, func(e storage.Entry) bool {
		return !e.Folder && e.Name[0] != '.' && !strings.HasPrefix(e.Name, metadataFolder+"/") && !strings.HasPrefix(path.Base(e.Name), DataPrefix)
	}) {
		return nil, sqlerr.New(sqlerr.DuplicateFile, "the folder %s is not empty, and is no Iceberg table", folder)
	}
	m, err := d.metadata(folder.String())
	if err != nil {
		return nil, err
	}
	return f.cache.Found(m, folder), nil
}

// DataPrefix starts the names of the data files and delete files that the gateway writes.
const DataPrefix = "pgweir-"

func (f *Folders) Commit(ctx context.Context, _ Name, base *tablemeta.State, updates []icetable.Update) error {
	next, err := successorOf(base, updates)
	if err != nil {
		return err
	}
	version, metadata := strconv.FormatInt(max(next.version, 1), 10), base.Folder.Join(metadataFolder)
	if base.File == "" { // without the hint, a crash would leave a table that cannot be written to
		if err := metadata.Join(hintFile).PutIfAbsent(ctx, []byte(version)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := metadata.Join("v"+version+next.suffix).PutIfAbsent(ctx, next.data); errors.Is(err, fs.ErrExist) {
		return ErrLost
	} else if err != nil {
		return err
	}
	hint(ctx, metadata, version)
	return nil
}

// hint records the latest version, without which the commit stands all the same. Some readers trust the hint blindly,
// so it is written again if it may have replaced a quicker writer's.
func hint(ctx context.Context, metadata storage.Path, version string) {
	if metadata.OnDisk() {
		_ = metadata.Join("." + hintFile + ".crc").Remove(ctx) // Hadoop would check the new hint against it
	}
	for range 4 {
		_ = metadata.Join(hintFile).Put(ctx, []byte(version))
		found, err := list(ctx, metadata)
		if err != nil || len(found.versions) == 0 {
			return
		}
		written := version
		if version = strconv.FormatInt(found.versions[len(found.versions)-1].number, 10); version == written {
			return
		}
	}
}

func (f *Folders) Drop(ctx context.Context, name Name) error {
	folder, found, err := f.find(ctx, name)
	if err != nil || len(found.versions) == 0 {
		return err
	} else if err := found.readOnly(); err != nil {
		return err
	}
	defer f.tree.Forget()
	if !folder.OnDisk() { // no reader may meet a table that lacks files
		if err := found.folder.RemoveAll(ctx); err != nil {
			return err
		}
	}
	return folder.RemoveAll(ctx)
}
