package kafka_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/pgweir/pgweir/test/internal/broker"
)

// fetches returns a function that lists the fetches since its last call, each as partition:offset.
// It fails the test if anyone joins a group or commits an offset.
func (s *stream) fetches() func() []string {
	var mu sync.Mutex
	var seen []string
	s.Fake.Control(func(request kmsg.Request) (kmsg.Response, error, bool) {
		mu.Lock()
		defer mu.Unlock()
		switch r := request.(type) {
		case *kmsg.FetchRequest:
			seen = append(seen, fmt.Sprint(r.Topics[0].Partitions[0].Partition, ":", r.Topics[0].Partitions[0].FetchOffset))
		case *kmsg.JoinGroupRequest, *kmsg.ConsumerGroupHeartbeatRequest, *kmsg.OffsetCommitRequest:
			s.t.Errorf("a scan sent a %T", r)
		}
		return nil, nil, false
	})
	return func() (list []string) {
		mu.Lock()
		defer mu.Unlock()
		list, seen = seen, nil
		slices.Sort(list)
		return list
	}
}

func TestFiltersSeek(t *testing.T) {
	s := mount(t, broker.Fake(t), "")
	topic, client := s.NewTopic(3), s.Client(kgo.ProducerBatchCompression(kgo.NoCompression()), kgo.ProducerBatchMaxBytes(16<<10))
	var records []*kgo.Record
	for i := range 90_000 {
		records = append(records, &kgo.Record{Partition: int32(i % 3), Timestamp: time.Unix(int64(i/3), 0), Value: fmt.Appendf(nil, `{"n": %d, "pad": "%0100d"}`, i, 0)})
	}
	s.Produce(client, topic, records...)
	s.Exec("CREATE TABLE t (n int) WITH (topic = '" + topic + "')")
	fetched := s.fetches()
	for _, c := range []struct{ condition, count, fetches string }{
		{"_partition = 1 AND _offset = 20000", "1", "1:20000"},
		{"_partition IN (0, 2) AND _offset BETWEEN 5 AND 9", "10", "0:5 2:5"},
		{"_partition = 2 AND _offset IN (7, 29000)", "2", "2:29000 2:7"},
		{"_partition = 0 AND _offset < 3 OR _partition = 1 AND _offset > 29997", "5", "0:0 1:29998"},
		{"_partition = 0 AND _timestamp > to_timestamp(29990)", "9", "0:29991"},
		{"_partition = 0 AND _timestamp >= to_timestamp(29990.0001)", "9", "0:29991"},
		{"_timestamp > now()", "0", ""},
		{"_partition = 7 OR _offset >= 30000 OR _offset IS NULL", "0", ""},
	} {
		s.Expect("SET gateway.pushdown = on; SELECT count(*) FROM t WHERE "+c.condition, c.count)
		if got := strings.Join(fetched(), " "); got != c.fetches {
			t.Errorf("%s fetched %q, want %q", c.condition, got, c.fetches)
		}
	}
	plan := s.Exec("EXPLAIN SELECT n FROM t WHERE _partition = 1 AND _offset >= 29000 AND _timestamp >= '1970-01-01 01:00'")
	for _, line := range []string{"partitions: 1 of 3", "offsets: 1000 of 90000", "seek: 1970-01-01 01:00:00+00"} {
		if !strings.Contains(plan, line) {
			t.Errorf("want %q in\n%s", line, plan)
		}
	}
	s.Expect("SELECT count(*) FROM (SELECT n FROM t LIMIT 5) few", "5")
	few := len(fetched())
	s.Expect("SELECT count(n) FROM t", "90000")
	if all := len(fetched()); few >= all {
		t.Errorf("LIMIT took %d fetches, and the whole topic %d", few, all)
	}
}

func TestTimestampsNeedNoOrder(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	topic, client := s.NewTopic(1), s.Client()
	for _, batch := range [][]int64{{10, 50}, {20}, {90, 30}, {40}, {70}} {
		var records []*kgo.Record
		for _, seconds := range batch {
			records = append(records, &kgo.Record{Timestamp: time.Unix(seconds, 0), Value: fmt.Appendf(nil, `{"n": %d}`, seconds)})
		}
		s.Produce(client, topic, records...)
	}
	for condition, want := range map[string]string{
		">= to_timestamp(50)": "{50,90,70}", "< to_timestamp(45)": "{10,20,30,40}", "= to_timestamp(30)": "{30}", "> to_timestamp(90)": "NULL",
		"BETWEEN to_timestamp(20) AND to_timestamp(40)": "{20,30,40}", "> '1900-01-01'": "{10,50,20,90,30,40,70}", "< '1970-01-01'": "NULL",
	} {
		s.agrees("SELECT array_agg(n ORDER BY _offset) FROM "+topic+" WHERE _timestamp "+condition, want)
	}
}

func TestPartitionsAreReadInParallel(t *testing.T) {
	s := mount(t, broker.Fake(t), patient)
	s.Exec("CREATE TABLE t WITH (partitions = 2) AS SELECT n, n AS _partition FROM generate_series(0, 1) n")
	for partition := range int32(2) {
		if err := s.Fake.MoveTopicPartition("t", partition, partition); err != nil {
			t.Fatal(err)
		}
	}
	// Neither fetch is answered before both have come.
	var both sync.WaitGroup
	both.Add(2)
	var arrived [2]sync.Once
	s.Fake.ControlKey(int16(kmsg.Fetch), func(request kmsg.Request) (kmsg.Response, error, bool) {
		arrived[request.(*kmsg.FetchRequest).Topics[0].Partitions[0].Partition].Do(both.Done)
		s.Fake.SleepControl(both.Wait)
		return nil, nil, false
	})
	s.Expect("SELECT count(*) FROM t", "2")
}
