// Package json implements the functions, operators and aggregates of json and jsonb.
package json

import (
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// Register defines the family.
func Register(t define.Table) {
	registerJSON(t)
	registerJSONB(t)
	registerEdits(t)
	registerCasts(t)
	registerRecords(t)
	registerPaths(t)
	for _, f := range []flavor{{"json", false}, {"jsonb", true}} {
		f.registerConstructors(t)
		f.registerAggregates(t)
	}
}

func registerCasts(t define.Table) {
	t.Cast(types.JSON, types.JSONB, function.Of1(jsonb.Parse))
	t.Cast(types.JSONB, types.JSON, function.Pure1(jsonb.Value.String))
	for _, to := range []types.OID{types.Bool, types.Numeric, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8} {
		eval := castScalar(to, t.Registry.Cast(types.Numeric, to))
		t.Cast(types.JSONB, to, eval)
		t.Func(to.Name()+"(jsonb)", eval)
	}
}

// castScalar takes a number on to its type by the cast from numeric, if it needs one.
func castScalar(to types.OID, fromNumeric *function.Function) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		switch v := args[0].(jsonb.Value); {
		case v.Kind() == jsonb.Bool && to == types.Bool:
			return v.Bool(), nil
		case v.Kind() != jsonb.Number || to == types.Bool:
			return nil, invalid("cannot cast jsonb %s to type %s", strings.Replace(v.Kind().String(), "number", "numeric", 1), to)
		case fromNumeric == nil:
			return v.Number(), nil
		default:
			call := function.Call{Context: c.Context, Env: c.Env, Args: []types.Type{types.Of(types.Numeric)}, Result: c.Result}
			return fromNumeric.Eval(&call, []types.Datum{v.Number()})
		}
	}
}

func invalid(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

// parseIndex reads a step of a path as a subscript.
func parseIndex(step string) (int, bool) {
	n, err := strconv.ParseInt(strings.TrimLeft(step, " \t\n\v\f\r"), 10, 32)
	return int(n), err == nil
}

// elementAt counts a negative index from the end.
func elementAt[T any](elems []T, index int) (elem T, found bool) {
	if index < 0 {
		index += len(elems)
	}
	if index < 0 || index >= len(elems) {
		return elem, false
	}
	return elems[index], true
}

func checkArrayLength(kind jsonb.Kind) error {
	switch kind {
	case jsonb.Array:
		return nil
	case jsonb.Object:
		return invalid("cannot get array length of a non-array")
	}
	return invalid("cannot get array length of a scalar")
}

func checkObjectKeys(name string, kind jsonb.Kind) error {
	switch kind {
	case jsonb.Object:
		return nil
	case jsonb.Array:
		return invalid("cannot call %s on an array", name)
	}
	return invalid("cannot call %s on a scalar", name)
}
