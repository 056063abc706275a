package dialect

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// In PostgreSQL each numeric has a scale of its own, and any number of digits. An engine of decimals agrees only where
// every value of an expression has one scale, and is sure to fit.

// decimalLimits are the most digits of a decimal, in all and after the point.
type decimalLimits struct {
	precision, scale int
	// checked says that a number with too many digits before its point is an error, after which the query starts again
	// without it. Such an engine is also sent values of varying scale, for as long as only their magnitude counts.
	checked bool
}

// digits are the most that a number has before its point, and those that it has after it.
type digits struct {
	known        bool
	whole, scale int
	// varies says that scale is the engine's, and that in PostgreSQL some values would have a smaller one.
	varies bool
}

// bigintDigits are also those of a count of rows.
const bigintDigits = 19

func (l decimalLimits) hold(d digits) bool {
	return d.known && d.scale <= l.scale && (l.checked || d.whole+d.scale <= l.precision)
}

func numberDigits(n numeric.Value) digits {
	return digits{known: n.IsFinite(), whole: max(len(n.Coefficient().String())-n.Scale(), 1), scale: n.Scale()}
}

func (w *writer) digitsOf(c *plan.Const) digits {
	if n, ok := c.Value.(numeric.Value); ok && w.decimals != nil && n.IsFinite() {
		return numberDigits(n)
	}
	return digits{}
}

// digitsIn returns a value's digits, by its type if that tells.
func digitsIn(e plan.Expr, v value) digits {
	if precision, scale, ok := e.Type().Digits(); ok && scale >= 0 {
		return digits{known: true, whole: max(precision-scale, 1), scale: scale}
	}
	if size := e.Type().OID.Size(); size > 0 {
		return digits{known: true, whole: min(bigintDigits, int(size)*5/2)}
	}
	return v.digits
}

// measure returns the digits of a function's result. One without a role of arithmetic keeps those of its first argument.
func (w *writer) measure(f *function.Function, exprs []plan.Expr, args []value, result types.Type) digits {
	if w.decimals == nil || result.OID != types.Numeric {
		return digits{}
	}
	if precision, scale, ok := result.Digits(); ok && scale >= 0 && f.Kind == function.Cast {
		return digits{known: true, whole: precision - scale, scale: scale}
	}
	if field, fixed := exprs[0].(*plan.Const); fixed && f.Whole != nil && field.Value != nil && f.Whole(field.Value) {
		return digits{known: true, whole: bigintDigits}
	}
	d := digitsIn(exprs[0], args[0])
	switch last := digitsIn(exprs[len(args)-1], args[len(args)-1]); f.Role {
	case function.Add, function.Subtract:
		d = digits{d.known && last.known, max(d.whole, last.whole) + 1, max(d.scale, last.scale), d.varies || last.varies}
	case function.Multiply:
		d = digits{d.known && last.known, d.whole + last.whole, d.scale + last.scale, d.varies || last.varies}
	case function.Sum:
		d.whole += bigintDigits
	}
	return w.fitting(d)
}

// either returns the digits of a value that is one of several.
func (w *writer) either(exprs []plan.Expr, args []value, result types.Type) (d digits) {
	if w.decimals == nil || result.OID != types.Numeric {
		return d
	}
	for i, e := range exprs {
		if c, ok := e.(*plan.Const); ok && c.Value == nil {
			continue
		}
		one := w.fitting(digitsIn(e, args[i]))
		mixed := d.known && one.scale != d.scale
		if mixed && !w.decimals.checked {
			w.refuse("a %s source would give numbers of different scales the same one", w.name)
		}
		d = digits{true, max(d.whole, one.whole), max(d.scale, one.scale), mixed || d.varies || one.varies}
	}
	return w.fitting(d)
}

func (w *writer) fitting(d digits) digits {
	if !w.decimals.hold(d) {
		w.refuse("a number might have more digits than a %s source keeps", w.name)
	}
	return d
}
