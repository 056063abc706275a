package kafka

import (
	"encoding/binary"
	"errors"
	"io"
	"iter"

	"github.com/pgweir/pgweir/connectors/internal/spool"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
)

// outbox holds one statement's records until the commit, on disk if they are many.
type outbox struct {
	topic string
	spool *spool.Spool
	// parts and line serve add.
	parts [][]byte
	line  []byte
}

func (o *outbox) add(r *cluster.Record) error {
	var place [12]byte
	binary.BigEndian.PutUint32(place[:], uint32(r.Partition))
	binary.BigEndian.PutUint64(place[4:], uint64(r.Millis))
	o.parts = append(o.parts[:0], place[:], r.Key, r.Value)
	for _, h := range r.Headers {
		o.parts = append(o.parts, h.Key, h.Value)
	}
	o.line = spool.AppendRow(o.line[:0], o.parts)
	_, err := o.spool.Write(o.line)
	return err
}

// records yields each record, which is the caller's to keep, or one error.
func (o *outbox) records() iter.Seq2[*cluster.Record, error] {
	return func(yield func(*cluster.Record, error) bool) {
		for rows := (spool.Rows{Spool: o.spool}); ; {
			parts, err := rows.Next()
			if err != nil {
				_ = errors.Is(err, io.EOF) || yield(nil, err)
				return
			}
			r := &cluster.Record{
				Partition: int32(binary.BigEndian.Uint32(parts[0])), Millis: int64(binary.BigEndian.Uint64(parts[0][4:])),
				Offset: -1, Key: parts[1], Value: parts[2],
			}
			for i := 3; i < len(parts); i += 2 {
				r.Headers = append(r.Headers, &cluster.Header{Key: parts[i], Value: parts[i+1]})
			}
			if !yield(r, nil) {
				return
			}
		}
	}
}
