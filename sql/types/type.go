// Package types holds PostgreSQL's types and values: their text and binary forms, order and modifiers.
//
// A value is a [Datum], and [Type.Codec] reads, prints and orders it.
package types

import (
	"fmt"
	"slices"
	"strings"
)

// Type is a type with its modifier. Make one with Of: the zero Mod is a real modifier.
type Type struct {
	OID OID
	// Mod is PostgreSQL's typmod, or NoMod. On an array it applies to the elements.
	Mod int32
	// Fields are the columns of a record, or of the elements of an array of records.
	Fields []Field
}

// Field is one column of a record.
type Field struct {
	Name string
	Type Type
}

// NoMod is the modifier of an unconstrained type.
const NoMod int32 = -1

// modHeader is what PostgreSQL adds to the modifiers of numeric and the character types.
const modHeader = 4

// Of returns the unconstrained type with this oid.
func Of(oid OID) Type { return Type{OID: oid, Mod: NoMod} }

// NumericOf returns numeric(precision, scale).
func NumericOf(precision, scale int) Type {
	return Type{OID: Numeric, Mod: int32(precision<<16|scale&0x7ff) + modHeader}
}

// WithLength returns varchar(n) or char(n).
func WithLength(oid OID, n int) Type { return Type{OID: oid, Mod: int32(n) + modHeader} }

// RecordOf returns the record type with these fields.
func RecordOf(fields ...Field) Type { return Type{OID: Record, Mod: NoMod, Fields: fields} }

// Digits returns the precision and scale of a constrained numeric.
func (t Type) Digits() (precision, scale int, ok bool) {
	if t.OID != Numeric || t.Mod < modHeader {
		return 0, 0, false
	}
	mod := int(t.Mod - modHeader)
	return mod >> 16, (mod&0x7ff ^ 0x400) - 0x400, true
}

// Length returns the n of varchar(n) or char(n).
func (t Type) Length() (n int, ok bool) {
	return int(t.Mod - modHeader), (t.OID == Varchar || t.OID == Bpchar) && t.Mod >= modHeader
}

// Unconstrained returns t without its modifier.
func (t Type) Unconstrained() Type {
	t.Mod = NoMod
	return t
}

// IsArray reports whether t is an array type.
func (t Type) IsArray() bool { return t.OID.Elem() != 0 }

// Elem returns the element type of an array.
func (t Type) Elem() Type { return Type{OID: t.OID.Elem(), Mod: t.Mod, Fields: t.Fields} }

// Array returns the array of t, which is t itself if that is an array and no vector.
func (t Type) Array() Type {
	if t.IsArray() && !t.OID.IsVector() {
		return t
	}
	return Type{OID: t.OID.Array(), Mod: t.Mod, Fields: t.Fields}
}

// Scalar returns the element type of an array, and any other type as it is.
func (t Type) Scalar() Type {
	if t.IsArray() {
		return t.Elem()
	}
	return t
}

// Collatable reports whether a collation applies to values of t.
func (t Type) Collatable() bool { return t.Scalar().OID.Category() == CategoryString }

// Equal reports whether two types are the same, modifiers and field types included.
func (t Type) Equal(other Type) bool {
	return t.OID == other.OID && t.Mod == other.Mod &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Type.Equal(b.Type) })
}

// String spells the type as format_type does, for example "timestamp(3) with time zone".
func (t Type) String() string {
	if t.IsArray() && !t.OID.IsVector() {
		return t.Elem().String() + "[]"
	}
	name := t.OID.String()
	if t.Mod == NoMod {
		return name
	}
	if precision, scale, ok := t.Digits(); ok {
		return fmt.Sprintf("numeric(%d,%d)", precision, scale)
	}
	if n, ok := t.Length(); ok {
		return fmt.Sprintf("%s(%d)", name, n)
	}
	if t.OID == Interval {
		return name + intervalModString(t.Mod)
	}
	head, zone, _ := strings.Cut(name, " ")
	return strings.TrimSpace(fmt.Sprintf("%s(%d) %s", head, t.Mod, zone))
}

// intervalModString spells the fields and the precision of an interval's modifier.
func intervalModString(mod int32) string {
	const fullRange, fullPrecision = 0x7fff, 0xffff
	units := []struct {
		bit  int
		name string
	}{{2, "year"}, {1, "month"}, {3, "day"}, {10, "hour"}, {11, "minute"}, {12, "second"}}
	var names []string
	for _, unit := range units {
		if mod>>16 != fullRange && mod>>16&(1<<unit.bit) != 0 {
			names = append(names, unit.name)
		}
	}
	text := ""
	if len(names) > 0 {
		text = " " + names[0]
	}
	if len(names) > 1 {
		text += " to " + names[len(names)-1]
	}
	if precision := mod & fullPrecision; precision != fullPrecision {
		text += fmt.Sprintf("(%d)", precision)
	}
	return text
}
