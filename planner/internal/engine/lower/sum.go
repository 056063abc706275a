package lower

import (
	"math"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// rowDigits is the room that a sum needs beyond its argument's digits, for ten billion rows.
const rowDigits = 10

// sum lowers sum or avg of a lowered argument, and returns nil where only the function's own Go code is exact.
func (l *lowerer) sum(e *plan.AggregateCall, agg aggregator, arg plan.Expr) plan.Expr {
	t, average := arg.Type(), e.Func.Role == function.Avg
	agg.distinct = e.Distinct
	d, decimal := digitsOf(t)
	var total plan.Expr
	switch {
	case t.OID == types.Float8 && !e.Distinct && len(e.Order) == 0 && agg.over == nil: // DuckDB adds a frame in parts
		return l.sumFloats(agg, arg, average)
	case optimizer.IsInteger(t) && e.T.OID == types.Int8:
		return cast(agg.call("sum", e.T, arg), e.T)
	case optimizer.IsInteger(t):
		total = cast(agg.call("sum", t, arg), digits{whole: 19 + rowDigits}.asType())
	case decimal && (d.whole+d.scale+rowDigits <= batch.Digits128 || l.hope >= HopeWide && agg.over == nil):
		total = l.sumDecimals(agg, arg)
	case t.OID == types.Numeric && !e.Distinct:
		total = l.sumNumerics(agg, arg)
	default:
		return nil
	}
	if !average {
		return total
	}
	return l.apply(e.T, func(row []types.Datum) (types.Datum, error) {
		if row[0] == nil {
			return nil, nil
		}
		return row[0].(numeric.Value).Div(numeric.FromInt(row[1].(int64)))
	}, total, agg.call("count", bigint(), arg))
}

// sumDecimals finds NaN as the maximum, and leaves it out of a sum that it could overflow.
func (l *lowerer) sumDecimals(agg aggregator, arg plan.Expr) plan.Expr {
	t := arg.Type()
	d, _ := digitsOf(t)
	result := digits{min(d.whole+rowDigits, batch.Digits128-d.scale), d.scale}.asType()
	wide := digits{batch.Digits128 - d.scale, d.scale}.asType()
	nan := &plan.Const{Value: numeric.NaN(), T: t}
	sum := agg.call("sum", wide, arg)
	if _, overflows, _ := batch.Decimal(t); overflows {
		sum.Args[0] = native("nullif($1, $2)", t, arg, nan)
	}
	hasNaN := native("($1 = $2)", boolean(), agg.call("max", t, arg), nan)
	checked := l.decimal(function.Add, sum, zero(), result)
	return &plan.Case{Args: []plan.Expr{hasNaN, &plan.Const{Value: numeric.NaN(), T: result}, checked}, T: result}
}

// sumNumerics adds values of any size and scale. Nearly all split into two native decimals, their digits up to the
// twelfth place and those beyond, which DuckDB adds; it collects the others for Go. The sum prints with the largest scale.
func (l *lowerer) sumNumerics(agg aggregator, arg plan.Expr) plan.Expr {
	const room = batch.Digits128 - rowDigits
	high, low := digits{whole: room - 12, scale: 12}, digits{whole: room}
	lowScale := high.scale + room
	part := func(d digits, of func(numeric.Value) (numeric.Value, error)) plan.Expr {
		return l.mapValue(arg, d.asType(), func(value types.Datum) (types.Datum, error) {
			if v := value.(numeric.Value); v.IsFinite() && v.Scale() <= lowScale && high.holds(v.Trunc(min(v.Scale(), high.scale))) {
				return of(v)
			}
			return nil, nil
		})
	}
	leading := part(high, func(v numeric.Value) (numeric.Value, error) { return v.Trunc(high.scale), nil })
	trailing := part(low, func(v numeric.Value) (numeric.Value, error) {
		if v.Scale() <= high.scale {
			return numeric.FromInt(0), nil
		}
		rest, err := v.Sub(v.Trunc(high.scale))
		return numeric.New(rest.Round(lowScale).Coefficient(), 0), err
	})
	scale := l.mapValue(arg, bigint(), func(d types.Datum) (types.Datum, error) { return int64(d.(numeric.Value).Scale()), nil })
	// Only the rows that do not split are packed.
	unsplit := plan.And(&plan.IsNull{Arg: leading}, &plan.Not{Arg: &plan.IsNull{Arg: arg}})
	record := l.expr(construct.Row([]string{""}, []plan.Expr{arg}))
	packed := &plan.Case{Args: []plan.Expr{unsplit, record, plan.Null(record.Type())}, T: record.Type()}
	args := []plan.Expr{
		agg.where(unsplit).call("list", opaque(), packed),
		agg.call("max", bigint(), scale),
		agg.call("sum", digits{high.whole + rowDigits, high.scale}.asType(), leading),
		agg.call("sum", digits{whole: batch.Digits128}.asType(), trailing),
	}
	finish := func(rows [][]types.Datum, values []types.Datum) (_ types.Datum, err error) {
		if values[0] == nil {
			return nil, nil
		}
		total := numeric.FromInt(0)
		if values[1] != nil {
			total, err = values[1].(numeric.Value).Add(numeric.New(values[2].(numeric.Value).Coefficient(), lowScale))
		}
		for i := 0; i < len(rows) && err == nil; i++ {
			total, err = total.Add(rows[i][0].(numeric.Value))
		}
		return total.Round(int(values[0].(int64))), err
	}
	t := types.Of(types.Numeric)
	run := kernel.Fold(l.scope.Context, record.Type(), typesOf(args[1:]), t, func() kernel.FoldFunc { return finish })
	return l.invoke(run, t, false, args...)
}

// sumFloats adds in the order of the rows, as PostgreSQL does, and tells an overflow from an infinite input.
func (l *lowerer) sumFloats(agg aggregator, arg plan.Expr, average bool) plan.Expr {
	l.InOrder = true
	t := arg.Type()
	finish := func(row []types.Datum) (types.Datum, error) {
		if row[0] == nil {
			return nil, nil
		}
		sum := row[0].(float64)
		if (math.IsInf(sum, 0) || math.IsNaN(sum)) && row[1] == true {
			return nil, floatOverflow()
		}
		if average {
			sum /= float64(row[2].(int64))
		} else if row[3] == true { // DuckDB starts from 0, which loses the sign of -0
			sum = math.Copysign(sum, -1)
		}
		return sum, nil
	}
	finite := agg.call("bool_and", boolean(), native("isfinite($1)", boolean(), arg))
	negative := agg.call("bool_and", boolean(), native("signbit($1)", boolean(), arg))
	return l.apply(t, finish, agg.call("sum", t, arg), finite, agg.call("count", bigint(), arg), negative)
}

// fromSums lowers a variance or its kin, by way of the exact sums of the values and of their squares.
func (a *arguments) fromSums(e *plan.AggregateCall, agg aggregator) plan.Expr {
	exact := types.Of(types.Numeric)
	x := e.Args[0]
	if x.Type().OID != types.Numeric {
		x = &plan.Call{Func: &function.Function{Name: "numeric", Role: function.Widen, Strict: true, Eval: function.Pure1(numeric.FromInt)}, Args: e.Args, T: exact}
	}
	times := &function.Function{Name: "*", Role: function.Multiply, Strict: true, Eval: function.Of2(numeric.Value.Mul)}
	sum := &plan.AggregateCall{Func: &function.Function{Role: function.Sum}, T: exact, Filter: e.Filter, Over: e.Over}
	value := a.filtered(x, sum)
	square := a.filtered(&plan.Call{Func: times, Args: []plan.Expr{x, x}, T: exact}, sum)
	return a.apply(e.T, func(row []types.Datum) (types.Datum, error) {
		if row[1] == nil {
			return nil, nil
		}
		return e.Func.FromSums(row[0].(int64), row[1].(numeric.Value), row[2].(numeric.Value))
	}, agg.call("count", bigint(), value), a.sum(sum, agg, value), a.sum(sum, agg, square))
}

func usesSums(e *plan.AggregateCall) bool {
	return e.Func.FromSums != nil && !e.Distinct && !plan.IsVolatile(e)
}

func floatOverflow() error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: overflow")
}
