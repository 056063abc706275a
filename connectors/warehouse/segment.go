package warehouse

import (
	"context"
	"encoding/binary"
	"io"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/connectors/warehouse/internal/datafile"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// segment is a run of a table's rows. It never changes: deleting a row makes another with the same contents.
type segment struct {
	Table uint32
	// Order places it among the table's segments.
	Order uint64
	Rows  int64
	// Bytes is about the size of the rows in memory.
	Bytes int64
	// Columns are the numbers of those that it holds. Any other is NULL.
	Columns []int
	// The rows are in File, or else in Inline: each value in PostgreSQL's binary form after its length plus 1, or 0 for NULL.
	File   string `json:",omitempty"`
	Inline []byte `json:",omitempty"`

	// bounds has an entry for each of Columns, and deleted may be nil.
	bounds    []plan.Bounds
	deleted   *roaring64.Bitmap
	temporary bool
	// keys holds a *keyMap for the oid of each index that has been asked for.
	keys *sync.Map
}

func (s *segment) live() int64 {
	if s.deleted == nil {
		return s.Rows
	}
	return s.Rows - int64(s.deleted.GetCardinality())
}

func (s *segment) isDeleted(row int64) bool {
	return s.deleted != nil && s.deleted.Contains(uint64(row))
}

// without returns the segment with more rows deleted.
func (s *segment) without(rows *roaring64.Bitmap) *segment {
	c := *s
	if c.deleted = rows; s.deleted != nil {
		c.deleted = roaring64.Or(s.deleted, rows)
	}
	c.deleted.RunOptimize()
	return &c
}

func (s *segment) boundsOf(number int) plan.Bounds {
	if i := slices.Index(s.Columns, number); i >= 0 {
		return s.bounds[i]
	}
	return plan.Bounds{OnlyNulls: true}
}

// read returns columns of all rows, deleted ones too.
func (s *segment) read(ctx context.Context, folder *folder, columns []datafile.Column) (batch.Reader, error) {
	if s.Inline == nil {
		return datafile.Open(ctx, folder.path(s.File), columns, s.Rows)
	}
	r := &inlineReader{left: s.Rows, data: s.Inline, builder: batch.NewBuilder(datafile.Types(columns)), stored: make([][]byte, len(s.Columns))}
	for _, c := range columns {
		r.picks = append(r.picks, slices.Index(s.Columns, c.ID))
	}
	return r, nil
}

// each visits all rows, deleted ones too. Its rows have every column of the table, but only those at ordinals are set.
func (s *segment) each(ctx context.Context, folder *folder, table *object, ordinals []int, visit func(number int64, row []types.Datum) error) error {
	reader, err := s.read(ctx, folder, table.fileColumns(ordinals))
	if err != nil {
		return err
	}
	number, row := int64(-1), make([]types.Datum, len(table.Columns))
	return batch.Each(reader, datafile.Types(table.fileColumns(ordinals)), func(values []types.Datum) error {
		for i, ordinal := range ordinals {
			row[ordinal] = values[i]
		}
		number++
		return visit(number, row)
	})
}

func appendInline(data []byte, codecs []types.Codec, row []types.Datum) []byte {
	var value []byte
	for i, d := range row {
		if d == nil {
			data = append(data, 0)
			continue
		}
		value = codecs[i].AppendBinary(value[:0], d)
		data = append(binary.AppendUvarint(data, uint64(len(value))+1), value...)
	}
	return data
}

type inlineReader struct {
	left    int64
	data    []byte
	builder *batch.Builder
	// picks has the place of each wanted column among the stored ones, or -1.
	picks  []int
	stored [][]byte
}

func (r *inlineReader) Next() (arrow.RecordBatch, error) {
	if r.left == 0 {
		return nil, io.EOF
	}
	row := make([][]byte, len(r.picks))
	for ; r.left > 0 && !r.builder.Full(); r.left-- {
		for i := range r.stored {
			length, width := binary.Uvarint(r.data)
			if r.stored[i], r.data = nil, r.data[width:]; length > 0 {
				r.stored[i], r.data = r.data[:length-1], r.data[length-1:]
			}
		}
		for i, pick := range r.picks {
			if pick >= 0 {
				row[i] = r.stored[pick]
			}
		}
		if err := r.builder.AppendWire(row); err != nil {
			return nil, err
		}
	}
	return r.builder.Finish(), nil
}

func (r *inlineReader) Close() {}
