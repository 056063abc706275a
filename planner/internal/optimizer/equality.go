package optimizer

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Comparison returns the built-in comparison of exactly these types, or nil.
func Comparison(functions *function.Registry, symbol string, args ...types.OID) *function.Function {
	for _, f := range functions.Operators(symbol) {
		if f.Role.IsComparison() && slices.Equal(f.Args, args) {
			return f
		}
	}
	return nil
}

// IsInteger reports whether t is smallint, integer or bigint.
func IsInteger(t types.Type) bool {
	return t.OID == types.Int2 || t.OID == types.Int4 || t.OID == types.Int8
}

// EqualMeansSame reports whether values of t that compare as equal cannot be told apart.
// 1.0 and 1.00, 0 and -0, '1 day' and '24 hours', and 'a' and 'a ' as char(n) can.
func EqualMeansSame(t types.Type) bool {
	switch scalar := t.Scalar(); scalar.OID {
	case types.Numeric, types.Bpchar:
		return scalar.Mod != types.NoMod
	case types.Float4, types.Float8, types.Interval, types.JSONB:
		return false
	}
	return !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !EqualMeansSame(f.Type) })
}

// KeyEquality returns the sides of an equality that is transitive and agrees with grouping on either side.
// That between a date and a timestamptz, for one, need not be.
func KeyEquality(cond plan.Expr) (left, right plan.Expr, ok bool) {
	if left, right, ok = plan.Equality(cond); !ok {
		return nil, nil, false
	}
	a, b := left.Type(), right.Type()
	return left, right, a.OID == b.OID || IsInteger(a) && IsInteger(b)
}

// Classes are sets of values that are known to be equal.
type Classes [][]plan.Expr

// EqualValues returns the classes that the equalities among conds make of columns, bare or safely cast.
func EqualValues(conds []plan.Expr) (classes Classes) {
	for _, cond := range conds {
		left, right, ok := KeyEquality(cond)
		if !ok || isConst(left) || isConst(right) || plan.CanFail(cond) {
			continue
		}
		merged := []plan.Expr{left}
		isLeft := func(e plan.Expr) bool { return plan.SameExpr(e, left) }
		classes = slices.DeleteFunc(classes, func(class []plan.Expr) bool {
			joins := containsExpr(class, left) || containsExpr(class, right)
			if joins { // classes share no member
				merged = append(merged, slices.DeleteFunc(class, isLeft)...)
			}
			return joins
		})
		classes = append(classes, appendNew(merged, []plan.Expr{right}))
	}
	return classes
}

// Of returns the other values that equal e.
func (c Classes) Of(e plan.Expr) []plan.Expr {
	for _, class := range c {
		if containsExpr(class, e) {
			_, others := partition(class, func(member plan.Expr) bool { return plan.SameExpr(member, e) })
			return others
		}
	}
	return nil
}
