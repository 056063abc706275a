package json

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

func registerEdits(t define.Table) {
	t.Func("||(jsonb,jsonb) jsonb_concat(jsonb,jsonb)", function.Pure2(concatenate))
	t.Func("-(jsonb,text) jsonb_delete(jsonb,text)", function.Of2(func(v jsonb.Value, key types.Datum) (jsonb.Value, error) {
		return deleteKeys(v, types.NewArray([]types.Datum{key}))
	}))
	t.Func("-(jsonb,_text) jsonb_delete(jsonb,_text)", function.Of2(deleteKeys))
	t.Func("-(jsonb,int4) jsonb_delete(jsonb,int4)", function.Of2(deleteIndex))
	t.Func("#-(jsonb,_text) jsonb_delete_path(jsonb,_text)", deletePath)
	t.Func("jsonb_set(jsonb,_text,jsonb,bool)", set)
	t.Func("jsonb_set_lax(jsonb,_text,jsonb,bool,text)", setLax)
	t.Func("jsonb_insert(jsonb,_text,jsonb,bool)", func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		return edit{value: args[2].(jsonb.Value), create: true, insert: true, after: args[3].(bool)}.run(args)
	})
	t.Func("jsonb_strip_nulls(jsonb)", function.Pure1(stripNulls))
}

func concatenate(a, b jsonb.Value) jsonb.Value {
	if a.Kind() == jsonb.Object && b.Kind() == jsonb.Object {
		return jsonb.NewObject(slices.Concat(a.Members(), b.Members()))
	}
	var elems []jsonb.Value
	for _, v := range []jsonb.Value{a, b} {
		if v.Kind() == jsonb.Array {
			elems = append(elems, v.Elems()...)
		} else {
			elems = append(elems, v)
		}
	}
	return jsonb.NewArray(elems)
}

func checkOneDimension(a *types.Array) error {
	if len(a.Dims) > 1 {
		return wrongShape("wrong number of array subscripts")
	}
	return nil
}

func wrongShape(message string) error { return sqlerr.New(sqlerr.ArrayElementError, "%s", message) }

func without(v jsonb.Value, drop func(jsonb.Member) bool) jsonb.Value {
	return jsonb.NewObject(slices.DeleteFunc(slices.Clone(v.Members()), drop))
}

func deleteKeys(v jsonb.Value, keys *types.Array) (jsonb.Value, error) {
	if err := checkOneDimension(keys); err != nil {
		return v, err
	}
	listed := func(key string) bool { return slices.Contains(keys.Elems, types.Datum(key)) }
	switch v.Kind() {
	case jsonb.Object:
		return without(v, func(m jsonb.Member) bool { return listed(m.Key) }), nil
	case jsonb.Array:
		return jsonb.NewArray(slices.DeleteFunc(slices.Clone(v.Elems()), func(elem jsonb.Value) bool {
			return elem.Kind() == jsonb.String && listed(elem.Str())
		})), nil
	}
	return v, invalid("cannot delete from scalar")
}

func deleteIndex(v jsonb.Value, index int64) (jsonb.Value, error) {
	switch v.Kind() {
	case jsonb.Object:
		return v, invalid("cannot delete from object using integer index")
	case jsonb.Array:
		return edit{remove: true}.lastInArray(v.Elems(), int(index)), nil
	}
	return v, invalid("cannot delete from scalar")
}

func deletePath(_ *function.Call, args []types.Datum) (types.Datum, error) {
	return edit{remove: true}.run(args)
}

func set(_ *function.Call, args []types.Datum) (types.Datum, error) {
	return edit{value: args[2].(jsonb.Value), create: args[3].(bool)}.run(args)
}

func setLax(c *function.Call, args []types.Datum) (types.Datum, error) {
	switch treatment := args[4]; {
	case args[0] == nil || args[1] == nil || args[3] == nil:
		return nil, nil
	case args[2] != nil && treatment != nil:
		return set(c, args)
	case treatment == "use_json_null":
		return edit{create: args[3].(bool)}.run(args)
	case treatment == "delete_key":
		return deletePath(c, args)
	case treatment == "return_target":
		return args[0], nil
	case treatment == "raise_exception":
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "JSON value must not be null").
			WithDetail(`Exception was raised because null_value_treatment is "raise_exception".`).
			WithHint("To avoid, either change the null_value_treatment argument or ensure that an SQL NULL is not passed.")
	}
	return nil, invalid(`null_value_treatment must be "delete_key", "return_target", "use_json_null", or "raise_exception"`)
}

// edit is a change at the end of a path. By default it replaces what is there with value.
type edit struct {
	path  []types.Datum
	value jsonb.Value
	// create adds the value if the last step finds nothing.
	create, remove bool
	// insert puts the value before, or after, an element.
	insert, after bool
}

// run applies the edit to the document args[0] at the path args[1].
func (e edit) run(args []types.Datum) (types.Datum, error) {
	v, path := args[0].(jsonb.Value), args[1].(*types.Array)
	switch err := checkOneDimension(path); {
	case err != nil:
		return nil, err
	case v.IsScalar() && e.remove:
		return nil, invalid("cannot delete path in scalar")
	case v.IsScalar():
		return nil, invalid("cannot set path in scalar")
	case len(path.Elems) == 0 || len(v.Elems())+len(v.Members()) == 0 && !e.create:
		return v, nil
	}
	e.path = path.Elems
	return e.apply(v, 0)
}

func (e edit) apply(v jsonb.Value, level int) (jsonb.Value, error) {
	step, given := e.path[level].(string)
	switch {
	case !given:
		return v, sqlerr.New(sqlerr.NullValueNotAllowed, "path element at position %d is null", level+1)
	case v.Kind() == jsonb.Object:
		return e.inObject(v, step, level)
	case v.Kind() != jsonb.Array:
		return v, nil
	}
	index, isIndex := parseIndex(step)
	if !isIndex {
		return v, sqlerr.New(sqlerr.InvalidTextRepresentation, `path element at position %d is not an integer: "%s"`, level+1, step)
	}
	if level == len(e.path)-1 {
		return e.lastInArray(v.Elems(), index), nil
	}
	elem, found := elementAt(v.Elems(), index)
	if !found {
		return v, nil
	}
	elem, err := e.apply(elem, level+1)
	return edit{value: elem}.lastInArray(v.Elems(), index), err
}

func (e edit) lastInArray(elems []jsonb.Value, index int) jsonb.Value {
	if index < 0 {
		index += len(elems)
	}
	from, to, added := index, index+1, []jsonb.Value{e.value}
	switch {
	case index < 0 || index >= len(elems):
		if !e.create {
			return jsonb.NewArray(elems)
		}
		from = min(max(index, 0), len(elems))
		to = from
	case e.remove:
		added = nil
	case e.after:
		from = to
	case e.insert:
		to = from
	}
	return jsonb.NewArray(slices.Concat(elems[:from], added, elems[to:]))
}

func (e edit) inObject(v jsonb.Value, key string, level int) (_ jsonb.Value, err error) {
	old, found := v.Field(key)
	replacement := e.value
	switch last := level == len(e.path)-1; {
	case !found && (!last || !e.create):
		return v, nil
	case !last:
		replacement, err = e.apply(old, level+1)
	case e.remove:
		return without(v, func(m jsonb.Member) bool { return m.Key == key }), nil
	case found && e.insert:
		return v, invalid("cannot replace existing key").WithHint("Try using the function jsonb_set to replace key value.")
	}
	return jsonb.NewObject(slices.Concat(v.Members(), []jsonb.Member{{Key: key, Value: replacement}})), err
}

func stripNulls(v jsonb.Value) jsonb.Value {
	switch v.Kind() {
	case jsonb.Array:
		elems := make([]jsonb.Value, len(v.Elems()))
		for i, elem := range v.Elems() {
			elems[i] = stripNulls(elem)
		}
		return jsonb.NewArray(elems)
	case jsonb.Object:
		var members []jsonb.Member
		for _, m := range v.Members() {
			if m.Value.Kind() != jsonb.Null {
				members = append(members, jsonb.Member{Key: m.Key, Value: stripNulls(m.Value)})
			}
		}
		return jsonb.NewObject(members)
	}
	return v
}
