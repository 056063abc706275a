// Package textfile opens the text files of a lake, compressed or not.
package textfile

import (
	"compress/bzip2"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"math"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// codecs goes by a file's extension, as Hadoop does. Those that are nil cannot be read.
var codecs = map[string]func(io.Reader) (io.ReadCloser, error){
	".gz":      func(in io.Reader) (io.ReadCloser, error) { return gzip.NewReader(in) },
	".deflate": zlib.NewReader,
	".bz2":     func(in io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(in)), nil },
	".zst": func(in io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	},
	".snappy": nil, ".lz4": nil, ".lzo": nil, ".lzo_deflate": nil,
}

// PlainName returns a file's name without the extension of its compression.
func PlainName(name string) string {
	if _, compressed := codecs[strings.ToLower(path.Ext(name))]; compressed {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// File is a file's content after decompression.
type File struct {
	io.Reader
	stored  *io.SectionReader
	closers []io.Closer
}

// Open opens a file. version is that of storage.Path.Open.
func Open(ctx context.Context, file storage.Path, version string) (*File, error) {
	extension := strings.ToLower(path.Ext(file.String()))
	decompress, compressed := codecs[extension]
	if compressed && decompress == nil {
		return nil, Failure(file, sqlerr.Unsupported("a text file that is compressed as %s", extension))
	}
	content, err := file.Open(ctx, version)
	if err != nil {
		return nil, err
	}
	f := &File{stored: io.NewSectionReader(content, 0, math.MaxInt64), closers: []io.Closer{content}}
	if f.Reader = f.stored; compressed {
		plain, err := decompress(f.stored)
		if err != nil {
			f.Close()
			return nil, Failure(file, err)
		}
		f.Reader, f.closers = plain, []io.Closer{plain, content}
	}
	return f, nil
}

// Consumed returns how many of the stored bytes have been read.
func (f *File) Consumed() int64 {
	offset, _ := f.stored.Seek(0, io.SeekCurrent) // it stays where it is
	return offset
}

// Close closes the file.
func (f *File) Close() {
	for _, c := range f.closers {
		_ = c.Close() // it was only read
	}
}

// Failure names the file in an error. One without a SQLSTATE comes from damage.
func Failure(file storage.Path, err error) error {
	failure := sqlerr.New(sqlerr.DataCorrupted, "could not read %s: %v", file, err)
	if known, ok := errors.AsType[*sqlerr.Error](err); ok && known.Code != sqlerr.InternalError {
		failure.Code, failure.Detail, failure.Hint = known.Code, known.Detail, known.Hint
	}
	return failure
}
