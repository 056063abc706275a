package batch

import (
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/sql/types"
)

// Each visits every row of a reader with these columns, and closes it. A row is valid during the call.
func Each(reader Reader, columns []types.Type, visit func(row []types.Datum) error) error {
	row, values := make([]types.Datum, len(columns)), make([]func(int) (types.Datum, error), len(columns))
	return Drain(reader, func(rows arrow.RecordBatch) (err error) {
		for i, t := range columns {
			values[i] = Values(t, rows.Column(i))
		}
		for r := range int(rows.NumRows()) {
			for i, value := range values {
				if row[i], err = value(r); err != nil {
					return err
				}
			}
			if err := visit(row); err != nil {
				return err
			}
		}
		return nil
	})
}

// FromRows returns a reader of some columns of rows that are in memory, such as for a plugin's Scan.
// columns are the types of a whole row.
func FromRows(columns []types.Type, rows [][]types.Datum, ordinals []int) Reader {
	r := &rowReader{rows: rows, ordinals: ordinals}
	for _, ordinal := range ordinals {
		r.columns = append(r.columns, columns[ordinal])
	}
	return r
}

type rowReader struct {
	columns  []types.Type
	rows     [][]types.Datum
	ordinals []int
}

func (r *rowReader) Next() (arrow.RecordBatch, error) {
	if len(r.rows) == 0 {
		return nil, io.EOF
	}
	builder, picked, count := NewBuilder(r.columns), make([]types.Datum, len(r.ordinals)), min(len(r.rows), Rows)
	for _, row := range r.rows[:count] {
		for i, ordinal := range r.ordinals {
			picked[i] = row[ordinal]
		}
		if err := builder.Append(picked); err != nil {
			return nil, err
		}
	}
	r.rows = r.rows[count:]
	return builder.Finish(), nil
}

func (r *rowReader) Close() {}
