package arithmetic

import (
	"math"
	"strconv"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

func registerCasts(t define.Table) {
	// Most casts can also be called as a function with the name of their target.
	cast := func(from, to types.OID, eval function.Eval) define.Entry {
		for _, f := range t.Functions(to.Name()) {
			if len(f.Args) == 1 && f.Args[0] == from {
				define.Implement(f, eval)
			}
		}
		return t.Cast(from, to, eval)
	}
	for _, i := range integers {
		for _, to := range integers {
			if to.bits > i.bits {
				cast(i.oid, to.oid, identity).Role(function.Widen).
					Spell(function.DuckDB, to.duckDBCast("$1"))
			} else if to != i {
				cast(i.oid, to.oid, function.Of1(func(n int64) (int64, error) { return to.fit(n, true) }))
			}
		}
		cast(i.oid, types.Numeric, function.Pure1(numeric.FromInt)).Role(function.Widen)
		cast(i.oid, types.Float4, function.Pure1(func(n int64) float64 { return float64(float32(n)) }))
		cast(i.oid, types.Float8, function.Pure1(func(n int64) float64 { return float64(n) }))
		cast(i.oid, types.ObjectID, function.Of1(i.toObjectID))
		cast(types.Numeric, i.oid, function.Of1(i.fromNumeric))
		cast(types.Float4, i.oid, function.Of1(i.fromFloat))
		cast(types.Float8, i.oid, function.Of1(i.fromFloat))
	}
	for _, f := range []float{float4, float8} {
		cast(f.oid, types.Numeric, function.Of1(f.toNumeric))
		cast(types.Numeric, f.oid, function.Of1(f.fromNumeric))
	}
	cast(types.Float4, types.Float8, identity).Role(function.Widen).Spell(function.DuckDB, "CAST($1 AS DOUBLE)")
	cast(types.Float8, types.Float4, function.Of1(func(x float64) (float64, error) { return float4.fit(x, isInf(x), x == 0) }))
	cast(types.ObjectID, types.Int4, function.Pure1(int4.wrap))
	cast(types.ObjectID, types.Int8, identity)
	cast(types.Int4, types.Bool, function.Pure1(func(n int64) bool { return n != 0 }))
	cast(types.Bool, types.Int4, function.Pure1(boolToInt))
	cast(types.Char, types.Int4, function.Pure1(func(c byte) int64 { return int64(int8(c)) }))
	cast(types.Int4, types.Char, function.Of1(func(n int64) (byte, error) {
		n, err := integer{types.Char, 8}.fit(n, true)
		return byte(n), err
	}))
}

func boolToInt(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// toObjectID takes the bits of the narrow types, and the value of a bigint.
func (i integer) toObjectID(n int64) (int64, error) {
	oid := int64(uint32(n))
	if i == bigint && oid != n {
		return 0, errRange("OID out of range")
	}
	return oid, nil
}

func (i integer) fromFloat(x float64) (int64, error) {
	var m checked.Math
	n := m.Whole(math.RoundToEven(x))
	return i.fit(n, !m.Overflow)
}

func (i integer) fromNumeric(v decimal) (int64, error) {
	switch {
	case v.IsNaN():
		return 0, sqlerr.New(sqlerr.FeatureNotSupported, "cannot convert NaN to %s", i.oid)
	case !v.IsFinite():
		return 0, sqlerr.New(sqlerr.FeatureNotSupported, "cannot convert infinity to %s", i.oid)
	}
	return i.fit(v.Int64())
}

// toNumeric keeps only the digits that the type is sure of.
func (f float) toNumeric(x float64) (decimal, error) {
	digits := 15
	if f == float4 {
		digits = 6
	}
	return numeric.Parse(strconv.FormatFloat(x, 'g', digits, 64))
}

func (f float) fromNumeric(v decimal) (types.Datum, error) {
	if f == float8 {
		if x := v.Float64(); x != 0 && !isInf(x) {
			return x, nil
		}
	}
	// Reading the text rounds only once, and reports a value that is out of range.
	return types.Of(f.oid).Codec().Parse(v.String(), nil)
}
