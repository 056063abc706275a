// Package spill has the temporary files in which a session keeps what does not fit in memory.
// A plugin that has to set rows aside takes a File from its statement's context, and so obeys temp_file_limit.
package spill

import (
	"context"
	"os"
	"sync/atomic"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Space is where one session's temporary files go. The nil Space is the system's temporary folder, without a limit.
type Space struct {
	dir   string
	limit func() int64
	used  atomic.Int64
}

// NewSpace returns a space in an existing folder. limit gives the most bytes of all its files, or a negative number for no limit.
func NewSpace(dir string, limit func() int64) *Space { return &Space{dir: dir, limit: limit} }

type key struct{}

// With returns a context that carries a space.
func With(ctx context.Context, s *Space) context.Context { return context.WithValue(ctx, key{}, s) }

// From returns the space of a statement's context, or nil.
func From(ctx context.Context) *Space {
	s, _ := ctx.Value(key{}).(*Space)
	return s
}

// Limit returns the most bytes, or a negative number if there is no limit.
func (s *Space) Limit() int64 {
	if s == nil {
		return -1
	}
	return s.limit()
}

// Exceeded is the error for files that would outgrow the limit.
func (s *Space) Exceeded() error {
	return sqlerr.New(sqlerr.ConfigurationLimitExceeded, "temporary file size exceeds temp_file_limit (%dkB)", s.Limit()>>10)
}

// File is written at its end and read anywhere. It has no name, so that a crash leaves nothing behind.
type File struct {
	space *Space
	file  *os.File
	size  int64
}

// NewFile returns an empty file, which reaches the disk at its first write.
func (s *Space) NewFile() *File {
	if s == nil {
		s = NewSpace("", s.Limit)
	}
	return &File{space: s}
}

// Size returns how many bytes were written.
func (f *File) Size() int64 { return f.size }

// Write appends all of data or none of it.
func (f *File) Write(data []byte) (int, error) {
	size := int64(len(data))
	used, limit := f.space.used.Add(size), f.space.Limit()
	var err error
	if limit >= 0 && used > limit {
		err = f.space.Exceeded()
	} else if err = f.append(data); err != nil {
		err = sqlerr.New(sqlerr.DiskFull, "could not write a temporary file: %v", err)
	}
	if err != nil {
		f.space.used.Add(-size)
		return 0, err
	}
	f.size += size
	return len(data), nil
}

func (f *File) append(data []byte) (err error) {
	if f.file == nil {
		if f.file, err = os.CreateTemp(f.space.dir, "pgweir-"); err != nil {
			return err
		}
		_ = os.Remove(f.file.Name()) // at worst the file outlives the process
	}
	_, err = f.file.WriteAt(data, f.size)
	return err
}

// ReadAt reads bytes that were written.
func (f *File) ReadAt(data []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(data, offset)
	if err != nil {
		return n, sqlerr.New(sqlerr.IOError, "could not read a temporary file: %v", err)
	}
	return n, nil
}

// Close empties the file, and gives its bytes back to the space. A nil File has none.
func (f *File) Close() {
	if f != nil && f.file != nil {
		_ = f.file.Close() // nothing in it is wanted any more
		f.space.used.Add(-f.size)
		f.file, f.size = nil, 0
	}
}
