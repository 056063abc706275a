package array

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// checkShape returns the number of elements of an array with these dimensions, if there can be one.
func checkShape(dims []types.Dim) (int, error) {
	size := min(len(dims), 1)
	for _, d := range dims {
		if size *= d.Len; d.Len < 0 || size > math.MaxInt32 {
			return 0, value.CheckElems(math.MaxInt32)
		}
	}
	if err := value.CheckElems(size); err != nil {
		return 0, err
	}
	for _, d := range dims {
		if upper(d) >= math.MaxInt32 {
			return 0, sqlerr.New(sqlerr.ProgramLimitExceeded, "array lower bound is too large: %d", d.Lower)
		}
	}
	return size, nil
}

// reshape returns an array of the parts, with a's dimensions but for the length of the first.
func reshape(a *types.Array, length int, parts ...[]types.Datum) (*types.Array, error) {
	if length == 0 {
		return &types.Array{}, nil
	}
	dims := slices.Clone(a.Dims)
	if len(dims) == 0 {
		dims = []types.Dim{{Lower: 1}}
	}
	dims[0].Len = length
	if _, err := checkShape(dims); err != nil {
		return nil, err
	}
	return &types.Array{Dims: dims, Elems: slices.Concat(parts...)}, nil
}

func outerLen(a *types.Array) int {
	if len(a.Dims) == 0 {
		return 0
	}
	return a.Dims[0].Len
}

// list returns an array that an element can be added to. NULL counts as empty.
func list(d types.Datum) (*types.Array, error) {
	a, ok := d.(*types.Array)
	if !ok {
		return &types.Array{}, nil
	}
	if len(a.Dims) > 1 {
		return nil, sqlerr.New(sqlerr.DataException, "argument must be empty or one-dimensional array")
	}
	return a, nil
}

func appendElem(_ *function.Call, args []types.Datum) (types.Datum, error) {
	a, err := list(args[0])
	if err != nil {
		return nil, err
	}
	return reshape(a, len(a.Elems)+1, a.Elems, args[1:])
}

func prependElem(_ *function.Call, args []types.Datum) (types.Datum, error) {
	a, err := list(args[1])
	if err != nil {
		return nil, err
	}
	if len(a.Dims) == 1 && a.Dims[0].Lower == math.MinInt32 {
		return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "integer out of range")
	}
	return reshape(a, len(a.Elems)+1, args[:1], a.Elems)
}

func concatenate(_ *function.Call, args []types.Datum) (types.Datum, error) {
	a, _ := args[0].(*types.Array)
	b, _ := args[1].(*types.Array)
	switch {
	case b == nil || a != nil && len(b.Dims) == 0:
		return args[0], nil
	case a == nil || len(a.Dims) == 0:
		return b, nil
	}
	incompatible := func(detail string, args ...any) error {
		return sqlerr.New(sqlerr.ArrayElementError, "cannot concatenate incompatible arrays").WithDetail(detail, args...)
	}
	outer, inner := a, b
	if len(a.Dims) < len(b.Dims) {
		outer, inner = b, a
	}
	switch len(outer.Dims) - len(inner.Dims) {
	case 0:
		if !slices.Equal(a.Dims[1:], b.Dims[1:]) {
			return nil, incompatible("Arrays with differing element dimensions are not compatible for concatenation.")
		}
		return reshape(a, outerLen(a)+outerLen(b), a.Elems, b.Elems)
	case 1:
		if !slices.Equal(outer.Dims[1:], inner.Dims) {
			return nil, incompatible("Arrays with differing dimensions are not compatible for concatenation.")
		}
		return reshape(outer, outerLen(outer)+1, a.Elems, b.Elems)
	}
	return nil, incompatible("Arrays of %d and %d dimensions are not compatible for concatenation.", len(a.Dims), len(b.Dims))
}

func trim(a *types.Array, n int64) (*types.Array, error) {
	length := outerLen(a)
	if n < 0 || int(n) > length {
		return nil, sqlerr.New(sqlerr.ArrayElementError, "number of elements to trim must be between 0 and %d", length)
	}
	result, err := firstItems(a, length-int(n))
	if err != nil {
		return nil, err
	}
	for i := range result.Dims {
		result.Dims[i].Lower = 1
	}
	return result, nil
}

func sample(a *types.Array, n int64) (*types.Array, error) {
	length := outerLen(a)
	if n < 0 || int(n) > length {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "sample size must be between 0 and %d", length)
	}
	result, err := firstItems(shuffle(a), int(n))
	if err == nil && n > 0 {
		result.Dims[0].Lower = 1
	}
	return result, err
}

// shuffle reorders the first dimension.
func shuffle(a *types.Array) *types.Array {
	if len(a.Elems) == 0 {
		return a
	}
	items := slices.Collect(slices.Chunk(a.Elems, len(a.Elems)/outerLen(a)))
	rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return &types.Array{Dims: a.Dims, Elems: slices.Concat(items...)}
}

// firstItems cuts the first dimension to length n.
func firstItems(a *types.Array, n int) (*types.Array, error) {
	return reshape(a, n, a.Elems[:len(a.Elems)/max(outerLen(a), 1)*n])
}

// fillBounds reads the lengths or the lower bounds of array_fill.
func fillBounds(d types.Datum) ([]int, error) {
	a := d.(*types.Array)
	if len(a.Dims) > 1 {
		return nil, wrongSubscripts("Dimension array must be one dimensional.")
	}
	if slices.Contains(a.Elems, nil) {
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "dimension values cannot be null")
	}
	bounds := make([]int, len(a.Elems))
	for i, elem := range a.Elems {
		bounds[i] = int(elem.(int64))
	}
	return bounds, value.CheckDims(len(bounds))
}

func wrongSubscripts(detail string) error {
	return sqlerr.New(sqlerr.ArrayElementError, "wrong number of array subscripts").WithDetail("%s", detail)
}

func fill(c *function.Call, args []types.Datum) (types.Datum, error) {
	if slices.Contains(args[1:], nil) {
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "dimension array or low bound array cannot be null")
	}
	lengths, err := fillBounds(args[1])
	lowers := slices.Repeat([]int{1}, len(lengths))
	if err == nil && len(args) > 2 {
		lowers, err = fillBounds(args[2])
	}
	if err != nil {
		return nil, err
	}
	if len(lowers) != len(lengths) {
		return nil, wrongSubscripts("Low bound array has different size than dimensions array.")
	}
	dims := make([]types.Dim, len(lengths))
	for i := range dims {
		dims[i] = types.Dim{Len: lengths[i], Lower: lowers[i]}
	}
	size, err := checkShape(dims)
	if size == 0 {
		return &types.Array{}, err
	}
	// The elements share one value here, but not once the array is encoded.
	if args[0] != nil && value.CheckSize(size*len(c.Args[0].Codec().AppendBinary(nil, args[0]))) != nil {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", 1<<30-1)
	}
	return &types.Array{Dims: dims, Elems: slices.Repeat(args[:1], size)}, nil
}
