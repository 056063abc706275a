package cluster

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/IBM/sarama"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Record is one that has been read, or is to be written.
type Record struct {
	Partition int32
	// Offset and Millis are negative where there is none.
	Offset, Millis int64
	Key, Value     []byte
	Headers        []*Header
}

// Header is a header of a record.
type Header = sarama.RecordHeader

// Fetches start small, for a query that wants a few rows, and grow to fullFetch. Only one large batch takes them further.
const (
	firstFetch   = 64 << 10
	fullFetch    = 1 << 20
	largestFetch = 64 << 20
)

// Read visits the committed records of a span in order. A record is valid during the call, and its bytes for good.
// Between fetches, narrow may shorten what is left, unless it is nil.
func (c *Cluster) Read(ctx context.Context, s Span, narrow func(Span) Span, visit func(*Record) error) error {
	for size := int32(firstFetch); s.Start < s.End; size = min(size*4, fullFetch) {
		span := s
		page, err := persist(ctx, c, s.Topic, func(client sarama.Client) (*page, error) { return fetch(client, span, size) })
		if err == nil {
			err = page.each(s, visit)
		}
		if err != nil {
			return err
		}
		if s.Start = page.next; narrow != nil {
			s = narrow(s)
		}
	}
	return nil
}

// page is the answer to a fetch. next is the offset after all that it accounts for.
type page struct {
	*sarama.FetchResponseBlock
	next int64
}

// fetch returns a page that gets past s.Start.
func fetch(client sarama.Client, s Span, size int32) (*page, error) {
	p, err := fetchOnce(client, s, size, sarama.ReadCommitted)
	for ; err == nil && p.next <= s.Start && p.isCut(); p, err = fetchOnce(client, s, size, sarama.ReadCommitted) {
		if size *= 4; size > largestFetch {
			return nil, sarama.ErrMessageSetSizeTooLarge
		}
	}
	if errors.Is(err, sarama.ErrOffsetOutOfRange) {
		return nil, sqlerr.New(sqlerr.TRSerializationFailure, "offset %d of partition %d of topic %q was deleted during the query", s.Start, s.Partition, s.Topic).
			WithHint("Run it again. A lower limit on _timestamp or _offset keeps it away from records that are about to expire.")
	} else if err != nil || p.next > s.Start {
		return p, err
	}
	// Nothing came. That is the end only if the next batch, committed or not, is seen to lie beyond it.
	if p, err = fetchOnce(client, s, size, sarama.ReadUncommitted); err != nil {
		return nil, err
	} else if len(p.RecordsSet) > 0 && p.RecordsSet[0].RecordBatch != nil && p.RecordsSet[0].RecordBatch.FirstOffset >= s.End {
		return &page{&sarama.FetchResponseBlock{}, s.End}, nil
	}
	return nil, errStalled
}

func fetchOnce(client sarama.Client, s Span, size int32, isolation sarama.IsolationLevel) (*page, error) {
	leader, err := client.Leader(s.Topic, s.Partition)
	if err != nil {
		return nil, err
	}
	request := &sarama.FetchRequest{Version: 11, MaxWaitTime: 500, MinBytes: 1, MaxBytes: size, Isolation: isolation, SessionEpoch: -1}
	request.AddBlock(s.Topic, s.Partition, s.Start, size, -1)
	response, err := ask(leader, (*sarama.Broker).Fetch, request)
	if err != nil {
		return nil, err
	} else if response.ErrorCode != 0 {
		return nil, sarama.KError(response.ErrorCode)
	}
	p := &page{FetchResponseBlock: response.GetBlock(s.Topic, s.Partition)}
	if p.FetchResponseBlock == nil {
		return nil, sarama.ErrIncompleteResponse
	} else if p.Err != sarama.ErrNoError {
		return nil, p.Err
	}
	p.next = p.end()
	return p, nil
}

// isCut reports whether the size of the fetch ended it inside a batch.
func (p *page) isCut() bool {
	return p.Partial || slices.ContainsFunc(p.RecordsSet, func(r *sarama.Records) bool {
		return r.RecordBatch != nil && r.RecordBatch.PartialTrailingRecord || r.MsgSet != nil && r.MsgSet.PartialTrailingMessage
	})
}

func (p *page) end() (next int64) {
	for _, r := range p.RecordsSet {
		if r.RecordBatch != nil && !r.RecordBatch.PartialTrailingRecord {
			next = r.RecordBatch.LastOffset() + 1
		} else if r.MsgSet != nil && len(r.MsgSet.Messages) > 0 {
			next = r.MsgSet.Messages[len(r.MsgSet.Messages)-1].Offset + 1
		}
	}
	if len(p.RecordsSet) > 0 || p.Partial {
		return next
	}
	// Compaction leaves batches without records. The library drops them, and tells only its own consumer where they end.
	if hidden := reflect.ValueOf(p.FetchResponseBlock).Elem().FieldByName("recordsNextOffset"); hidden.IsValid() && !hidden.IsNil() {
		return hidden.Elem().Int()
	}
	return 0
}

func millisOf(t time.Time) int64 {
	if t.IsZero() {
		return -1
	}
	return t.UnixMilli()
}

func (p *page) each(s Span, visit func(*Record) error) (err error) {
	record := &Record{Partition: s.Partition}
	emit := func() {
		if err == nil && record.Offset >= s.Start && record.Offset < s.End {
			err = visit(record)
		}
	}
	pending := slices.SortedFunc(slices.Values(p.AbortedTransactions), func(a, b *sarama.AbortedTransaction) int { return cmp.Compare(a.FirstOffset, b.FirstOffset) })
	aborted := map[int64]bool{}
	for _, set := range p.RecordsSet {
		b := set.RecordBatch
		if b == nil {
			eachLegacy(set.MsgSet, record, emit)
			continue
		}
		for ; len(pending) > 0 && pending[0].FirstOffset <= b.LastOffset(); pending = pending[1:] {
			aborted[pending[0].ProducerID] = true
		}
		if b.Control && len(b.Records) > 0 && isAbort(b.Records[0].Key) {
			delete(aborted, b.ProducerID)
		}
		if b.Control || b.IsTransactional && aborted[b.ProducerID] {
			continue
		}
		first := millisOf(b.FirstTimestamp)
		for _, r := range b.Records {
			record.Offset, record.Millis = b.FirstOffset+r.OffsetDelta, first+r.TimestampDelta.Milliseconds()
			if b.LogAppendTime {
				record.Millis = millisOf(b.MaxTimestamp)
			}
			record.Key, record.Value, record.Headers = r.Key, r.Value, r.Headers
			emit()
		}
	}
	return err
}

// isAbort reads the key of a marker: a version, and then its kind.
func isAbort(key []byte) bool { return len(key) >= 4 && binary.BigEndian.Uint16(key[2:]) == 0 }

// eachLegacy reads the formats from before Kafka 0.11, which old topics may still hold.
func eachLegacy(set *sarama.MessageSet, record *Record, emit func()) {
	for _, outer := range set.Messages {
		inner := outer.Messages()
		for _, m := range inner {
			record.Offset, record.Millis = m.Offset, millisOf(m.Msg.Timestamp)
			if m.Msg.Version >= 1 { // the offsets inside a wrapper are relative
				record.Offset += outer.Offset - inner[len(inner)-1].Offset
			}
			if outer.Msg.LogAppendTime {
				record.Millis = millisOf(outer.Msg.Timestamp)
			}
			record.Key, record.Value, record.Headers = m.Msg.Key, m.Msg.Value, nil
			emit()
		}
	}
}
