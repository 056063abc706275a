// Package storage reads and writes the files of a lake, on local disk or in S3. It is for a plugin whose tables are files,
// and for an extension that keeps files of its own beside a lake.Table.
package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Path names a file or a folder below the root that Open was given. It is comparable.
// An error for a missing file is fs.ErrNotExist, and one for a file in the way is fs.ErrExist.
type Path struct {
	store *store
	// name is absolute and clean. In S3 it starts at the bucket's top.
	name string
}

type store struct {
	backend
	// origin is "file://" or "s3://bucket".
	origin, root string
	catalog      string
}

// backend is a kind of storage. Names are those of Path.
type backend interface {
	read(ctx context.Context, name string) ([]byte, error)
	open(ctx context.Context, name, version string) (File, error)
	list(ctx context.Context, name, after string) ([]Entry, error)
	holds(ctx context.Context, name, prefix string) (bool, error)
	walk(ctx context.Context, name string) ([]Entry, error)
	put(ctx context.Context, name string, data []byte, replace bool) error
	create(ctx context.Context, name string) (upload, error)
	makeFolder(ctx context.Context, name string) error
	remove(ctx context.Context, name string) error
	removeFolder(ctx context.Context, name string) error
	removeAll(ctx context.Context, name string) error
	close()
}

// Entry is a file or a folder in a listing.
type Entry struct {
	// Name is relative to the listed folder.
	Name     string
	Folder   bool
	Size     int64
	Modified time.Time
	// Version changes when the file's content does.
	Version string
}

// File is a file that is open for reading.
type File interface {
	io.ReaderAt
	io.Seeker
	io.Closer
}

// String returns the URL, which is not percent-encoded.
func (p Path) String() string { return p.store.origin + p.name }

// OnDisk reports whether p is local.
func (p Path) OnDisk() bool { return p.store.origin == "file://" }

// Close frees what Open took, for every path below the same root.
func (p Path) Close() { p.store.close() }

// Parent returns the folder that holds p. The root is its own parent.
func (p Path) Parent() Path {
	if p.name != p.store.root {
		p.name = path.Dir(p.name)
	}
	return p
}

// Join returns a path below p. It cannot lead upwards, whatever the name.
func (p Path) Join(name string) Path { return Path{p.store, path.Join(p.name, path.Clean("/"+name))} }

// Resolve follows a relative path, an absolute one or a URL, none of them percent-encoded.
// One that leaves the root is an error 42501.
func (p Path) Resolve(reference string) (Path, error) {
	origin, name := lakepath.Split(reference)
	if origin == "" && !path.IsAbs(name) {
		name = p.name + "/" + name
	}
	target := Path{p.store, path.Clean(name)}
	if _, inside := target.Below(Path{p.store, p.store.root}); !inside || origin != "" && origin != p.store.origin {
		return Path{}, sqlerr.New(sqlerr.InsufficientPrivilege, "%q lies outside %s", reference, p.store.origin+p.store.root)
	}
	return target, nil
}

// Below returns p's name relative to a folder, if that holds p or is p.
func (p Path) Below(folder Path) (string, bool) {
	rest, ok := strings.CutPrefix(p.name+"/", strings.TrimSuffix(folder.name, "/")+"/")
	return strings.TrimSuffix(rest, "/"), ok && p.store.origin == folder.store.origin
}

// Read returns a whole file.
func (p Path) Read(ctx context.Context) ([]byte, error) {
	data, err := p.store.read(ctx, p.name)
	return data, p.failure(ctx, "read", err)
}

// Open opens a file that never changes while its version stays. One in S3 is read through the cache.
func (p Path) Open(ctx context.Context, version string) (File, error) {
	file, err := p.store.open(ctx, p.name, version)
	return file, p.failure(ctx, "open", err)
}

// List returns a folder's entries in the order of their names, from the first above after. A missing folder is empty.
func (p Path) List(ctx context.Context, after string) ([]Entry, error) {
	entries, err := p.store.list(ctx, p.name, after)
	return entries, p.failure(ctx, "list", err)
}

// Holds reports whether a folder has an entry whose name starts with prefix.
func (p Path) Holds(ctx context.Context, prefix string) (bool, error) {
	found, err := p.store.holds(ctx, p.name, prefix)
	return found, p.failure(ctx, "list", err)
}

// Walk returns all that lies below a folder, each folder before its content. It leaves out symbolic links,
// and in S3 the folders.
func (p Path) Walk(ctx context.Context) ([]Entry, error) {
	entries, err := p.store.walk(ctx, p.name)
	return entries, p.failure(ctx, "list", err)
}

// PutIfAbsent makes a file appear whole and durable, or fails with fs.ErrExist.
func (p Path) PutIfAbsent(ctx context.Context, data []byte) error {
	return p.failure(ctx, "write", p.store.put(ctx, p.name, data, false))
}

// Put is PutIfAbsent that replaces a file.
func (p Path) Put(ctx context.Context, data []byte) error {
	return p.failure(ctx, "write", p.store.put(ctx, p.name, data, true))
}

// MakeFolder makes a folder that is listed while it is empty.
func (p Path) MakeFolder(ctx context.Context) error {
	return p.failure(ctx, "create", p.store.makeFolder(ctx, p.name))
}

// Remove deletes a file, if it is there.
func (p Path) Remove(ctx context.Context) error {
	return p.failure(ctx, "remove", p.store.remove(ctx, p.name))
}

// RemoveIfEmpty deletes a folder on disk that holds nothing.
func (p Path) RemoveIfEmpty(ctx context.Context) {
	_ = p.store.removeFolder(ctx, p.name) // it is in use, or gone
}

// RemoveAll deletes a folder with its content: on disk at once, and in S3 file by file.
func (p Path) RemoveAll(ctx context.Context) error {
	return p.failure(ctx, "remove", p.store.removeAll(ctx, p.name))
}

// failure names the file, and gives the error its SQLSTATE.
func (p Path) failure(ctx context.Context, verb string, err error) error {
	if err == nil {
		return nil
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		err = onDisk.Err
	}
	code := sqlerr.From(sqlerr.FileError(verb, err)).Code
	switch {
	case errors.Is(err, fs.ErrNotExist):
		code = sqlerr.UndefinedFile
	case errors.Is(err, fs.ErrExist):
		code = sqlerr.DuplicateFile
	case errors.Is(err, fs.ErrPermission):
		code = sqlerr.InsufficientPrivilege
	case errors.Is(err, errUnreachable):
		return sqlerr.New(sqlerr.ConnectionFailure, `could not %s %s of catalog "%s": %w`, verb, p, p.store.catalog, err)
	}
	return sqlerr.New(code, "could not %s %s: %w", verb, p, err)
}
