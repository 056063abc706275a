package warehouse

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// folder holds the data files, and removes each once no reader can want it.
type folder struct {
	dir string

	mu sync.Mutex
	// epoch goes up whenever files are retired. readers counts the open views by the epoch in which they began.
	epoch   uint64
	readers map[uint64]int
	retired []retirement
}

// retirement is files that only views of earlier epochs can see.
type retirement struct {
	epoch uint64
	files []string
}

// path returns nothing for no name.
func (f *folder) path(name string) string {
	if name == "" {
		return ""
	}
	return filepath.Join(f.dir, name)
}

// sweep makes the folder, and removes what a crash has left in it.
func (f *folder) sweep(wanted map[string]bool) error {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return sqlerr.FileError("make the folder for data files", err)
	}
	entries, err := os.ReadDir(f.dir)
	for _, entry := range entries {
		if !wanted[entry.Name()] && filepath.Ext(entry.Name()) == fileExtension {
			err = errors.Join(err, os.Remove(f.path(entry.Name())))
		}
	}
	return errors.Join(sqlerr.FileError("tidy the data files", err), syncDir(filepath.Dir(f.dir)))
}

// syncDir makes the names of a folder's new files durable.
func syncDir(path string) error {
	dir, err := os.Open(path)
	if err == nil {
		err = errors.Join(dir.Sync(), dir.Close())
	}
	return sqlerr.FileError("sync a folder", err)
}

// pin keeps the files of every state from now on, until the result is called.
func (f *folder) pin() (unpin func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	epoch := f.epoch
	f.readers[epoch]++
	return sync.OnceFunc(func() {
		f.collect(func() {
			if f.readers[epoch]--; f.readers[epoch] == 0 {
				delete(f.readers, epoch)
			}
		})
	})
}

// retire takes files that the current state lacks.
func (f *folder) retire(files []string) {
	if len(files) > 0 {
		f.collect(func() {
			f.epoch++
			f.retired = append(f.retired, retirement{f.epoch, files})
		})
	}
}

// collect makes a change under the lock, and then removes the files that have lost their last reader.
func (f *folder) collect(change func()) {
	f.mu.Lock()
	change()
	var files []string
	if len(f.retired) > 0 {
		oldest := f.epoch
		for epoch := range f.readers {
			oldest = min(oldest, epoch)
		}
		for ; len(f.retired) > 0 && f.retired[0].epoch <= oldest; f.retired = f.retired[1:] {
			files = append(files, f.retired[0].files...)
		}
	}
	f.mu.Unlock()
	f.remove(files)
}

func (f *folder) remove(files []string) {
	for _, name := range files {
		_ = os.Remove(f.path(name)) // the next start sweeps up what stays
	}
}
