package jsonrow

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// FuzzScanAgreesWithTheLibrary also checks that a cut object asks for more, and that each value is fit for a batch.
func FuzzScanAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{
		`{}`, ` {"a": -1.5e+3, "b": [true, null, {"c": "\u00e9\n"}], "a": "2024-02-29T01:02:03Z"} `, `{"a": 01}`, `{"a": "\u12"}`, `{"a": [[1], [2, 3]]}`,
		`{"a":1,}`, `{"\u0000": "\ud800"}`, `[1]`, `{"a": 1e999999}`, `{"a": tru}`, `{"": ""}`,
		`{"a long key, é and more": "twelve bytes\" and a \\", "b": "!#[]"}`, "{\"a\": \"a raw control \x1f character\"}", `{"a": "a bad escape \x in the middle"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var o Object
		var members map[string]json.RawMessage
		valid := json.Unmarshal(text, &members) == nil && members != nil
		if err := o.ScanWhole(text); (err == nil) != valid && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) < maxDepth {
			t.Fatalf("got %v, and the library says valid = %t", err, valid)
		} else if err != nil {
			return
		}
		if cut := bytes.TrimSpace(text); len(cut) > 0 {
			if _, err := new(Object).Scan(cut[:len(cut)*2/3]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("a part of it gave %v", err)
			}
		}
		var sample Sample
		sample.Add(&o)
		for _, declared := range []types.OID{0, types.Int2, types.Text.Array(), types.Timestamptz, types.JSONB.Array()} {
			fields := sample.Fields()
			for i := 0; i < len(fields) && declared != 0; i++ {
				fields[i].Type, fields[i].Inferred = types.Of(declared), false
			}
			d := NewDecoder(fields, 0)
			d.Load(&o)
			for i, field := range fields {
				value, err := d.Value(i)
				if err != nil {
					continue
				} else if err := batch.NewBuilder([]types.Type{field.Type}).AppendWire([][]byte{value}); err != nil {
					t.Fatalf("%s as %s: %v", field.Key, field.Type, err)
				}
				var want string
				if field.Type.OID == types.Text && utf8.Valid(text) && !strings.Contains(field.Key, "\uFFFD") &&
					json.Unmarshal(members[field.Key], &want) == nil && want != string(value) {
					t.Fatalf("%s is %q, want %q", field.Key, value, want)
				}
			}
		}
	})
}
