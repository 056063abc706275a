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
