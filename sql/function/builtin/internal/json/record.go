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
	t.Func("json_to_record(json) jsonb_to_record(jsonb)", recordReader{"to_record", 0}.one)
	t.Rows("json_to_recordset(json) jsonb_to_recordset(jsonb)", recordReader{"to_recordset", 0}.each)
	t.Func("json_populate_record(anyelement,json,bool) jsonb_populate_record(anyelement,jsonb)", recordReader{"populate_record", 1}.one)
	t.Rows("json_populate_recordset(anyelement,json,bool) jsonb_populate_recordset(anyelement,jsonb)", recordReader{"populate_recordset", 1}.each)
}

// recordReader is a function that makes records of a document. An argument before that gives the fields that it lacks.
type recordReader struct {
	suffix string
	at     int
}

func (f recordReader) name(c *function.Call) string { return c.Args[f.at].OID.Name() + "_" + f.suffix }

// arguments returns the base record, if any, and a json or a jsonb as text, which is empty for NULL.
func (f recordReader) arguments(c *function.Call, args []types.Datum) (types.Datum, raw, error) {
	switch {
	case c.Result.OID != types.Record:
		return nil, "", sqlerr.New(sqlerr.DatatypeMismatch, "first argument of %s must be a row type", f.name(c))
	case len(c.Result.Fields) == 0:
		return nil, "", sqlerr.New(sqlerr.FeatureNotSupported, "could not determine row type for result of %s", f.name(c)).
			WithHint("Provide a non-null record argument, or call the function in the FROM clause using a column definition list.")
	}
	var base types.Datum
	if f.at > 0 {
		base = args[0]
	}
	if args[f.at] == nil {
		return base, "", nil
	}
	r, err := decodable(value.Text(c, c.Args[f.at], args[f.at]))
	return base, r, err
}

func (f recordReader) one(c *function.Call, args []types.Datum) (types.Datum, error) {
	base, r, err := f.arguments(c, args)
	if err != nil || r == "" {
		return base, err
	}
	return toRecord(c, c.Result.Fields, base, r)
}

func (f recordReader) each(c *function.Call, args []types.Datum) value.Rows {
	if f.at > 0 { // A function of a polymorphic result yields each record as one value.
		return value.Table(1, f.all)(c, args)
	}
	return value.Table(max(len(c.Result.Fields), 1), f.all)(c, args)
}

func (f recordReader) all(c *function.Call, args []types.Datum) (values []types.Datum, err error) {
	base, r, err := f.arguments(c, args)
	switch name := f.name(c); {
	case err != nil || r == "":
		return nil, err
	case r.kind() == jsonb.Array:
	case c.Args[f.at].OID == types.JSONB:
		return nil, invalid("cannot call %s on a non-array", name)
	case r.kind() == jsonb.Object:
		return nil, invalid("cannot call %s on an object", name)
	default:
		return nil, invalid("cannot call %s on a scalar", name)
	}
	for _, it := range r.items() {
		if it.value.kind() != jsonb.Object {
			return nil, invalid("argument of %s must be an array of objects", f.name(c))
		}
		row, err := toRecord(c, c.Result.Fields, base, it.value)
		switch {
		case err != nil:
			return nil, err
		case f.at > 0:
			values = append(values, row)
		default:
			values = append(values, row...)
		}
	}
	return values, nil
}

func toRecord(c *function.Call, fields []types.Field, base types.Datum, r raw) (_ types.Row, err error) {
	if err := checkObjectKeys("populate_composite", r.kind()); err != nil {
		return nil, err
	}
	members := map[string]raw{}
	for _, it := range r.items() {
		members[it.key] = it.value
	}
	row := make(types.Row, len(fields))
	if base != nil {
		copy(row, base.(types.Row))
	}
	for i, field := range fields {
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
