package optimizer

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// pushPredicates moves each condition as near to the tables as it may go.
func (o *Optimizer) pushPredicates(root plan.Node) plan.Node { return o.push(root, nil) }

// push returns n filtered by conds.
func (o *Optimizer) push(n plan.Node, conds []plan.Expr) plan.Node {
	if o.Scope.Context.Err() != nil { // the plan will not run
		return plan.Where(n, conds...)
	}
	if slices.ContainsFunc(conds, func(e plan.Expr) bool { return isValue(e, false) || isNull(e) }) {
		return &plan.Values{Cols: n.Columns()}
	}
	n = plan.MapExprs(n, func(e plan.Expr) plan.Expr { return plan.MapSubqueries(e, o.pushPredicates) })
	// passes says whether a condition on n's columns means the same below n; definitions then rewrites it.
	var passes func(plan.Expr) bool
	var definitions map[plan.ColumnID]plan.Expr
	reading := func(columns plan.ColumnSet) func(plan.Expr) bool {
		own := plan.SetOf(n.Columns())
		return func(cond plan.Expr) bool {
			for id := range plan.Reads(cond) {
				if own[id] && !columns[id] {
					return false
				}
			}
			return !plan.IsVolatile(cond)
		}
	}
	switch n := n.(type) {
	case *plan.Filter:
		return o.push(n.Input, append(splitCondition(n.Cond), conds...))
	case *plan.Join:
		return o.pushIntoJoin(n, conds)
	case *plan.With:
		return &plan.With{ID: n.ID, Def: o.push(n.Def, nil), Body: o.push(n.Body, conds)}
	case *plan.Modify:
		return o.pushIntoModify(n)
	case *plan.SetOp:
		return o.pushIntoSetOp(n, conds)
	case *plan.Sort:
		passes = reading(plan.SetOf(n.Columns()))
	case *plan.Expand:
		passes = reading(plan.SetOf(n.Input.Columns()))
	case *plan.Project:
		passes, definitions = reading(copyable(n.Outputs)), plan.Definitions(n.Outputs)
	case *plan.Aggregate:
		// A group is kept or dropped whole only by a test that treats equal keys alike: 1.0 equals 1.00.
		if len(n.Keys) > 0 && n.Sets == nil {
			onKeys := reading(copyable(n.Keys))
			passes, definitions = func(e plan.Expr) bool { return onKeys(e) && treatsEqualsAlike(e) }, plan.Definitions(n.Keys)
		}
	case *plan.Window:
		onPartition := reading(commonPartition(n))
		passes = func(e plan.Expr) bool { return onPartition(e) && treatsEqualsAlike(e) }
	}
	var above, below []plan.Expr
	fenced := false
	for _, cond := range conds {
		if passes == nil || !passes(cond) {
			above = append(above, cond)
		} else if pushed := plan.Substitute(cond, definitions); IsLarge(pushed) && size(pushed) > size(cond) {
			above, fenced = append(above, cond), true
		} else {
			below = append(below, plan.Conjuncts(pushed)...)
		}
	}
	n = plan.MapChildren(n, func(child plan.Node) plan.Node { return o.push(child, below) })
	if fenced { // OFFSET 0 keeps whoever runs the plan from pushing it after all
		n = &plan.Limit{Input: n, Count: plan.Null(plan.Int(0).Type()), Offset: plan.Int(0)}
	}
	return plan.Where(n, above...)
}

// copyable returns the outputs whose expressions may be computed once more, in a condition.
func copyable(outputs []plan.Output) plan.ColumnSet {
	const maxSize = 200
	set := plan.ColumnSet{}
	for _, o := range outputs {
		size := 0
		if !plan.Contains(o.Expr, func(plan.Expr) bool { size++; return size > maxSize }) && !plan.IsVolatile(o.Expr) && !plan.HasSubquery(o.Expr) {
			set[o.ID] = true
		}
	}
	return set
}

// treatsEqualsAlike reports whether a condition cannot tell apart values that compare as equal.
func treatsEqualsAlike(cond plan.Expr) bool {
	return !plan.Contains(cond, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		if !ok || call.Func.Role.IsComparison() || call.Func.Role == function.Widen {
			return plan.HasSubquery(e)
		}
		return slices.ContainsFunc(call.Args, func(arg plan.Expr) bool { return !isConst(arg) && !EqualMeansSame(arg.Type()) })
	})
}

// commonPartition returns the columns by which every window of n is partitioned.
func commonPartition(n *plan.Window) plan.ColumnSet {
	common := plan.SetOf(n.Input.Columns())
	for _, o := range n.Outputs {
		partition := o.Expr.(*plan.AggregateCall).Over.Partition
		for id := range common {
			if !slices.ContainsFunc(partition, func(e plan.Expr) bool { return plan.SameExpr(e, &plan.ColumnRef{ID: id}) }) {
				delete(common, id)
			}
		}
	}
	return common
}

func (o *Optimizer) pushIntoSetOp(n *plan.SetOp, conds []plan.Expr) plan.Node {
	above, below := partition(conds, func(cond plan.Expr) bool {
		everyRowStays := n.Kind == plan.Union && n.All
		return plan.IsVolatile(cond) || plan.HasSubquery(cond) || !everyRowStays && (!treatsEqualsAlike(cond) || plan.CanFail(cond))
	})
	return plan.Where(plan.MapChildren(n, func(input plan.Node) plan.Node {
		relabelled := Relabel(input, n.Cols).(*plan.Project)
		pushed := o.push(input, plan.Conjuncts(plan.Substitute(plan.And(below...), plan.Definitions(relabelled.Outputs))))
		return &plan.Project{Input: pushed, Outputs: plan.PassThrough(input.Columns())}
	}), above...)
}

// partition splits conditions into those that match and the rest.
func partition(conds []plan.Expr, match func(plan.Expr) bool) (matching, rest []plan.Expr) {
	for _, cond := range conds {
		if match(cond) {
			matching = append(matching, cond)
		} else {
			rest = append(rest, cond)
		}
	}
	return matching, rest
}

// splitCondition returns the conjuncts of a WHERE or ON condition, where NULL counts as FALSE.
func splitCondition(cond plan.Expr) (conds []plan.Expr) {
	for _, conjunct := range plan.Conjuncts(cond) {
		if subquery, ok := conjunct.(*plan.Subquery); ok && subquery.Kind == plan.AnySubquery {
			if _, simple := subquery.Comparison(); !simple && !plan.IsVolatile(subquery.Test) {
				conjunct = &plan.Subquery{Kind: plan.ExistsSubquery, Plan: plan.Where(subquery.Plan, subquery.Test)}
			}
		}
		conds = append(conds, factorOr(conjunct)...)
	}
	return conds
}

// factorOr takes out what all arms of an OR require: (a AND b) OR (a AND c) is a AND (b OR c).
// That often uncovers a join's key.
func factorOr(cond plan.Expr) []plan.Expr {
	arms := plan.Disjuncts(cond)
	if len(arms) < 2 {
		return []plan.Expr{cond}
	}
	common := slices.DeleteFunc(plan.Conjuncts(arms[0]), func(term plan.Expr) bool {
		return plan.CanFail(term) || slices.ContainsFunc(arms[1:], func(arm plan.Expr) bool { return !containsExpr(plan.Conjuncts(arm), term) })
	})
	if len(common) == 0 {
		return []plan.Expr{cond}
	}
	for i, arm := range arms {
		rest := slices.DeleteFunc(plan.Conjuncts(arm), func(term plan.Expr) bool { return containsExpr(common, term) })
		if len(rest) == 0 {
			return common
		}
		arms[i] = plan.And(rest...)
	}
	return append(common, plan.Or(arms...))
}

func containsExpr(list []plan.Expr, e plan.Expr) bool {
	return slices.ContainsFunc(list, func(other plan.Expr) bool { return plan.SameExpr(other, e) })
}

// NeedsGuard reports whether e may fail on ordinary values, as a division or a conversion does, so that a query
// may rely on a condition to keep them away. Arithmetic that can only overflow does not count.
func NeedsGuard(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		call, ok := e.(*plan.Call)
		return ok && call.Func.Role == function.NoRole
	})
}

// pushIntoModify filters the other tables of an UPDATE or DELETE before they may be copied to the target's source.
// MERGE acts on the rows that fail its condition too.
func (o *Optimizer) pushIntoModify(n *plan.Modify) plan.Node {
	input := plan.SetOf(n.Input.Columns())
	below, rest := partition(splitCondition(n.Cond), func(cond plan.Expr) bool {
		reads := plan.Reads(cond)
		return n.Verb != plan.Merge && len(reads) > 0 && reads.Within(input) && !plan.IsVolatile(cond)
	})
	pushed := *n
	pushed.Input, pushed.Cond = o.push(n.Input, below), plan.And(rest...)
	return &pushed
}
