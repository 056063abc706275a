package tablefile

import (
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/lake/internal/chunk"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Batches reads some of a table's fields in their SQL types, and closes the file with the reader.
// Unless wanted is nil, it skips the row groups for whose bounds, by the index of each field, that is false.
func (f *File) Batches(ctx context.Context, fields []Field, ordinals []int, wanted func([]plan.Bounds) bool) catalog.PartReader {
	r := &batches{ctx: ctx, file: f, fields: fields, ordinals: ordinals, wanted: wanted, group: group{file: f}, levels: make([]int16, batch.Rows)}
	columns := make([]arrow.Field, len(ordinals))
	for i, ordinal := range ordinals {
		columns[i] = arrow.Field{Name: fields[ordinal].Name, Type: batch.ArrowType(fields[ordinal].Type.SQL()), Nullable: true}
	}
	r.schema = arrow.NewSchema(columns, nil)
	return r
}

type batches struct {
	ctx      context.Context
	file     *File
	fields   []Field
	ordinals []int
	wanted   func([]plan.Bounds) bool
	schema   *arrow.Schema
	levels   []int16

	group   group
	columns []columnReader
	// started counts the row groups so far. row numbers the next row, and end the first one beyond its group.
	started  int
	row, end int64
}

// columnReader reads the next rows of a column.
type columnReader func(rows int) (arrow.Array, error)

func (r *batches) Row() int64 { return r.row }

func (r *batches) Close() {
	r.group.close()
	r.file.Close()
}

func (r *batches) Next() (arrow.RecordBatch, error) {
	for r.row == r.end {
		if r.started == r.file.reader.NumRowGroups() {
			return nil, io.EOF
		}
		if err := r.file.guard(r.startGroup); err != nil {
			return nil, err
		}
	}
	if err := context.Cause(r.ctx); err != nil {
		return nil, err
	}
	rows, arrays := min(r.end-r.row, batch.Rows), make([]arrow.Array, len(r.columns))
	err := r.file.guard(func() (err error) {
		for i, read := range r.columns {
			if arrays[i], err = read(int(rows)); err != nil {
				return inColumn(&r.fields[r.ordinals[i]], err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.row += rows
	return array.NewRecordBatch(r.schema, arrays, rows), nil
}

func (r *batches) startGroup() error {
	r.group.close()
	r.group.RowGroupReader, r.columns = r.file.reader.RowGroup(r.started), nil
	r.started++
	if r.end += r.group.NumRows(); r.row == r.end || !r.isWanted() {
		r.row = r.end
		return nil
	}
	for _, ordinal := range r.ordinals {
		column, err := r.columnReader(&r.fields[ordinal])
		if err != nil {
			return inColumn(&r.fields[ordinal], err)
		}
		r.columns = append(r.columns, column)
	}
	return nil
}

func (r *batches) isWanted() bool {
	if r.wanted == nil {
		return true
	}
	bounds := make([]plan.Bounds, len(r.fields))
	for _, ordinal := range r.ordinals {
		bounds[ordinal] = r.file.bounds(r.group.MetaData(), &r.fields[ordinal])
	}
	return r.wanted(bounds)
}

func (r *batches) columnReader(f *Field) (columnReader, error) {
	n := r.file.root.find(f)
	if n != nil && n.kind == 0 && !f.Type.Nested() {
		s := r.file.source(n.column)
		if _, err := s.decoder(&f.Type); err != nil {
			return nil, err
		}
		if read := s.vectorReader(&f.Type); read != nil {
			column, err := r.group.open(n)
			layout := batch.ArrowType(f.Type.SQL())
			return func(rows int) (arrow.Array, error) {
				offsets, values, err := read(column, r.levels[:rows])
				if err != nil {
					return nil, err
				}
				return chunk.Array(layout, r.levels[:rows], offsets, values), nil
			}, err
		}
	}
	a, err := r.group.assembler(f, n)
	builder, row := batch.NewBuilder([]types.Type{f.Type.SQL()}), make([]types.Datum, 1)
	var last arrow.Array
	return func(rows int) (arrow.Array, error) {
		if n == nil && last != nil && last.Len() == rows {
			return last, nil // a constant
		}
		for range rows {
			stored, err := a.next()
			if err == nil {
				row[0], err = f.Type.ToSQL(stored)
			}
			if err == nil {
				err = builder.Append(row)
			}
			if err != nil {
				return nil, err
			}
		}
		last = builder.Finish().Column(0)
		return last, nil
	}, err
}
