// Package aggregate implements the aggregates, except those of JSON, and declares the window functions.
package aggregate

import (
	"cmp"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

type fold = func(*function.Call, [][]types.Datum) (types.Datum, error)

// Register defines the family.
func Register(t define.Table) {
	t.Aggregate("count() count(any)", count).Role(function.Count).IgnoresCollation().
		Spell(function.DuckDB, "count")
	for _, name := range []string{
		"int2", "int4", "int8", "float4", "float8", "numeric", "oid", "text", "bpchar",
		"date", "time", "timestamp", "timestamptz", "interval", "anyarray",
	} {
		t.Aggregate("min("+name+")", extreme(-1)).Role(function.Min)
		t.Aggregate("max("+name+")", extreme(1)).Role(function.Max)
	}
	t.Aggregate("bool_and(bool) every(bool)", reduce(func(a, b bool) bool { return a && b })).Spell(function.DuckDB, "bool_and")
	t.Aggregate("bool_or(bool)", reduce(func(a, b bool) bool { return a || b })).Spell(function.DuckDB, "bool_or")
	for name, combine := range map[string]func(a, b int64) int64{
		"bit_and": func(a, b int64) int64 { return a & b },
		"bit_or":  func(a, b int64) int64 { return a | b },
		"bit_xor": func(a, b int64) int64 { return a ^ b },
	} {
		t.Aggregate(overloads(name, "int2", "int4", "int8"), reduce(combine)).Spell(function.DuckDB, name)
	}
	t.Aggregate("any_value(anyelement)", reduce(func(a, _ types.Datum) types.Datum { return a })).IgnoresCollation()
	t.Aggregate("string_agg(text,text)", stringAgg[string]).IgnoresCollation()
	t.Aggregate("string_agg(bytea,bytea)", stringAgg[[]byte])
	t.Aggregate("array_agg(anynonarray)", arrayOfValues).IgnoresCollation()
	t.Aggregate("array_agg(anyarray)", arrayOfArrays).IgnoresCollation()
	registerSums(t)
	registerStatistics(t)
	registerOrderedSets(t)
	t.Window(`row_number() rank() dense_rank() percent_rank() cume_dist() ntile(int4)
		lag(anyelement) lag(anyelement,int4) lag(anycompatible,int4,anycompatible)
		lead(anyelement) lead(anyelement,int4) lead(anycompatible,int4,anycompatible)
		first_value(anyelement) last_value(anyelement) nth_value(anyelement,int4)`).IgnoresCollation()
}

// overloads returns the signatures of a function of one argument.
func overloads(name string, typeNames ...string) (signatures string) {
	for _, typeName := range typeNames {
		signatures += name + "(" + typeName + ") "
	}
	return signatures
}

// column returns the values of one argument that are not NULL.
func column[T any](rows [][]types.Datum, i int) []T {
	values := make([]T, 0, len(rows))
	for _, row := range rows {
		if row[i] != nil {
			values = append(values, row[i].(T))
		}
	}
	return values
}

// over adapts an aggregate of one argument that skips NULLs, and is NULL if nothing is left.
func over[T, R any](f func(*function.Call, []T) (R, error)) fold {
	return func(c *function.Call, rows [][]types.Datum) (types.Datum, error) {
		if values := column[T](rows, 0); len(values) > 0 {
			return f(c, values)
		}
		return nil, nil
	}
}

func reduce[T any](combine func(a, b T) T) fold {
	return over(func(_ *function.Call, values []T) (T, error) {
		result := values[0]
		for _, v := range values[1:] {
			result = combine(result, v)
		}
		return result, nil
	})
}

func count(_ *function.Call, rows [][]types.Datum) (types.Datum, error) {
	var n int64
	for _, row := range rows {
		if len(row) == 0 || row[0] != nil {
			n++
		}
	}
	return n, nil
}

// extreme keeps the last of equal values, such as 1.0 and 1.00, as PostgreSQL does for every type but char(n).
func extreme(sign int) fold {
	return over(func(c *function.Call, values []types.Datum) (types.Datum, error) {
		t := c.Args[0]
		if !t.Ordered() && len(values) > 1 {
			return nil, sqlerr.New(sqlerr.UndefinedFunction, "could not identify a comparison function for type %s", t.Scalar())
		}
		codec, best := t.Codec(), values[0]
		for _, v := range values[1:] {
			if order := codec.Compare(v, best) * sign; order > 0 || order == 0 && t.OID != types.Bpchar {
				best = v
			}
		}
		return best, nil
	})
}

func stringAgg[S string | []byte](_ *function.Call, rows [][]types.Datum) (types.Datum, error) {
	var result value.Buffer
	started := false
	for _, row := range rows {
		if s, ok := row[0].(S); ok {
			if separator, _ := row[1].(S); started {
				result.Add(string(separator))
			}
			result.Add(string(s))
			started = true
		}
	}
	if !started {
		return nil, nil
	}
	s, err := result.Result()
	return S(s), err
}

func arrayOfValues(_ *function.Call, rows [][]types.Datum) (types.Datum, error) {
	if err := value.CheckElems(len(rows)); err != nil || len(rows) == 0 {
		return nil, err
	}
	elems := make([]types.Datum, len(rows))
	for i, row := range rows {
		elems[i] = row[0]
	}
	return types.NewArray(elems), nil
}

func arrayOfArrays(_ *function.Call, rows [][]types.Datum) (types.Datum, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	result := &types.Array{Dims: []types.Dim{{Len: len(rows), Lower: 1}}}
	for i, row := range rows {
		a, ok := row[0].(*types.Array)
		switch {
		case !ok:
			return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "cannot accumulate null arrays")
		case i == 0 && len(a.Dims) == 0:
			return nil, sqlerr.New(sqlerr.ArrayElementError, "cannot accumulate empty arrays")
		case i == 0:
			result.Dims = append(result.Dims, a.Dims...)
			if err := cmp.Or(value.CheckDims(len(result.Dims)), value.CheckElems(len(rows)*len(a.Elems))); err != nil {
				return nil, err
			}
		case !slices.Equal(a.Dims, result.Dims[1:]):
			return nil, sqlerr.New(sqlerr.ArrayElementError, "cannot accumulate arrays of different dimensionality")
		}
		result.Elems = append(result.Elems, a.Elems...)
	}
	return result, nil
}
