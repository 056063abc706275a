package cluster

import (
	"context"

	"github.com/IBM/sarama"
)

// Span is the offsets of a partition from Start up to, but without, End.
type Span struct {
	Topic      string
	Partition  int32
	Start, End int64
}

// Spans returns what each partition of a topic holds now. It ends where the oldest open transaction starts.
func (c *Cluster) Spans(ctx context.Context, topic string, partitions int32) ([]Span, error) {
	spans := make([]Span, partitions)
	for i := range spans {
		spans[i] = Span{Topic: topic, Partition: int32(i)}
	}
	ends, err := c.offsets(ctx, spans, sarama.OffsetNewest)
	if err != nil {
		return nil, err
	}
	starts, err := c.offsets(ctx, spans, sarama.OffsetOldest)
	for i := 0; i < len(spans) && err == nil; i++ {
		spans[i].Start, spans[i].End = starts[i], ends[i]
	}
	return spans, err
}

// Seek skips the records before the first whose timestamp is millis or later. Those that follow may have any timestamp.
func (c *Cluster) Seek(ctx context.Context, s Span, millis int64) (Span, error) {
	found, err := c.offsets(ctx, []Span{s}, millis)
	if err != nil {
		return s, err
	} else if s.Start = max(s.Start, found[0]); found[0] < 0 {
		s.Start = s.End
	}
	return s, nil
}

// offsets asks each leader once about the partitions of some spans of one topic.
func (c *Cluster) offsets(ctx context.Context, spans []Span, when int64) ([]int64, error) {
	topic := spans[0].Topic
	return persist(ctx, c, topic, func(client sarama.Client) ([]int64, error) {
		led := map[*sarama.Broker][]int{}
		for i, s := range spans {
			leader, err := client.Leader(topic, s.Partition)
			if err != nil {
				return nil, err
			}
			led[leader] = append(led[leader], i)
		}
		found := make([]int64, len(spans))
		for leader, indexes := range led {
			request := sarama.NewOffsetRequest(client.Config().Version)
			request.IsolationLevel = sarama.ReadCommitted
			for _, i := range indexes {
				request.AddBlock(topic, spans[i].Partition, when, 1)
			}
			response, err := ask(leader, (*sarama.Broker).GetAvailableOffsets, request)
			if err != nil {
				return nil, err
			}
			for _, i := range indexes {
				block := response.GetBlock(topic, spans[i].Partition)
				if block == nil {
					return nil, sarama.ErrIncompleteResponse
				} else if block.Err != sarama.ErrNoError {
					return nil, block.Err
				}
				found[i] = block.Offset
			}
		}
		return found, nil
	})
}
