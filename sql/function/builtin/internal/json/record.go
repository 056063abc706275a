package json

import (
	"fmt"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

func registerRecords(t define.Table) {
	t.Func("json_to_record(json) jsonb_to_record(jsonb)", func(c *function.Call, args []types.Datum) (types.Datum, error) {
		r, err := document(c, args[0])
		if err != nil {
			return nil, err
		}
		return toRecord(c, r)
	})
	t.Rows("json_to_recordset(json) jsonb_to_recordset(jsonb)", func(c *function.Call, args []types.Datum) value.Rows {
		return value.Table(max(len(c.Result.Fields), 1), toRecords)(c, args)
	})
}

// document returns a json or a jsonb as text.
func document(c *function.Call, d types.Datum) (raw, error) {
	if len(c.Result.Fields) == 0 {
		return "", sqlerr.New(sqlerr.FeatureNotSupported, "could not determine row type for result of %s_to_record", c.Args[0].OID).
			WithHint("Provide a non-null record argument, or call the function in the FROM clause using a column definition list.")
	}
	return decodable(value.Text(c, c.Args[0], d))
}

func toRecords(c *function.Call, args []types.Datum) (values []types.Datum, err error) {
	if args[0] == nil {
		return nil, nil
	}
	r, err := document(c, args[0])
	name := c.Args[0].OID.Name() + "_to_recordset"
	switch {
	case err != nil:
		return nil, err
	case r.kind() == jsonb.Array:
	case c.Args[0].OID == types.JSONB:
		return nil, invalid("cannot call %s on a non-array", name)
	case r.kind() == jsonb.Object:
		return nil, invalid("cannot call %s on an object", name)
	default:
		return nil, invalid("cannot call %s on a scalar", name)
	}
	for _, it := range r.items() {
		if it.value.kind() != jsonb.Object {
			return nil, invalid("argument of %s must be an array of objects", name)
		}
		row, err := toRecord(c, it.value)
		if err != nil {
			return nil, err
		}
		values = append(values, row...)
	}
	return values, nil
}

func toRecord(c *function.Call, r raw) (_ types.Row, err error) {
	if err := checkObjectKeys("populate_composite", r.kind()); err != nil {
		return nil, err
	}
	members := map[string]raw{}
	for _, it := range r.items() {
		members[it.key] = it.value
	}
	row := make(types.Row, len(c.Result.Fields))
	for i, field := range c.Result.Fields {
		if member, found := members[field.Name]; found {
			if row[i], err = toField(c, field, member); err != nil {
				return nil, err
			}
		}
	}
	return row, nil
}

func toField(c *function.Call, field types.Field, r raw) (types.Datum, error) {
	t := field.Type
	switch {
	case r.kind() == jsonb.Null:
		return nil, nil
	case t.IsArray() && r.kind() != jsonb.String:
		return toArray(c, field, r)
	case t.OID == types.JSON || t.OID == types.JSONB:
		return t.Codec().Parse(string(r), c.Env.Format())
	}
	return t.Codec().Parse(r.text().(string), c.Env.Format())
}

// toArray takes the number of dimensions from the nesting of the first elements.
func toArray(c *function.Call, field types.Field, r raw) (types.Datum, error) {
	a := &types.Array{}
	for first := r; first.kind() == jsonb.Array; {
		items := first.items()
		a.Dims = append(a.Dims, types.Dim{Len: len(items), Lower: 1})
		if err := value.CheckDims(len(a.Dims)); err != nil {
			return nil, err
		}
		if len(items) == 0 {
			break
		}
		first = items[0].value
	}
	if err := collect(c, field, a, r, nil); err != nil || len(a.Elems) == 0 {
		return &types.Array{}, err
	}
	return a, nil
}

// collect adds to a the elements of r, which stands at these subscripts.
func collect(c *function.Call, field types.Field, a *types.Array, r raw, at []int) error {
	if len(at) > 0 && len(at) == len(a.Dims) {
		elem, err := toField(c, types.Field{Type: field.Type.Elem()}, r)
		a.Elems = append(a.Elems, elem)
		return err
	}
	if r.kind() != jsonb.Array {
		err, subscripts := sqlerr.New(sqlerr.InvalidTextRepresentation, "expected JSON array"), ""
		if len(at) == 0 {
			return err.WithHint(`See the value of key "%s".`, field.Name)
		}
		for _, i := range at {
			subscripts += fmt.Sprintf("[%d]", i)
		}
		return err.WithHint(`See the array element %s of key "%s".`, subscripts, field.Name)
	}
	items := r.items()
	for i, it := range items {
		if err := collect(c, field, a, it.value, append(slices.Clip(at), i)); err != nil {
			return err
		}
	}
	if len(items) != a.Dims[len(at)].Len {
		return sqlerr.New(sqlerr.InvalidTextRepresentation, "malformed JSON array").
			WithDetail("Multidimensional arrays must have sub-arrays with matching dimensions.")
	}
	return nil
}
