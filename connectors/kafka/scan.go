package kafka

import (
	"cmp"
	"context"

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

	// reader is nil until the first Next.
	reader batch.Reader
	rows   int64
}

// source visits records.
type source func(ctx context.Context, visit func(*cluster.Record) error) error

func (s *scan) produce(ctx context.Context, emit batch.Emit) error {
	readers, reading := errgroup.WithContext(ctx)
	readers.SetLimit(parallelReads)
	for _, span := range s.spans {
		if reading.Err() == nil {
			readers.Go(func() error { return s.read(reading, s.partition(span), emit) })
		}
	}
	if err := cmp.Or(readers.Wait(), context.Cause(ctx)); err != nil {
		return err
	}
	return s.read(ctx, s.uncommitted, emit)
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

func (s *scan) read(ctx context.Context, records source, emit batch.Emit) (err error) {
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
		return emit(builder.Finish())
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
	if s.reader == nil {
		s.reader = batch.Produce(s.ctx, 0, s.produce)
	}
	rows, err := s.reader.Next()
	if err != nil {
		return nil, err
	}
	s.rows += rows.NumRows()
	return rows, nil
}

// Row numbers only the rows that were returned, since nothing refers to a record by its position.
func (s *scan) Row() int64 { return s.rows }

func (s *scan) Close() {
	if s.reader != nil {
		s.reader.Close()
	}
}
