package kafka_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// BenchmarkKafkaScan reads JSON records in four partitions, beside kcat printing them to nowhere. Two sizes show whether memory is flat.
func BenchmarkKafkaScan(b *testing.B) {
	for _, count := range []int{1_000_000, 4_000_000} {
		cluster := broker.Any(b)
		topic, client := cluster.NewTopic(4), cluster.Client(kgo.ProducerBatchCompression(kgo.NoCompression()), kgo.ProducerBatchMaxBytes(256<<10))
		records := make([]*kgo.Record, 50_000)
		for start := 0; start < count; start += len(records) {
			for i := range records {
				n := start + i
				records[i] = &kgo.Record{Partition: int32(n % 4), Key: fmt.Append(nil, n), Value: fmt.Appendf(nil,
					`{"id":%d,"customer":"customer-%d","amount":%d.%02d,"paid":%t,"at":"%s"}`, n, n%1000, n%500, n%100, n%3 == 0, time.Unix(1.7e9+int64(n), 0).UTC().Format(time.RFC3339))}
			}
			cluster.Produce(client, topic, records...)
		}
		for _, work := range [][2]string{
			{"aggregate", "SELECT count(*), max(id), max(customer), sum(amount), bool_or(paid), max(at) FROM "},
			{"rows", "SELECT id, customer, amount, paid, at FROM "},
		} {
			b.Run(fmt.Sprint(count, "/", work[0]), func(b *testing.B) {
				s := mount(b, cluster, "")
				var peer time.Duration
				for b.Loop() {
					b.StopTimer()
					// By default kcat pauses for a second whenever its queue is full, and for half a second at the end.
					kcat := harness.Kcat(b, cluster.Brokers, "-C", "-e", "-t", topic, "-X", "fetch.wait.max.ms=10", "-X", "fetch.queue.backoff.ms=10")
					started := time.Now()
					harness.Must(b, kcat.Run())
					peer += time.Since(started)
					b.StartTimer()
					harness.Must(b, s.PgConn.Exec(b.Context(), work[1]+topic).Close())
				}
				b.ReportMetric(float64(b.Elapsed())/float64(peer), "x-kcat")
				b.ReportMetric(s.gateway.PeakMiB(), "peak-MiB")
			})
		}
	}
}
