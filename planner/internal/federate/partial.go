package federate

import (
	"maps"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// minShrink is by how much grouping must cut a Remote's rows, to pay for the work at its source.
const minShrink = 2.5

// grouped returns a Remote that gives one row for each combination of the needed columns, with these aggregates.
// It returns nil unless that pays, and no one could tell apart the values that fall into one group.
func (p *planner) grouped(r *Remote, needed plan.ColumnSet, outputs []plan.Output) *Remote {
	aggregate, keys := &plan.Aggregate{Input: r.Plan, Outputs: outputs}, among(r.Cols, needed)
	project := &plan.Project{Input: aggregate}
	for _, c := range keys {
		if !optimizer.EqualMeansSame(c.Type) || !c.Type.Ordered() {
			return nil
		}
		key := p.names.Output(c.Name, c.Ref())
		aggregate.Keys, project.Outputs = append(aggregate.Keys, key), append(project.Outputs, plan.Output{Column: c, Expr: key.Ref()})
	}
	// Without keys there would be a row even for no rows.
	if len(keys) == 0 || p.Try(aggregate)*minShrink > p.Of(r).Rows || optimizer.IsVolatile(r.Plan) {
		return nil
	}
	for _, o := range outputs {
		project.Outputs = append(project.Outputs, plan.Output{Column: o.Column, Expr: o.Ref()})
	}
	remote, _ := p.offer(project)
	return remote
}

// distinctRight has the source drop repeats from the side of a semi or anti join that is only searched.
func (p *planner) distinctRight(n *plan.Join) *plan.Join {
	if right, ok := n.Right.(*Remote); ok && !plan.IsVolatile(n.Cond) {
		if distinct := p.grouped(right, plan.Reads(n.Cond), nil); distinct != nil {
			return n.WithChildren([]plan.Node{n.Left, distinct}).(*plan.Join)
		}
	}
	return n
}

// aggregateEarly has a source compute partial aggregates below the joins that combine its rows with others.
// That is legal since rows that agree in all that the joins, filters and keys read meet the same fate.
// It needs aggregates that can be combined from parts exactly, and that all take the columns of one Remote; or it returns nil.
func (p *planner) aggregateEarly(n *plan.Aggregate) plan.Node {
	flat := n
	if project, ok := n.Input.(*plan.Project); ok && !slices.ContainsFunc(project.Exprs(), unmovable) {
		flat = plan.MapExprs(n, func(e plan.Expr) plan.Expr { return plan.Substitute(e, plan.Definitions(project.Outputs)) }).
			WithChildren([]plan.Node{project.Input}).(*plan.Aggregate)
	}
	if _, whole := flat.Input.(*Remote); whole || n.Sets != nil || slices.ContainsFunc(flat.Exprs(), unmovable) {
		return nil
	}
	s := split{planner: p, final: &plan.Aggregate{}, result: &plan.Project{}, plain: true}
	for _, key := range flat.Keys {
		s.final.Keys = append(s.final.Keys, key)
		s.result.Outputs = append(s.result.Outputs, plan.Output{Column: key.Column, Expr: key.Ref()})
	}
	for _, o := range flat.Outputs {
		value := s.combine(o.Expr.(*plan.AggregateCall))
		if value == nil {
			return nil
		}
		s.result.Outputs = append(s.result.Outputs, plan.Output{Column: o.Column, Expr: value})
	}
	if s.final.Input = s.below(flat.Input, plan.Reads(flat.Exprs()[:len(flat.Keys)]...), false); s.final.Input == nil {
		return nil
	}
	s.result.Input = s.final
	return s.result
}

func unmovable(e plan.Expr) bool {
	return plan.IsVolatile(e) || plan.HasSubquery(e) || optimizer.IsLarge(e)
}

// split is an aggregation in three steps: partial at a source, final above the joins, and the result from that.
type split struct {
	*planner
	partial []plan.Output
	final   *plan.Aggregate
	result  *plan.Project
	// plain says that each aggregate takes a bare column, and so ignores a row that an outer join has padded.
	plain bool
}

// combine adds the steps of one aggregate, and returns its value, or nil if it cannot be computed in parts.
func (s *split) combine(call *plan.AggregateCall) plan.Expr {
	// Rows that no join keeps are aggregated too, so they must not raise errors.
	if call.Distinct || len(call.Order) > 0 || slices.ContainsFunc(call.Operands(), failsOnSomeRow) {
		return nil
	}
	if len(call.Args) == 0 || columnOf(call.Args[0]) == nil {
		s.plain = false
	}
	exact := len(call.Args) == 1 && (optimizer.IsInteger(call.Args[0].Type()) || call.Args[0].Type().OID == types.Numeric)
	switch role := call.Func.Role; {
	case role == function.Count:
		if total := s.asBigint(s.twice(call, "sum", function.Sum)); total != nil {
			return &plan.Coalesce{Args: []plan.Expr{total, plan.Int(0)}, T: call.T}
		}
	case role == function.Min || role == function.Max:
		return s.twice(call, call.Func.Name, role)
	case role == function.Sum && exact && call.T.OID == types.Int8:
		return s.asBigint(s.twice(call, "sum", role))
	case role == function.Sum && exact:
		return s.twice(call, "sum", role)
	}
	return nil
}

// failsOnSomeRow is plan.CanFail, but for the arithmetic of numerics, which have room for any result.
func failsOnSomeRow(e plan.Expr) bool {
	if call, ok := e.(*plan.Call); ok && call.T.OID == types.Numeric && call.Func.Role >= function.Add && call.Func.Role <= function.Negate {
		return slices.ContainsFunc(call.Args, failsOnSomeRow)
	}
	switch e.(type) {
	case *plan.Case, *plan.Coalesce:
		return slices.ContainsFunc(e.Operands(), failsOnSomeRow)
	}
	return plan.CanFail(e)
}

// call returns a built-in aggregate of an argument, or nil if an extension has replaced it.
func (s *split) call(name string, role function.Role, arg plan.Expr) *plan.AggregateCall {
	for _, f := range s.Functions.Functions(name) {
		if f.Role == role && len(f.Args) == 1 && f.Args[0] == arg.Type().OID {
			return &plan.AggregateCall{Func: f, Args: []plan.Expr{arg}, T: types.Of(f.Result)}
		}
	}
	return nil
}

// twice computes call at the source, and returns the named aggregate of those results, or nil.
func (s *split) twice(call *plan.AggregateCall, name string, role function.Role) plan.Expr {
	partial := s.names.Output(call.Func.Name, call)
	again := s.call(name, role, partial.Ref())
	if again == nil {
		return nil
	}
	final := s.names.Output(call.Func.Name, again)
	s.partial, s.final.Outputs = append(s.partial, partial), append(s.final.Outputs, final)
	return final.Ref()
}

func (s *split) asBigint(total plan.Expr) plan.Expr {
	if total == nil {
		return nil
	}
	return &plan.Call{Func: s.Functions.Cast(types.Numeric, types.Int8), Args: []plan.Expr{total}, T: types.Of(types.Int8)}
}

// below returns n with the partial aggregates in one of its Remotes, or nil. needed has the columns that are read above n.
func (s *split) below(n plan.Node, needed plan.ColumnSet, padded bool) plan.Node {
	for _, o := range s.partial {
		if !plan.Reads(o.Expr).Within(plan.SetOf(n.Columns())) {
			return nil
		}
	}
	if padded && !s.plain || slices.ContainsFunc(plan.Exprs(n), plan.IsVolatile) {
		return nil
	}
	needed = maps.Clone(needed)
	maps.Copy(needed, plan.Reads(plan.Exprs(n)...))
	sides := []int{0}
	join, _ := n.(*plan.Join)
	switch n := n.(type) {
	case *Remote:
		if grouped := s.grouped(n, needed, s.partial); grouped != nil {
			return grouped
		}
		return nil
	case *plan.Filter:
	case *plan.Join:
		if n.IsLateral() || n.Kind == plan.FullJoin {
			return nil
		} else if n.Kind != plan.SemiJoin && n.Kind != plan.AntiJoin {
			if sides = []int{0, 1}; s.Of(n.Right).Rows > s.Of(n.Left).Rows {
				sides = []int{1, 0}
			}
		}
	default:
		return nil
	}
	children := slices.Clone(n.Children())
	for _, side := range sides {
		if child := s.below(children[side], needed, padded || side == 1 && join.Kind == plan.LeftJoin); child != nil {
			children[side] = child
			return n.WithChildren(children)
		}
	}
	return nil
}
