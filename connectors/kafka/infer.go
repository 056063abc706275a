package kafka

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/connectors/internal/jsonrow"
	"github.com/pgweir/pgweir/connectors/kafka/internal/avro"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// sampleOption is how many records are read from each end of a partition.
	sampleOption      = "sample_records"
	sampledPartitions = 32
)

// sample is what some of a topic's records show.
type sample struct {
	spans []cluster.Span
	taken time.Time
	json  jsonrow.Sample
	// values counts those that are not NULL, objects those that are JSON objects, and framed the rest that have a schema's id.
	values, objects, framed int
	// schemaID is that of the last framed value.
	schemaID uint32
}

// jsonIn leaves out the schema's id that Confluent's JSON serializer puts in front, and a byte order mark.
func jsonIn(value []byte) []byte {
	if _, data, framed := avro.Unframe(value); framed && len(data) > 0 && data[0] == '{' {
		return data
	}
	return bytes.TrimPrefix(value, []byte("\uFEFF"))
}

func (s *sample) add(object *jsonrow.Object, value []byte) {
	if s.values++; object.ScanWhole(jsonIn(value)) == nil {
		s.objects++
		s.json.Add(object)
	} else if id, _, framed := avro.Unframe(value); framed {
		s.framed, s.schemaID = s.framed+1, id
	}
}

var errEnough = errors.New("the sample is complete")

func (p *plugin) sampleSpan(ctx context.Context, span cluster.Span, into *sample) (err error) {
	defer sqlerr.Recover(&err, "sampling a topic")
	var object jsonrow.Object
	err = p.cluster.Read(ctx, span, nil, func(r *cluster.Record) error {
		if span.Start = r.Offset + 1; r.Value != nil {
			into.add(&object, r.Value)
		}
		if into.values == p.sampleSize {
			return errEnough
		}
		return nil
	})
	if sqlerr.Is(err, sqlerr.TRSerializationFailure) { // the oldest records have just expired
		err = errEnough
	}
	if !errors.Is(err, errEnough) {
		return err
	}
	span.Start = max(span.Start, span.End-int64(p.sampleSize))
	return p.cluster.Read(ctx, span, nil, func(r *cluster.Record) error {
		if r.Value != nil {
			into.add(&object, r.Value)
		}
		return nil
	})
}

func (v *view) sample(ctx context.Context, topic string) (*sample, error) {
	spans, err := v.spansOf(ctx, topic)
	if err != nil {
		return nil, err
	}
	if s, known := v.samples.Get(topic); known && (time.Since(s.taken) < v.ttl && s.values > 0 || slices.Equal(s.spans, spans)) {
		return s, nil
	}
	filled := slices.DeleteFunc(slices.Clone(spans), func(s cluster.Span) bool { return s.Start >= s.End })
	parts := make([]sample, min(len(filled), sampledPartitions))
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(parallelReads)
	for i := range parts {
		readers.Go(func() error { return v.sampleSpan(ctx, filled[i], &parts[i]) })
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	all := &sample{spans: spans, taken: time.Now()}
	for _, s := range parts {
		all.json.Merge(&s.json)
		all.values, all.objects, all.framed, all.schemaID = all.values+s.values, all.objects+s.objects, all.framed+s.framed, max(all.schemaID, s.schemaID)
	}
	v.samples.Add(topic, all)
	return all, nil
}

// inference is a table's format and fields. current is the newest Avro schema, if there is one.
type inference struct {
	format  string
	fields  []jsonrow.Field
	current *avro.Schema
}

func (v *view) infer(ctx context.Context, s settings) (inference, error) {
	if s.format == rawFormat {
		return inference{format: rawFormat}, nil
	}
	seen, err := v.sample(ctx, s.topic)
	if err != nil {
		return inference{}, err
	}
	if s.format == avroFormat || s.format == "" && v.registry != nil && (seen.framed > seen.objects || seen.values == 0) {
		current, err := v.registry.Latest(ctx, s.subject)
		if current == nil && err == nil && seen.framed > 0 { // its producers name their subjects otherwise
			current, err = v.registry.ByID(ctx, seen.schemaID)
		}
		if err != nil {
			return inference{}, err
		} else if current != nil && current.Fault == nil {
			return inference{avroFormat, current.Fields(), current}, nil
		} else if s.format == avroFormat {
			return inference{format: avroFormat}, nil
		}
	}
	if seen.objects == 0 {
		return inference{format: cmp.Or(s.format, rawFormat)}, nil
	}
	return inference{format: jsonFormat, fields: seen.json.Fields()}, nil
}
