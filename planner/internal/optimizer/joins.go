package optimizer

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// pushIntoJoin returns the join filtered by conds, with each condition on the side that it reads.
// A WHERE condition may not enter a side that the join pads with NULLs, nor an ON condition one whose rows it keeps.
func (o *Optimizer) pushIntoJoin(n *plan.Join, conds []plan.Expr) plan.Node {
	n = strengthen(n, conds)
	left, right := plan.SetOf(n.Left.Columns()), plan.SetOf(n.Right.Columns())
	onlyLeft := func(e plan.Expr) bool { return !plan.Reads(e).Overlaps(right) && !plan.IsVolatile(e) }
	onlyRight := func(e plan.Expr) bool { return !plan.Reads(e).Overlaps(left) && !plan.IsVolatile(e) }
	on := splitCondition(n.Cond)
	var toLeft, toRight, above []plan.Expr
	switch n.Kind {
	case plan.InnerJoin:
		on = append(on, conds...)
		on = appendNew(on, slices.Concat(o.infer(on, on), impliedByOrs(on, left), impliedByOrs(on, right)))
		toLeft, on = partition(on, onlyLeft)
		toRight, on = partition(on, onlyRight)
	case plan.LeftJoin:
		toLeft, above = partition(appendNew(conds, impliedByOrs(conds, left)), onlyLeft)
		inferred, _ := partition(o.infer(on, slices.Concat(on, toLeft)), onlyRight)
		toRight, on = partition(appendNew(on, slices.Concat(inferred, impliedByOrs(on, right))), onlyRight)
		if n.IsLateral() { // the right side is computed for each left row, so it can take the whole condition
			toRight, on = append(toRight, on...), nil
		}
	default:
		above, on = conds, []plan.Expr{n.Cond}
	}
	joined := &plan.Join{Kind: n.Kind, Left: o.push(n.Left, toLeft), Right: o.push(n.Right, toRight), Cond: plan.And(on...)}
	return plan.Where(joined, above...)
}

// strengthen turns an outer join into an inner one where conds drop every row that it pads with NULLs.
func strengthen(n *plan.Join, conds []plan.Expr) *plan.Join {
	if n.Kind != plan.LeftJoin && n.Kind != plan.FullJoin {
		return n
	}
	dropsPadded := func(side plan.Node) bool {
		columns := plan.SetOf(side.Columns())
		return slices.ContainsFunc(conds, func(cond plan.Expr) bool { return rejectsNull(cond, columns) })
	}
	keepsLeft, keepsRight := !dropsPadded(n.Right), n.Kind == plan.FullJoin && !dropsPadded(n.Left)
	switch {
	case keepsLeft && keepsRight:
		return n
	case keepsLeft:
		return &plan.Join{Kind: plan.LeftJoin, Left: n.Left, Right: n.Right, Cond: n.Cond}
	case keepsRight:
		return &plan.Join{Kind: plan.LeftJoin, Left: n.Right, Right: n.Left, Cond: n.Cond}
	}
	return &plan.Join{Left: n.Left, Right: n.Right, Cond: n.Cond}
}

// rejectsNull reports whether a condition cannot be true when all the columns are NULL.
func rejectsNull(cond plan.Expr, columns plan.ColumnSet) bool {
	switch e := cond.(type) {
	case *plan.Logic:
		rejects := func(arg plan.Expr) bool { return rejectsNull(arg, columns) }
		if e.Or {
			return !slices.ContainsFunc(e.Args, func(arg plan.Expr) bool { return !rejects(arg) })
		}
		return slices.ContainsFunc(e.Args, rejects)
	case *plan.Not:
		if test, ok := e.Arg.(*plan.IsNull); ok {
			return followsNull(test.Arg, columns)
		}
	case *plan.Quantified:
		return !e.All && e.Op.Strict && followsNull(e.Left, columns)
	}
	return followsNull(cond, columns)
}

// followsNull reports whether e is NULL when all the columns are.
func followsNull(e plan.Expr, columns plan.ColumnSet) bool {
	switch e := e.(type) {
	case *plan.ColumnRef:
		return columns[e.ID]
	case *plan.Not:
		return followsNull(e.Arg, columns)
	case *plan.Call:
		return e.Func.Strict && slices.ContainsFunc(e.Args, func(arg plan.Expr) bool { return followsNull(arg, columns) })
	}
	return false
}

func appendNew(conds, more []plan.Expr) []plan.Expr {
	conds = slices.Clip(conds)
	for _, cond := range more {
		if !containsExpr(conds, cond) {
			conds = append(conds, cond)
		}
	}
	return conds
}

// impliedByOrs returns, for each OR over several tables, what it asks of one side:
// (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4) implies a.x = 1 OR a.x = 3.
func impliedByOrs(conds []plan.Expr, side plan.ColumnSet) (implied []plan.Expr) {
	for _, cond := range conds {
		arms := plan.Disjuncts(cond)
		if len(arms) < 2 || plan.Reads(cond).Within(side) {
			continue
		}
		for i, arm := range arms {
			own, _ := partition(plan.Conjuncts(arm), func(term plan.Expr) bool { return plan.Reads(term).Within(side) && !plan.CanFail(term) })
			arms[i] = plan.And(append(own, impliedByOrs(plan.Conjuncts(arm), side)...)...)
		}
		if !slices.ContainsFunc(arms, isConst) {
			implied = append(implied, plan.Or(arms...))
		}
	}
	return implied
}

// infer carries comparisons with constants across equalities: a.k = b.k AND a.k < 5 implies b.k < 5.
// Only comparisons carry over, since another function may tell equal values apart.
func (o *Optimizer) infer(equalities, facts []plan.Expr) (inferred []plan.Expr) {
	classes := EqualValues(equalities)
	for _, fact := range facts {
		operands := fact.Operands()
		subject := slices.IndexFunc(operands, func(e plan.Expr) bool { return !isConst(e) })
		if subject < 0 || len(operands) != 2 || !isConst(operands[1-subject]) {
			continue
		}
		for _, other := range classes.Of(operands[subject]) {
			swapped := slices.Clone(operands)
			swapped[subject] = other
			if carried := o.restate(fact, swapped); carried != nil {
				inferred = append(inferred, carried)
			}
		}
	}
	return inferred
}

// restate returns a comparison with other operands, or nil if fact is none or the types have no such operator.
func (o *Optimizer) restate(fact plan.Expr, operands []plan.Expr) plan.Expr {
	like := func(f *function.Function, right plan.Expr, elem bool) *function.Function {
		t := right.Type()
		if elem {
			t = t.Elem()
		}
		if !f.Role.IsComparison() {
			return nil
		}
		return Comparison(o.Functions, f.Name, operands[0].Type().OID, t.OID)
	}
	switch fact := fact.(type) {
	case *plan.Call:
		if f := like(fact.Func, operands[1], false); f != nil {
			return &plan.Call{Func: f, Args: operands, T: fact.T}
		}
	case *plan.Quantified:
		if f := like(fact.Op, operands[1], true); f != nil && isConst(fact.Array) {
			return &plan.Quantified{Op: f, Left: operands[0], Array: operands[1], All: fact.All}
		}
	}
	return nil
}
