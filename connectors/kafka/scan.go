package kafka

import (
	"cmp"
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/connectors/kafka/internal/avro"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// parallelReads is how many partitions are read at once. Each holds one fetch and one batch, which bounds a scan's memory.
const parallelReads = 8

// scan reads a topic's partitions in parallel, and then the transaction's own records.
type scan struct {
	ctx        context.Context
	spans      []cluster.Span
	table      *table
	filter     filter
	ordinals   []int
	avroSchema *avro.Schema

	// stop and batches are nil until the first Next.
	stop    context.CancelFunc
	batches chan arrow.RecordBatch
	// failure is set before batches is closed.
	failure error
	rows    int64
}

// source visits records.
type source func(ctx context.Context, visit func(*cluster.Record) error) error

func (s *scan) start() {
	ctx, stop := context.WithCancel(s.ctx)
	s.stop, s.batches = stop, make(chan arrow.RecordBatch)
	go func() {
		defer close(s.batches)
		readers, reading := errgroup.WithContext(ctx)
		readers.SetLimit(parallelReads)
		for _, span := range s.spans {
			if reading.Err() == nil {
				readers.Go(func() error { return s.read(reading, s.partition(span)) })
			}
		}
		if s.failure = cmp.Or(readers.Wait(), context.Cause(ctx)); s.failure == nil {
			s.failure = s.read(ctx, s.uncommitted)
		}
	}()
}

func (s *scan) partition(span cluster.Span) source {
	return func(ctx context.Context, visit func(*cluster.Record) error) (err error) {
		if span = s.filter.narrow(span); span.Start >= span.End {
			return nil
		}
		if millis := s.filter.earliest(span); millis > 0 {
			if span, err = s.table.cluster.Seek(ctx, span, millis); err != nil {
				return err
			}
		}
		return s.table.cluster.Read(ctx, span, s.filter.narrow, visit)
	}
}

func (s *scan) uncommitted(_ context.Context, visit func(*cluster.Record) error) error {
	for _, o := range s.table.seen.outboxes {
		if o.topic != s.table.topic {
			continue
		}
		for record, err := range o.records() {
			if err == nil {
				err = visit(record)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scan) read(ctx context.Context, records source) (err error) {
	defer sqlerr.Recover(&err, "reading a topic")
	columns := make([]types.Type, len(s.ordinals))
	for i, ordinal := range s.ordinals {
		columns[i] = s.table.columns[ordinal].Type
	}
	builder, decoder := batch.NewBuilder(columns), newDecoder(s.table, s.ordinals, s.avroSchema)
	flush := func() error {
		if builder.Len() == 0 {
			return nil
		}
		select {
		case s.batches <- builder.Finish():
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	err = records(ctx, func(r *cluster.Record) error {
		row, err := decoder.decode(ctx, r)
		if err != nil {
			return err
		} else if decoder.fault != nil && s.table.strict && s.filter.wantsRecord(r) {
			return cmp.Or(flush(), s.undecodable(r, decoder.fault))
		} else if err := builder.AppendWire(row); err != nil || !builder.Full() {
			return err
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

func (s *scan) undecodable(r *cluster.Record, fault error) error {
	return sqlerr.New(sqlerr.DataException, "could not decode the record at partition %d, offset %d of topic %q: %s", r.Partition, r.Offset, s.table.topic, fault).
		WithHint("Without the option STRICT, such a record is a row with _error set.")
}

func (s *scan) Next() (arrow.RecordBatch, error) {
	if s.batches == nil {
		s.start()
	}
	rows, more := <-s.batches
	if !more {
		return nil, cmp.Or(s.failure, io.EOF)
	}
	s.rows += rows.NumRows()
	return rows, nil
}

// Row numbers only the rows that were returned, since nothing refers to a record by its position.
func (s *scan) Row() int64 { return s.rows }

func (s *scan) Close() {
	if s.batches == nil {
		return
	}
	s.stop()
	for range s.batches { // the readers end
	}
}
