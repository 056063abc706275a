package hive

import (
	"testing"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// Any text is a value of any type that the metastore names, or a fault.
func FuzzTextValues(f *testing.F) {
	f.Add("struct<a:array<decimal(5,2)>,`b`:map<date,char(3)>,c:binary>", "1.5\x03\\N\x022020-01-01\x04a\\\x02\x02YQ==", `\`)
	f.Add("array<timestamp>", "2020-1-1 1:2:3.123456789\x029999-12-31", "")
	f.Add("map<double,struct<a:tinyint,b:boolean>>", "1e400\x03-128.5\x04TRUE\x02NaN", "92")
	f.Fuzz(func(t *testing.T, spelled, text, escape string) {
		stored, ok := parseType(spelled, 0)
		if !ok {
			return
		}
		format := newTextFormat(map[string]string{"escape.delim": escape}, 1)
		value, err := stored.ToSQL(format.value(&stored, text, 1))
		if err != nil {
			return
		}
		if err := batch.NewBuilder([]types.Type{stored.SQL()}).Append([]types.Datum{value}); err != nil {
			t.Fatalf("%v is no %s: %v", value, stored.SQL(), err)
		}
	})
}
