package tablemeta

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	ice "github.com/apache/iceberg-go"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// TypeProperty starts the table properties that keep a SQL type which Iceberg lacks. A column's id follows.
const TypeProperty = "pgweir.type."

// Schema is a table's columns. It is shared, so never change it.
type Schema struct {
	Source *ice.Schema
	Fields []tablefile.Field
	// Opaque has the Iceberg type that keeps a column from being read, by the column's index.
	Opaque map[int]string
	// Unwritable is an Iceberg type whose values we could not write exactly, if the schema has one.
	Unwritable string
	// nanos has the ids of the fields that count nanoseconds.
	nanos map[int]bool
}

// scalarKinds has the primitive types without parameters, by name.
var scalarKinds = map[string]tablefile.Kind{
	"boolean": tablefile.Bool, "int": tablefile.Int32, "long": tablefile.Int64, "float": tablefile.Float32, "double": tablefile.Float64,
	"date": tablefile.Date, "time": tablefile.Time, "timestamp": tablefile.LocalTimestamp, "timestamptz": tablefile.Timestamp,
	"timestamp_ns": tablefile.LocalTimestamp, "timestamptz_ns": tablefile.Timestamp,
	"string": tablefile.String, "uuid": tablefile.UUID, "binary": tablefile.Binary,
}

func (s *State) schemaOf(source *ice.Schema) (*Schema, error) {
	schema := &Schema{Source: source, Opaque: map[int]string{}, nanos: map[int]bool{}}
	mapping, properties := s.NameMapping(), s.Properties()
	for _, column := range source.Fields() {
		f, err := schema.field(column, mapping, mapping != nil)
		if err != nil {
			return nil, err
		}
		restoreType(&f.Type, properties[TypeProperty+strconv.Itoa(f.ID)])
		schema.Fields = append(schema.Fields, f)
	}
	return schema, nil
}

// field converts a part of the next column. names is the name mapping of its siblings, for files without ids.
func (s *Schema) field(source ice.NestedField, names []ice.MappedField, mapped bool) (f tablefile.Field, err error) {
	f = tablefile.Field{Name: source.Name, ID: source.ID, MatchID: true, Required: source.Required}
	var inner []ice.MappedField
	if i := slices.IndexFunc(names, func(m ice.MappedField) bool { return m.FieldID != nil && *m.FieldID == f.ID }); i >= 0 {
		f.Stored, inner = names[i].Names, names[i].Fields
	}
	if mapped && len(f.Stored) == 0 {
		f.Stored = []string{"\x00"} // no file without ids has it
	}
	switch t := source.Type.(type) {
	case ice.NestedType:
		f.Type.Kind = map[string]tablefile.Kind{"struct": tablefile.Struct, "list": tablefile.List, "map": tablefile.Map}[t.Type()]
		for _, part := range t.Fields() {
			converted, err := s.field(part, inner, mapped)
			if err != nil {
				return f, err
			}
			f.Type.Fields = append(f.Type.Fields, converted)
		}
	case ice.DecimalType:
		if f.Type = (tablefile.Type{Kind: tablefile.Decimal, Precision: t.Precision(), Scale: t.Scale()}); !tablefile.IsDecimal(t.Precision(), t.Scale()) {
			return f, sqlerr.Unsupported("column %q of the Iceberg type %s", f.Name, t)
		}
	case ice.FixedType:
		f.Type = tablefile.Type{Kind: tablefile.Binary, Length: t.Len()}
	case ice.GeometryType, ice.GeographyType:
		f.Type.Kind, s.Unwritable = tablefile.Binary, t.String()
	case ice.UnknownType:
		f.Type.Kind, f.Constant, s.Unwritable = tablefile.String, true, t.String()
	default:
		if f.Type.Kind = scalarKinds[t.String()]; f.Type.Kind == 0 {
			f.Type.Kind, s.Opaque[len(s.Fields)], s.Unwritable = tablefile.Struct, t.String(), t.String()
		} else if strings.HasSuffix(t.String(), "_ns") {
			s.nanos[f.ID], s.Unwritable = true, t.String()
		}
	}
	f.Missing, err = DefaultOf(&f, source.InitialDefault)
	return f, err
}

// DefaultOf reads a default, which is in the JSON form of single values.
func DefaultOf(f *tablefile.Field, value any) (stored any, err error) {
	switch v := value.(type) {
	case nil:
		return nil, nil
	case bool:
		stored, err = f.Type.Parse(strconv.FormatBool(v))
	case float64:
		if stored, err = f.Type.Parse(strconv.FormatFloat(v, 'f', -1, 64)); f.Type.Kind == tablefile.Int64 && math.Abs(v) >= 1<<53 {
			stored = nil // the library has rounded it
		}
	case string:
		if f.Type.Kind == tablefile.Binary {
			v = `\x` + v
		} else if whole, fraction, cut := strings.Cut(v, "."); cut && strings.Contains(whole, "T") && f.Type.Kind != tablefile.String {
			digits := len(fraction) - len(strings.TrimLeft(fraction, "0123456789"))
			v = whole + "." + fraction[:min(digits, 6)] + fraction[digits:] // nanoseconds are cut, as in files
		}
		if !f.Type.Nested() {
			stored, err = f.Type.Parse(v)
		}
	case map[string]any:
		if f.Type.Kind == tablefile.Struct && len(v) == 0 { // which stands for the defaults of its fields
			parts := make([]any, len(f.Type.Fields))
			for i := range parts {
				parts[i] = f.Type.Fields[i].Missing
			}
			stored = parts
		}
	case []any:
		parts := make([]any, len(v))
		for i := 0; i < len(v) && err == nil && f.Type.Kind == tablefile.List; i++ {
			parts[i], err = DefaultOf(&f.Type.Fields[0], v[i])
		}
		if f.Type.Kind == tablefile.List {
			stored = parts
		}
	}
	if stored == nil || err != nil {
		return nil, sqlerr.Unsupported("the default %v of the Iceberg column %q", value, f.Name)
	}
	return stored, nil
}

// storedAs returns the type that holds a scalar SQL type.
func storedAs(scalar types.Type) (tablefile.Type, bool) {
	if kind, own := map[types.OID]tablefile.Kind{types.UUID: tablefile.UUID, types.Time: tablefile.Time, types.Int2: tablefile.Int32}[scalar.OID]; own {
		return tablefile.Type{Kind: kind}, true
	}
	return tablefile.StoredAs(scalar)
}

// Declare returns the Iceberg type for a SQL type, and the value of its TypeProperty if it needs one.
func Declare(column string, t types.Type, nextID func() int) (declared ice.Type, property string, _ error) {
	scalar := t.Scalar()
	stored, known := storedAs(scalar)
	if !known {
		return nil, "", sqlerr.Unsupported("column %q of type %s in an Iceberg table", column, t).
			WithHint("Cast it to a type that Iceberg has, such as text, or numeric of at most %d digits.", tablefile.MaxPrecision)
	}
	if !stored.SQL().Equal(scalar) {
		property = fmt.Sprint(scalar.OID, ":", scalar.Mod)
	}
	p := ice.PrimitiveTypes
	for _, candidate := range []ice.Type{p.Bool, p.Int32, p.Int64, p.Float32, p.Float64, p.Date, p.Time, p.Timestamp, p.TimestampTz, p.String, p.UUID, p.Binary} {
		if scalarKinds[candidate.String()] == stored.Kind {
			declared = candidate
		}
	}
	if stored.Kind == tablefile.Decimal {
		declared = ice.DecimalTypeOf(stored.Precision, stored.Scale)
	}
	if t.IsArray() {
		declared = &ice.ListType{ElementID: nextID(), Element: declared}
	}
	return declared, property, nil
}

// restoreType gives a column the SQL type that it was declared with, unless another writer has changed it since.
func restoreType(t *tablefile.Type, property string) {
	name, number, _ := strings.Cut(property, ":")
	modifier, err := strconv.ParseInt(number, 10, 32)
	declared, known := tablefile.Declared(name, int32(modifier))
	if t.Kind == tablefile.List {
		t = &t.Fields[0].Type
	}
	if stored, _ := storedAs(declared); err != nil || !known || stored.String() != t.String() {
		return
	}
	if declared.OID == types.Int2 {
		t.Kind = tablefile.Int16
	} else {
		t.As = declared
	}
}

// Written returns fields as new files have them.
func Written(fields []tablefile.Field) []tablefile.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		f := &fields[i]
		if f.Stored, f.Type.Fields = nil, Written(f.Type.Fields); f.Type.Kind == tablefile.Int16 {
			f.Type.Kind = tablefile.Int32
		}
	}
	return fields
}

// Route is the way to a field: a column's index, and then indexes into structs.
type Route []int

// RouteTo returns nil if no column, and no field of structs, has the id.
func RouteTo(fields []tablefile.Field, id int) Route {
	for i, f := range fields {
		if f.ID == id {
			return Route{i}
		} else if f.Type.Kind == tablefile.Struct {
			if rest := RouteTo(f.Type.Fields, id); rest != nil {
				return append(Route{i}, rest...)
			}
		}
	}
	return nil
}

// Field returns the field at the route's end.
func (r Route) Field(fields []tablefile.Field) (f *tablefile.Field) {
	for _, i := range r {
		f = &fields[i]
		fields = f.Type.Fields
	}
	return f
}

// Value returns a row's stored value at the route's end.
func (r Route) Value(row []any) any {
	for _, i := range r[:len(r)-1] {
		if row, _ = row[i].([]any); row == nil {
			return nil
		}
	}
	return row[r[len(r)-1]]
}

// withMissing returns fields in which one has a value for the files that lack it.
func (r Route) withMissing(fields []tablefile.Field, value any) []tablefile.Field {
	fields = slices.Clone(fields)
	if f := &fields[r[0]]; len(r) == 1 {
		f.Missing = value
	} else {
		f.Type.Fields = r[1:].withMissing(f.Type.Fields, value)
	}
	return fields
}
