package kafka

import (
	"context"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
)

// transaction holds back new topics and records until its commit, since Kafka could not take them back.
type transaction struct {
	*plugin
	declared   declared.Tables
	savepoints []pending
	// spooled has every statement's records, also those that a rollback has undone and a cursor may still read.
	spooled []*outbox

	// mu guards pending against the goroutines of a statement.
	mu      sync.Mutex
	pending pending
}

// pending is what a commit would do. Its lists are never changed in place.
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

func (tx *transaction) now() pending {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	return tx.pending
}

func (tx *transaction) update(change func(*pending)) {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	change(&tx.pending)
}

func (tx *transaction) View() catalog.View {
	return &view{transaction: tx, seen: tx.now(), spans: map[string][]cluster.Span{}}
}

func (tx *transaction) Savepoint(_ context.Context, index int) error {
	tx.savepoints = append(tx.savepoints[:index], tx.now())
	return nil
}

func (tx *transaction) RollbackTo(_ context.Context, index int) error {
	tx.update(func(p *pending) {
		kept := tx.savepoints[index]
		*p = pending{slices.Clip(kept.topics), slices.Clip(kept.outboxes)}
	})
	return nil
}

// Release leaves it to the next Savepoint to overwrite the old ones.
func (*transaction) Release(context.Context, int) error { return nil }

func (tx *transaction) End(ctx context.Context, commit bool) error {
	defer func() {
		for _, o := range tx.spooled {
			o.spool.Close()
		}
	}()
	now := tx.now()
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
