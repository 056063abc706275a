package lower

import (
	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// digits counts the digits of a native decimal, before and after the point.
type digits struct{ whole, scale int }

func digitsOf(t types.Type) (digits, bool) {
	precision, scale, _ := t.Digits()
	_, _, ok := batch.Decimal(t)
	return digits{precision - scale, scale}, ok
}

func (d digits) cover(other digits) digits {
	return digits{max(d.whole, other.whole), max(d.scale, other.scale)}
}

// asType returns the native decimal, or the unconstrained numeric if there is none so large.
func (d digits) asType() types.Type {
	if d.whole+d.scale > batch.Digits128 {
		return types.Of(types.Numeric)
	}
	return types.NumericOf(max(1, d.whole+d.scale), d.scale)
}

// heldType returns the type in which an expression is held once lowered.
func (l *lowerer) heldType(e plan.Expr) types.Type {
	if ref, ok := e.(*plan.ColumnRef); ok {
		return l.held[ref.ID]
	}
	if e.Type().OID != types.Numeric {
		return e.Type()
	}
	switch e := e.(type) {
	case *plan.Const:
		if v, ok := e.Value.(numeric.Value); ok && v.IsFinite() {
			return digits{max(0, len(v.Abs().Coefficient().String())-v.Scale()), v.Scale()}.asType()
		}
	case *plan.Case:
		return l.commonHeldType(results(e), e.T)
	case *plan.Coalesce:
		return l.commonHeldType(e.Args, e.T)
	case *plan.Call:
		if t, ok := l.decimalResult(e); ok {
			return t
		}
		if e.Func.Whole != nil && l.grouping && l.hope == HopeNarrow {
			if first, ok := e.Args[0].(*plan.Const); ok && first.Value != nil && e.Func.Whole(first.Value) {
				return digits{whole: 12}.asType()
			}
		}
	}
	return e.Type()
}

func results(e *plan.Case) (results []plan.Expr) {
	for i := 1; i < len(e.Args); i += 2 {
		results = append(results, e.Args[i])
	}
	return append(results, e.Args[len(e.Args)-1])
}

// commonHeldType returns a type that holds all values as they print: a native decimal only if they share one scale.
func (l *lowerer) commonHeldType(exprs []plan.Expr, declared types.Type) types.Type {
	var held []types.Type
	for _, e := range exprs {
		if constant, ok := e.(*plan.Const); !ok || constant.Value != nil {
			held = append(held, l.heldType(e))
		}
	}
	return sharedType(held, declared)
}

func sharedType(held []types.Type, declared types.Type) types.Type {
	var all digits
	for i, t := range held {
		d, ok := digitsOf(t)
		if !ok || i > 0 && d.scale != all.scale {
			return declared
		}
		all = all.cover(d)
	}
	if len(held) == 0 {
		return declared
	}
	return all.asType()
}

// decimalResult returns the native decimal that holds a numeric call's result, if its arguments' digits tell.
func (l *lowerer) decimalResult(e *plan.Call) (types.Type, bool) {
	role := e.Func.Role
	if role == function.Widen {
		whole := map[types.OID]int{types.Int2: 5, types.Int4: 10, types.Int8: 19}[e.Args[0].Type().OID]
		if whole == 0 {
			return l.heldType(e.Args[0]), true
		}
		return digits{whole: whole}.asType(), true
	}
	if role < function.Add || role > function.Negate {
		return e.T, false
	}
	a, ok := digitsOf(l.heldType(e.Args[0]))
	b := a
	if ok && role != function.Negate {
		b, ok = digitsOf(l.heldType(e.Args[1]))
	}
	result := a.cover(b)
	switch role {
	case function.Multiply:
		result = digits{a.whole + b.whole, a.scale + b.scale}
	case function.Add, function.Subtract:
		result.whole++
	}
	const minWide, minNarrow = 15, 10 // the fewest whole digits that are worth a hope
	narrow := max(a.whole+a.scale, b.whole+b.scale) <= batch.Digits64
	if room := batch.Digits64 - result.scale; l.summing && l.hope == HopeNarrow && narrow && room >= minNarrow {
		result.whole = min(result.whole, room)
	} else if room := batch.Digits128 - result.scale; l.summing && l.hope >= HopeWide && room >= minWide {
		result.whole = min(result.whole, room)
	}
	_, fits := digitsOf(result.asType())
	return result.asType(), ok && fits
}

// decimalCall lowers a call for which decimalResult gave t.
func (l *lowerer) decimalCall(e *plan.Call, t types.Type) plan.Expr {
	first := l.expr(e.Args[0])
	switch e.Func.Role {
	case function.Widen:
		if first.Type().OID == types.Numeric {
			return first
		}
		return cast(first, t)
	case function.Negate:
		return l.decimal(function.Subtract, zero(), first, t)
	}
	return l.decimal(e.Func.Role, first, l.expr(e.Args[1]), t)
}

func (l *lowerer) decimal(op function.Role, left, right plan.Expr, t types.Type) plan.Expr {
	return l.invoke(kernel.Decimal(op, left.Type(), right.Type(), t), t, false, left, right)
}

func zero() plan.Expr { return &plan.Const{Value: numeric.FromInt(0), T: types.NumericOf(1, 0)} }

// convert returns a lowered value as it is held in type t, which must have room for it.
func (l *lowerer) convert(e plan.Expr, t types.Type) plan.Expr {
	from := e.Type()
	if constant, ok := e.(*plan.Const); ok {
		return &plan.Const{Value: constant.Value, T: t}
	}
	_, fromDecimal := digitsOf(from)
	_, toDecimal := digitsOf(t)
	switch {
	case from.Equal(t):
		return e
	case l.dialect.TypeName(from) == l.dialect.TypeName(t):
		return cast(e, t)
	case fromDecimal && toDecimal:
		return l.decimal(function.Add, e, zero(), t)
	}
	return l.apply(t, func(row []types.Datum) (types.Datum, error) { return row[0], nil }, e)
}
