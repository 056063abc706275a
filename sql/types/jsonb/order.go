package jsonb

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// Compare orders two values as PostgreSQL does under collation C.
func Compare(a, b Value) int {
	if c := cmp.Compare(a.topRank(), b.topRank()); c != 0 {
		return c
	}
	return compareNested(a, b)
}

// topRank puts an empty array before all else. PostgreSQL does so at the top level only.
func (v Value) topRank() byte {
	if v.Kind() == Array && len(v.Elems()) == 0 {
		return 0
	}
	return 1
}

// size is what orders two values of one kind before their content does.
func (v Value) size() int {
	if v.Bool() {
		return 1
	}
	return len(v.Elems()) + len(v.Members())
}

func compareNested(a, b Value) int {
	if c := cmp.Or(cmp.Compare(a.Kind(), b.Kind()), cmp.Compare(a.size(), b.size())); c != 0 {
		return c
	}
	switch a.Kind() {
	case String:
		return strings.Compare(a.Str(), b.Str())
	case Number:
		return a.Number().Cmp(b.Number())
	case Array:
		return slices.CompareFunc(a.Elems(), b.Elems(), compareNested)
	case Object:
		return slices.CompareFunc(a.Members(), b.Members(), func(a, b Member) int {
			if c := strings.Compare(a.Key, b.Key); c != 0 {
				return c
			}
			return compareNested(a.Value, b.Value)
		})
	}
	return 0
}

// AppendKey appends bytes that compare as the values do. No key is a prefix of another.
func (v Value) AppendKey(buf []byte) []byte { return v.appendNestedKey(append(buf, v.topRank())) }

func (v Value) appendNestedKey(buf []byte) []byte {
	buf = append(buf, byte(v.Kind()))
	switch v.Kind() {
	case String:
		return append(append(buf, v.Str()...), 0)
	case Number:
		return v.Number().AppendKey(buf)
	}
	buf = binary.BigEndian.AppendUint32(buf, uint32(v.size()))
	for _, elem := range v.Elems() {
		buf = elem.appendNestedKey(buf)
	}
	for _, m := range v.Members() {
		buf = m.Value.appendNestedKey(append(append(buf, m.Key...), 0))
	}
	return buf
}
