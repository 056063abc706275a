// Package array implements the functions and operators of arrays.
package array

import (
	"fmt"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/types"
)

// Register defines the family.
func Register(t define.Table) {
	const array, elem = "anycompatiblearray", "anycompatible"
	for signatures, eval := range map[string]function.Eval{
		"array_length(anyarray,int4)": dimension(func(d types.Dim) int { return d.Len }),
		"array_lower(anyarray,int4)":  dimension(func(d types.Dim) int { return d.Lower }),
		"array_upper(anyarray,int4)":  dimension(upper),
		"array_ndims(anyarray)":       function.Pure1(ndims),
		"array_dims(anyarray)":        function.Pure1(dims),
		"cardinality(anyarray)":       function.Pure1(func(a *types.Array) int64 { return int64(len(a.Elems)) }),
		"trim_array(anyarray,int4)":   function.Of2(trim),
		"array_shuffle(anyarray)":     function.Pure1(shuffle),
		"array_sample(anyarray,int4)": function.Of2(sample),
		"num_nulls(any)":              countNulls(true),
		"num_nonnulls(any)":           countNulls(false),

		"array_fill(anyelement,_int4) array_fill(anyelement,_int4,_int4)":    fill,
		"array_to_string(anyarray,text) array_to_string(anyarray,text,text)": toString,
		"@>(anyarray,anyarray) arraycontains(anyarray,anyarray)":             contains(0, 1),
		"<@(anyarray,anyarray) arraycontained(anyarray,anyarray)":            contains(1, 0),
		"&&(anyarray,anyarray) arrayoverlap(anyarray,anyarray)":              overlaps,

		"array_append(" + array + "," + elem + ") ||(" + array + "," + elem + ")":  appendElem,
		"array_prepend(" + elem + "," + array + ") ||(" + elem + "," + array + ")": prependElem,
		"array_cat(" + array + "," + array + ") ||(" + array + "," + array + ")":   concatenate,

		"array_position(" + array + "," + elem + ")":             position,
		"array_position(" + array + "," + elem + ",int4)":        position,
		"array_positions(" + array + "," + elem + ")":            positions,
		"array_remove(" + array + "," + elem + ")":               remove,
		"array_replace(" + array + "," + elem + "," + elem + ")": replace,
	} {
		t.Func(signatures, eval).IgnoresCollation()
	}
	t.Rows("unnest(anyarray)", value.Table(1, func(_ *function.Call, args []types.Datum) ([]types.Datum, error) {
		return args[0].(*types.Array).Elems, nil
	})).IgnoresCollation()
	t.Rows("generate_subscripts(anyarray,int4) generate_subscripts(anyarray,int4,bool)", value.Table(1, subscripts)).IgnoresCollation()
}

func upper(d types.Dim) int { return d.Lower + d.Len - 1 }

// dimensionOf returns the dimension that args[1] names in the array args[0].
func dimensionOf(args []types.Datum) (types.Dim, bool) {
	a, n := args[0].(*types.Array), int(args[1].(int64))
	if n < 1 || n > len(a.Dims) {
		return types.Dim{}, false
	}
	return a.Dims[n-1], true
}

func dimension(property func(types.Dim) int) function.Eval {
	return func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		if d, ok := dimensionOf(args); ok {
			return int64(property(d)), nil
		}
		return nil, nil
	}
}

func ndims(a *types.Array) types.Datum {
	if len(a.Dims) == 0 {
		return nil
	}
	return int64(len(a.Dims))
}

func dims(a *types.Array) types.Datum {
	if len(a.Dims) == 0 {
		return nil
	}
	var text []byte
	for _, d := range a.Dims {
		text = fmt.Appendf(text, "[%d:%d]", d.Lower, upper(d))
	}
	return string(text)
}

func subscripts(_ *function.Call, args []types.Datum) ([]types.Datum, error) {
	d, _ := dimensionOf(args)
	all := make([]types.Datum, d.Len)
	for i := range all {
		all[i] = int64(d.Lower + i)
	}
	if value.Optional(args, 2, false) {
		slices.Reverse(all)
	}
	return all, nil
}

func toString(c *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil || args[1] == nil {
		return nil, nil
	}
	var result value.Buffer
	separator := ""
	for _, elem := range args[0].(*types.Array).Elems {
		switch {
		case elem != nil:
			result.Add(separator, value.Text(c, c.Args[0].Elem(), elem))
		case len(args) > 2 && args[2] != nil:
			result.Add(separator, args[2].(string))
		default:
			continue
		}
		separator = args[1].(string)
	}
	return result.Result()
}

func countNulls(null bool) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		values, _, ok := value.Variadic(c, args, 0)
		if !ok {
			return nil, nil
		}
		var n int64
		for _, d := range values {
			if (d == nil) == null {
				n++
			}
		}
		return n, nil
	}
}
