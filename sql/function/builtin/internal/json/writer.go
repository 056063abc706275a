package json

import (
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// writer turns SQL values into JSON text.
type writer struct {
	value.Buffer
	call *function.Call
}

// add writes a value. separator stands between the items of its outermost level.
func (w *writer) add(t types.Type, d types.Datum, separator string) {
	switch {
	case d == nil:
		w.Add("null")
	case t.IsArray():
		w.addArray(t.Elem(), d.(*types.Array).Dims, d.(*types.Array).Elems, separator)
	case t.OID == types.Record:
		w.Add("{")
		for i, field := range d.(types.Row) {
			if i > 0 {
				w.Add(separator)
			}
			w.Add(quote(t.Fields[i].Name), ":")
			w.add(t.Fields[i].Type, field, ",")
		}
		w.Add("}")
	default:
		text, isString := w.scalar(t, d)
		if isString {
			text = quote(text)
		}
		w.Add(text)
	}
}

func (w *writer) addArray(elemType types.Type, dims []types.Dim, elems []types.Datum, separator string) {
	w.Add("[")
	for start := 0; start < len(elems); start += len(elems) / dims[0].Len {
		if start > 0 {
			w.Add(separator)
		}
		if len(dims) == 1 {
			w.add(elemType, elems[start], ",")
		} else {
			w.addArray(elemType, dims[1:], elems[start:start+len(elems)/dims[0].Len], ",")
		}
	}
	w.Add("]")
}

func (w *writer) scalar(t types.Type, d types.Datum) (text string, isString bool) {
	switch t.OID {
	case types.Bool:
		return strconv.FormatBool(d.(bool)), false
	case types.JSON, types.JSONB:
		return value.Text(w.call, t, d), false
	case types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric:
		text = value.Text(w.call, t, d)
		return text, strings.ContainsAny(text, "NI") // NaN and Infinity
	case types.Date, types.Timestamp, types.Timestamptz:
		return w.iso8601(t, d), true
	}
	return value.Text(w.call, t, d), true
}

// iso8601 is the ISO DateStyle with a T, and with minutes in every zone offset.
func (w *writer) iso8601(t types.Type, d types.Datum) string {
	f := types.DefaultFormat()
	f.Zone = w.call.Env.Format().Zone
	text, bc := strings.CutSuffix(string(t.Codec().AppendText(nil, d, f)), " BC")
	text = strings.Replace(text, " ", "T", 1)
	if t.OID == types.Timestamptz && strings.LastIndexAny(text, "+-") == len(text)-len("+00") {
		text += ":00"
	}
	if bc {
		text += " BC"
	}
	return text
}

func isComposite(t types.Type) bool { return t.IsArray() || t.OID == types.Record }

// key returns a value that is not NULL as the key of an object.
func (w *writer) key(t types.Type, d types.Datum) (string, error) {
	if isComposite(t) || t.OID == types.JSON || t.OID == types.JSONB {
		return "", invalid("key value must be scalar, not array, composite, or json")
	}
	text, _ := w.scalar(t, d)
	return text, nil
}

// flavor is json or jsonb. A jsonb is built by way of the text of the json.
type flavor struct {
	name   string
	binary bool
}

func (f flavor) result(w *writer) (types.Datum, error) {
	text, err := w.Result()
	if err != nil || !f.binary {
		return text, err
	}
	return jsonb.Parse(text)
}
