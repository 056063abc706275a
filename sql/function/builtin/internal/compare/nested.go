package compare

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// comparer orders two values that are not NULL.
type comparer func(a, b types.Datum) (int, error)

// evalNested compares arrays or records, whose types only the call site knows.
func (op operator) evalNested(c *function.Call, args []types.Datum) (types.Datum, error) {
	compare, ok := c.Cache.(comparer)
	if !ok {
		compare = op.comparer(c.Args[0], c.Args[1])
		c.Cache = compare
	}
	order, err := compare(args[0], args[1])
	return op.answer(order), err
}

func (op operator) comparer(left, right types.Type) comparer {
	switch {
	case left.OID == types.Record:
		return op.recordComparer(left.Fields, right.Fields)
	case left.IsArray() && !sameLayout(left, right):
		return failing(sqlerr.Unsupported("comparing arrays of records with different columns"))
	case !left.Ordered() || left.OID == types.Unknown:
		missing := "a comparison function"
		if op.isEquality() {
			missing = "an equality operator"
		}
		return failing(sqlerr.New(sqlerr.UndefinedFunction, "could not identify %s for type %s", missing, left.Scalar().OID))
	}
	codec := left.Codec()
	return func(a, b types.Datum) (int, error) { return codec.Compare(a, b), nil }
}

// sameLayout reports whether one codec can compare values of both types.
func sameLayout(left, right types.Type) bool {
	return left.OID == right.OID &&
		slices.EqualFunc(left.Fields, right.Fields, func(a, b types.Field) bool { return sameLayout(a.Type, b.Type) })
}

func failing(err error) comparer {
	return func(types.Datum, types.Datum) (int, error) { return 0, err }
}

// recordComparer minds a mismatch of types only if the columns before it are equal, as PostgreSQL does.
func (op operator) recordComparer(left, right []types.Field) comparer {
	columns := make([]comparer, min(len(left), len(right)))
	for i := range columns {
		a, b := left[i].Type, right[i].Type
		if columns[i] = nullsLast(op.comparer(a, b)); a.OID != b.OID {
			columns[i] = failing(sqlerr.New(sqlerr.DatatypeMismatch,
				"cannot compare dissimilar column types %s and %s at record column %d", a.OID, b.OID, i+1))
		}
	}
	return func(a, b types.Datum) (int, error) {
		for i, compare := range columns {
			if order, err := compare(a.(types.Row)[i], b.(types.Row)[i]); order != 0 || err != nil {
				return order, err
			}
		}
		if len(left) != len(right) {
			return 0, sqlerr.New(sqlerr.DatatypeMismatch, "cannot compare record types with different numbers of columns")
		}
		return 0, nil
	}
}

func nullsLast(compare comparer) comparer {
	return func(a, b types.Datum) (int, error) {
		switch {
		case a == nil && b == nil:
			return 0, nil
		case a == nil:
			return 1, nil
		case b == nil:
			return -1, nil
		}
		return compare(a, b)
	}
}
