package lower

import (
	"math"
	"math/big"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// frame checks and lowers a frame's offsets in place. For RANGE it also lowers the sort key, to a value to which they add.
func (a *arguments) frame(spec *plan.WindowSpec) {
	var bounds []*plan.FrameBound
	for i, bound := range []*plan.FrameBound{&spec.Start, &spec.End} {
		if bound.Offset != nil {
			checkOffset(bound.Offset, []string{"starting", "ending"}[i])
			bounds = append(bounds, bound)
		}
	}
	if spec.Mode != plan.FrameRange || len(bounds) == 0 {
		for _, bound := range bounds {
			const most = 1 << 40 // more rows than any partition has, and too few to overflow
			bound.Offset = plan.Int(min(valueOf(bound.Offset).(int64), most))
		}
		return
	}
	key := a.column(spec.Order[0].Expr)
	t := key.Type()
	if isFloat(t) {
		spec.Order[0].Expr = a.sortKey(cast(key, types.Of(types.Float8)))
		return
	}
	line := numberLine{clock: t.OID == types.Time}
	if d, ok := digitsOf(t); ok {
		line.scale = d.scale
	} else if t.OID == types.Numeric {
		line.scale = batch.Digits128 / 2
	}
	for _, bound := range bounds {
		if v, ok := valueOf(bound.Offset).(numeric.Value); ok {
			line.scale = max(line.scale, v.Scale())
		}
	}
	spec.Order[0].Expr = hugeint(a.mapValue(key, lineType(), line.place))
	for _, bound := range bounds {
		switch {
		case bound.Step != nil:
			bound.Offset = hugeint(a.inGo(line.stepLength(key, *bound, spec.Order[0].Descending)))
		case t.OID == types.Numeric: // an offset leaves NaN and the infinities where they are
			offset := a.mapValue(bound.Offset, lineType(), line.place)
			finite := a.mapValue(key, boolean(), func(d types.Datum) (types.Datum, error) { return d.(numeric.Value).IsFinite(), nil })
			bound.Offset = native("(CASE WHEN $1 THEN $2 ELSE 0 END)", opaque(), finite, hugeint(offset))
		default:
			bound.Offset = hugeint(a.mapValue(bound.Offset, lineType(), line.place))
		}
	}
}

// overFrame lowers a call over a lowered window. Under EXCLUDE TIES, DuckDB puts a row back
// even into a frame that never held the current one. Such a frame must exclude the whole group instead.
func overFrame(spec plan.WindowSpec, call func(aggregator) plan.Expr) plan.Expr {
	excluding := func(what plan.FrameExclusion) aggregator {
		over := spec
		over.Exclude = what
		return aggregator{over: &over}
	}
	beyond := func(bound plan.FrameBound, side plan.FrameSide) bool {
		return bound.Side == side && !plan.SameExpr(bound.Offset, plan.Int(0))
	}
	switch {
	case spec.Exclude != plan.ExcludeTies || !beyond(spec.Start, plan.Following) && !beyond(spec.End, plan.Preceding):
		return call(excluding(spec.Exclude))
	case spec.Mode != plan.FrameRange:
		return call(excluding(plan.ExcludeGroup))
	}
	// An offset does not move every key, such as NULL or infinity, so each row must look for its peers in its frame.
	all, others := excluding("").countRows(), excluding(plan.ExcludeGroup).countRows()
	inside, outside := call(excluding(plan.ExcludeTies)), call(excluding(plan.ExcludeGroup))
	return native("(CASE WHEN $1 > $2 THEN $3 ELSE $4 END)", inside.Type(), all, others, inside, outside)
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
		if negative = v.IsNaN() || v.Sign() < 0; !negative && !v.IsFinite() {
			refuse("an infinite frame offset")
		}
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

// numberLine places keys and offsets among the 128-bit integers, where adding them cannot overflow.
// NaN and the infinities lie so far out that no offset reaches them.
type numberLine struct {
	// scale is the number of decimal places that a numeric is shifted by.
	scale int
	// clock says that the keys are times of day, for which only an interval's time counts.
	clock bool
}

// finiteDigits leaves room between a finite key plus its offset, and the infinities.
const finiteDigits = 35

func lineType() types.Type { return digits{whole: batch.Digits128}.asType() }

func hugeint(e plan.Expr) plan.Expr { return native("CAST($1 AS HUGEINT)", opaque(), e) }

func (line numberLine) place(d types.Datum) (types.Datum, error) {
	far := func(negative bool) numeric.Value {
		const exponent = finiteDigits + 1
		if negative {
			return numeric.FromScaled(-1, -exponent)
		}
		return numeric.FromScaled(1, -exponent)
	}
	switch v := d.(type) {
	case datetime.Time:
		return numeric.FromInt(int64(v)), nil
	case datetime.Date:
		if !v.IsFinite() {
			return far(v < 0), nil
		}
		return numeric.New(span(datetime.Interval{Days: int32(v)}), 0), nil
	case datetime.Timestamp:
		if !v.IsFinite() {
			return far(v < 0), nil
		}
		return numeric.FromInt(int64(v)), nil
	case datetime.Interval:
		if line.clock {
			return numeric.FromInt(v.Micros), nil
		}
		return numeric.New(span(v), 0), nil
	case numeric.Value:
		if v.IsNaN() {
			return v, nil
		}
		if !v.IsFinite() {
			return far(v.Sign() < 0), nil
		}
		if !(digits{finiteDigits - line.scale, line.scale}).holds(v) {
			return nil, sqlerr.Unsupported("a RANGE frame over a number as large or as precise as %s", v)
		}
		return numeric.New(v.Round(line.scale).Coefficient(), 0), nil
	}
	return numeric.FromInt(d.(int64)), nil
}

// stepLength returns how far a bound lies from its row, which the lengths of months and of days in a zone decide.
func (line numberLine) stepLength(key plan.Expr, bound plan.FrameBound, descending bool) plan.Expr {
	edge := &plan.Call{Func: bound.Step, Args: []plan.Expr{key, bound.Offset}, T: types.Of(bound.Step.Result)}
	distance := func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		if args[0] == nil {
			return numeric.FromInt(0), nil
		}
		from, _ := line.place(args[0]) // a date or timestamp always has a place
		to, _ := line.place(args[1])
		length, err := to.(numeric.Value).Sub(from.(numeric.Value))
		if (bound.Side == plan.Preceding) != descending {
			length = length.Neg()
		}
		if length.Sign() < 0 {
			return nil, sqlerr.Unsupported("a frame offset that points backwards from some row")
		}
		return length, err
	}
	return &plan.Call{Func: &function.Function{Name: "distance", Eval: distance}, Args: []plan.Expr{key, edge}, T: lineType()}
}
