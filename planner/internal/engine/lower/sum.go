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
	case decimal && (d.whole+d.scale+rowDigits <= batch.Digits128 || l.hopeful && agg.over == nil):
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

// sumDecimals leaves NaN out of the sum, and finds it as the maximum.
func (l *lowerer) sumDecimals(agg aggregator, arg plan.Expr) plan.Expr {
	t := arg.Type()
	d, _ := digitsOf(t)
	result := digits{min(d.whole+rowDigits, batch.Digits128-d.scale), d.scale}.asType()
	wide := digits{batch.Digits128 - d.scale, d.scale}.asType()
	nan := &plan.Const{Value: numeric.NaN(), T: t}
	sum := agg.call("sum", wide, native("nullif($1, $2)", t, arg, nan))
	hasNaN := native("($1 = $2)", boolean(), agg.call("max", t, arg), nan)
	checked := l.decimal(function.Add, sum, zero(), result)
	return &plan.Case{Args: []plan.Expr{hasNaN, &plan.Const{Value: numeric.NaN(), T: result}, checked}, T: result}
}

// sumNumerics adds values of any size and scale. DuckDB adds those that fit one native decimal,
// which is nearly all, and collects the others for Go. The sum prints with the largest scale among them.
func (l *lowerer) sumNumerics(agg aggregator, arg plan.Expr) plan.Expr {
	common := digits{whole: 15, scale: 12}
	usual := l.mapValue(arg, common.asType(), func(d types.Datum) (types.Datum, error) {
		if v := d.(numeric.Value); v.IsFinite() && common.holds(v) {
			return d, nil
		}
		return nil, nil
	})
	scale := l.mapValue(arg, bigint(), func(d types.Datum) (types.Datum, error) { return int64(d.(numeric.Value).Scale()), nil })
	record := l.expr(construct.Row([]string{""}, []plan.Expr{arg}))
	others := agg.where(plan.And(&plan.IsNull{Arg: usual}, &plan.Not{Arg: &plan.IsNull{Arg: arg}})).call("list", opaque(), record)
	sum := agg.call("sum", digits{batch.Digits128 - common.scale, common.scale}.asType(), usual)

	finish := func(rows [][]types.Datum, values []types.Datum) (_ types.Datum, err error) {
		if values[1] == nil {
			return nil, nil
		}
		total := numeric.FromInt(0)
		for _, row := range append(rows, values) {
			if v, ok := row[0].(numeric.Value); ok && err == nil {
				total, err = total.Add(v)
			}
		}
		return total.Round(int(values[1].(int64))), err
	}
	t, rest := types.Of(types.Numeric), []plan.Expr{sum, agg.call("max", bigint(), scale)}
	run := kernel.Fold(l.scope.Context, record.Type(), typesOf(rest), t, func() kernel.FoldFunc { return finish })
	return l.invoke(run, t, false, append([]plan.Expr{others}, rest...)...)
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
