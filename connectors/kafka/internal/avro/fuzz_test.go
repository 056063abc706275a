package avro

import (
	"encoding/json"
	"testing"

	lib "github.com/twmb/avro"
)

func FuzzARecordIsAnObjectOrAFault(f *testing.F) {
	s := &Schema{}
	err := s.parse(&lib.SchemaCache{}, []string{`{"type": "record", "name": "R", "fields": [
		{"name": "a", "type": {"type": "array", "items": ["null", "double", "bytes", "R", {"type": "map", "values": "string"}]}},
		{"name": "d", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
		{"name": "t", "type": {"type": "long", "logicalType": "timestamp-millis"}}]}`})
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte("\x04\x00\x08\x02\x02k\x02v\x00\x00\x02\x01\x01"))
	f.Add([]byte("\xfe\xff\xff\xff\xff\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := Reader{writers: map[uint32]writer{0: {Schema: s}}}
		if object, fault, err := r.Read(t.Context(), append(make([]byte, 5), data...)); err != nil || fault == nil && !json.Valid(object) {
			t.Fatalf("got %s, %v", object, err)
		}
	})
}

// A registry may hold any schema. Its fields have types, and its records are objects or faults.
func FuzzSchemas(f *testing.F) {
	f.Add(`{"type": "record", "name": "a.R", "fields": [{"name": "r", "type": ["null", "R"]}, {"name": "e", "type": {"type": "enum", "name": "E", "symbols": ["x"]}},
		{"name": "f", "type": {"type": "fixed", "name": "F", "size": 2, "logicalType": "decimal", "precision": 4}}]}`, []byte{0, 0, 1, 1})
	f.Add(`{"type": "array", "items": {"type": "int", "logicalType": "date"}}`, []byte{2, 2, 0})
	f.Fuzz(func(t *testing.T, text string, data []byte) {
		s := &Schema{}
		if s.parse(&lib.SchemaCache{}, []string{text}) != nil {
			return
		}
		for _, field := range s.Fields() {
			if !field.Type.HasValues() {
				t.Fatalf("%v has no type", field)
			}
		}
		r := Reader{writers: map[uint32]writer{0: {Schema: s}}}
		if object, fault, err := r.Read(t.Context(), append(make([]byte, 5), data...)); err != nil || fault == nil && !json.Valid(object) {
			t.Fatalf("got %s, %v", object, err)
		}
	})
}
