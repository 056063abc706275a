package plan

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// And returns the conjunction of conditions, which is TRUE if there are none.
func And(conds ...Expr) Expr { return connect(false, conds) }

// Or returns the disjunction of conditions, which is FALSE if there are none.
func Or(conds ...Expr) Expr { return connect(true, conds) }

func connect(or bool, conds []Expr) Expr {
	var args []Expr
	for _, cond := range conds {
		args = append(args, terms(or, cond)...)
	}
	switch len(args) {
	case 0:
		return Bool(!or)
	case 1:
		return args[0]
	}
	return &Logic{Or: or, Args: args}
}

// Conjuncts splits a condition at its ANDs. TRUE has none.
func Conjuncts(cond Expr) []Expr { return terms(false, cond) }

// Disjuncts splits a condition at its ORs. FALSE has none.
func Disjuncts(cond Expr) []Expr { return terms(true, cond) }

func terms(or bool, cond Expr) []Expr {
	if c, ok := cond.(*Const); ok && c.Value == !or {
		return nil
	}
	logic, ok := cond.(*Logic)
	if !ok || logic.Or != or {
		return []Expr{cond}
	}
	var all []Expr
	for _, arg := range logic.Args {
		all = append(all, terms(or, arg)...)
	}
	return all
}

// Where filters n by conditions, if there are any.
func Where(n Node, conds ...Expr) Node {
	cond := And(conds...)
	if len(Conjuncts(cond)) == 0 {
		return n
	}
	return &Filter{Input: n, Cond: cond}
}

// Equality returns the sides of an = comparison.
func Equality(e Expr) (left, right Expr, ok bool) {
	if call, ok := e.(*Call); ok && call.Func.Role == function.Equal {
		return call.Args[0], call.Args[1], true
	}
	return nil, nil, false
}

// IsVolatile reports whether computing e twice may give two values, or do something twice.
func IsVolatile(e Expr) bool {
	volatile := false
	WalkExpr(e, func(e Expr) {
		call, ok := e.(*Call)
		volatile = volatile || ok && call.Func.Volatility == function.Volatile
	})
	return volatile
}

// HasSubquery reports whether e holds a subquery.
func HasSubquery(e Expr) bool {
	return Contains(e, func(e Expr) bool {
		_, ok := e.(*Subquery)
		return ok
	})
}

// CanFail reports whether some row might make e raise an error. What cannot fail may be computed
// for rows that the query would never have shown it.
func CanFail(e Expr) bool {
	safe := func(f *function.Function) bool {
		return f.Role.IsComparison() || f.Role == function.Same || f.Role == function.Widen
	}
	return Contains(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Call:
			if e.Func.Role == function.Match {
				_, fixedPattern := e.Args[1].(*Const)
				return !fixedPattern
			}
			return !safe(e.Func)
		case *Quantified:
			return !safe(e.Op)
		case *Subquery, *AggregateCall:
			return true
		}
		return false
	})
}

// Comparison returns the test of an AnySubquery if it has SQL's own form: a value from outside,
// compared with a value of the subquery's row.
func (e *Subquery) Comparison() (*Call, bool) {
	test, ok := e.Test.(*Call)
	if !ok || !test.Func.Role.IsComparison() {
		return nil, false
	}
	own := SetOf(e.Plan.Columns())
	return test, !Reads(test.Args[0]).Overlaps(own) && Reads(test.Args[1]).Within(own)
}

// Keyword returns AND or OR.
func (e *Logic) Keyword() string {
	if e.Or {
		return "OR"
	}
	return "AND"
}

// Keyword returns ANY or ALL.
func (e *Quantified) Keyword() string {
	if e.All {
		return "ALL"
	}
	return "ANY"
}

// InList returns the values of a test that IN, or with All NOT IN, can spell.
func (e *Quantified) InList() ([]types.Datum, bool) {
	constant, fixed := e.Array.(*Const)
	isIn, isNotIn := !e.All && e.Op.Role == function.Equal, e.All && e.Op.Role == function.NotEqual
	if !fixed || constant.Value == nil || !isIn && !isNotIn {
		return nil, false
	}
	elems := constant.Value.(*types.Array).Elems
	return elems, len(elems) > 0
}
