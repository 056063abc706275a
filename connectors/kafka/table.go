package kafka

import (
	"context"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/kafka/internal/avro"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
)

// table is a topic as one statement sees it. To the planner it is a single file, whose parts a filter can rule out.
type table struct {
	*view
	settings
	*layout
	full   plan.TableName
	schema *plan.Schema
	// bounded has the offsets that scans read, from Files on.
	bounded []cluster.Span

	// asking guards current, the newest Avro schema, which may be nil although it has been asked for.
	asking  sync.Mutex
	asked   bool
	current *avro.Schema
}

func (t *table) open(ctx context.Context, d *declared.Table) (err error) {
	if t.settings, err = t.settingsOf(t.full.Table, d.Options); err != nil {
		return err
	}
	inferred := inference{format: t.format}
	if !slices.ContainsFunc(d.Columns, func(c declared.Column) bool { return partNamed(c.Name) == firstField }) {
		if inferred, err = t.infer(ctx, t.settings); err != nil {
			return err
		}
	}
	t.format, t.current, t.asked = inferred.format, inferred.current, inferred.current != nil
	if t.layout, err = newLayout(d.Columns, inferred.fields); err != nil {
		return err
	}
	t.schema = &plan.Schema{Columns: t.columns}
	// Without the estimate the table can still be described. A scan will meet the same fault.
	spans, _ := t.spansOf(ctx, t.topic)
	for _, s := range spans {
		t.schema.Rows += float64(s.End - s.Start)
	}
	return nil
}

func (t *table) Name() plan.TableName { return t.full }
func (t *table) Schema() *plan.Schema { return t.schema }

// Refresh has the topic sampled again, as when a query names a field that the last sample lacked.
func (t *table) Refresh() { t.samples.Remove(t.topic) }

// currentSchema returns the newest Avro schema of the table's subject, or nil.
func (t *table) currentSchema(ctx context.Context) (_ *avro.Schema, err error) {
	t.asking.Lock()
	defer t.asking.Unlock()
	if !t.asked && t.format == avroFormat {
		t.current, err = t.registry.Latest(ctx, t.subject)
		t.asked = err == nil
	}
	return t.current, err
}

func (t *table) Files(ctx context.Context) (_ []*plan.DataFile, err error) {
	t.bounded, err = t.spansOf(ctx, t.topic)
	return []*plan.DataFile{{Path: t.topic, Rows: -1}}, err
}

func (t *table) ReadFile(ctx context.Context, file *plan.DataFile, ordinals []int) (batch.Reader, error) {
	return t.ReadParts(ctx, file, ordinals, nil)
}

func (t *table) ReadParts(ctx context.Context, _ *plan.DataFile, ordinals []int, wanted func([]plan.Bounds) bool) (catalog.PartReader, error) {
	spans, err := t.spansOf(ctx, t.topic)
	if err != nil {
		return nil, err
	}
	current, err := t.currentSchema(ctx)
	if err != nil {
		return nil, err
	}
	return &scan{ctx: ctx, spans: spans, table: t, filter: filter{t.layout, wanted}, ordinals: ordinals, avroSchema: current}, nil
}

func (t *table) Explain(wanted func([]plan.Bounds) bool) []string {
	return filter{t.layout, wanted}.explain(t.bounded)
}
