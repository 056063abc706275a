package federate

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// A subquery that its source cannot run with the outer query becomes a join where that is legal:
// then its source can aggregate for it, and keys can be shipped into it. The engine runs the others as they are.

// filterBySubquery filters a placed input by a condition that holds a subquery.
func (p *planner) filterBySubquery(input plan.Node, cond plan.Expr) plan.Node {
	kind, test := plan.SemiJoin, cond
	if not, ok := cond.(*plan.Not); ok {
		kind, test = plan.AntiJoin, not.Arg
	}
	// NOT IN is no anti join: a NULL in the subquery rejects every row.
	if sub, ok := test.(*plan.Subquery); ok && (sub.Kind == plan.ExistsSubquery || sub.Kind == plan.AnySubquery && kind == plan.SemiJoin) {
		right, on, ok := uncorrelate(sub.Plan, plan.SetOf(input.Columns()))
		on = append(on, sub.Operands()...)
		join := &plan.Join{Kind: kind, Left: input, Right: right, Cond: plan.And(on...)}
		if ok && !plan.HasSubquery(join.Cond) && len(keyPairs(join)) > 0 {
			join.Right = p.place(right)
			return p.distinctRight(join)
		}
	}
	input, cond = p.joinScalars(input, cond)
	return plan.Where(input, plan.MapSubqueries(cond, p.place))
}

// joinScalars replaces each correlated aggregate subquery of e by a left join to its groups.
func (p *planner) joinScalars(input plan.Node, e plan.Expr) (plan.Node, plan.Expr) {
	e = plan.TransformExpr(e, func(e plan.Expr) plan.Expr {
		if sub, ok := e.(*plan.Subquery); ok && sub.Kind == plan.ScalarSubquery && !optimizer.IsVolatile(sub.Plan) {
			if join, value := p.groupedJoin(input, sub.Plan); join != nil {
				input = join
				return value
			}
		}
		return e
	})
	return input, e
}

// groupedJoin turns (SELECT f(agg(x)) FROM t WHERE t.k = outer.k) into a left join with t grouped by k.
// That is legal if every correlation is an equality, and the aggregates' value for no rows is known.
func (p *planner) groupedJoin(input, sub plan.Node) (*plan.Join, plan.Expr) {
	var value plan.Expr = sub.Columns()[0].Ref()
	for project, ok := sub.(*plan.Project); ok; project, ok = sub.(*plan.Project) {
		if value, sub = plan.Substitute(value, plan.Definitions(project.Outputs)), project.Input; optimizer.IsLarge(value) {
			return nil, nil
		}
	}
	outer := plan.SetOf(input.Columns())
	aggregate, ok := sub.(*plan.Aggregate)
	if !ok || len(aggregate.Keys) > 0 || aggregate.Sets != nil || plan.HasSubquery(value) || plan.Reads(aggregate.Exprs()...).Overlaps(outer) {
		return nil, nil
	}
	rows, conds, ok := uncorrelate(aggregate.Input, outer)
	pairs := keyPairs(&plan.Join{Left: input, Right: rows, Cond: plan.And(conds...)})
	if !ok || len(conds) == 0 || len(pairs) != len(conds) {
		return nil, nil
	}
	grouped, results := &plan.Aggregate{Input: rows}, map[plan.ColumnID]plan.Expr{}
	for _, o := range aggregate.Outputs {
		call := o.Expr.(*plan.AggregateCall)
		// Groups that no outer row asks for are computed too, so their arguments must not divide or convert.
		if call.Func.Role == function.NoRole || plan.HasSubquery(call) || optimizer.NeedsGuard(call) {
			return nil, nil
		}
		result := p.names.Output(o.Name, call)
		grouped.Outputs, results[o.ID] = append(grouped.Outputs, result), result.Ref()
		if call.Func.Role == function.Count {
			results[o.ID] = &plan.Coalesce{Args: []plan.Expr{result.Ref(), plan.Int(0)}, T: result.Type}
		}
	}
	for i, pair := range pairs {
		key := p.names.Output("key", pair.right)
		grouped.Keys = append(grouped.Keys, key)
		conds[i] = plan.MapOperands(conds[i], func(side plan.Expr) plan.Expr {
			if side == pair.right {
				return key.Ref()
			}
			return side
		})
	}
	return &plan.Join{Kind: plan.LeftJoin, Left: input, Right: p.place(grouped), Cond: plan.And(conds...)}, plan.Substitute(value, results)
}

// uncorrelate takes the conditions that read outer columns out of a plan. The result has the rows that the plan
// had for any outer row, and the columns that the conditions read.
func uncorrelate(n plan.Node, outer plan.ColumnSet) (_ plan.Node, conds []plan.Expr, ok bool) {
	if !plan.Outer(n).Overlaps(outer) {
		return n, nil, true
	}
	children := slices.Clone(n.Children())
	for i, child := range children {
		var more []plan.Expr
		if children[i], more, ok = uncorrelate(child, outer); !ok {
			return n, nil, false
		}
		conds = append(conds, more...)
	}
	split := func(cond plan.Expr) (own []plan.Expr) {
		for _, conjunct := range plan.Conjuncts(cond) {
			if plan.Reads(conjunct).Overlaps(outer) {
				conds = append(conds, conjunct)
			} else {
				own = append(own, conjunct)
			}
		}
		return own
	}
	switch n := n.(type) {
	case *plan.Filter:
		own := split(n.Cond)
		return plan.Where(children[0], own...), conds, true
	case *plan.Join:
		own := split(n.Cond)
		return &plan.Join{Left: children[0], Right: children[1], Cond: plan.And(own...)}, conds, n.Kind == plan.InnerJoin
	case *plan.Sort:
		return children[0], conds, true
	case *plan.Project:
		hidden := plan.Reads(conds...)
		for _, c := range n.Columns() {
			delete(hidden, c.ID)
		}
		outputs := slices.Concat(n.Outputs, plan.PassThrough(among(children[0].Columns(), hidden)))
		return &plan.Project{Input: children[0], Outputs: outputs}, conds, !plan.Reads(n.Exprs()...).Overlaps(outer)
	}
	return n, nil, false
}
