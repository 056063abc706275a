package federate

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// maxBranches is the most sums into which one is split. Each repeats the conditions.
const maxBranches = 8

// splitScales returns an aggregate with a sum for each branch of a summed CASE or COALESCE, and how its results give the
// original's. A sum has the largest scale of the values that it met, so sum(CASE WHEN c THEN price ELSE 0 END) is 0, not
// 0.00, if c never holds. An engine of decimals cannot tell that, but it can sum each branch at its one scale.
func (p *planner) splitScales(n *plan.Aggregate) (*plan.Aggregate, []plan.Output) {
	parts, results := &plan.Aggregate{Input: n.Input, Keys: n.Keys, Sets: n.Sets}, plan.PassThrough(n.Columns())
	for i, o := range n.Outputs {
		var branches []plan.Expr
		sum, ok := o.Expr.(*plan.AggregateCall)
		if ok && sum.Func.Role == function.Sum && sum.Func.Args[0] == types.Numeric && !sum.Distinct && !unmovable(sum) {
			branches = branchesOf(sum.Args[0])
		}
		if len(branches) < 2 || len(branches) > maxBranches {
			parts.Outputs = append(parts.Outputs, o)
			continue
		}
		zero, add := &plan.Const{Value: numeric.FromInt(0), T: sum.T}, overload(p.Functions.Operators("+"), types.Numeric, types.Numeric)
		total, first := plan.Expr(zero), &plan.Coalesce{T: sum.T}
		for _, branch := range branches {
			call := *sum
			call.Args = []plan.Expr{branch}
			part := p.names.Output(o.Name, &call)
			parts.Outputs, first.Args = append(parts.Outputs, part), append(first.Args, part.Ref())
			total = &plan.Call{Func: add, Args: []plan.Expr{total, &plan.Coalesce{Args: []plan.Expr{part.Ref(), zero}, T: sum.T}}, T: sum.T}
		}
		results[len(n.Keys)+i].Expr = &plan.Case{Args: []plan.Expr{&plan.IsNull{Arg: first}, plan.Null(sum.T), total}, T: sum.T}
	}
	return parts, results
}

// branchesOf returns expressions of which one is e's value for each row, while the others are NULL.
func branchesOf(e plan.Expr) (branches []plan.Expr) {
	var args []plan.Expr
	switch e := e.(type) {
	case *plan.Case:
		args = e.Args
	case *plan.Coalesce:
		for _, arg := range e.Args[:len(e.Args)-1] {
			args = append(args, &plan.Not{Arg: &plan.IsNull{Arg: arg}}, arg)
		}
		args = append(args, e.Args[len(e.Args)-1])
	}
	isResult := func(i int) bool { return i%2 == 1 || i == len(args)-1 }
	blank := slices.Clone(args)
	for i := range blank {
		if isResult(i) {
			blank[i] = plan.Null(e.Type())
		}
	}
	for i, result := range args {
		if constant, fixed := result.(*plan.Const); isResult(i) && (!fixed || constant.Value != nil) {
			branch := slices.Clone(blank)
			branch[i] = result
			branches = append(branches, &plan.Case{Args: branch, T: e.Type()})
		}
	}
	return branches
}
