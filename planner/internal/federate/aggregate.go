package federate

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// placeAggregate places an aggregate that no source takes as it is. One may take it in parts, or a part of it.
func (p *planner) placeAggregate(n *plan.Aggregate) plan.Node {
	parts, results := p.splitAverages(n)
	if len(parts.Outputs) > len(n.Outputs) {
		if remote, _ := p.offer(parts); remote != nil { // it cannot divide as PostgreSQL does
			return &plan.Project{Input: remote, Outputs: results}
		}
	}
	if branches, sums := p.splitScales(parts); len(branches.Outputs) > len(parts.Outputs) {
		if remote, _ := p.offer(branches); remote != nil {
			return &plan.Project{Input: &plan.Project{Input: remote, Outputs: sums}, Outputs: results}
		}
	}
	placed := plan.MapInputs(n, p.place)
	if early := p.aggregateEarly(parts.WithChildren(placed.Children()).(*plan.Aggregate)); early != nil {
		return &plan.Project{Input: early, Outputs: results}
	}
	return placed
}

// splitAverages returns an aggregate with sums and counts for averages, and how its results give the original's.
// That is how PostgreSQL averages exact numbers.
func (p *planner) splitAverages(n *plan.Aggregate) (*plan.Aggregate, []plan.Output) {
	parts := &plan.Aggregate{Input: n.Input, Keys: n.Keys, Sets: n.Sets}
	results := plan.PassThrough(n.Columns())
	for i, o := range n.Outputs {
		average, ok := o.Expr.(*plan.AggregateCall)
		if !ok || average.Func.Role != function.Avg || average.T.OID != types.Numeric || plan.IsVolatile(average) {
			parts.Outputs = append(parts.Outputs, o)
			continue
		}
		part := func(name string, arg types.OID) plan.Expr {
			call := *average
			call.Func = overload(p.Functions.Functions(name), arg)
			call.T = types.Of(call.Func.Result)
			output := p.names.Output(name, &call)
			if parts.Outputs = append(parts.Outputs, output); call.T.OID == types.Numeric {
				return output.Ref()
			}
			return &plan.Call{Func: p.Functions.Cast(call.T.OID, types.Numeric), Args: []plan.Expr{output.Ref()}, T: average.T}
		}
		results[len(n.Keys)+i].Expr = &plan.Call{
			Func: overload(p.Functions.Operators("/"), types.Numeric, types.Numeric),
			Args: []plan.Expr{part("sum", average.Func.Args[0]), part("count", types.Any)}, T: average.T,
		}
	}
	return parts, results
}

// overload picks the built-in function with these arguments.
func overload(among []*function.Function, args ...types.OID) *function.Function {
	return among[slices.IndexFunc(among, func(f *function.Function) bool { return slices.Equal(f.Args, args) })]
}
