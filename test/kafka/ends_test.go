package kafka_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// patient makes a scan that waited for records outlast the test.
const patient = "TIMEOUT = 3600"

func (s *stream) begin(topic string, records ...*kgo.Record) *kgo.Client {
	client := s.Client(kgo.TransactionalID(s.TopicName()))
	harness.Must(s.t, client.BeginTransaction())
	s.Produce(client, topic, records...)
	return client
}

func (s *stream) end(client *kgo.Client, how kgo.TransactionEndTry) {
	harness.Must(s.t, client.EndTransaction(s.t.Context(), how))
}

// reads waits for the values of a topic, since a real broker writes a transaction's markers a little later.
func (s *stream) reads(topic, want string) {
	s.t.Helper()
	harness.Eventually(s.t, "the topic reads "+want, func() bool {
		return s.Exec("SELECT coalesce(string_agg(convert_from(_value, 'UTF8'), '' ORDER BY _offset), '') FROM "+topic) == want
	})
}

func TestScansEndAroundTransactions(t *testing.T) {
	s := mount(t, broker.Any(t), patient)
	topic := s.NewTopic(2)
	s.Expect("SELECT count(*) FROM "+topic, "0")
	s.end(s.begin(topic, broker.Values("x")...), kgo.TryAbort)
	s.Expect("SELECT count(*) FROM "+topic, "0")
	s.end(s.begin(topic, broker.Values("a", "b")...), kgo.TryCommit)
	s.reads(topic, "ab")

	// One producer aborts and then commits, while another's transaction is open.
	one, other := s.begin(topic, broker.Values("x")...), s.begin(topic, broker.Values("c")...)
	s.end(one, kgo.TryAbort)
	harness.Must(t, one.BeginTransaction())
	s.Produce(one, topic, broker.Values("d")...)
	s.end(one, kgo.TryCommit)
	s.Produce(s.Client(), topic, broker.Values("e")...)
	s.reads(topic, "ab")
	s.end(other, kgo.TryCommit)
	s.reads(topic, "abcde")
	s.end(s.begin(topic, broker.Values("x", strings.Repeat("x", 200_000))...), kgo.TryAbort)
	s.reads(topic, "abcde")
	s.holds(topic, "%o", s.Exec("SELECT _offset FROM "+topic+" ORDER BY 1"))
	s.Expect("SELECT count(*) FROM "+topic+" WHERE _offset > 5", "3")
}

func TestScansEndAroundGaps(t *testing.T) {
	s := mount(t, broker.Fake(t), patient)
	topic, client := s.NewTopic(1, "cleanup.policy=compact"), s.Client()
	for i, key := range "abababcc" {
		s.Produce(client, topic, &kgo.Record{Key: []byte{byte(key)}, Value: fmt.Append(nil, i)})
	}
	s.Produce(client, topic, &kgo.Record{Key: []byte("d"), Value: []byte("8")})
	s.Fake.Compact()
	s.reads(topic, "4578")
	s.agrees("SELECT count(*) FROM "+topic+" WHERE _offset BETWEEN 1 AND 3 OR _offset = 6", "0")
	harness.Must(t, s.Fake.DeleteRecords(topic, 0, 5))
	s.reads(topic, "578")
	harness.Must(t, s.Fake.DeleteRecords(topic, 0, 9))
	s.reads(topic, "")
}

// answerFetch has the next fetch get these batches.
func (s *stream) answerFetch(topic string, end int64, batches []byte) {
	s.Fake.ControlKey(int16(kmsg.Fetch), func(request kmsg.Request) (kmsg.Response, error, bool) {
		response := request.ResponseKind().(*kmsg.FetchResponse)
		response.Topics = []kmsg.FetchResponseTopic{{Topic: topic, Partitions: []kmsg.FetchResponseTopicPartition{
			{HighWatermark: end, LastStableOffset: end, PreferredReadReplica: -1, RecordBatches: batches},
		}}}
		return response, nil, true
	})
}

func TestOnlyAnEmptyBatchIsSkippedAndNeverAnEmptyAnswer(t *testing.T) {
	s := mount(t, broker.Fake(t), patient)
	topic := s.topic(broker.Values(`{"n": 1}`, `{"n": 2}`, `{"n": 4}`)...)
	s.Exec("CREATE TABLE t (n int) WITH (topic = '" + topic + "')")
	s.answerFetch(topic, 3, []byte{}) // as under a quota
	s.Expect("SELECT sum(n) FROM t", "7")

	// Kafka's cleaner leaves such a batch, and kfake's does not.
	empty := (&kmsg.RecordBatch{Length: 49, Magic: 2, LastOffsetDelta: 1}).AppendTo(nil)
	binary.BigEndian.PutUint32(empty[17:], crc32.Checksum(empty[21:], crc32.MakeTable(crc32.Castagnoli)))
	s.answerFetch(topic, 3, empty)
	s.Expect("SELECT sum(n) FROM t", "4")
}

func TestAScanIsBoundedByItsStart(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	topic := s.NewTopic(1)
	s.Exec("INSERT INTO " + topic + " (_value) SELECT repeat('x', 100)::bytea FROM generate_series(1, 30000)")
	s.Exec("BEGIN; DECLARE c CURSOR FOR SELECT _offset FROM " + topic + " UNION ALL SELECT _offset FROM " + topic + "; FETCH 1 FROM c")
	s.Produce(s.Client(), topic, broker.Values("late")...)
	if rows := strings.Count(s.Exec("FETCH ALL FROM c"), "\n") + 2; rows != 60000 {
		t.Errorf("the cursor gave %d rows", rows)
	}
	s.Expect("SELECT count(*) FROM "+topic, "30001")
}

func TestFaultsOfBrokersLoseNoRows(t *testing.T) {
	s := mount(t, broker.Fake(t), "TIMEOUT = 1")
	s.Exec("CREATE TABLE t WITH (partitions = 4) AS SELECT n FROM generate_series(1, 8000) n")
	const query = "SELECT count(*), sum(n) FROM t"
	s.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch, kmsg.ListOffsets}, Err: kerr.NotLeaderForPartition, Count: 4})
	s.Expect(query, "8000|32004000")
	s.Fake.ControlKey(int16(kmsg.Fetch), func(kmsg.Request) (kmsg.Response, error, bool) { return nil, fmt.Errorf("hang up"), true })
	s.Expect(query, "8000|32004000")
	s.Fake.ShufflePartitionLeaders()
	s.Expect(query, "8000|32004000")

	for failure, code := range map[*kerr.Error]string{kerr.OffsetOutOfRange: "40001", kerr.TopicAuthorizationFailed: "42501", kerr.LeaderNotAvailable: "08006"} {
		fault := s.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, Partitions: []int32{2}, Err: failure, Count: -1})
		s.ExpectError(query, code)
		fault.Remove()
	}
	fault := s.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, Err: kerr.LeaderNotAvailable, Count: -1})
	s.ExpectError("SET statement_timeout = 100;"+query, "57014")
	fault.Remove()
	harness.Must(t, s.Fake.DeleteTopic("t"))
	s.Fails(query, "42704", `topic "t" does not exist`)
	s.Exec("DROP TABLE t")
	s.Fake.Close()
	s.Fails("SHOW TABLES", "08", `catalog "k"`)
}
