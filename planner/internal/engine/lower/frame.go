package lower

import (
	"fmt"
	"math"
	"math/big"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// frame checks and lowers a frame's offsets in place. For RANGE it also lowers the sort key, to a value to which they add.
func (a *arguments) frame(spec *plan.WindowSpec) {
	var offsets []*plan.Expr
	for i, bound := range []*plan.FrameBound{&spec.Start, &spec.End} {
		if bound.Offset != nil {
			checkOffset(bound.Offset, []string{"starting", "ending"}[i])
			offsets = append(offsets, &bound.Offset)
		}
	}
	if spec.Mode != plan.FrameRange || len(offsets) == 0 {
		for _, offset := range offsets {
			const most = 1 << 40 // more rows than any partition has, and too few to overflow
			*offset = plan.Int(min(valueOf(*offset).(int64), most))
		}
		return
	}
	key := a.column(spec.Order[0].Expr)
	t, months, days, scale := key.Type(), false, false, 0
	for _, offset := range offsets {
		switch v := valueOf(*offset).(type) {
		case datetime.Interval:
			months, days = months || v.Months != 0, days || v.Days != 0
		case numeric.Value:
			scale = max(scale, v.Scale())
		}
	}
	switch {
	case t.OID == types.Float4 || t.OID == types.Float8:
		spec.Order[0].Expr = cast(key, types.Of(types.Float8))
	case t.OID == types.Timestamptz && (months || days) && a.scope.Env.Format().Zone.Name() != "UTC":
		refuse("a RANGE frame of days or months over timestamptz in a time zone other than UTC")
	case months && t.OID != types.Interval && t.OID != types.Time:
		spec.Order[0].Expr = a.calendarKey(key, offsets)
	default:
		if d, ok := digitsOf(t); ok {
			scale = max(scale, d.scale)
		} else if t.OID == types.Numeric {
			scale = max(scale, batch.Digits128/2)
		}
		spec.Order[0].Expr = a.linear(key, t, scale)
		for _, offset := range offsets {
			*offset = a.linear(*offset, t, scale)
		}
	}
}

func valueOf(constant plan.Expr) types.Datum { return constant.(*plan.Const).Value }

func checkOffset(offset plan.Expr, which string) {
	constant, ok := offset.(*plan.Const)
	if !ok {
		refuse("a frame offset that is not a constant")
	}
	if constant.Value == nil {
		panic(refusal{sqlerr.New(sqlerr.NullValueNotAllowed, "frame %s offset must not be null", which)})
	}
	negative := false
	switch v := constant.Value.(type) {
	case int64:
		negative = v < 0
	case float64:
		if negative = v < 0 || math.IsNaN(v); math.IsInf(v, 1) {
			refuse("an infinite frame offset")
		}
	case numeric.Value:
		negative = v.IsNaN() || v.Sign() < 0
	case datetime.Interval:
		negative = span(v).Sign() < 0
	}
	if negative {
		panic(refusal{sqlerr.New(sqlerr.InvalidPrecedingOrFollowingSize, "frame %s offset must not be negative", which)})
	}
}

// span is an interval in microseconds, as intervals compare.
func span(v datetime.Interval) *big.Int {
	const daysPerMonth = 30
	n := big.NewInt(int64(v.Months)*daysPerMonth + int64(v.Days))
	return n.Add(n.Mul(n, big.NewInt(datetime.MicrosPerDay)), big.NewInt(v.Micros))
}

// linear places a key or an offset on a line of 128-bit integers, where nothing overflows.
// NaN and the infinite dates lie so far out that no offset reaches them.
func (l *lowerer) linear(e plan.Expr, keyType types.Type, scale int) plan.Expr {
	whole := digits{whole: batch.Digits128}
	far := func(sign int64) *big.Int {
		return new(big.Int).Mul(big.NewInt(sign*math.MaxInt64), big.NewInt(math.MaxInt64/16))
	}
	place := func(d types.Datum) (types.Datum, error) {
		var n *big.Int
		switch v := d.(type) {
		case int64:
			n = big.NewInt(v)
		case datetime.Time:
			n = big.NewInt(int64(v))
		case datetime.Date:
			if n = span(datetime.Interval{Days: int32(v)}); v == datetime.DateInfinity || v == datetime.DateNegInfinity {
				n = far(int64(n.Sign()))
			}
		case datetime.Timestamp:
			if n = big.NewInt(int64(v)); v == datetime.TimestampInfinity || v == datetime.TimestampNegInfinity {
				n = far(int64(n.Sign()))
			}
		case datetime.Interval:
			if n = span(v); keyType.OID == types.Time {
				n = big.NewInt(v.Micros)
			}
		case numeric.Value:
			if v.IsNaN() {
				return v, nil
			}
			if !v.IsFinite() || !(digits{whole.whole - scale, scale}).holds(v) {
				return nil, sqlerr.Unsupported("a RANGE frame over a number as large or as precise as %s", v)
			}
			n = v.Round(scale).Coefficient()
		}
		return numeric.New(n, 0), nil
	}
	return native("CAST($1 AS HUGEINT)", opaque(), l.mapValue(e, whole.asType(), place))
}

// calendarKey makes a date or timestamp DuckDB's own, and the offsets its intervals, which add months as PostgreSQL's do.
func (l *lowerer) calendarKey(key plan.Expr, offsets []*plan.Expr) plan.Expr {
	for _, offset := range offsets {
		v := valueOf(*offset).(datetime.Interval)
		*offset = native(fmt.Sprintf("(to_months(%d) + to_days(%d) + to_microseconds(%d))", v.Months, v.Days, v.Micros), opaque())
	}
	if key.Type().OID == types.Date {
		return native("CAST($1 AS TIMESTAMP)", opaque(), key)
	}
	return native(fmt.Sprintf(
		"(CASE WHEN $1 = %d THEN TIMESTAMP 'infinity' WHEN $1 = %d THEN TIMESTAMP '-infinity' ELSE TIMESTAMP '2000-01-01' + to_microseconds($1) END)",
		datetime.TimestampInfinity, datetime.TimestampNegInfinity), opaque(), key)
}
