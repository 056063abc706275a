package execute

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/rowtest"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
)

// fileCursor reads one thread's share of a scan. It leaves out deleted rows and those that fail a test, and adds positions.
type fileCursor struct {
	*fileScan
	ctx   context.Context
	queue *fileQueue
	sieve *rowtest.Sieve

	file    *sharedFile
	reader  catalog.BlockReader
	deleted *roaring64.Bitmap
	// first and size say where the current block lies in the file.
	first int64
	size  int

	all, live []int32
	columns   []batch.Coded
}

func (c *fileCursor) Next() (_ []batch.Coded, rows []int32, err error) {
	started, examined := time.Now(), 0
	for len(rows) == 0 && err == nil {
		if err = c.advance(); err == nil {
			examined += c.size
			rows, err = c.sieve.Narrow(c.liveRows(), c.column)
		}
	}
	c.columns = slices.Grow(c.columns[:0], len(c.scan.Cols))[:len(c.scan.Cols)]
	bytes := 0
	for i := 0; i < len(c.columns) && err == nil; i++ {
		if c.columns[i], err = c.column(i); err == nil {
			bytes += len(rows) * sizeOf(c.columns[i].Values) / max(c.columns[i].Values.Len(), 1)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fetch.count(catalog.Traffic{Rows: int64(len(rows)), Bytes: int64(bytes)})
	c.fetch.Time += time.Since(started)
	c.fetch.Examined += int64(examined)
	return c.columns, rows, err
}

// advance moves to the next block, in this file or a further one.
func (c *fileCursor) advance() (err error) {
	for context.Cause(c.ctx) == nil {
		if c.reader == nil {
			if c.file = c.queue.next(c.scan.Files); c.file == nil {
				return io.EOF
			} else if err := c.open(c.scan.Files.All[c.file.index]); err != nil {
				return err
			}
		}
		if c.first, c.size, err = c.reader.Advance(c.file.take); !AtEnd(err) {
			return err
		}
		c.file.closed.Store(true)
		c.Close()
	}
	return context.Cause(c.ctx)
}

func (c *fileCursor) open(file *plan.DataFile) (err error) {
	if c.deleted, err = catalog.DeletedRows(c.ctx, c.table, file); err != nil {
		return err
	}
	var reader batch.Reader
	stored := slices.DeleteFunc(slices.Clone(c.scan.Ordinals), func(i int) bool { return i == plan.PositionOrdinal })
	if table, ok := c.table.(catalog.PartTable); ok && c.scan.Files.Wanted != nil {
		reader, err = table.ReadParts(c.ctx, file, stored, c.scan.Files.Wanted)
	} else {
		reader, err = c.table.ReadFile(c.ctx, file, stored)
	}
	if err != nil {
		return err
	}
	var inParts bool
	if c.reader, inParts = reader.(catalog.BlockReader); !inParts {
		c.reader = &wholeFile{Reader: reader}
		c.file.closed.Store(true)
	}
	return nil
}

func (c *fileCursor) Close() {
	if c.reader != nil {
		c.reader.Close()
		c.reader = nil
	}
}

// liveRows returns the rows of the block that are not deleted.
func (c *fileCursor) liveRows() []int32 {
	if len(c.all) < c.size {
		c.all = batch.Numbers(c.size)
	}
	if c.deleted == nil {
		return c.all[:c.size]
	}
	deleted, from := c.deleted.Iterator(), 0
	deleted.AdvanceIfNeeded(uint64(c.first))
	for c.live = c.live[:0]; deleted.HasNext() && deleted.PeekNext() < uint64(c.first)+uint64(c.size); {
		gone := int(int64(deleted.Next()) - c.first)
		c.live, from = append(c.live, c.all[from:gone]...), gone+1
	}
	c.live = append(c.live, c.all[from:c.size]...)
	return c.live
}

// column returns one of the scan's columns in the current block.
func (c *fileCursor) column(i int) (batch.Coded, error) {
	stored := i
	switch at := slices.Index(c.scan.Ordinals, plan.PositionOrdinal); {
	case at == i:
		positions := array.NewInt64Builder(memory.DefaultAllocator)
		positions.Reserve(c.size)
		for row := range int64(c.size) {
			positions.UnsafeAppend(int64(plan.PositionOf(c.file.index, c.first+row)))
		}
		return batch.Coded{Values: positions.NewArray()}, nil
	case at >= 0 && at < i:
		stored--
	}
	column, err := c.reader.Column(stored)
	if err != nil {
		return column, err
	}
	return column, checkLayout(column.Values, c.scan.Cols[i])
}

// wholeFile makes a block of each batch of a reader, whose file is one part.
type wholeFile struct {
	batch.Reader
	current arrow.RecordBatch
	row     int64
}

func (w *wholeFile) Advance(take func(int) bool) (first int64, rows int, err error) {
	if w.current == nil && !take(0) {
		return 0, 0, io.EOF
	}
	if w.current, err = w.Next(); err != nil {
		return 0, 0, err
	}
	w.row += w.current.NumRows()
	if parts, ok := w.Reader.(catalog.PartReader); ok {
		w.row = parts.Row()
	}
	return w.row - w.current.NumRows(), int(w.current.NumRows()), nil
}

func (w *wholeFile) Column(i int) (batch.Coded, error) {
	return batch.Coded{Values: w.current.Column(i)}, nil
}
