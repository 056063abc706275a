package jsonb

import (
	"bytes"
	"cmp"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text, want string
		validJSON  bool
	}{
		{` {"aa":[1e2,-0,1.10], "b":1, "b":null} `, `{"b": null, "aa": [100, 0, 1.10]}`, true},
		{`"\u00e9\ud83d\ude00\/\u0001\n"`, `"é😀/\u0001\n"`, true},
		{`"\u0000"`, "22P05", true},
		{`"\ud83dx"`, "22P02", true},
		{`1e999999`, "22003", true},
		{`{"a":1,}`, "22P02", false},
		{`[1] 2`, "22P02", false},
		{`01`, "22P02", false},
		{`"\u12"`, "22P02", false},
		{``, "22P02", false},
		{strings.Repeat("[", 1_000_000), "54001", false},
	} {
		v, err := Parse(c.text)
		got := v.String()
		if err != nil {
			got = string(sqlerr.From(err).Code)
		}
		if valid := Validate(c.text) == nil; got != c.want || valid != c.validJSON {
			t.Errorf("%.40s: got %s, valid as json %t", c.text, got, valid)
		}
	}
}

func TestOrder(t *testing.T) {
	// Each group is equal within, and below the next.
	groups := []string{
		`[]`, `null`, `""`, `"ab"`, `"b"`, `-1`, `2 2.00`, `10`, `false`, `true`, `[null]`, `[3] [3.0]`, `[[]]`, `[1,2]`,
		`{}`, `{"aa":1}`, `{"b":0}`, `{"b":1}`, `{"b":1,"aa":1}`, `{"c":1,"d":1}`,
	}
	var values []Value
	var ranks []int
	for rank, group := range groups {
		for text := range strings.FieldsSeq(group) {
			v, err := Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			values, ranks = append(values, v), append(ranks, rank)
		}
	}
	for i, a := range values {
		for j, b := range values {
			want, aKey, bKey := cmp.Compare(ranks[i], ranks[j]), a.AppendKey(nil), b.AppendKey(nil)
			if Compare(a, b) != want || bytes.Compare(aKey, bKey) != want || want != 0 && bytes.HasPrefix(aKey, bKey) {
				t.Errorf("%s against %s: got %d, keys %x and %x", a, b, Compare(a, b), aKey, bKey)
			}
		}
	}
}
