package backup

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Save puts a backup in a new private file, which gets its name only once it is whole and on disk.
func Save(from io.Reader, path string) (Summary, error) {
	if err := refuseExisting(path); err != nil {
		return Summary{}, err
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
		if err = refuseExisting(path); err == nil {
			err = os.Rename(draft.Name(), path)
		}
	}
	return summary, errors.Join(err, syncFolder(filepath.Dir(path)))
}

func refuseExisting(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and a backup replaces nothing", path)
	}
	return nil
}
