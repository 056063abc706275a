package kafka_test

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/pgweir/pgweir/test/internal/broker"
)

// The records here are spelled out by Avro's specification, so that no library vouches for itself.

func TestAvroTypes(t *testing.T) {
	r := startRegistry(t)
	s := mount(t, broker.Any(t), r.option())
	const record = "\x00\x00\x00\x00\x02" + "\x03" + "\x02\x04é" + "\x04\x04\xce" + "\x02" + "\xd0\x0f" + "\x02" + "\x04\x02\x04\x00" + "\x08Oslo\x00" + "\x02\x02k\x01\x00" +
		"\x04\x00\xff" + "\xcd\xcc\xcc\x3d" + "\x02\x02x"
	topic := s.topic(broker.Values(record)...)
	r.add(registered{Subject: "place", Schema: `{"type": "record", "name": "Place", "namespace": "geo", "fields": [
		{"name": "city", "type": "string"}, {"name": "near", "type": ["null", "Place"]}]}`})
	r.add(registered{Subject: topic + "-value", References: []map[string]any{{"name": "geo.Place", "subject": "place", "version": 1}},
		Schema: `{"type": "record", "name": "Order", "fields": [{"name": "id", "type": "long"}, {"name": "note", "type": ["null", "string"]},
		{"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}},
		{"name": "day", "type": {"type": "int", "logicalType": "date"}}, {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
		{"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "PAID"]}}, {"name": "sizes", "type": {"type": "array", "items": "int"}},
		{"name": "place", "type": "geo.Place"}, {"name": "flags", "type": {"type": "map", "values": "boolean"}},
		{"name": "raw", "type": "bytes"}, {"name": "f", "type": "float"}, {"name": "either", "type": ["int", "string"]}]}`})
	const columns = "id, note, price, day, at, state, sizes, place, flags, raw, f, either"
	s.Expect("SELECT "+columns+", _error FROM "+topic,
		`-2|é|12.30|1970-01-02|1970-01-01 00:00:01+00|PAID|{1,2}|{"city": "Oslo", "near": null}|{"k": true}|\x00ff|0.1|"x"|NULL`)
	s.Expect("SELECT pg_typeof(price), pg_typeof(sizes), pg_typeof(f), pg_typeof(place) FROM "+topic, "numeric|integer[]|real|jsonb")
	s.Exec("INSERT INTO " + topic + " (" + columns + ") SELECT " + columns + " FROM " + topic)
	s.holds(topic, "%s", record+"\n"+record)
	s.Fails("INSERT INTO "+topic+" (note) VALUES ('no id')", "22000", "does not fit the Avro schema 2")
	s.Fails("INSERT INTO "+topic+" (at) VALUES ('2024-01-01 00:00:00.0001')", "22000", "exactly")
}

func TestAvroEvolvesAndFails(t *testing.T) {
	r := startRegistry(t)
	s := mount(t, broker.Any(t), r.option())
	const first, second = "\x00\x00\x00\x00\x01", "\x00\x00\x00\x00\x02"
	topic := s.topic(append(broker.Values(first+"\x02\x02a", second+"\x04\x02b\x04SE", second+"\x04", first+"\x02\x02a!", "\x00\x00\x00\x00\x09", "{}", "\x00\x00\x00\x00\x03"), &kgo.Record{})...)
	r.add(registered{Subject: topic + "-value", Schema: `{"type": "record", "name": "R", "fields": [{"name": "id", "type": "int"}, {"name": "old", "type": "string"}]}`})
	r.add(registered{Subject: topic + "-value", Schema: `{"type": "record", "name": "R", "fields": [{"name": "id", "type": "long"},
		{"name": "name", "type": "string", "aliases": ["old"]}, {"name": "country", "type": "string", "default": "NO"}]}`})
	r.add(registered{Subject: "other", Type: "PROTOBUF", Schema: "message M {}"})
	s.agrees("SELECT id, name, country, CASE _offset WHEN 2 THEN (_error <> '')::text ELSE _error END FROM "+topic+" ORDER BY _offset", `1|a|NO|NULL
2|b|SE|NULL
NULL|NULL|NULL|true
NULL|NULL|NULL|the Avro record is followed by 1 more bytes
NULL|NULL|NULL|the registry has no schema 9
NULL|NULL|NULL|the value does not start with the id of a schema
NULL|NULL|NULL|schema 3 is of type PROTOBUF, not AVRO
NULL|NULL|NULL|NULL`)
	s.Exec("CREATE TABLE t (id text, old text) WITH (topic = '" + topic + "', format = 'avro')")
	s.Expect("SELECT id, old FROM t WHERE _offset < 2 ORDER BY id", "1|a\n2|NULL")

	// A registry that fails is no fault of a record.
	s.Exec("ALTER CATALOG k SET (SCHEMA_REGISTRY_PASSWORD = 'wrong')")
	s.Fails("SELECT id FROM t", "28000", "schema registry")
	r.Close()
	s.Fails("SELECT id FROM t", "08001", "schema registry")
}
