package sqlite

import (
	"testing"

	"github.com/pgweir/pgweir/sql/types"
)

// What is accepted from the source is a valid value of its type.
func FuzzStoredValues(f *testing.F) {
	for _, text := range []string{"1", "-12.50", "2024-02-29", "9999-12-31 23:59:59.999999", "0001-01-01T00:00+02:00", "23:59:59", `{"a": 1}`} {
		f.Add(text)
	}
	all := []types.Type{types.NumericOf(5, 2)}
	for _, oid := range []types.OID{types.Bool, types.Numeric, types.Date, types.Timestamp, types.Bytea, types.Text} {
		all = append(all, types.Of(oid))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, typ := range all {
			value, ok := convert(text, typ)
			if !ok {
				continue
			}
			if _, err := typ.Codec().Decode(typ.Codec().AppendBinary(nil, value)); err != nil {
				t.Fatalf("%q as %s: %v", text, typ, err)
			}
		}
	})
}
