package kafka

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/plan"
)

// view is the catalog as one statement sees it.
type view struct {
	*transaction
	// seen is what the transaction had done when the statement began.
	seen pending

	mu sync.Mutex
	// spans has the offsets of each topic that has been asked for, so that all of its scans end alike.
	spans map[string][]cluster.Span
}

func (*view) Close() {}

func (v *view) Tables(ctx context.Context, schema string) ([]string, error) {
	if schema != namespace {
		return nil, nil
	}
	topics, err := v.cluster.Topics(ctx)
	if err != nil {
		return nil, err
	}
	return v.declared.Names(schema, slices.DeleteFunc(topics, func(topic string) bool { return strings.HasPrefix(topic, "_") })), nil
}

func (v *view) Table(ctx context.Context, schema, name string) (plan.Table, error) {
	if schema != namespace {
		return nil, nil
	}
	full := plan.TableName{Catalog: v.name, Namespace: schema, Table: name}
	declaration, err := v.declared.Find(full)
	if declaration == nil && err == nil {
		if partitions, err := v.cluster.Partitions(ctx, name); partitions == 0 {
			return nil, err
		}
	}
	t := &table{view: v, full: full}
	if err == nil {
		err = t.open(ctx, cmp.Or(declaration, &declared.Table{}))
	}
	if err != nil {
		return nil, catalog.Unreadable(full, err)
	}
	return t, nil
}

// spansOf returns what the statement reads of a topic. One that the transaction is yet to make has no spans.
func (v *view) spansOf(ctx context.Context, topic string) ([]cluster.Span, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if spans, known := v.spans[topic]; known {
		return spans, nil
	}
	partitions, err := v.cluster.Partitions(ctx, topic)
	if err != nil || partitions == 0 && v.Now().newTopic(topic) != nil {
		return nil, err
	} else if partitions == 0 {
		return nil, cluster.Missing(topic)
	}
	spans, err := v.cluster.Spans(ctx, topic, partitions)
	if err == nil {
		v.spans[topic] = spans
	}
	return spans, err
}
