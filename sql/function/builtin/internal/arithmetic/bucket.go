package arithmetic

import (
	"math"
	"slices"
	"sort"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

func registerBuckets(t define.Table) {
	t.Func("width_bucket(float8,float8,float8,int4)", widthBucket(types.Float8, math.IsNaN, isFinite, floatBucket))
	t.Func("width_bucket(numeric,numeric,numeric,int4)", widthBucket(types.Numeric, decimal.IsNaN, decimal.IsFinite, numericBucket))
	t.Func("width_bucket(anycompatible,anycompatiblearray)", thresholdBucket)
}

// widthBucket checks the arguments and handles what is outside the bounds. Within them, inside counts buckets from 0.
func widthBucket[T any](oid types.OID, isNaN, isFinite func(T) bool, inside func(x, first, last T, count int64) (int64, error)) function.Eval {
	compare := types.Of(oid).Codec().Compare
	invalid := func(message string) (types.Datum, error) {
		return nil, sqlerr.New(sqlerr.InvalidArgumentForWidthBucketFunction, "%s", message)
	}
	return func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		x, first, last, count := args[0].(T), args[1].(T), args[2].(T), args[3].(int64)
		switch direction := compare(last, first); {
		case count <= 0:
			return invalid("count must be greater than zero")
		case isNaN(x) || isNaN(first) || isNaN(last):
			return invalid("operand, lower bound, and upper bound cannot be NaN")
		case !isFinite(first) || !isFinite(last):
			return invalid("lower and upper bounds must be finite")
		case direction == 0:
			return invalid("lower bound cannot equal upper bound")
		case compare(first, x) == direction:
			return int64(0), nil
		case compare(last, x) != direction:
			return int4.add(count, 1)
		}
		bucket, err := inside(x, first, last, count)
		return min(bucket+1, count), err // rounding may have reached the last bound
	}
}

func floatBucket(x, first, last float64, count int64) (int64, error) {
	if isInf(last - first) {
		x, first, last = x/2, first/2, last/2
	}
	return int64(float64(count) * ((x - first) / (last - first))), nil
}

func numericBucket(x, first, last decimal, count int64) (int64, error) {
	offset, err := x.Sub(first)
	if err != nil {
		return 0, err
	}
	width, err := last.Sub(first)
	if err != nil {
		return 0, err
	}
	if offset, err = offset.Mul(numeric.FromInt(count)); err != nil {
		return 0, err
	}
	position, err := offset.Div(width)
	bucket, _ := position.Trunc(0).Int64()
	return bucket, err
}

func thresholdBucket(c *function.Call, args []types.Datum) (types.Datum, error) {
	thresholds := args[1].(*types.Array)
	switch {
	case len(thresholds.Dims) > 1:
		return nil, sqlerr.New(sqlerr.ArrayElementError, "thresholds must be one-dimensional array")
	case slices.ContainsFunc(thresholds.Elems, func(d types.Datum) bool { return d == nil }):
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "thresholds array must not contain NULLs")
	case !c.Args[0].Ordered():
		return nil, sqlerr.New(sqlerr.UndefinedFunction, "could not identify a comparison function for type %s", c.Args[0].OID)
	}
	codec := c.Args[0].Codec()
	return int64(sort.Search(len(thresholds.Elems), func(i int) bool { return codec.Compare(args[0], thresholds.Elems[i]) < 0 })), nil
}
