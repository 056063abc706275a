package tablefile

import (
	"context"
	"errors"
	"fmt"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgweir/pgweir/connectors/internal/chunk"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// File is an open Parquet file. Its errors name it.
type File struct {
	path    storage.Path
	content storage.File
	reader  *file.Reader
	root    *node
	rows    int64
}

// Open reads a file's footer. version is that of storage.Path.Open.
func Open(ctx context.Context, path storage.Path, version string) (*File, error) {
	content, err := path.Open(ctx, version)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, content: content}
	err = f.guard(func() (err error) {
		properties := parquet.NewReaderProperties(nil)
		properties.BufferedStreamEnabled, properties.BufferSize = true, 64<<10 // or else each chunk is read whole
		if f.reader, err = file.NewParquetReader(content, file.WithReadProps(properties)); err != nil {
			return err
		}
		f.root = layoutOf(f.reader.MetaData().Schema)
		for _, group := range f.reader.MetaData().RowGroups {
			if f.rows += group.NumRows; group.NumRows < 0 || f.rows >= 1<<plan.RowBits {
				return errors.New("its number of rows is impossible")
			}
		}
		return nil
	})
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// guard runs code that a damaged file can make panic.
func (f *File) guard(decode func() error) (err error) {
	defer func() {
		if err == nil {
			return
		}
		code := sqlerr.DataCorrupted
		if known, ok := errors.AsType[*sqlerr.Error](err); ok && known.Code != sqlerr.InternalError {
			code = known.Code
		}
		err = sqlerr.New(code, "could not read %s: %v", f.path, err)
	}()
	defer sqlerr.Recover(&err, "decoding")
	return decode()
}

// Close closes the file.
func (f *File) Close() {
	_ = f.content.Close() // it was only read
}

// Rows returns the number of rows.
func (f *File) Rows() int64 { return f.rows }

// Infer returns the file's own columns, or the field at a path of names. It returns nil if there is none.
func (f *File) Infer(path ...string) (*Field, error) {
	n := f.root
	for _, name := range path {
		if n = n.find(&Field{Name: name}); n == nil {
			return nil, nil
		}
	}
	var field Field
	return &field, f.guard(func() (err error) {
		field, err = n.infer(f.reader.MetaData().Schema)
		return err
	})
}

// Each visits the stored values of every row. A row is the visitor's to keep.
func (f *File) Each(ctx context.Context, fields []Field, visit func(row []any) error) error {
	for i := range f.reader.NumRowGroups() {
		if err := f.eachIn(ctx, i, fields, visit); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) eachIn(ctx context.Context, index int, fields []Field, visit func(row []any) error) error {
	g, columns := &group{file: f}, make([]*assembler, len(fields))
	defer g.close()
	err := f.guard(func() (err error) {
		g.RowGroupReader = f.reader.RowGroup(index)
		for i := range fields {
			if columns[i], err = g.assembler(&fields[i], f.root.find(&fields[i])); err != nil {
				return inColumn(&fields[i], err)
			}
		}
		return nil
	})
	for n := int64(0); err == nil && n < g.NumRows(); n++ {
		row := make([]any, len(fields))
		err = f.guard(func() (err error) {
			for i, column := range columns {
				if row[i], err = column.next(); err != nil {
					return inColumn(&fields[i], err)
				}
			}
			return nil
		})
		if err == nil && n%batch.Rows == 0 {
			err = context.Cause(ctx)
		}
		if err == nil {
			err = visit(row)
		}
	}
	return err
}

func inColumn(f *Field, err error) error { return fmt.Errorf("column %q: %w", f.Name, err) }

// group is a row group, with the columns that are open in it.
type group struct {
	*file.RowGroupReader
	file   *File
	opened []file.ColumnChunkReader
}

func (g *group) open(n *node) (file.ColumnChunkReader, error) {
	column, err := chunk.OpenReader(g.RowGroupReader, n.column)
	if err != nil {
		return nil, err
	}
	g.opened = append(g.opened, column)
	return column, nil
}

func (g *group) close() {
	for _, column := range g.opened {
		_ = column.Close() // it only frees buffers
	}
	g.opened = nil
}

// EachLive is Each for the rows that are not among gone, which may be nil.
func (f *File) EachLive(ctx context.Context, fields []Field, gone *roaring64.Bitmap, visit func([]any) error) error {
	var next uint64
	return f.Each(ctx, fields, func(row []any) error {
		if next++; gone != nil && gone.Contains(next-1) {
			return nil
		}
		return visit(row)
	})
}
