package tablefile

import (
	"context"
	"io"
	"maps"
	"slices"

	"github.com/pgweir/pgweir/connectors/lake/storage"
)

// A file ends once it has fileBytes. When the open files buffer more than memoryBytes, those that buffer most end.
const (
	fileBytes   = 128 << 20
	memoryBytes = 128 << 20
)

// Written is a finished data file.
type Written[P any] struct {
	Path       storage.Path
	Partition  P
	Size, Rows int64
	Columns    []Summary
}

// Files writes rows to new files, each for one partition, in bounded memory. P is a format's own note on a partition.
type Files[P any] struct {
	Fields []Field
	// Name chooses a new path for a file of a partition.
	Name func(partition P) storage.Path
	// Done has the files that have ended. They are the caller's to remove if it gives up.
	Done []Written[P]

	open     map[string]*openFile[P]
	buffered int
}

type openFile[P any] struct {
	*Writer
	path      storage.Path
	partition P
	upload    *storage.Upload
}

// Append adds a row to the partition with this key. It calls partition only to start a file.
func (f *Files[P]) Append(ctx context.Context, key []byte, partition func() P, row []any) (err error) {
	o := f.open[string(key)]
	if o == nil {
		if o, err = f.start(ctx, string(key), partition()); err != nil {
			return err
		}
	}
	before := o.Buffered()
	if err := o.Append(row); err != nil {
		return err
	}
	if f.buffered += o.Buffered() - before; o.Size() >= fileBytes {
		return f.end(string(key))
	}
	if f.buffered > memoryBytes {
		keys := slices.SortedFunc(maps.Keys(f.open), func(a, b string) int { return f.open[b].Buffered() - f.open[a].Buffered() })
		for i := 0; f.buffered > memoryBytes/2 && err == nil; i++ {
			err = f.end(keys[i])
		}
	}
	return err
}

// writerBytes is about what an empty Writer takes for each column.
const writerBytes = 1 << 10

func (f *Files[P]) start(ctx context.Context, key string, partition P) (_ *openFile[P], err error) {
	o := &openFile[P]{path: f.Name(partition), partition: partition}
	o.Writer, err = NewWriter(f.Fields, func() (_ io.Writer, err error) {
		o.upload, err = o.path.Create(ctx)
		return o.upload, err
	})
	if err != nil {
		return nil, err
	}
	if f.open == nil {
		f.open = map[string]*openFile[P]{}
	}
	f.open[key] = o
	f.buffered += writerBytes * len(f.Fields)
	return o, nil
}

func (f *Files[P]) end(key string) error {
	o := f.open[key]
	f.buffered -= o.Buffered() + writerBytes*len(f.Fields)
	if err := o.Close(); err != nil {
		return err
	}
	if err := o.upload.Finish(); err != nil {
		return err
	}
	delete(f.open, key)
	f.Done = append(f.Done, Written[P]{o.path, o.partition, o.Size(), o.Rows, o.Columns})
	return nil
}

// Flush ends the open files. More rows may follow.
func (f *Files[P]) Flush() error {
	for _, key := range slices.Sorted(maps.Keys(f.open)) {
		if err := f.end(key); err != nil {
			return err
		}
	}
	return nil
}

// Abort removes the files that have not ended.
func (f *Files[P]) Abort() {
	for _, o := range f.open {
		if o.upload != nil {
			o.upload.Abort()
		}
	}
	f.open, f.buffered = nil, 0
}
