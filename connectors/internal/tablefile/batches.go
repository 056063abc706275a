package tablefile

import (
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/chunk"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Batches reads some of a table's fields in their SQL types, and closes the file with the reader, which is also a
// catalog.BlockReader. Unless wanted is nil, it skips the row groups for whose bounds, by the index of each field, that is false.
func (f *File) Batches(ctx context.Context, fields []Field, ordinals []int, wanted func([]plan.Bounds) bool) catalog.PartReader {
	r := &batches{ctx: ctx, file: f, fields: fields, ordinals: ordinals, wanted: wanted, group: group{file: f}}
	columns := make([]arrow.Field, len(ordinals))
	for i, ordinal := range ordinals {
		columns[i] = arrow.Field{Name: fields[ordinal].Name, Type: batch.ArrowType(fields[ordinal].Type.SQL()), Nullable: true}
	}
	r.block.Schema = arrow.NewSchema(columns, nil)
	return r
}

type batches struct {
	ctx      context.Context
	file     *File
	fields   []Field
	ordinals []int
	wanted   func([]plan.Bounds) bool

	group group
	block chunk.Block
	// started counts the row groups so far. row numbers the next row, and end the first one beyond its group.
	started  int
	row, end int64
}

func (r *batches) Row() int64 { return r.row }

func (r *batches) Close() {
	r.block.Close()
	r.group.close()
	r.file.Close()
}

func (r *batches) Next() (rows arrow.RecordBatch, err error) {
	if _, err := r.advance(batch.Rows, func(int) bool { return true }); err != nil {
		return nil, err
	}
	err = r.file.guard(func() (err error) {
		rows, err = r.block.Batch()
		return err
	})
	return rows, err
}

func (r *batches) Advance(take func(part int) bool) (first int64, rows int, err error) {
	rows, err = r.advance(chunk.BlockRows, take)
	return r.row - int64(rows), rows, err
}

func (r *batches) Column(i int) (column batch.Coded, err error) {
	err = r.file.guard(func() (err error) {
		column, err = r.block.Column(i)
		return err
	})
	return column, err
}

func (r *batches) advance(most int64, take func(part int) bool) (rows int, err error) {
	for r.row == r.end {
		if r.started == r.file.reader.NumRowGroups() {
			return 0, io.EOF
		}
		if err := r.file.guard(func() error { return r.startGroup(take(r.started)) }); err != nil {
			return 0, err
		}
	}
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	err = r.file.guard(func() (err error) {
		rows, err = r.block.Advance(min(r.end-r.row, most))
		return err
	})
	r.row += int64(rows)
	return rows, err
}

func (r *batches) startGroup(taken bool) error {
	r.block.Close()
	r.group.close()
	r.group.RowGroupReader = r.file.reader.RowGroup(r.started)
	r.started++
	if r.end += r.group.NumRows(); r.row == r.end || !taken || !r.isWanted() {
		r.row = r.end
		return nil
	}
	for _, ordinal := range r.ordinals {
		column, err := r.openColumn(&r.fields[ordinal])
		if err != nil {
			return inColumn(&r.fields[ordinal], err)
		}
		r.block.Add(column)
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

func (r *batches) openColumn(f *Field) (chunk.Column, error) {
	n := r.file.root.find(f)
	if n != nil && n.kind == 0 && !f.Type.Nested() {
		s := r.file.source(n.column)
		if _, err := s.decoder(&f.Type); err != nil {
			return nil, err
		}
		if convert, ok := s.converter(&f.Type); ok {
			return chunk.Open(r.group.RowGroupReader, n.column, chunk.Layout{Type: batch.ArrowType(f.Type.SQL()), Convert: convert})
		}
	}
	a, err := r.group.assembler(f, n)
	if err != nil {
		return nil, err
	}
	column := &assembled{field: f, source: a, builder: batch.NewBuilder([]types.Type{f.Type.SQL()})}
	if n != nil {
		return column, nil
	}
	one, err := column.Read(1)
	if err != nil {
		return nil, err
	}
	return chunk.Constant(one.Values), nil
}

// assembled is a column that is read a value at a time. Its row group closes its leaves.
type assembled struct {
	field   *Field
	source  *assembler
	builder *batch.Builder
}

func (c *assembled) Ahead() (int, error) { return batch.Rows, nil }
func (c *assembled) Close()              {}

func (c *assembled) Skip(rows int) (err error) {
	for ; rows > 0 && err == nil; rows-- {
		_, err = c.source.next()
	}
	return err
}

func (c *assembled) Read(rows int) (batch.Coded, error) {
	row := make([]types.Datum, 1)
	for range rows {
		stored, err := c.source.next()
		if err == nil {
			row[0], err = c.field.Type.ToSQL(stored)
		}
		if err == nil {
			err = c.builder.Append(row)
		}
		if err != nil {
			return batch.Coded{}, err
		}
	}
	return batch.Coded{Values: c.builder.Finish().Column(0)}, nil
}
