// Package tablefile reads and writes the Parquet files of open table formats, whoever else writes and reads them.
//
// A stored value is a types.Datum of its Kind's own SQL type. A struct is a []any of its fields, a list a []any of its
// elements, and a map a []any of entries, each a []any of key and value. Type.ToSQL and Type.FromSQL convert.
package tablefile

import (
	"fmt"
	"strings"

	"github.com/pgweir/pgweir/sql/types"
)

// Kind is a type of a table format, without its parameters.
type Kind uint8

// The kinds. Timestamp is an instant, and LocalTimestamp has no zone.
const (
	Bool Kind = iota + 1
	Int8
	Int16
	Int32
	Int64
	Float32
	Float64
	Decimal
	String
	Binary
	UUID
	Date
	Time
	Timestamp
	LocalTimestamp
	Struct
	List
	Map
)

var kinds = [...]struct {
	name string
	sql  types.OID
}{
	Bool: {"boolean", types.Bool}, Int8: {"byte", types.Int2}, Int16: {"short", types.Int2}, Int32: {"integer", types.Int4},
	Int64: {"long", types.Int8}, Float32: {"float", types.Float4}, Float64: {"double", types.Float8}, Decimal: {"decimal", types.Numeric},
	String: {"string", types.Text}, Binary: {"binary", types.Bytea}, UUID: {"uuid", types.UUID}, Date: {"date", types.Date},
	Time: {"time", types.Time}, Timestamp: {"timestamp", types.Timestamptz}, LocalTimestamp: {"timestamp_ntz", types.Timestamp},
	Struct: {"struct", types.JSONB}, List: {"array", types.JSONB}, Map: {"map", types.JSONB},
}

// Type is the type of a field.
type Type struct {
	Kind             Kind
	Precision, Scale int
	// Length, unless 0, is that of every value of a Binary.
	Length int
	// Fields are a struct's fields, a list's element, or a map's key and value.
	Fields []Field
	// As, unless it is the zero value, is the SQL type of a scalar in place of its Kind's own. It may differ in its
	// modifier; and a String may hold the text form of any type.
	As types.Type
}

// Field is a column, or a part of one.
type Field struct {
	Name string
	// Stored has the names that files use for the field, if not Name. The first is the one that is written.
	Stored []string
	// ID is the Parquet field id, or 0. With MatchID it finds the field in a file that has ids.
	ID       int
	MatchID  bool
	Type     Type
	Required bool
	// Missing is the stored value of a field that a file lacks. With Constant, it holds whatever the file has.
	Missing  any
	Constant bool
}

// StoredName returns the name under which the field is written.
func (f *Field) StoredName() string {
	if len(f.Stored) > 0 {
		return f.Stored[0]
	}
	return f.Name
}

// Nested reports whether t is a struct, a list or a map.
func (t *Type) Nested() bool { return t.Kind >= Struct }

// isArray reports whether t is a list of scalars.
func (t *Type) isArray() bool { return t.Kind == List && !t.Fields[0].Type.Nested() }

// SQL returns the type that queries see: an array for a list of scalars, and jsonb for anything else that is nested.
func (t *Type) SQL() types.Type {
	switch {
	case t.As.OID != 0:
		return t.As
	case t.isArray():
		return t.Fields[0].Type.SQL().Array()
	}
	return t.own()
}

// own returns the SQL type of a scalar's stored values.
func (t *Type) own() types.Type {
	if t.Kind == Decimal {
		return types.NumericOf(t.Precision, t.Scale)
	}
	return types.Of(kinds[t.Kind].sql)
}

// String spells the type as Spark does.
func (t Type) String() string {
	var parts []string
	for _, f := range t.Fields {
		if t.Kind == Struct {
			parts = append(parts, f.Name+":"+f.Type.String())
		} else {
			parts = append(parts, f.Type.String())
		}
	}
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Nested():
		return kinds[t.Kind].name + "<" + strings.Join(parts, ",") + ">"
	}
	return kinds[t.Kind].name
}
