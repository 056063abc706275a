package construct

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// MaxDimensions is the most dimensions that an array has.
const MaxDimensions = 6

// maxElems is PostgreSQL's limit.
const maxElems = 1<<27 - 1

// Array is ARRAY[…] of type t. Arguments that are arrays themselves add a dimension.
func Array(t types.Type, args []plan.Expr) plan.Expr {
	eval := func(_ *function.Call, values []types.Datum) (types.Datum, error) {
		return types.NewArray(slices.Clone(values)), nil
	}
	if len(args) > 0 && args[0].Type().IsArray() {
		eval = stack
	}
	return call(function.Function{Name: "ARRAY", Eval: eval, IgnoresCollation: true}, "CAST(ARRAY[$*] AS $t)", t, args...)
}

func stack(_ *function.Call, values []types.Datum) (types.Datum, error) {
	var dims []types.Dim
	result := &types.Array{}
	for i, value := range values {
		inner, ok := value.(*types.Array)
		if !ok {
			inner = &types.Array{}
		}
		if i > 0 && !slices.Equal(dims, inner.Dims) {
			return nil, sqlerr.New(sqlerr.ArrayElementError,
				"multidimensional arrays must have array expressions with matching dimensions")
		}
		if len(inner.Elems)*len(values) > maxElems {
			return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", maxElems)
		}
		dims, result.Elems = inner.Dims, append(result.Elems, inner.Elems...)
	}
	if len(dims) >= MaxDimensions {
		return nil, TooManyDimensions(len(dims) + 1)
	}
	if len(dims) > 0 {
		result.Dims = append([]types.Dim{{Len: len(values), Lower: 1}}, dims...)
	}
	return result, nil
}

// TooManyDimensions is the error for an array of n dimensions.
func TooManyDimensions(n int) *sqlerr.Error {
	return sqlerr.New(sqlerr.ProgramLimitExceeded,
		"number of array dimensions (%d) exceeds the maximum allowed (%d)", n, MaxDimensions)
}

// Element is array[i][j]….
func Element(array plan.Expr, indexes []plan.Expr) plan.Expr {
	eval := func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		array, offset := args[0].(*types.Array), 0
		if len(array.Dims) != len(args)-1 {
			return nil, nil
		}
		for i, dim := range array.Dims {
			index := int(args[i+1].(int64)) - dim.Lower
			if index < 0 || index >= dim.Len {
				return nil, nil
			}
			offset = offset*dim.Len + index
		}
		return array.Elems[offset], nil
	}
	spelling := "($1)"
	for i := range indexes {
		spelling += fmt.Sprintf("[$%d]", i+2)
	}
	f := function.Function{Name: "ELEMENT", Strict: true, Eval: eval, IgnoresCollation: true}
	return call(f, spelling, array.Type().Elem(), append([]plan.Expr{array}, indexes...)...)
}

// Slice is array[lower:upper]…. bounds holds two for each dimension, and nil for one that is left out.
func Slice(array plan.Expr, bounds []plan.Expr) plan.Expr {
	args, argOf, written := []plan.Expr{array}, make([]int, len(bounds)), make([]string, len(bounds))
	for i, bound := range bounds {
		if bound != nil {
			argOf[i], written[i] = len(args), fmt.Sprint("$", len(args)+1)
			args = append(args, bound)
		}
	}
	spelling := "($1)"
	for pair := range slices.Chunk(written, 2) {
		spelling += "[" + strings.Join(pair, ":") + "]"
	}
	eval := func(_ *function.Call, values []types.Datum) (types.Datum, error) {
		array := values[0].(*types.Array)
		if len(bounds) > 2*len(array.Dims) {
			return &types.Array{}, nil
		}
		window := slices.Clone(array.Dims)
		for i, dim := range window[:len(bounds)/2] {
			lower, upper := dim.Lower, dim.Lower+dim.Len-1
			if arg := argOf[2*i]; arg > 0 {
				lower = max(lower, int(values[arg].(int64)))
			}
			if arg := argOf[2*i+1]; arg > 0 {
				upper = min(upper, int(values[arg].(int64)))
			}
			if lower > upper {
				return &types.Array{}, nil
			}
			window[i] = types.Dim{Len: upper - lower + 1, Lower: lower}
		}
		result := &types.Array{Elems: cut(nil, array.Elems, array.Dims, window)}
		for _, dim := range window {
			result.Dims = append(result.Dims, types.Dim{Len: dim.Len, Lower: 1})
		}
		return result, nil
	}
	f := function.Function{Name: "SLICE " + spelling, Strict: true, Eval: eval, IgnoresCollation: true}
	return call(f, spelling, array.Type().Elem().Array(), args...) // a slice of a vector is an array
}

// cut appends the elements that lie within a window of the dimensions.
func cut(out, elems []types.Datum, dims, window []types.Dim) []types.Datum {
	if len(dims) == 0 {
		return append(out, elems...)
	}
	stride := len(elems) / dims[0].Len
	for i := range window[0].Len {
		start := (window[0].Lower - dims[0].Lower + i) * stride
		out = cut(out, elems[start:start+stride], dims[1:], window[1:])
	}
	return out
}
