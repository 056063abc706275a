// Package backup copies a data folder as it is at one instant, and restores it. docs/operations.md has the format.
package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/store"
)

// Source is an open data folder.
type Source struct {
	Dir   string
	Store *store.Store
	// Contents are the files and folders to take beside the store's own file, if they exist. Secrets are further ones.
	Contents, Secrets []string
	Pauses            []extensions.Pause
	// Scratch is a folder on the same file system.
	Scratch string
}

// Snapshot is a folder of hard links to a data folder's files, which keep those from going away. It is what a crash at
// its instant would have left, so it may have files that nothing names.
type Snapshot struct {
	dir   string
	files []file
}

// file has the size and the time that it had at the instant. One that was being written grows after that.
type file struct {
	name     string
	size     int64
	modified time.Time
}

// Snapshot makes commits wait while it links the files.
func (s Source) Snapshot(withSecrets bool) (_ *Snapshot, err error) {
	snap := &Snapshot{}
	if snap.dir, err = os.MkdirTemp(s.Scratch, "backup"); err != nil {
		return nil, err
	}
	names := s.Contents
	if withSecrets {
		names = slices.Concat(s.Secrets, names)
	}
	if err := snap.fill(s, names); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot take a snapshot of the data folder: %w", err), snap.Close())
	}
	return snap, nil
}

func (snap *Snapshot) fill(s Source, names []string) error {
	state, err := os.Create(filepath.Join(snap.dir, store.FileName))
	if err != nil {
		return err
	}
	defer state.Close()
	// Extensions pause first: one that is in the middle of a change may still need the store.
	var resumes []func()
	resume := sync.OnceFunc(func() {
		for _, resume := range resumes {
			resume()
		}
	})
	defer resume()
	for _, pause := range s.Pauses {
		resumes = append(resumes, pause())
	}
	err = s.Store.Snapshot(state, func() (err error) {
		defer resume()
		for i := 0; i < len(names) && err == nil; i++ {
			err = snap.take(s.Dir, names[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	size, err := state.Seek(0, io.SeekCurrent)
	snap.files = append(snap.files, file{store.FileName, size, time.Now()})
	return err
}

// take adds a file, or a folder's files. It follows symbolic links, since a folder may have been moved to a larger disk.
// Only a file that no commit names can vanish meanwhile.
func (snap *Snapshot) take(dir, name string) error {
	from, to := filepath.Join(dir, name), filepath.Join(snap.dir, name)
	info, err := os.Stat(from)
	if err == nil && info.IsDir() {
		var entries []os.DirEntry
		if entries, err = os.ReadDir(from); err == nil {
			err = os.Mkdir(to, 0o700)
		}
		for i := 0; i < len(entries) && err == nil; i++ {
			err = snap.take(dir, filepath.Join(name, entries[i].Name()))
		}
	} else if err == nil && info.Mode().IsRegular() {
		if err = linkOrCopy(from, to); err == nil {
			snap.files = append(snap.files, file{name, info.Size(), info.ModTime()})
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func linkOrCopy(from, to string) error {
	if link, err := os.Lstat(from); err == nil && link.Mode().IsRegular() && os.Link(from, to) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// Close removes the links.
func (snap *Snapshot) Close() error { return os.RemoveAll(snap.dir) }
