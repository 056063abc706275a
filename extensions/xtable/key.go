package xtable

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// kind is a family of types whose values are equal only if their datums are. Its name is part of the format.
type kind string

// kindOf returns nothing for a type that cannot be indexed.
func kindOf(t types.Type) kind {
	switch t.OID {
	case types.Int2, types.Int4, types.Int8:
		return "integer"
	case types.Text, types.Varchar:
		return "text"
	case types.Date:
		return "date"
	case types.UUID:
		return "uuid"
	}
	return ""
}

func requireKeyType(t types.Type) error {
	if kindOf(t) == "" {
		return sqlerr.New(sqlerr.UndefinedObject, "data type %s has no default operator class for access method %q", t.Unconstrained(), method).
			WithHint("An xtable index takes a column of type smallint, integer, bigint, text, varchar, date or uuid.")
	}
	return nil
}

// keyOf takes a value of some kind. Two values with one hash only make a look-up read a file too many.
func keyOf(value types.Datum) uint64 {
	switch v := value.(type) {
	case string:
		return xxhash.Sum64String(v)
	case [16]byte:
		return xxhash.Sum64(v[:])
	case datetime.Date:
		return uint64(v)
	}
	return uint64(value.(int64))
}

// keysOf returns keys in order. NULL has none, since it equals nothing.
func keysOf(values []types.Datum) (keys []uint64) {
	for _, value := range values {
		if value != nil {
			keys = append(keys, keyOf(value))
		}
	}
	slices.Sort(keys)
	return keys
}
