package execute

import (
	"context"
	"io"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
)

// fileReader reads the files of a scan one after another. It leaves out deleted rows, and adds positions.
type fileReader struct {
	ctx   context.Context
	table catalog.FileTable
	scan  *plan.Scan
	// pending are the files still to read, the first of which is open if current is set.
	pending []int
	current batch.Reader
	deleted *roaring64.Bitmap
	row     int64
}

func (f *fileReader) Next() (arrow.RecordBatch, error) {
	for len(f.pending) > 0 {
		file := f.scan.Files.All[f.pending[0]]
		if f.current == nil {
			deleted, err := catalog.DeletedRows(f.ctx, f.table, file)
			if err != nil {
				return nil, err
			}
			reader, err := f.open(file)
			if err != nil {
				return nil, err
			}
			f.current, f.deleted, f.row = reader, deleted, 0
		}
		rows, err := f.current.Next()
		if AtEnd(err) {
			f.Close()
			f.pending = f.pending[1:]
			continue
		} else if err != nil {
			return nil, err
		}
		f.row += rows.NumRows()
		if parts, ok := f.current.(catalog.PartReader); ok {
			f.row = parts.Row()
		}
		first := f.row - rows.NumRows()
		if rows = withoutDeleted(f.withPositions(rows, first), f.deleted, first); rows.NumRows() > 0 {
			return rows, nil
		}
	}
	return nil, io.EOF
}

func (f *fileReader) open(file *plan.DataFile) (batch.Reader, error) {
	stored := slices.DeleteFunc(slices.Clone(f.scan.Ordinals), func(i int) bool { return i == plan.PositionOrdinal })
	if table, ok := f.table.(catalog.PartTable); ok && f.scan.Files.Wanted != nil {
		return table.ReadParts(f.ctx, file, stored, f.scan.Files.Wanted)
	}
	return f.table.ReadFile(f.ctx, file, stored)
}

func (f *fileReader) Close() {
	if f.current != nil {
		f.current.Close()
		f.current = nil
	}
}

func (f *fileReader) withPositions(rows arrow.RecordBatch, first int64) arrow.RecordBatch {
	at := slices.Index(f.scan.Ordinals, plan.PositionOrdinal)
	if at < 0 {
		return rows
	}
	positions := array.NewInt64Builder(memory.DefaultAllocator)
	positions.Reserve(int(rows.NumRows()))
	for i := range rows.NumRows() {
		positions.UnsafeAppend(int64(plan.PositionOf(f.pending[0], first+i)))
	}
	fields := slices.Insert(rows.Schema().Fields(), at, arrow.Field{Type: arrow.PrimitiveTypes.Int64})
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), slices.Insert(slices.Clone(rows.Columns()), at, positions.NewArray()), rows.NumRows())
}

func withoutDeleted(rows arrow.RecordBatch, gone *roaring64.Bitmap, first int64) arrow.RecordBatch {
	if gone == nil {
		return rows
	}
	live, deleted := make([]int, 0, rows.NumRows()), gone.Iterator()
	deleted.AdvanceIfNeeded(uint64(first))
	for i := range rows.NumRows() {
		if deleted.HasNext() && int64(deleted.PeekNext()) == first+i {
			deleted.Next()
		} else {
			live = append(live, int(i))
		}
	}
	if len(live) == int(rows.NumRows()) {
		return rows
	}
	return batch.Take(rows, live)
}
