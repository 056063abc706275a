package kafka_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestFieldsAreInferred(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	topic := s.NewTopic(2)
	s.kcat(`a|{"id": 9007199254740993, "Price": 1.10, "zip": "007", "ok": true, "at": "2024-03-10T07:00:00+01:00", "day": "2024-02-29", "tags": [1], "mixed": 1, "_key": 5}
b|{"Price": 12345678901234567890123, "id": 2, "zip": "\u00e9\n", "tags": {"a": null}, "mixed": "x", "late": null}`, "-P", "-t", topic, "-p", "1", "-K|", "-H", "trace=7")
	s.Expect("SELECT string_agg(attname || ' ' || atttypid::regtype, ', ' ORDER BY attnum) FROM pg_attribute WHERE attnum > 0 AND attrelid = '"+topic+"'::regclass",
		"id bigint, Price numeric, zip text, ok boolean, at timestamp with time zone, day date, tags jsonb, mixed text, late text, _partition integer, "+
			"_offset bigint, _timestamp timestamp with time zone, _key bytea, _value bytea, _headers jsonb, _error text")
	s.agrees("SELECT id, price, zip, ok, at, day, tags, mixed, late, _partition, _offset, _key, _headers, _error FROM "+topic+" ORDER BY _offset",
		`9007199254740993|1.10|007|t|2024-03-10 06:00:00+00|2024-02-29|[1]|1|NULL|1|0|\x61|{"trace": "7"}|NULL`+"\n"+
			"2|12345678901234567890123|é\n|NULL|NULL|NULL|"+`{"a": null}|x|NULL|1|1|\x62|{"trace": "7"}|NULL`)
	s.Produce(s.Client(), topic, broker.Values(`{"newer": 3}`)...)
	s.Expect("SELECT sum(newer) FROM "+topic, "3")

	raw := s.topic(broker.Values("plain", "\xff")...)
	s.Expect("SELECT _value, _error FROM "+raw+" ORDER BY _offset", `\x706c61696e|NULL`+"\n"+`\xff|NULL`)
	s.ExpectError("TABLE absent", "42P01")
	s.ExpectError(`TABLE "no topic/name"`, "42P01")
}

func TestSampleReadsBothEnds(t *testing.T) {
	s := mount(t, broker.Any(t), "SAMPLE_RECORDS = 1")
	topic := s.topic(broker.Values(`{"n": 1}`, `{"n": 1.5, "middle": 1}`, `{"n": "3"}`, `{"n": 4, "last": true}`)...)
	s.agrees("SELECT n, last, _error FROM "+topic+" ORDER BY _offset", `1|NULL|NULL
NULL|NULL|column "n": the value "1.5" does not fit the inferred type bigint
NULL|NULL|column "n": the value "3" does not fit the inferred type bigint
4|t|NULL`)
}

func TestTombstonesAndUndecodableRecords(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	topic := s.topic(append(broker.Values(`{"id": 1, "s": "a"}`, `{"id": 2, "s"`, `{"id": "x", "s": "c"}`, "[1]", "", `{"s": "\u0000"}`, "{\"s\": \"\xff\"}", `{"id": 8} {}`),
		&kgo.Record{Key: []byte("gone")})...)
	s.Exec("CREATE TABLE lenient (id int, s text) WITH (topic = '" + topic + "'); CREATE TABLE picky (id int, s text) WITH (topic = '" + topic + "', strict = true)")
	s.agrees("SELECT id, s, _error, _value IS NULL FROM lenient ORDER BY _offset", `1|a|NULL|f
NULL|NULL|the JSON object ends unexpectedly|f
NULL|c|column "id": invalid input syntax for type integer: "x"|f
NULL|NULL|expected a JSON object, but found "[1]"|f
NULL|NULL|the JSON object ends unexpectedly|f
NULL|NULL|column "s": unsupported Unicode escape sequence|f
NULL|NULL|column "s": invalid byte sequence for encoding "UTF8"|f
NULL|NULL|the JSON object is followed by " {}"|f
NULL|NULL|NULL|t`)
	s.agrees("SELECT count(*), count(s) FROM lenient", "9|2")
	s.agrees("SELECT count(_error) FROM lenient", "7")
	s.Fails("SELECT count(*) FROM picky", "22000", "partition 0, offset 1")
	s.Fails("SELECT s FROM picky WHERE _offset > 1", "22000", "partition 0, offset 2")
	s.Expect("SELECT id FROM picky WHERE _offset IN (0, 8) ORDER BY id", "1\nNULL")
	s.Exec("ALTER CATALOG k SET (STRICT = on)")
	s.Fails("TABLE "+topic, "22000", "offset 1")
}

func TestHeadersAndTypedKeys(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	topic := s.topic(&kgo.Record{Key: []byte("12"), Value: []byte("é"), Timestamp: time.UnixMilli(1700000000123), Headers: []kgo.RecordHeader{
		{Key: "a", Value: []byte("1")}, {Key: "a", Value: []byte("2")}, {Key: "b", Value: []byte{0xff}}, {Key: "c"},
	}}, &kgo.Record{Key: []byte("x"), Value: []byte{}, Timestamp: time.UnixMilli(0)})
	s.Exec("CREATE TABLE t (_key int, _value text) WITH (topic = '" + topic + "', format = 'raw')")
	const first = `12|é|2023-11-14 22:13:20.123+00|{"a": ["1", "2"], "b": {"base64": "/w=="}, "c": null}|NULL`
	s.Exec("INSERT INTO t (_key, _value, _timestamp, _headers) SELECT _key, _value, _timestamp, _headers FROM t WHERE _offset = 0")
	s.Expect("SELECT _key, _value, _timestamp, _headers, _error FROM t ORDER BY _offset",
		first+"\n"+`NULL||1970-01-01 00:00:00+00|{}|column "_key": invalid input syntax for type integer: "x"`+"\n"+first)
}

func TestEveryCompressionAndALargeRecord(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	topic := s.NewTopic(1)
	for _, codec := range []kgo.CompressionCodec{kgo.NoCompression(), kgo.GzipCompression(), kgo.SnappyCompression(), kgo.Lz4Compression(), kgo.ZstdCompression()} {
		s.Produce(s.Client(kgo.ProducerBatchCompression(codec)), topic, broker.Values(`{"s": "`+strings.Repeat("x", 900_000)+`"}`, `{"s": "y"}`)...)
	}
	s.Expect("SELECT count(*), sum(length(s)) FROM "+topic, "10|4500005")
}

func TestDeclarationsAreKept(t *testing.T) {
	s := mount(t, broker.Any(t), "")
	topic := s.topic(broker.Values(`{"userId": 1.0, "price": "2.505", "tags": [["a"], [null]], "doc": {"b": 1, "a": 2}, "at": "2024-01-02 03:04"}`)...)
	declare := " (userid int2, price numeric(5,2), tags text[], doc json, at timestamptz, absent uuid) WITH (topic = '" + topic + "', format = 'json')"
	s.Exec("BEGIN; CREATE TABLE undone" + declare + "; TABLE undone; ROLLBACK; CREATE TABLE k.public.t" + declare)
	s.ExpectError("TABLE undone", "42P01")
	s.ExpectError("CREATE TABLE t"+declare, "42P07")
	harness.Must(t, s.gateway.Stop(syscall.SIGKILL))
	harness.Must(t, s.gateway.Start())
	s.Conn = s.gateway.Connect(t, "gateway")
	s.Exec("ALTER CATALOG k RENAME TO r")
	s.Expect("SET TimeZone = 'Asia/Tokyo'; SELECT userid, price, tags, doc, at, absent FROM r.t", `1|2.51|{{a},{NULL}}|{"b": 1, "a": 2}|2024-01-02 12:04:00+09|NULL`)

	s.Exec("DROP TABLE r.t")
	s.ExpectError("TABLE r.t", "42P01")
	s.Fails("DROP TABLE r."+topic, "0A000", "never a topic")
	s.Fails("CREATE TABLE r."+topic+" AS SELECT 1 AS a", "42P07", "WITH (topic")
	s.Exec("CREATE TABLE r." + topic + declare + "; DROP TABLE r." + topic)
	s.holds(topic, "%o", "0")

	for statement, code := range map[string]string{
		"(a int) WITH (format = 'xml')": "22023", "(a int) WITH (colour = 'red')": "22023", "(a int) WITH (format = 'avro')": "22023",
		"(a int) WITH (topic = 'a b')": "22023", "(a int) WITH (partitions = 0)": "22023", "(a int) WITH (format = 'raw')": "42P16",
		"(_offset text)": "42804", "(a int PRIMARY KEY)": "0A000", "(a int NOT NULL)": "0A000", "(a int DEFAULT 1)": "0A000",
	} {
		s.ExpectError("CREATE TABLE r.bad "+statement, code)
	}
	s.Exec("CREATE TABLE r.t" + declare)
	s.Exec("DROP CATALOG r")
	s.Exec(fmt.Sprintf("CREATE CATALOG r TYPE = kafka CONNECTION = (URL = '%s')", s.URL()))
	s.ExpectError("TABLE r.t", "42P01")
}
