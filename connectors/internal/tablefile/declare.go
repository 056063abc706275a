package tablefile

import "github.com/pgweir/pgweir/sql/types"

// MaxPrecision is that of the formats' decimals.
const MaxPrecision = 38

// UnconstrainedScale is the scale at which a numeric without a precision is stored.
const UnconstrainedScale = 18

// storedKinds has the SQL types that a column can have.
var storedKinds = map[types.OID]Kind{
	types.Bool: Bool, types.Int2: Int16, types.Int4: Int32, types.Int8: Int64,
	types.Float4: Float32, types.Float8: Float64, types.Numeric: Decimal, types.Bytea: Binary,
	types.Date: Date, types.Timestamp: LocalTimestamp, types.Timestamptz: Timestamp,
	types.Text: String, types.Varchar: String, types.Bpchar: String, types.Name: String,
	types.UUID: String, types.Time: String, types.Interval: String, types.JSON: String, types.JSONB: String,
}

// StoredAs returns the type that holds a scalar SQL type, if one does. What not every format has is stored as text.
func StoredAs(scalar types.Type) (Type, bool) {
	t := Type{Kind: storedKinds[scalar.OID]}
	if t.Kind != Decimal {
		return t, t.Kind != 0
	}
	t.Precision, t.Scale = MaxPrecision, UnconstrainedScale
	if precision, scale, limited := scalar.Digits(); limited {
		t.Precision, t.Scale = max(precision-min(scale, 0), scale), max(scale, 0)
	}
	return t, IsDecimal(t.Precision, t.Scale)
}

// IsDecimal reports whether the formats have such a decimal type.
func IsDecimal(precision, scale int) bool {
	return precision >= 1 && precision <= MaxPrecision && scale >= 0 && scale <= precision
}

// Declared returns the scalar SQL type of a name and a modifier, if StoredAs knows the name.
func Declared(name string, modifier int32) (types.Type, bool) {
	for oid := range storedKinds {
		if oid.String() == name {
			declared := types.Of(oid)
			declared.Mod = modifier
			return declared, true
		}
	}
	return types.Type{}, false
}
