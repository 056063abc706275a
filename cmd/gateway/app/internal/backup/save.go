package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Save puts a backup in a new private file, which gets its name only once it is whole and on disk.
func Save(from io.Reader, path string) (Summary, error) {
	if _, err := os.Lstat(path); err == nil { // which only spares the copying
		return Summary{}, taken(path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.part")
	if err != nil {
		return Summary{}, err
	}
	defer os.Remove(draft.Name())
	summary, err := Check(io.TeeReader(from, draft))
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return summary, err
	}
	// Unlike a rename, a link fails if the name has been taken meanwhile. Not every file system has links.
	if os.Link(draft.Name(), path) != nil {
		err = renameToNew(draft.Name(), path)
	}
	return summary, errors.Join(err, syncFolder(filepath.Dir(path)))
}

// renameToNew first takes the name with an empty file, so that the rename can replace nothing but that.
func renameToNew(draft, path string) error {
	holder, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return taken(path)
	} else if err != nil {
		return err
	}
	if err = holder.Close(); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func taken(path string) error { return fmt.Errorf("%s exists, and a backup replaces nothing", path) }
