package array

import (
	"math"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// elemCodec returns the codec by which the elements of the first argument are compared.
func elemCodec(c *function.Call) (types.Codec, error) {
	t := c.Args[0].Elem()
	if !t.Ordered() {
		return nil, sqlerr.New(sqlerr.UndefinedFunction, "could not identify an equality operator for type %s", t.OID)
	}
	return t.Codec(), nil
}

// memberOf returns a test for being equal to an element. NULL equals nothing.
func memberOf(c *function.Call, array types.Datum) (func(types.Datum) bool, error) {
	codec, err := elemCodec(c)
	if err != nil {
		return nil, err
	}
	sorted := slices.DeleteFunc(slices.Clone(array.(*types.Array).Elems), func(d types.Datum) bool { return d == nil })
	slices.SortFunc(sorted, codec.Compare)
	return func(d types.Datum) (found bool) {
		if d != nil {
			_, found = slices.BinarySearchFunc(sorted, d, codec.Compare)
		}
		return found
	}, nil
}

func contains(whole, part int) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		has, err := memberOf(c, args[whole])
		if err != nil {
			return nil, err
		}
		return !slices.ContainsFunc(args[part].(*types.Array).Elems, func(d types.Datum) bool { return !has(d) }), nil
	}
}

func overlaps(c *function.Call, args []types.Datum) (types.Datum, error) {
	has, err := memberOf(c, args[1])
	if err != nil {
		return nil, err
	}
	return slices.ContainsFunc(args[0].(*types.Array).Elems, has), nil
}

// find returns the indexes of the elements of args[0] that are not distinct from args[1].
// An action that needs one dimension gives its name.
func find(c *function.Call, args []types.Datum, action string) (indexes []int, err error) {
	a := args[0].(*types.Array)
	if len(a.Dims) > 1 && action != "" {
		return nil, sqlerr.New(sqlerr.FeatureNotSupported, "%s multidimensional arrays is not supported", action)
	}
	if len(a.Elems) == 0 {
		return nil, nil
	}
	codec, err := elemCodec(c)
	if err != nil {
		return nil, err
	}
	for i, elem := range a.Elems {
		if (elem == nil) == (args[1] == nil) && (elem == nil || codec.Compare(elem, args[1]) == 0) {
			indexes = append(indexes, i)
		}
	}
	return indexes, nil
}

func findSubscripts(c *function.Call, args []types.Datum) ([]types.Datum, error) {
	indexes, err := find(c, args, "searching for elements in")
	found := make([]types.Datum, len(indexes))
	for i, index := range indexes {
		found[i] = int64(args[0].(*types.Array).Dims[0].Lower + index)
	}
	return found, err
}

func positions(c *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return nil, nil
	}
	found, err := findSubscripts(c, args)
	return types.NewArray(found), err
}

func position(c *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return nil, nil
	}
	found, err := findSubscripts(c, args)
	// PostgreSQL gives up on an empty array, or a NULL that is not there, before it looks at the start.
	if err != nil || len(found) == 0 && (args[1] == nil || outerLen(args[0].(*types.Array)) == 0) {
		return nil, err
	}
	start := int64(math.MinInt32)
	if len(args) > 2 {
		if args[2] == nil {
			return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "initial position must not be null")
		}
		start = args[2].(int64)
	}
	if i := slices.IndexFunc(found, func(d types.Datum) bool { return d.(int64) >= start }); i >= 0 {
		return found[i], nil
	}
	return nil, nil
}

func remove(c *function.Call, args []types.Datum) (types.Datum, error) {
	a, ok := args[0].(*types.Array)
	if !ok {
		return nil, nil
	}
	indexes, err := find(c, args, "removing elements from")
	if err != nil {
		return nil, err
	}
	var kept [][]types.Datum
	start := 0
	for _, i := range append(indexes, len(a.Elems)) {
		kept, start = append(kept, a.Elems[start:i]), i+1
	}
	return reshape(a, len(a.Elems)-len(indexes), kept...)
}

func replace(c *function.Call, args []types.Datum) (types.Datum, error) {
	a, ok := args[0].(*types.Array)
	if !ok {
		return nil, nil
	}
	indexes, err := find(c, args, "")
	result := &types.Array{Dims: a.Dims, Elems: slices.Clone(a.Elems)}
	for _, i := range indexes {
		result.Elems[i] = args[2]
	}
	return result, err
}
