package system

import (
	"time"

	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// datum converts a Go value for a column of a type.
func datum(value any, t types.Type) types.Datum {
	switch v := value.(type) {
	case int:
		return int64(v)
	case int16:
		return int64(v)
	case int32:
		if t.OID == types.Char { // a rune
			return byte(v)
		}
		return int64(v)
	case uint32:
		return int64(v)
	case types.OID:
		return int64(v)
	case bool:
		if t.OID == types.Varchar { // information_schema's yes_or_no
			return choose(v, "YES", "NO")
		}
	case time.Time:
		return choose[types.Datum](v.IsZero(), nil, datetime.FromTime(v))
	case []int:
		return array(v, t)
	case []uint32:
		return array(v, t)
	case []types.OID:
		return array(v, t)
	case []string:
		return array(v, t)
	}
	return value
}

// array gives NULL for a nil list.
func array[T any](list []T, t types.Type) types.Datum {
	elems := make([]types.Datum, len(list))
	for i, elem := range list {
		elems[i] = datum(elem, t.Elem())
	}
	switch {
	case t.OID.IsVector():
		return types.NewVector(elems)
	case list == nil:
		return nil
	}
	return types.NewArray(elems)
}

func choose[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

// when returns a value, or else NULL.
func when(condition bool, value any) any { return choose(condition, value, nil) }

func nullIfEmpty(text string) any { return when(text != "", text) }
