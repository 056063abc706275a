package chunk

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/pgweir/pgweir/sql/batch"
)

// Block moves some columns of a row group along together, and decodes each only where it is asked for.
type Block struct {
	Schema  *arrow.Schema
	columns []Column
	// read has the columns that were decoded for the current rows.
	read []batch.Coded
	rows int
}

// Add takes the next of the schema's columns.
func (b *Block) Add(column Column) {
	b.columns, b.read = append(b.columns, column), append(b.read, batch.Coded{})
}

// Close closes the columns. Those of another row group may follow.
func (b *Block) Close() {
	for _, column := range b.columns {
		column.Close()
	}
	b.columns, b.read, b.rows = nil, nil, 0
}

// Advance moves to the next rows, at least one and at most so many, and returns their number.
func (b *Block) Advance(most int64) (rows int, err error) {
	rows = int(min(most, BlockRows))
	for i, column := range b.columns {
		if b.read[i].Values == nil && b.rows > 0 {
			err = column.Skip(b.rows)
		}
		ahead := 0
		if b.read[i] = (batch.Coded{}); err == nil {
			ahead, err = column.Ahead()
		}
		if err != nil {
			return 0, b.named(i, err)
		}
		rows = min(rows, ahead)
	}
	b.rows = rows
	return rows, nil
}

// Column returns a column of the current rows, valid until they change.
func (b *Block) Column(i int) (_ batch.Coded, err error) {
	if b.read[i].Values == nil {
		if b.read[i], err = b.columns[i].Read(b.rows); err != nil {
			return batch.Coded{}, b.named(i, err)
		}
	}
	return b.read[i], nil
}

// Batch returns a copy of the current rows.
func (b *Block) Batch() (arrow.RecordBatch, error) {
	arrays, all := make([]arrow.Array, len(b.columns)), batch.Numbers(b.rows)
	for i := range arrays {
		column, err := b.Column(i)
		if err != nil {
			return nil, err
		}
		if arrays[i], err = column.Take(all); err != nil {
			return nil, b.named(i, err)
		}
	}
	return array.NewRecordBatch(b.Schema, arrays, int64(b.rows)), nil
}

func (b *Block) named(i int, err error) error {
	return fmt.Errorf("column %q: %w", b.Schema.Field(i).Name, err)
}
