package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pgweir/pgweir/store"
)

// unfinished is the folder in which a restore unpacks. It lies inside the data folder, which may be a mount point.
const unfinished = "restoring"

// RefuseUnfinished fails for a data folder in which a restore is under way, or was killed.
func RefuseUnfinished(dir string) error {
	if _, err := os.Lstat(filepath.Join(dir, unfinished)); err == nil {
		return fmt.Errorf("a restore into %s has not finished; if it was stopped, empty the folder and restore again", dir)
	}
	return nil
}

// Restore unpacks a backup into a folder that is empty or missing. Nothing is put in place unless all of it is sound.
func Restore(from io.Reader, dir string) (Summary, error) {
	if err := errors.Join(RefuseUnfinished(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return Summary{}, err
	}
	stage := filepath.Join(dir, unfinished)
	if err := requireEmpty(dir); err != nil {
		return Summary{}, err
	} else if err := os.Mkdir(stage, 0o700); err != nil {
		return Summary{}, err
	}
	summary, err := unpack(from, stage)
	if err == nil {
		err = requireEmpty(dir) // a gateway may have started just before there was a stage
	}
	if err != nil {
		return summary, errors.Join(err, os.RemoveAll(stage))
	}
	entries, err := os.ReadDir(stage)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = os.Rename(filepath.Join(stage, entries[i].Name()), filepath.Join(dir, entries[i].Name()))
	}
	if err != nil {
		return summary, err
	}
	return summary, errors.Join(syncFolder(dir), os.Remove(stage), syncFolder(dir), syncFolder(filepath.Dir(dir)))
}

func requireEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); name != unfinished && name != "lost+found" {
			return fmt.Errorf("%s is not empty: it has %s; restore into another folder, or stop its gateway and move it aside", dir, name)
		}
	}
	return err
}

func unpack(from io.Reader, stage string) (Summary, error) {
	summary, err := read(from, func(f file, content io.Reader) error {
		path := filepath.Join(stage, f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(target, content)
		return errors.Join(err, os.Chtimes(path, f.modified, f.modified), target.Sync(), target.Close())
	})
	if err != nil {
		return summary, err
	}
	state, err := store.Open(stage) // which checks its format
	if err != nil {
		return summary, err
	}
	return summary, errors.Join(state.Close(), filepath.WalkDir(stage, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			return syncFolder(path)
		}
		return err
	}))
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
