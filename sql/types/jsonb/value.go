// Package jsonb implements PostgreSQL's jsonb values, and checks the text of json values.
package jsonb

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/types/numeric"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds, in the order in which they sort.
const (
	Null Kind = iota
	String
	Number
	Bool
	Array
	Object
)

// String returns the kind's name as jsonb_typeof gives it.
func (k Kind) String() string {
	return [...]string{"null", "string", "number", "boolean", "array", "object"}[k]
}

// Value is an immutable JSON value. The zero Value is JSON's null.
type Value struct{ v any }

// Member is one key of an object, with its value.
type Member struct {
	Key   string
	Value Value
}

// NewString returns a JSON string.
func NewString(s string) Value { return Value{s} }

// NewNumber returns a JSON number. n must be finite.
func NewNumber(n numeric.Value) Value { return Value{n} }

// NewBool returns true or false.
func NewBool(b bool) Value { return Value{b} }

// NewArray returns an array, which takes over elems.
func NewArray(elems []Value) Value { return Value{elems} }

// NewObject returns an object, which takes over members. Of equal keys the last wins.
func NewObject(members []Member) Value {
	slices.SortStableFunc(members, func(a, b Member) int { return compareKeys(a.Key, b.Key) })
	kept := members[:0]
	for i, m := range members {
		if i+1 == len(members) || members[i+1].Key != m.Key {
			kept = append(kept, m)
		}
	}
	return Value{kept}
}

// compareKeys is the order in which an object keeps and prints its keys.
func compareKeys(a, b string) int {
	if c := cmp.Compare(len(a), len(b)); c != 0 {
		return c
	}
	return strings.Compare(a, b)
}

// Kind returns the value's JSON type.
func (v Value) Kind() Kind {
	switch v.v.(type) {
	case string:
		return String
	case numeric.Value:
		return Number
	case bool:
		return Bool
	case []Value:
		return Array
	case []Member:
		return Object
	}
	return Null
}

// IsScalar reports whether v is neither an array nor an object.
func (v Value) IsScalar() bool { return v.Kind() < Array }

// Str returns the content of a string. Like the other accessors, it returns a zero value for another kind.
func (v Value) Str() string { return as[string](v) }

// Number returns the value of a number.
func (v Value) Number() numeric.Value { return as[numeric.Value](v) }

// Bool returns the value of a boolean.
func (v Value) Bool() bool { return as[bool](v) }

// Elems returns the elements of an array. They must not be changed.
func (v Value) Elems() []Value { return as[[]Value](v) }

// Members returns the members of an object, shorter keys first. They must not be changed.
func (v Value) Members() []Member { return as[[]Member](v) }

// Field returns the value of an object's key.
func (v Value) Field(key string) (Value, bool) {
	members := v.Members()
	i, found := slices.BinarySearchFunc(members, key, func(m Member, key string) int { return compareKeys(m.Key, key) })
	if !found {
		return Value{}, false
	}
	return members[i].Value, true
}

func as[T any](v Value) T {
	t, _ := v.v.(T)
	return t
}
