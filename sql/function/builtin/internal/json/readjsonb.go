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

func registerJSONB(t define.Table) {
	for _, form := range []struct {
		arrow, suffix string
		result        func(jsonb.Value) types.Datum
	}{{">", "", func(v jsonb.Value) types.Datum { return v }}, {">>", "_text", textOf}} {
		eval := function.Pure2(func(v jsonb.Value, by types.Datum) types.Datum {
			if v, found := extract(v, by); found {
				return form.result(v)
			}
			return nil
		})
		t.Func("-"+form.arrow+"(jsonb,text) jsonb_object_field"+form.suffix+"(jsonb,text)", eval).IgnoresCollation()
		t.Func("-"+form.arrow+"(jsonb,int4) jsonb_array_element"+form.suffix+"(jsonb,int4)", eval).IgnoresCollation()
		t.Func("#"+form.arrow+"(jsonb,_text) jsonb_extract_path"+form.suffix+"(jsonb,_text)", eval).IgnoresCollation()
		t.Rows("jsonb_each"+form.suffix+"(jsonb)", value.Table(2, each(form.suffix, form.result)))
		t.Rows("jsonb_array_elements"+form.suffix+"(jsonb)", value.Table(1, elements(form.result)))
	}
	t.Rows("jsonb_object_keys(jsonb)", value.Table(1, keys))
	t.Func("jsonb_typeof(jsonb)", function.Pure1(func(v jsonb.Value) string { return v.Kind().String() }))
	t.Func("jsonb_array_length(jsonb)", function.Of1(func(v jsonb.Value) (int64, error) {
		return int64(len(v.Elems())), checkArrayLength(v.Kind())
	}))
	t.Func("jsonb_pretty(jsonb)", function.Of1(func(v jsonb.Value) (string, error) {
		var text value.Buffer
		addPretty(&text, v, 0)
		return text.Result()
	}))
	t.Func("@>(jsonb,jsonb) jsonb_contains(jsonb,jsonb)", function.Pure2(contains))
	t.Func("<@(jsonb,jsonb) jsonb_contained(jsonb,jsonb)", function.Pure2(func(part, whole jsonb.Value) bool { return contains(whole, part) }))
	t.Func("?(jsonb,text) jsonb_exists(jsonb,text)", function.Pure2(exists)).IgnoresCollation()
	t.Func("?|(jsonb,_text) jsonb_exists_any(jsonb,_text)", function.Pure2(func(v jsonb.Value, keys *types.Array) bool {
		return slices.ContainsFunc(keys.Elems, func(key types.Datum) bool { return key != nil && exists(v, key.(string)) })
	})).IgnoresCollation()
	t.Func("?&(jsonb,_text) jsonb_exists_all(jsonb,_text)", function.Pure2(func(v jsonb.Value, keys *types.Array) bool {
		return !slices.ContainsFunc(keys.Elems, func(key types.Datum) bool { return key != nil && !exists(v, key.(string)) })
	})).IgnoresCollation()
}

// textOf returns a value as ->> does.
func textOf(v jsonb.Value) types.Datum {
	switch v.Kind() {
	case jsonb.Null:
		return nil
	case jsonb.String:
		return v.Str()
	}
	return v.String()
}

// topElems returns the elements of a whole document. PostgreSQL stores a scalar as an array of one, which shows.
func topElems(v jsonb.Value) []jsonb.Value {
	if v.IsScalar() {
		return []jsonb.Value{v}
	}
	return v.Elems()
}

// extract follows a key, an index or a path.
func extract(v jsonb.Value, by types.Datum) (jsonb.Value, bool) {
	switch by := by.(type) {
	case string:
		return v.Field(by)
	case int64:
		return elementAt(topElems(v), int(by))
	}
	for _, d := range by.(*types.Array).Elems {
		step, found := d.(string)
		if !found {
			return v, false
		}
		if index, isIndex := parseIndex(step); isIndex && v.Kind() == jsonb.Array {
			v, found = elementAt(v.Elems(), index)
		} else {
			v, found = v.Field(step)
		}
		if !found {
			return v, false
		}
	}
	return v, true
}

func each(suffix string, result func(jsonb.Value) types.Datum) table {
	return func(_ *function.Call, args []types.Datum) (values []types.Datum, err error) {
		v := args[0].(jsonb.Value)
		if v.Kind() != jsonb.Object {
			return nil, invalid("cannot call jsonb_each%s on a non-object", suffix)
		}
		for _, m := range v.Members() {
			values = append(values, m.Key, result(m.Value))
		}
		return values, nil
	}
}

func elements(result func(jsonb.Value) types.Datum) table {
	return func(_ *function.Call, args []types.Datum) (values []types.Datum, err error) {
		v := args[0].(jsonb.Value)
		switch {
		case v.IsScalar():
			return nil, invalid("cannot extract elements from a scalar")
		case v.Kind() == jsonb.Object:
			return nil, invalid("cannot extract elements from an object")
		}
		for _, elem := range v.Elems() {
			values = append(values, result(elem))
		}
		return values, nil
	}
}

func keys(_ *function.Call, args []types.Datum) (values []types.Datum, err error) {
	v := args[0].(jsonb.Value)
	for _, m := range v.Members() {
		values = append(values, m.Key)
	}
	return values, checkObjectKeys("jsonb_object_keys", v.Kind())
}

func isString(v jsonb.Value, s string) bool { return v.Kind() == jsonb.String && v.Str() == s }

func exists(v jsonb.Value, key string) bool {
	_, found := v.Field(key)
	return found || slices.ContainsFunc(topElems(v), func(elem jsonb.Value) bool { return isString(elem, key) })
}

func contains(whole, part jsonb.Value) bool {
	if whole.Kind() == jsonb.Array && part.IsScalar() {
		part = jsonb.NewArray(topElems(part))
	}
	return containsNested(whole, part)
}

func containsNested(whole, part jsonb.Value) bool {
	if whole.Kind() != part.Kind() || part.IsScalar() {
		return jsonb.Compare(whole, part) == 0
	}
	for _, m := range part.Members() {
		if v, found := whole.Field(m.Key); !found || !containsNested(v, m.Value) {
			return false
		}
	}
	for _, elem := range part.Elems() {
		if !slices.ContainsFunc(whole.Elems(), func(v jsonb.Value) bool { return containsNested(v, elem) }) {
			return false
		}
	}
	return true
}

func addPretty(text *value.Buffer, v jsonb.Value, depth int) {
	const step = "    "
	if v.IsScalar() || text.Err() != nil {
		text.Add(v.String())
		return
	}
	opening, closing, separator := "[", "]", "\n"
	if v.Kind() == jsonb.Object {
		opening, closing = "{", "}"
	}
	text.Add(opening)
	line := func(label string, item jsonb.Value) {
		text.Add(separator, strings.Repeat(step, depth+1), label)
		addPretty(text, item, depth+1)
		separator = ",\n"
	}
	for _, elem := range v.Elems() {
		line("", elem)
	}
	for _, m := range v.Members() {
		line(quote(m.Key)+": ", m.Value)
	}
	text.Add("\n", strings.Repeat(step, depth), closing)
}
