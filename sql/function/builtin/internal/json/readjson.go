package json

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

func registerJSON(t define.Table) {
	for _, form := range []struct {
		arrow, suffix string
		result        func(raw) types.Datum
	}{{">", "", raw.datum}, {">>", "_text", raw.text}} {
		extract := func(c *function.Call, args []types.Datum) (types.Datum, error) {
			r, err := decodable(args[0])
			if err != nil {
				return nil, err
			}
			if r, found := r.extract(args[1]); found {
				return form.result(r), nil
			}
			return nil, nil
		}
		t.Func("-"+form.arrow+"(json,text) json_object_field"+form.suffix+"(json,text)", extract).IgnoresCollation()
		t.Func("-"+form.arrow+"(json,int4) json_array_element"+form.suffix+"(json,int4)", extract).IgnoresCollation()
		t.Func("#"+form.arrow+"(json,_text) json_extract_path"+form.suffix+"(json,_text)", extract).IgnoresCollation()
		t.Rows("json_each"+form.suffix+"(json)", value.Table(2, eachRaw(form.result)))
		t.Rows("json_array_elements"+form.suffix+"(json)", value.Table(1, rawElements(form.suffix, form.result)))
	}
	t.Rows("json_object_keys(json)", value.Table(1, rawKeys))
	t.Func("json_typeof(json)", function.Pure1(func(s string) string { return rawOf(s).kind().String() }))
	t.Func("json_array_length(json)", function.Of1(func(s string) (int64, error) {
		return int64(len(rawOf(s).items())), checkArrayLength(rawOf(s).kind())
	}))
	t.Func("json_strip_nulls(json)", function.Of1(stripRawNulls))
}

// extract follows a key, an index or a path. Of equal keys the last wins.
func (r raw) extract(by types.Datum) (raw, bool) {
	switch by := by.(type) {
	case int64:
		it, found := elementAt(r.items(), int(by))
		return it.value, found && r.kind() == jsonb.Array
	case *types.Array:
		if slices.Contains(by.Elems, nil) {
			return "", false
		}
		return r.follow(by.Elems)
	}
	if r.kind() != jsonb.Object {
		return "", false
	}
	return r.follow([]types.Datum{by})
}

func (r raw) follow(path []types.Datum) (raw, bool) {
	if len(path) == 0 {
		return r, true
	}
	step := path[0].(string)
	if r.kind() == jsonb.Array {
		index, isIndex := parseIndex(step)
		if it, found := elementAt(r.items(), index); isIndex && found {
			return it.value.follow(path[1:])
		}
		return "", false
	}
	for _, it := range slices.Backward(r.items()) {
		if it.key == step {
			if result, found := it.value.follow(path[1:]); found {
				return result, true
			}
		}
	}
	return "", false
}

type table = func(*function.Call, []types.Datum) ([]types.Datum, error)

func eachRaw(result func(raw) types.Datum) table {
	return func(_ *function.Call, args []types.Datum) (values []types.Datum, err error) {
		switch kind := rawOf(args[0]).kind(); {
		case kind == jsonb.Array:
			return nil, invalid("cannot deconstruct an array as an object")
		case kind != jsonb.Object:
			return nil, invalid("cannot deconstruct a scalar")
		}
		r, err := decodable(args[0])
		if err != nil {
			return nil, err
		}
		for _, it := range r.items() {
			values = append(values, it.key, result(it.value))
		}
		return values, nil
	}
}

func rawElements(suffix string, result func(raw) types.Datum) table {
	return func(_ *function.Call, args []types.Datum) (values []types.Datum, err error) {
		r := rawOf(args[0])
		switch {
		case r.kind() == jsonb.Object:
			err = invalid("cannot call json_array_elements%s on a non-array", suffix)
		case r.kind() != jsonb.Array:
			err = invalid("cannot call json_array_elements%s on a scalar", suffix)
		case suffix != "":
			_, err = decodable(args[0])
		}
		if err != nil {
			return nil, err
		}
		for _, it := range r.items() {
			values = append(values, result(it.value))
		}
		return values, nil
	}
}

func rawKeys(_ *function.Call, args []types.Datum) (keys []types.Datum, err error) {
	r, err := decodable(args[0])
	if err != nil {
		return nil, err
	}
	for _, it := range r.items() {
		keys = append(keys, it.key)
	}
	return keys, checkObjectKeys("json_object_keys", r.kind())
}

// stripRawNulls also drops all space, and writes strings anew.
func stripRawNulls(text string) (string, error) {
	r, err := decodable(text)
	var out []string
	for s := string(r); s != ""; s = strings.TrimLeft(s, space) {
		token := s[:tokenLen(s)]
		s = s[len(token):]
		switch last := len(out) - 1; {
		case token == "null" && last > 0 && out[last] == ":":
			out = out[:last-1]
		case token == "," && (out[last] == "," || out[last] == "{"): // after a dropped member
		case token == "}" && out[last] == ",":
			out[last] = token
		case token[0] == '"':
			out = append(out, quote(raw(token).unquoted()))
		default:
			out = append(out, token)
		}
	}
	return strings.Join(out, ""), err
}
