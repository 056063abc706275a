package kafka

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/jsonrow"
	"github.com/pgweir/pgweir/connectors/internal/spool"
	"github.com/pgweir/pgweir/connectors/kafka/internal/avro"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// runLength is how many records without a key go to one partition, before the next gets its turn.
const runLength = 1000

func onlyAppends(verb plan.Verb) error {
	return sqlerr.Unsupported("%s in a catalog of type %s", verb, typeName).WithDetail("Records can only be added to a topic.")
}

// writer turns one statement's rows into records.
type writer struct {
	*table
	partitions int32
	encode     func(out []byte, fields []types.Datum) ([]byte, error)
	format     *types.Format
	spool      *spool.Spool
	outbox     *outbox

	// turn counts the records without a key, from a random run on.
	turn   int64
	values []types.Datum
	value  []byte
}

func (t *table) Change(ctx context.Context, _ catalog.Work, intent catalog.Intent) (catalog.RowWriter, error) {
	if intent.Verb != plan.Insert && intent.Verb != plan.Copy {
		return nil, onlyAppends(intent.Verb)
	}
	spans, err := t.spansOf(ctx, t.topic)
	if err != nil {
		return nil, err
	}
	w := &writer{table: t, partitions: int32(len(spans)), format: types.DefaultFormat(), turn: rand.N[int64](1<<20) * runLength}
	w.spool = spool.New(ctx)
	if len(spans) == 0 {
		w.partitions = int32(t.Now().newTopic(t.topic).Partitions)
	}
	w.encode, err = t.encoder(ctx)
	return w, err
}

func (t *table) encoder(ctx context.Context) (func([]byte, []types.Datum) ([]byte, error), error) {
	if t.format != avroFormat || len(t.fields) == 0 {
		encoder := jsonrow.NewEncoder(t.fields)
		return func(out []byte, fields []types.Datum) ([]byte, error) { return encoder.Append(out, fields), nil }, nil
	}
	schema, err := t.currentSchema(ctx)
	if schema == nil && err == nil {
		var text string
		if text, err = avro.SchemaFor(t.fields); err != nil {
			return nil, sqlerr.New(sqlerr.InvalidName, "the columns of %s make no Avro schema: %v", t.full, err)
		}
		schema, err = t.registry.Register(ctx, t.subject, text)
	}
	if err != nil {
		return nil, err
	} else if schema.Fault != nil {
		return nil, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cannot write for the subject %q: %v", t.subject, schema.Fault)
	}
	return avro.NewWriter(schema, t.fields).Append, nil
}

func (w *writer) Insert(row []types.Datum) (err error) {
	for _, p := range []part{offsetPart, errorPart} {
		if row[w.ordinals[p]] != nil {
			return sqlerr.New(sqlerr.GeneratedAlways, "cannot insert a value into column %q", recordColumns[p].name).WithHint("Name the columns to insert.")
		}
	}
	r := &cluster.Record{Key: w.bytes(row, keyPart)}
	if r.Value, err = w.valueOf(row, r.Key != nil); err != nil {
		return err
	} else if r.Partition, err = w.partitionOf(row[w.ordinals[partitionPart]], r.Key); err != nil {
		return err
	} else if r.Millis, err = millisOf(row[w.ordinals[timestampPart]]); err != nil {
		return err
	}
	if headers, given := row[w.ordinals[headersPart]].(jsonb.Value); given {
		if r.Headers, err = headersFromJSON(headers); err != nil {
			return err
		}
	}
	if len(r.Key)+len(r.Value) > cluster.MaxRecordBytes {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a record cannot have more than %d bytes", cluster.MaxRecordBytes)
	}
	if w.outbox == nil {
		w.outbox = &outbox{topic: w.topic, spool: w.spool}
	}
	return w.outbox.add(r)
}

// bytes returns a key or a value. One that is declared with a type is that type's text.
func (w *writer) bytes(row []types.Datum, p part) []byte {
	if value := row[w.ordinals[p]]; value == nil {
		return nil
	} else if w.typeOf(p).OID == types.Bytea {
		return append([]byte{}, value.([]byte)...)
	}
	return w.typeOf(p).Codec().AppendText([]byte{}, row[w.ordinals[p]], w.format)
}

// valueOf returns _value, or else the fields' record. A key with nothing but NULLs is a tombstone.
func (w *writer) valueOf(row []types.Datum, keyed bool) (_ []byte, err error) {
	w.values = w.values[:0]
	for ordinal, p := range w.parts {
		if p >= firstField {
			w.values = append(w.values, row[ordinal])
		}
	}
	whole, filled := w.bytes(row, valuePart), slices.ContainsFunc(w.values, func(value types.Datum) bool { return value != nil })
	if whole != nil && filled {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "cannot insert both _value and the fields that it holds").WithHint("Name the columns to insert.")
	} else if !filled && (whole != nil || keyed || len(w.values) == 0) {
		return whole, nil
	}
	w.value, err = w.encode(w.value[:0], w.values)
	return w.value, err
}

func (w *writer) partitionOf(given types.Datum, key []byte) (int32, error) {
	if n, ok := given.(int64); ok && (n < 0 || n >= int64(w.partitions)) {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, "topic %q has no partition %d", w.topic, n)
	} else if ok {
		return int32(n), nil
	} else if key != nil {
		return cluster.PartitionOf(key, w.partitions), nil
	}
	w.turn++
	return int32((w.turn - 1) / runLength % int64(w.partitions)), nil
}

func millisOf(given types.Datum) (int64, error) {
	const lastYear = 2261 // the client library counts the nanoseconds between the records of a batch
	t, ok := given.(datetime.Timestamp)
	if !ok {
		return time.Now().UnixMilli(), nil
	} else if !t.IsFinite() || t < timestampOf(0) || t.Time().Year() > lastYear {
		return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, "_timestamp must lie in the years 1970 to %d", lastYear)
	}
	return t.Time().UnixMilli(), nil
}

func (*writer) Update(plan.Position, []types.Datum, []types.Datum) error {
	return onlyAppends(plan.Update)
}

func (*writer) Delete(plan.Position, []types.Datum) error { return onlyAppends(plan.Delete) }

func (w *writer) Finish() error {
	if w.outbox != nil {
		w.spooled = append(w.spooled, w.outbox)
		w.Changes.Update(func(p *pending) { p.outboxes = held.With(p.outboxes, w.outbox) })
		w.outbox = nil
	}
	return nil
}

func (w *writer) Close() {
	if w.outbox != nil {
		w.outbox.spool.Close()
	}
}
