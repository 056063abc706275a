package kafka_test

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/pgweir/pgweir/test/internal/broker"
)

func TestKcatReadsWhatIsInserted(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	topic := s.TopicName()
	s.Exec("CREATE TABLE t (id int, price numeric, at timestamptz, tags text[], doc jsonb, f float8) WITH (topic = '" + topic + "')")
	s.Exec(`SET TimeZone = 'Asia/Tokyo'; INSERT INTO t (id, price, at, tags, doc, f, _key, _headers)
		SELECT 1, 1.50, '2024-01-02 12:00', '{"a\"",NULL}', '{"a": [1]}', 'NaN', 'one', '{"h": "v"}'`)
	s.Exec(`INSERT INTO t (_key) VALUES ('one'); INSERT INTO t (_value) VALUES ('{"id":3}')`)
	s.holds(topic, "%k|%s|%h", `one|{"id":1,"price":1.50,"at":"2024-01-02T03:00:00+00:00","tags":["a\"",null],"doc":{"a": [1]},"f":"NaN"}|h=v
one|NULL|
NULL|{"id":3}|`)
	for insert, code := range map[string]string{
		"(_offset) VALUES (1)": "428C9", "(id, _value) VALUES (1, 'x')": "22023", "(_partition) VALUES (1)": "22023",
		"(_headers) VALUES ('[]')": "22023", `(_headers) VALUES ('{"a": 1}')`: "22023", "(_timestamp) VALUES ('1969-01-01')": "22008",
		"(id) SELECT 1 / (5000 - n) FROM generate_series(1, 5000) n": "22012", "(id) VALUES (1) ON CONFLICT (id) DO NOTHING": "0A000",
	} {
		s.ExpectError("INSERT INTO t "+insert, code)
	}
	s.Expect("BEGIN; INSERT INTO t (id) VALUES (4); SELECT id, _offset FROM t WHERE _offset IS NULL OR _offset = 2 ORDER BY id", "3|2\n4|NULL")
	s.holds(topic, "%o", "0\n1\n2")
	s.Expect("ROLLBACK; SELECT count(*) FROM t", "3")
}

func TestKeysGoWhereJavaPutsThem(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	ours, theirs := s.NewTopic(7), s.NewTopic(7)
	s.kcat("a:1\nbb:1\nccc:1\ndddd:1\neeeee:1\n", "-P", "-K:", "-t", theirs, "-X", "partitioner=murmur2")
	s.Exec("INSERT INTO " + ours + " (_key, _value) SELECT _key, _value FROM " + theirs)
	s.Expect("SELECT count(*) FROM "+ours+" JOIN "+theirs+" USING (_key, _partition)", "5")
}

func TestAnInsertNeedsEveryAcknowledgement(t *testing.T) {
	s := mount(t, broker.Fake(t), "")
	s.Exec("CREATE TABLE t (n int) WITH (partitions = 2)")
	s.Fake.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
		if acks := request.(*kmsg.ProduceRequest).Acks; acks != -1 {
			t.Errorf("records were sent with acks = %d", acks)
		}
		return nil, nil, false
	})
	const insert = "INSERT INTO t (n, _partition) VALUES (1, 0), (2, 1)"
	s.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.NotLeaderForPartition, Count: 2})
	s.Exec(insert)
	s.Expect("SELECT count(*) FROM t", "2")

	fault := s.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Partitions: []int32{1}, Err: kerr.MessageTooLarge, Count: -1})
	s.ExpectError("INSERT INTO t (n, _partition) VALUES (2, 1)", "54000")
	s.Fails(insert, "08007", "1 were acknowledged")
	s.Expect("SELECT count(*) FROM t", "3")

	s.Exec("ALTER CATALOG k SET (TRANSACTIONAL_ID = 'gateway')")
	s.ExpectError(insert, "54000")
	s.Expect("SELECT count(*) FROM t", "3")
	fault.Remove()
	s.Exec("INSERT INTO t (n, _partition) VALUES (2, 1), (2, 1)")
	s.Expect("SELECT count(*) FROM t", "5")
}
