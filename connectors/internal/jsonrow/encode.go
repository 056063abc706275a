package jsonrow

import (
	"bytes"
	"strconv"

	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// Encoder writes rows as objects, much as to_json does in UTC, and so that a Decoder reads them back.
type Encoder struct {
	fields []Field
	codecs []types.Codec
	format *types.Format
}

// NewEncoder returns an encoder.
func NewEncoder(fields []Field) *Encoder {
	e := &Encoder{fields: fields, format: types.DefaultFormat()}
	for _, f := range fields {
		e.codecs = append(e.codecs, f.Type.Scalar().Codec())
	}
	return e
}

// Append appends the object for a value of each field.
func (e *Encoder) Append(out []byte, row []types.Datum) []byte {
	out = append(out, '{')
	for i, f := range e.fields {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(jsonb.AppendQuoted(out, f.Key), ':')
		if array, ok := row[i].(*types.Array); !ok {
			out = e.appendScalar(out, i, row[i])
		} else if spellable(array, f.Type.Elem().OID) {
			out = e.appendArray(out, i, array.Dims, array.Elems)
		} else {
			out = jsonb.AppendQuoted(out, string(f.Type.Codec().AppendText(nil, array, e.format)))
		}
	}
	return append(out, '}')
}

// spellable reports whether a JSON array would keep an array's bounds and dimensions.
func spellable(array *types.Array, elem types.OID) bool {
	for _, d := range array.Dims {
		if d.Lower != 1 {
			return false
		}
	}
	return len(array.Dims) < 2 || elem != types.JSON && elem != types.JSONB
}

func (e *Encoder) appendArray(out []byte, field int, dims []types.Dim, elems []types.Datum) []byte {
	out = append(out, '[')
	for i := 0; len(dims) > 0 && i < dims[0].Len; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		if size := len(elems) / dims[0].Len; len(dims) > 1 {
			out = e.appendArray(out, field, dims[1:], elems[i*size:][:size])
		} else {
			out = e.appendScalar(out, field, elems[i])
		}
	}
	return append(out, ']')
}

func (e *Encoder) appendScalar(out []byte, field int, value types.Datum) []byte {
	switch v := value.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, v)
	}
	start := len(out)
	out = e.codecs[field].AppendText(out, value, e.format)
	text := out[start:]
	switch e.fields[field].Type.Scalar().OID {
	case types.JSON, types.JSONB:
		return out
	case types.Int2, types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8:
		if text[len(text)-1]-'0' < 10 { // not NaN or an infinity
			return out
		}
	case types.Timestamp, types.Timestamptz:
		text = bytes.Replace(bytes.Replace(text, []byte(" "), []byte("T"), 1), []byte("+00"), []byte("+00:00"), 1)
	default:
	}
	return jsonb.AppendQuoted(out[:start], string(text))
}
