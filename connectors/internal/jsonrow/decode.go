package jsonrow

import (
	"bytes"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Decoder finds fields in objects, and converts them as jsonb_populate_record does. One goroutine uses it.
type Decoder struct {
	fields []Field
	style  cell.Shape
	// exact finds a field by its key, and folded a declared one by its key in lower case.
	exact, folded map[string]int
	// recent has the keys of the last object, since the next is likely to have the same.
	recent  []match
	values  [][]byte
	readers []*cell.Reader
}

type match struct {
	key []byte
	// field is -1 for a key that is none's.
	field int
	exact bool
}

// NewDecoder returns a decoder. style has the cell.Orders that dates may have.
func NewDecoder(fields []Field, style cell.Shape) *Decoder {
	d := &Decoder{
		fields: fields, style: style & cell.Orders, exact: map[string]int{}, folded: map[string]int{},
		values: make([][]byte, len(fields)), readers: make([]*cell.Reader, len(fields)),
	}
	for i, f := range fields {
		if d.exact[f.Key] = i; !f.Inferred {
			d.folded[strings.ToLower(f.Key)] = i
		}
	}
	return d
}

// Load takes an object's values, of which the last of a key counts. It returns a member with a value and no field, if there is one.
func (d *Decoder) Load(o *Object) (stray *Member) {
	clear(d.values)
	for i := range o.Members {
		m := &o.Members[i]
		if i == len(d.recent) {
			d.recent = append(d.recent, match{})
		}
		r := &d.recent[i]
		if !bytes.Equal(r.key, m.Key) {
			*r = d.find(append(r.key[:0], m.Key...), m.Name())
		}
		if r.field >= 0 && (r.exact || d.values[r.field] == nil) {
			d.values[r.field] = m.Value
		} else if r.field < 0 && m.Value[0] != 'n' {
			stray = m
		}
	}
	return stray
}

func (d *Decoder) find(key []byte, name string) match {
	if i, ok := d.exact[name]; ok {
		return match{key, i, true}
	} else if i, ok := d.folded[strings.ToLower(name)]; ok {
		return match{key, i, false}
	}
	return match{key, -1, false}
}

// Value returns a field of the loaded object in PostgreSQL's binary form, or nil for NULL.
// It is valid until the same field is asked for again.
func (d *Decoder) Value(field int) ([]byte, error) {
	f, value := &d.fields[field], d.values[field]
	if value == nil || value[0] == 'n' {
		return nil, nil
	}
	if d.readers[field] == nil {
		d.readers[field] = cell.NewReader(cell.Column{Type: f.Type, Inferred: f.Inferred, Style: d.style})
	}
	if f.Inferred && !suits(value[0], f.Type.OID) {
		return nil, cell.Misfit(bytes.Trim(value, `"`), f.Type)
	}
	text, err := textOf(value, f.Type)
	if err != nil {
		return nil, err
	}
	return d.readers[field].Read(text)
}

// suits reports whether a value that starts so is of the kind that an inferred type came from.
func suits(first byte, oid types.OID) bool {
	switch oid {
	case types.Bool:
		return first == 't' || first == 'f'
	case types.Int8, types.Numeric:
		return first == '-' || first-'0' < 10
	default:
		return true
	}
}

// textOf returns what a type's input function is given for a value.
func textOf(value []byte, t types.Type) ([]byte, error) {
	switch {
	case t.OID == types.JSON || t.OID == types.JSONB:
		return value, nil
	case value[0] == '"':
		return unquote(value)
	case value[0] == '[' && t.IsArray():
		return appendLiteral(nil, value, t.Elem(), 1)
	case value[0] == '{' && t.IsArray():
		return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "expected JSON array")
	}
	return value, nil
}

// appendLiteral spells a JSON array as one of PostgreSQL.
func appendLiteral(out, array []byte, elem types.Type, depth int) (_ []byte, err error) {
	const maxDimensions = 6
	out = append(out, '{')
	for i, m := range elements(array) {
		if i > 0 {
			out = append(out, ',')
		}
		var text []byte
		if m.Value[0] == 'n' {
			out = append(out, "NULL"...)
		} else if m.Value[0] == '[' && depth < maxDimensions && !slices.Contains([]types.OID{types.JSON, types.JSONB}, elem.OID) {
			out, err = appendLiteral(out, m.Value, elem, depth+1)
		} else if text, err = textOf(m.Value, elem); err == nil {
			text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte(`\`), []byte(`\\`)), []byte(`"`), []byte(`\"`))
			out = append(append(append(out, '"'), text...), '"')
		}
		if err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}
