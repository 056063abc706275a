package tablefile

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/jsonb"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// toJSON spells a stored value as to_jsonb would in UTC. A map is an object, whose keys are the text of its own.
func (t *Type) toJSON(stored any) (jsonb.Value, error) {
	parts, nested := stored.([]any)
	switch {
	case stored == nil:
		return jsonb.Value{}, nil
	case !nested:
		return t.scalarJSON(stored)
	case t.Kind == List:
		elems := make([]jsonb.Value, len(parts))
		var err error
		for i := 0; i < len(parts) && err == nil; i++ {
			elems[i], err = t.Fields[0].Type.toJSON(parts[i])
		}
		return jsonb.NewArray(elems), err
	}
	members := make([]jsonb.Member, len(parts))
	var err error
	for i := 0; i < len(parts) && err == nil; i++ {
		if t.Kind == Struct {
			members[i].Key = t.Fields[i].Name
			members[i].Value, err = t.Fields[i].Type.toJSON(parts[i])
		} else {
			members[i], err = t.entryJSON(parts[i].([]any))
		}
	}
	return jsonb.NewObject(members), err
}

func (t *Type) entryJSON(entry []any) (jsonb.Member, error) {
	key, err := t.Fields[0].Type.toJSON(entry[0])
	if err != nil {
		return jsonb.Member{}, err
	}
	value, err := t.Fields[1].Type.toJSON(entry[1])
	return jsonb.Member{Key: textOf(key), Value: value}, err
}

func textOf(v jsonb.Value) string {
	if v.Kind() == jsonb.String {
		return v.Str()
	}
	return v.String()
}

func (t *Type) scalarJSON(stored any) (jsonb.Value, error) {
	switch v := stored.(type) {
	case bool:
		return jsonb.NewBool(v), nil
	case int64:
		return jsonb.NewNumber(numeric.FromInt(v)), nil
	case numeric.Value:
		return jsonb.NewNumber(v), nil
	case string:
		_, err := t.ToSQL(v)
		return jsonb.NewString(v), err
	case float64:
		if n, err := numeric.Parse(t.Text(v)); err == nil && n.IsFinite() {
			return jsonb.NewNumber(n), nil
		}
	case datetime.Timestamp:
		return jsonb.NewString(strings.NewReplacer(" BC", " BC", " ", "T", "+00", "+00:00").Replace(t.Text(v))), nil
	}
	return jsonb.NewString(t.Text(stored)), nil
}

// fromDocument reads a whole jsonb value, whose JSON null would come back as SQL's.
func (f *Field) fromDocument(value types.Datum) (any, error) {
	if document := value.(jsonb.Value); document.Kind() != jsonb.Null {
		return f.fromJSON(document)
	}
	return nil, f.Type.mismatch(jsonb.Value{})
}

func (t *Type) mismatch(v jsonb.Value) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, "type %s cannot hold the JSON value %.80s exactly", t, v.String())
}

// fromJSON undoes toJSON. A field that an object lacks is NULL.
func (f *Field) fromJSON(v jsonb.Value) (_ any, err error) {
	t := &f.Type
	switch {
	case v.Kind() == jsonb.Null:
		return nil, f.allowNull()
	case t.Kind == List && v.Kind() == jsonb.Array:
		elems := make([]any, len(v.Elems()))
		for i := 0; i < len(elems) && err == nil; i++ {
			elems[i], err = t.Fields[0].fromJSON(v.Elems()[i])
		}
		return elems, err
	case t.Kind == Struct && v.Kind() == jsonb.Object:
		return t.structFromJSON(v)
	case t.Kind == Map && v.Kind() == jsonb.Object:
		return t.mapFromJSON(v)
	case t.Nested() || !v.IsScalar():
		return nil, t.mismatch(v)
	}
	stored, err := t.Parse(textOf(v))
	if err != nil {
		return nil, err
	}
	back, err := t.scalarJSON(stored)
	if err == nil && (back.Kind() != v.Kind() || v.Kind() == jsonb.Number && back.Number().Cmp(v.Number()) != 0) {
		err = t.mismatch(v)
	}
	return stored, err
}

func (t *Type) structFromJSON(v jsonb.Value) (_ any, err error) {
	for _, m := range v.Members() {
		if !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Name == m.Key }) {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "type %s has no field %q", t, m.Key)
		}
	}
	values := make([]any, len(t.Fields))
	for i := 0; i < len(values) && err == nil; i++ {
		member, _ := v.Field(t.Fields[i].Name)
		values[i], err = t.Fields[i].fromJSON(member)
	}
	return values, err
}

func (t *Type) mapFromJSON(v jsonb.Value) (any, error) {
	entries := make([]any, len(v.Members()))
	for i, m := range v.Members() {
		key, err := t.Fields[0].keyFromText(m.Key)
		if err != nil {
			return nil, err
		}
		value, err := t.Fields[1].fromJSON(m.Value)
		if err != nil {
			return nil, err
		}
		entries[i] = []any{key, value}
	}
	return entries, nil
}

// keyFromText takes only the spelling that toJSON gives, so that two keys never become one.
func (f *Field) keyFromText(text string) (key any, err error) {
	if !f.Type.Nested() {
		key, err = f.Type.Parse(text)
	} else if document, invalid := jsonb.Parse(text); invalid == nil {
		key, err = f.fromDocument(document)
	}
	if err != nil {
		return nil, err
	}
	if back, err := f.Type.toJSON(key); err != nil || key == nil || textOf(back) != text {
		return nil, f.Type.mismatch(jsonb.NewString(text))
	}
	return key, nil
}
