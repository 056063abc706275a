package files

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// completed makes the columns that are wanted from those that a file has.
type completed struct {
	batch.Reader
	columns []derived
	// rows numbers only those that were returned, since nothing refers to a row by its position.
	rows int64
}

// derived gives a column for the rows of a batch.
type derived func(rows arrow.RecordBatch) (arrow.Array, error)

func (r *completed) Row() int64 { return r.rows }

func (r *completed) Next() (arrow.RecordBatch, error) {
	rows, err := r.Reader.Next()
	if err != nil {
		return nil, err
	}
	arrays, fields := make([]arrow.Array, len(r.columns)), make([]arrow.Field, len(r.columns))
	for i, derive := range r.columns {
		if arrays[i], err = derive(rows); err != nil {
			return nil, err
		}
		fields[i] = arrow.Field{Type: arrays[i].DataType(), Nullable: true}
	}
	r.rows += rows.NumRows()
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, rows.NumRows()), nil
}

func passed(i int) derived {
	return func(rows arrow.RecordBatch) (arrow.Array, error) { return rows.Column(i), nil }
}

func constant(t types.Type, value types.Datum) derived {
	var last arrow.Array
	return func(rows arrow.RecordBatch) (arrow.Array, error) {
		if last != nil && int64(last.Len()) == rows.NumRows() {
			return last, nil
		}
		builder := batch.NewBuilder([]types.Type{t})
		for range rows.NumRows() {
			if err := builder.Append([]types.Datum{value}); err != nil {
				return nil, err
			}
		}
		last = builder.Finish().Column(0)
		return last, nil
	}
}

// converted reads the text of each value as another type. fail describes an error.
func converted(i int, from types.Type, to cell.Column, fail func(error) error) derived {
	codec, reader, format, builder := from.Codec(), cell.NewReader(to), types.DefaultFormat(), batch.NewBuilder([]types.Type{to.Type})
	text, row := []byte{}, make([][]byte, 1)
	return func(rows arrow.RecordBatch) (arrow.Array, error) {
		values := batch.Values(from, rows.Column(i))
		for n := range int(rows.NumRows()) {
			value, err := values(n)
			if row[0] = nil; value != nil && err == nil {
				text = codec.AppendText(text[:0], value, format)
				row[0], err = reader.Read(text)
			}
			if err == nil {
				err = builder.AppendWire(row)
			}
			if err != nil {
				return nil, fail(err)
			}
		}
		return builder.Finish().Column(0), nil
	}
}
