package execute

import (
	"io"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Fixed returns rows that are at hand.
func Fixed(rows [][]types.Datum) Rows {
	next := func() (row []types.Datum, _ error, more bool) {
		if more = len(rows) > 0; more {
			row, rows = rows[0], rows[1:]
		}
		return row, nil, more
	}
	return pulledRows{next, func() {}}
}

type pulledRows struct {
	next func() ([]types.Datum, error, bool)
	stop func()
}

func (p pulledRows) Next() ([]types.Datum, error) {
	row, err, more := p.next()
	if !more {
		return nil, io.EOF
	}
	return row, err
}

func (p pulledRows) Close() { p.stop() }

// batchRows reads batches row by row.
type batchRows struct {
	reader     batch.Reader
	columns    []plan.Column
	values     []func(row int) (types.Datum, error)
	row        []types.Datum
	next, size int
}

func (b *batchRows) Next() (_ []types.Datum, err error) {
	if b.next == b.size {
		rows, err := b.reader.Next()
		if err != nil {
			return nil, err
		}
		b.next, b.size, b.values, b.row = 0, int(rows.NumRows()), nil, make([]types.Datum, len(b.columns))
		for i, c := range b.columns {
			b.values = append(b.values, batch.Values(c.Type, rows.Column(i)))
		}
	}
	for i, value := range b.values {
		if b.row[i], err = value(b.next); err != nil {
			return nil, err
		}
	}
	b.next++
	return b.row, nil
}

func (b *batchRows) Close() { b.reader.Close() }
