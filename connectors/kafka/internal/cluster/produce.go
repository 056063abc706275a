package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"iter"
	"time"

	"github.com/IBM/sarama"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// NewTopic is a topic to make. Replicas is -1 for the brokers' default.
type NewTopic struct {
	Name                 string
	Partitions, Replicas int
}

// Create makes a topic, unless it exists by now.
func (c *Cluster) Create(ctx context.Context, t NewTopic) error {
	_, err := call(ctx, c, func(client sarama.Client) (any, error) {
		admin, err := sarama.NewClusterAdminFromClient(client) // closing it would close the client
		if err != nil {
			return nil, err
		}
		return nil, admin.CreateTopic(t.Name, &sarama.TopicDetail{NumPartitions: int32(t.Partitions), ReplicationFactor: int16(t.Replicas)}, false)
	})
	if err != nil && !errors.Is(err, sarama.ErrTopicAlreadyExists) {
		return c.failure(ctx, err)
	}
	// The other brokers hear of it a little later.
	for deadline := time.Now().Add(c.timeout); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if partitions, err := c.Partitions(ctx, t.Name); partitions > 0 || err != nil {
			return err
		}
	}
	return Missing(t.Name)
}

// PartitionOf returns the partition in which Kafka's Java client puts a key.
func PartitionOf(key []byte, partitions int32) int32 {
	partition, _ := sarama.NewMurmur2Partitioner("").Partition(&sarama.ProducerMessage{Key: sarama.ByteEncoder(key)}, partitions) // bytes always encode
	return partition
}

// MaxRecordBytes is the size of the largest record that is sent. A broker's own limit is usually lower.
const MaxRecordBytes = 32 << 20

// Outgoing is a record for a topic.
type Outgoing struct {
	Topic string
	*Record
}

// Produce sends records in order, and returns once all in-sync replicas have every one. With a transactional id,
// readers of committed records get all or none.
func (c *Cluster) Produce(ctx context.Context, records iter.Seq2[Outgoing, error]) error {
	config := c.config()
	config.Net.MaxOpenRequests, config.Metadata.Retry.Max = 1, 5
	p := &config.Producer
	p.RequiredAcks, p.Idempotent, p.Return.Successes, p.Partitioner = sarama.WaitForAll, true, true, sarama.NewManualPartitioner
	p.MaxMessageBytes, p.Retry.Max, p.Timeout = MaxRecordBytes+1<<10, 10, min(p.Timeout, c.timeout)
	if c.transactionalID != "" {
		p.Transaction.ID, p.Transaction.Timeout = c.transactionalID+"-"+rand.Text(), 10*time.Minute
	}
	producer, err := sarama.NewSyncProducer(c.brokers, config)
	if err != nil {
		return c.failure(ctx, err)
	}
	defer producer.Close()
	s := &sender{producer: producer}
	if !producer.IsTransactional() {
		return s.outcome(c.failure(ctx, s.send(ctx, records)))
	}
	if err = producer.BeginTxn(); err == nil {
		err = s.send(ctx, records)
	}
	if err != nil {
		_ = producer.AbortTxn() // failing that, the brokers abort it in time
		return c.failure(ctx, err)
	} else if err = producer.CommitTxn(); err != nil {
		return sqlerr.New(sqlerr.TransactionResolutionUnknown, "%s", sqlerr.From(c.failure(ctx, err)).Message).WithHint("The commit may have succeeded.")
	}
	return nil
}

type sender struct {
	producer           sarama.SyncProducer
	waiting            []*sarama.ProducerMessage
	size               int
	sent, acknowledged int
}

func (s *sender) send(ctx context.Context, records iter.Seq2[Outgoing, error]) error {
	// A round stays below the size that brokers allow a batch by default.
	const roundBytes, overhead = 900 << 10, 32
	for r, err := range records {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		m := &sarama.ProducerMessage{Topic: r.Topic, Partition: r.Partition, Timestamp: time.UnixMilli(r.Millis), Key: encoder(r.Key), Value: encoder(r.Value)}
		size := len(r.Key) + len(r.Value) + overhead
		for _, h := range r.Headers {
			m.Headers, size = append(m.Headers, *h), size+len(h.Key)+len(h.Value)+overhead
		}
		if s.size+size > roundBytes {
			if err := s.flush(); err != nil {
				return err
			}
		}
		s.waiting, s.size = append(s.waiting, m), s.size+size
	}
	return s.flush()
}

func encoder(data []byte) sarama.Encoder {
	if data == nil {
		return nil
	}
	return sarama.ByteEncoder(data)
}

func (s *sender) flush() error {
	err := s.producer.SendMessages(s.waiting)
	failed, _ := errors.AsType[sarama.ProducerErrors](err)
	s.sent, s.acknowledged = s.sent+len(s.waiting), s.acknowledged+len(s.waiting)-len(failed)
	if s.waiting, s.size = nil, 0; len(failed) > 0 {
		return failed[0].Err
	}
	return err
}

// outcome tells of the records that a failure leaves in their topics.
func (s *sender) outcome(err error) error {
	if err == nil || s.sent == 0 {
		return err
	}
	failure := *sqlerr.From(err)
	if s.acknowledged > 0 || failure.Code == sqlerr.ConnectionFailure {
		failure.Code = sqlerr.TransactionResolutionUnknown
	}
	return failure.WithDetail("Of %d records that were sent, %d were acknowledged and stay.", s.sent, s.acknowledged).
		WithHint("With the option TRANSACTIONAL_ID, a commit writes all of its records or none.")
}
