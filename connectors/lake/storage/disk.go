package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// disk is the local file system. Other programs share its files, so only the umask limits their modes.
type disk struct{}

func (disk) close() {}

func (disk) read(_ context.Context, name string) ([]byte, error) { return os.ReadFile(name) }

func (disk) open(_ context.Context, name, _ string) (File, error) { return os.Open(name) }

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

func entryOf(name string, info fs.FileInfo) Entry {
	return Entry{Name: name, Folder: info.IsDir(), Size: info.Size(), Modified: info.ModTime(), Version: fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano())}
}

func (disk) list(_ context.Context, name, after string) (entries []Entry, _ error) {
	folder, err := os.Open(name)
	var names []string
	if err == nil {
		defer folder.Close()
		names, err = folder.Readdirnames(-1)
	}
	if isMissing(err) {
		return nil, nil
	}
	names = slices.DeleteFunc(names, func(n string) bool { return n <= after })
	slices.Sort(names)
	for _, child := range names {
		if info, err := os.Stat(filepath.Join(name, child)); err == nil {
			entries = append(entries, entryOf(child, info))
		} else if !isMissing(err) {
			return nil, err
		}
	}
	return entries, err
}

func (disk) holds(_ context.Context, name, prefix string) (bool, error) {
	folder, err := os.Open(name)
	if err == nil {
		defer folder.Close()
	}
	for err == nil {
		var names []string
		if names, err = folder.Readdirnames(16); slices.ContainsFunc(names, func(n string) bool { return strings.HasPrefix(n, prefix) }) {
			return true, nil
		}
	}
	if isMissing(err) || errors.Is(err, io.EOF) {
		return false, nil
	}
	return false, err
}

func (disk) walk(ctx context.Context, name string) (entries []Entry, _ error) {
	// The slash follows a link that is the folder itself.
	err := filepath.WalkDir(name+"/", func(found string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if isMissing(err) {
			return nil
		} else if err != nil {
			return err
		}
		if relative, _ := filepath.Rel(name, found); relative != "." && (info.IsDir() || info.Mode().IsRegular()) {
			entries = append(entries, entryOf(relative, info))
		}
		return ctx.Err()
	})
	return entries, err
}

func (d disk) put(ctx context.Context, name string, data []byte, replace bool) error {
	draft := filepath.Join(filepath.Dir(name), "."+rand.Text()+".tmp")
	upload, err := d.start(ctx, draft)
	if err != nil {
		return err
	}
	defer upload.Abort()
	if _, err := upload.Write(data); err != nil {
		return err
	}
	publish := os.Link // unlike a rename, it fails if the name is taken
	if replace {
		publish = os.Rename
	}
	if err := upload.Sync(); err != nil {
		return err
	}
	if err := publish(draft, name); err != nil {
		return errors.Unwrap(err)
	}
	return syncFolder(filepath.Dir(name))
}

func (d disk) create(ctx context.Context, name string) (upload, error) { return d.start(ctx, name) }

func (d disk) start(ctx context.Context, name string) (diskUpload, error) {
	const attempts = 4 // another writer may tidy the empty folder away
	for attempt := 1; ; attempt++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrNotExist) || attempt == attempts {
			return diskUpload{file}, err
		}
		if err := d.makeFolder(ctx, filepath.Dir(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return diskUpload{}, err
		}
	}
}

type diskUpload struct{ *os.File }

func (u diskUpload) Finish() error {
	if err := errors.Join(u.Sync(), u.Close()); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(u.Name()))
}

func (u diskUpload) Abort() {
	_ = u.Close() // nobody wants the file
	_ = os.Remove(u.Name())
}

func (d disk) makeFolder(ctx context.Context, name string) error {
	err := os.Mkdir(name, 0o777)
	if errors.Is(err, fs.ErrNotExist) {
		if err = d.makeFolder(ctx, filepath.Dir(name)); err == nil {
			err = os.Mkdir(name, 0o777)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(filepath.Dir(name))
}

func syncFolder(name string) error {
	folder, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

func (disk) remove(_ context.Context, name string) error {
	if err := syscall.Unlink(name); !isMissing(err) {
		return err
	}
	return nil
}

func (disk) removeFolder(_ context.Context, name string) error { return syscall.Rmdir(name) }

func (disk) removeAll(_ context.Context, name string) error {
	hidden := filepath.Join(filepath.Dir(name), ".dropped-"+rand.Text())
	if err := os.Rename(name, hidden); isMissing(err) {
		return nil
	} else if err != nil {
		return errors.Unwrap(err)
	}
	return errors.Join(syncFolder(filepath.Dir(name)), os.RemoveAll(hidden))
}
