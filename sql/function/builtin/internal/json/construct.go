package json

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (f flavor) registerConstructors(t define.Table) {
	t.Func("to_"+f.name+"(anyelement)", f.convert)
	t.Func(f.name+"_build_array() "+f.name+"_build_array(any)", f.buildArray)
	t.Func(f.name+"_build_object() "+f.name+"_build_object(any)", f.buildObject)
	t.Func(f.name+"_object(_text)", f.objectOfPairs)
	t.Func(f.name+"_object(_text,_text)", f.objectOfLists)
	if !f.binary {
		t.Func("row_to_json(record) row_to_json(record,bool) array_to_json(anyarray) array_to_json(anyarray,bool)", f.convert)
	}
}

func (f flavor) convert(c *function.Call, args []types.Datum) (types.Datum, error) {
	w, separator := &writer{call: c}, ","
	if pretty := value.Optional(args, 1, false); pretty {
		separator = ",\n "
	}
	w.add(c.Args[0], args[0], separator)
	return f.result(w)
}

func (f flavor) buildArray(c *function.Call, args []types.Datum) (types.Datum, error) {
	values, argTypes, ok := value.Variadic(c, args, 0)
	if !ok {
		return nil, nil
	}
	w := &writer{call: c}
	w.Add("[")
	for i, d := range values {
		if i > 0 {
			w.Add(", ")
		}
		w.add(argTypes[i], d, ",")
	}
	w.Add("]")
	return f.result(w)
}

func nullKey() error {
	return sqlerr.New(sqlerr.NullValueNotAllowed, "null value not allowed for object key")
}

func (f flavor) buildObject(c *function.Call, args []types.Datum) (types.Datum, error) {
	values, argTypes, ok := value.Variadic(c, args, 0)
	if !ok {
		return nil, nil
	}
	if len(values)%2 != 0 {
		return nil, invalid("argument list must have even number of elements").
			WithHint("The arguments of %s_build_object() must consist of alternating keys and values.", f.name)
	}
	return f.object(c, values, argTypes, func(i int) error {
		if f.binary {
			return invalid("argument %d: key must not be null", i+1)
		}
		return nullKey()
	})
}

// object builds from keys and values in turn.
func (f flavor) object(c *function.Call, values []types.Datum, valueTypes []types.Type, onNullKey func(i int) error) (types.Datum, error) {
	w, separator := &writer{call: c}, ""
	w.Add("{")
	for i := 0; i < len(values); i += 2 {
		if values[i] == nil {
			return nil, onNullKey(i)
		}
		key, err := w.key(valueTypes[i], values[i])
		if err != nil {
			return nil, err
		}
		w.Add(separator, quote(key), " : ")
		w.add(valueTypes[i+1], values[i+1], ",")
		separator = ", "
	}
	w.Add("}")
	return f.result(w)
}

func (f flavor) objectOfTexts(c *function.Call, texts []types.Datum) (types.Datum, error) {
	return f.object(c, texts, slices.Repeat([]types.Type{types.Of(types.Text)}, len(texts)), func(int) error { return nullKey() })
}

func (f flavor) objectOfPairs(c *function.Call, args []types.Datum) (types.Datum, error) {
	a := args[0].(*types.Array)
	switch {
	case len(a.Dims) > 2:
		return nil, wrongShape("wrong number of array subscripts")
	case len(a.Dims) == 2 && a.Dims[1].Len != 2:
		return nil, wrongShape("array must have two columns")
	case len(a.Elems)%2 != 0:
		return nil, wrongShape("array must have even number of elements")
	}
	return f.objectOfTexts(c, a.Elems)
}

func (f flavor) objectOfLists(c *function.Call, args []types.Datum) (types.Datum, error) {
	keys, values := args[0].(*types.Array), args[1].(*types.Array)
	switch {
	case len(keys.Dims) > 1 || len(keys.Dims) != len(values.Dims):
		return nil, wrongShape("wrong number of array subscripts")
	case len(keys.Elems) != len(values.Elems):
		return nil, wrongShape("mismatched array dimensions")
	}
	var texts []types.Datum
	for i, key := range keys.Elems {
		texts = append(texts, key, values.Elems[i])
	}
	return f.objectOfTexts(c, texts)
}
