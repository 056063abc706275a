package warehouse

import (
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/connectors/warehouse/internal/datafile"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// The limits of a segment. Finding one row may take reading all of it.
const (
	maxInlineBytes  = 32 << 10
	maxSegmentRows  = 1 << 18
	maxSegmentBytes = 48 << 20
)

// appender turns rows into one segment. They stay inline until they outgrow that.
type appender struct {
	tx         *transaction
	segment    *segment
	columns    []datafile.Column
	codecs     []types.Codec
	statistics *datafile.Statistics
	// early holds the rows while they are inline.
	early   [][]types.Datum
	builder *batch.Builder
	file    *datafile.Writer
}

func (t *transaction) newAppender(table *object) *appender {
	a := &appender{tx: t, columns: table.fileColumns(table.allOrdinals()), segment: &segment{Table: table.OID, temporary: table.temporary, keys: &sync.Map{}}}
	for _, c := range a.columns {
		a.codecs, a.segment.Columns = append(a.codecs, c.Type.Codec()), append(a.segment.Columns, c.ID)
	}
	a.statistics = datafile.NewStatistics(a.columns)
	return a
}

func (a *appender) full() bool {
	return a.segment.Rows >= maxSegmentRows || a.segment.Bytes >= maxSegmentBytes
}

func (a *appender) add(row []types.Datum) error {
	s := a.segment
	s.Rows++
	a.statistics.Add(row)
	switch {
	case a.file != nil:
		return a.addToFile(row)
	case len(row) == 0:
		return nil
	}
	a.early, s.Inline = append(a.early, slices.Clone(row)), appendInline(s.Inline, a.codecs, row)
	if s.Bytes = int64(len(s.Inline)); s.Bytes <= maxInlineBytes {
		return nil
	}
	s.File, s.Inline, s.Bytes = a.tx.newFile(s.Table), nil, 0
	a.builder, a.file = batch.NewBuilder(datafile.Types(a.columns)), datafile.Create(a.tx.house.folder.path(s.File), a.columns, !s.temporary)
	for _, row := range a.early {
		if err := a.addToFile(row); err != nil {
			return err
		}
	}
	a.early = nil
	return nil
}

func (a *appender) addToFile(row []types.Datum) error {
	err := a.builder.Append(row)
	if err == nil && a.builder.Full() {
		a.flush()
	}
	return err
}

func (a *appender) flush() {
	rows := a.builder.Finish()
	a.segment.Bytes += bufferBytes(rows)
	a.file.Append(rows)
}

// seal returns the segment, which has yet to get its Order.
func (a *appender) seal() (_ *segment, err error) {
	if a.file != nil {
		if a.builder.Len() > 0 {
			a.flush()
		}
		err, a.file = a.file.Close(), nil
	}
	for i := range a.columns {
		a.segment.bounds = append(a.segment.bounds, a.statistics.Bounds(i))
	}
	return a.segment, err
}

// abort stops writing, unless the segment is sealed. The transaction removes the file.
func (a *appender) abort() {
	if a != nil && a.file != nil {
		a.file.Abort()
		a.file = nil
	}
}

// bufferBytes returns the bytes in a batch's buffers.
func bufferBytes(rows arrow.RecordBatch) (bytes int64) {
	for _, column := range rows.Columns() {
		for _, buffer := range column.Data().Buffers() {
			if buffer != nil {
				bytes += int64(buffer.Len())
			}
		}
	}
	return bytes
}
