package execute

import (
	"context"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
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
	row     int64
}

func (f *fileReader) Next() (arrow.RecordBatch, error) {
	for len(f.pending) > 0 {
		file := f.scan.Files.All[f.pending[0]]
		if f.current == nil {
			stored := slices.DeleteFunc(slices.Clone(f.scan.Ordinals), func(i int) bool { return i == plan.PositionOrdinal })
			reader, err := f.table.ReadFile(f.ctx, file, stored)
			if err != nil {
				return nil, err
			}
			f.current, f.row = reader, 0
		}
		rows, err := f.current.Next()
		if AtEnd(err) {
			f.Close()
			f.pending = f.pending[1:]
			continue
		} else if err != nil {
			return nil, err
		}
		first := f.row
		f.row += rows.NumRows()
		if rows, err = f.withoutDeleted(f.withPositions(rows, first), file, first); err != nil || rows.NumRows() > 0 {
			return rows, err
		}
	}
	return nil, io.EOF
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

func (f *fileReader) withoutDeleted(rows arrow.RecordBatch, file *plan.DataFile, first int64) (arrow.RecordBatch, error) {
	if file.Deleted == nil {
		return rows, nil
	}
	live, count := slices.Repeat([]bool{true}, int(rows.NumRows())), rows.NumRows()
	deleted := file.Deleted.Iterator()
	for deleted.AdvanceIfNeeded(uint64(first)); deleted.HasNext() && int64(deleted.PeekNext()) < first+rows.NumRows(); count-- {
		live[int64(deleted.Next())-first] = false
	}
	switch {
	case count == rows.NumRows():
		return rows, nil
	case rows.NumCols() == 0:
		return array.NewRecordBatch(rows.Schema(), nil, count), nil
	}
	builder := array.NewBooleanBuilder(memory.DefaultAllocator)
	builder.AppendValues(live, nil)
	mask, kept := builder.NewArray(), make([]arrow.Array, rows.NumCols())
	for i, column := range rows.Columns() {
		t := column.DataType()
		if t.ID() == arrow.DECIMAL64 { // Arrow has no filter for it
			column = retyped(column, arrow.PrimitiveTypes.Int64)
		}
		filtered, err := compute.FilterArray(f.ctx, column, mask, *compute.DefaultFilterOptions())
		if err != nil {
			return nil, err
		}
		kept[i] = retyped(filtered, t)
	}
	return array.NewRecordBatch(rows.Schema(), kept, count), nil
}

// retyped reads an array's buffers as another type of the same layout.
func retyped(a arrow.Array, t arrow.DataType) arrow.Array {
	return array.MakeFromData(array.NewData(t, a.Len(), a.Data().Buffers(), nil, a.NullN(), a.Data().Offset()))
}
