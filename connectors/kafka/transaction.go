package kafka

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
)

// transaction holds back new topics and records until its commit, since Kafka could not take them back.
type transaction struct {
	*plugin
	held.Changes[pending]
	declared declared.Tables
	// spooled has every statement's records, also those that a rollback has undone and a cursor may still read.
	spooled []*outbox
}

// pending is what a commit would do.
type pending struct {
	topics   []cluster.NewTopic
	outboxes []*outbox
}

func (p pending) newTopic(name string) *cluster.NewTopic {
	if i := slices.IndexFunc(p.topics, func(t cluster.NewTopic) bool { return t.Name == name }); i >= 0 {
		return &p.topics[i]
	}
	return nil
}

func (tx *transaction) View() catalog.View {
	return &view{transaction: tx, seen: tx.Now(), spans: map[string][]cluster.Span{}}
}

func (tx *transaction) End(ctx context.Context, commit bool) error {
	defer func() {
		for _, o := range tx.spooled {
			o.spool.Close()
		}
	}()
	now := tx.Now()
	if !commit {
		return nil
	}
	for _, topic := range now.topics {
		if err := tx.cluster.Create(ctx, topic); err != nil {
			return err
		}
	}
	if len(now.outboxes) == 0 {
		return nil
	}
	return tx.cluster.Produce(ctx, func(yield func(cluster.Outgoing, error) bool) {
		for _, o := range now.outboxes {
			tx.samples.Remove(o.topic)
			for record, err := range o.records() {
				if !yield(cluster.Outgoing{Topic: o.topic, Record: record}, err) {
					return
				}
			}
		}
	})
}
