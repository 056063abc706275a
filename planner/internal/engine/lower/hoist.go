package lower

import (
	"slices"
	"sync/atomic"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// The rewrites of this file compute a value in a projection below the node that reads it.

// extend returns n with further columns.
func extend(n plan.Node, outputs ...plan.Output) plan.Node {
	if len(outputs) == 0 {
		return n
	}
	return &plan.Project{Input: n, Outputs: append(plan.PassThrough(n.Columns()), outputs...)}
}

// hoistOperands computes ahead of an aggregate or a window function what lowering would otherwise repeat
// and must not: a subquery, whose source sends its rows once, and a volatile FILTER.
func (l *lowerer) hoistOperands(n plan.Node) plan.Node {
	var filters, values []plan.Output
	hoist := func(into *[]plan.Output, e plan.Expr) plan.Expr {
		i := slices.IndexFunc(*into, func(known plan.Output) bool { return plan.SameExpr(known.Expr, e) })
		if i < 0 || plan.IsVolatile(e) {
			i, *into = len(*into), append(*into, l.names.Output("operand", e))
		}
		return (*into)[i].Ref()
	}
	n = plan.MapExprs(n, func(e plan.Expr) plan.Expr {
		call, ok := e.(*plan.AggregateCall)
		if !ok {
			return e
		}
		filter := call.Filter
		if filter != nil && (plan.HasSubquery(filter) || plan.IsVolatile(filter)) {
			filter = hoist(&filters, filter)
		}
		return plan.MapOperands(call, func(operand plan.Expr) plan.Expr {
			isArgument := slices.Contains(call.Args, operand)
			switch direct := call.Func.Kind == function.OrderedSet || call.Func.Kind == function.Hypothetical; {
			case operand == call.Filter:
				return filter
			case !plan.HasSubquery(operand) || direct && isArgument:
				return operand
			case filter != nil && (isArgument || call.Over == nil):
				operand = &plan.Case{Args: []plan.Expr{filter, operand, plan.Null(operand.Type())}, T: operand.Type()}
			}
			return hoist(&values, operand)
		})
	})
	return plan.MapChildren(n, func(input plan.Node) plan.Node { return extend(extend(input, filters...), values...) })
}

// hoistJoinSubqueries moves each subquery of an outer join's condition to the one side that it reads.
// DuckDB takes none in the condition itself.
func (l *lowerer) hoistJoinSubqueries(n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || join.Kind != plan.LeftJoin && join.Kind != plan.FullJoin || !plan.HasSubquery(join.Cond) {
		return n
	}
	left, right := plan.SetOf(join.Left.Columns()), plan.SetOf(join.Right.Columns())
	var toLeft, toRight []plan.Output
	var hoist func(plan.Expr) plan.Expr
	hoist = func(e plan.Expr) plan.Expr {
		if !plan.HasSubquery(e) || plan.IsVolatile(e) {
			return e
		}
		switch value, reads := l.names.Output("subquery", e), plan.Reads(e); {
		case !reads.Overlaps(right):
			toLeft = append(toLeft, value)
			return value.Ref()
		case !reads.Overlaps(left):
			toRight = append(toRight, value)
			return value.Ref()
		}
		switch e.(type) {
		case *plan.Subquery, *plan.Let: // their operands read columns of their own
			return e
		}
		return plan.MapOperands(e, hoist)
	}
	cond := hoist(join.Cond)
	return &plan.Join{Kind: join.Kind, Left: extend(join.Left, toLeft...), Right: extend(join.Right, toRight...), Cond: cond}
}

// boxCorrelations hands outer values to subqueries and lateral joins inside records, where it matters that
// DuckDB runs those once for each distinct value: to it 0 and -0 are one, and a volatile subquery must run for each row.
func (l *lowerer) boxCorrelations(n plan.Node) plan.Node {
	subqueries := subqueriesOf(n)
	correlated := plan.Reads(subqueries...)
	if len(correlated) == 0 {
		return n
	}
	volatile := slices.ContainsFunc(subqueries, plan.IsVolatile)
	unboxed := map[plan.ColumnID]plan.Expr{}
	n = plan.MapChildren(n, func(input plan.Node) plan.Node {
		if len(unboxed) > 0 { // the right side of a join
			input = plan.Substitute(&plan.Subquery{Plan: input}, unboxed).(*plan.Subquery).Plan
		}
		var boxes []plan.Output
		for _, c := range input.Columns() {
			if correlated[c.ID] && (volatile || isFloat(c.Type)) {
				fields := []plan.Expr{c.Ref()}
				if volatile {
					fields = append(fields, serialNumber())
				}
				box := l.names.Output("boxed", construct.Row(make([]string, len(fields)), fields))
				boxes, unboxed[c.ID] = append(boxes, box), construct.Field(box.Ref(), 0)
			}
		}
		return extend(input, boxes...)
	})
	if len(unboxed) == 0 {
		return n
	}
	return plan.MapExprs(n, func(e plan.Expr) plan.Expr {
		return plan.TransformExpr(e, func(e plan.Expr) plan.Expr {
			if _, ok := e.(*plan.Subquery); ok {
				return plan.Substitute(e, unboxed)
			}
			return e
		})
	})
}

// serialNumber is a value that differs in every row.
func serialNumber() plan.Expr {
	var last atomic.Int64
	next := func(*function.Call, []types.Datum) (types.Datum, error) { return last.Add(1), nil }
	return &plan.Call{Func: &function.Function{Name: "serial number", Volatility: function.Volatile, Eval: next}, T: bigint()}
}

// subqueriesOf returns n's own subqueries, and its right side as one if it is a join.
func subqueriesOf(n plan.Node) (subqueries []plan.Expr) {
	for _, e := range plan.Exprs(n) {
		plan.Contains(e, func(e plan.Expr) bool {
			if _, ok := e.(*plan.Subquery); ok {
				subqueries = append(subqueries, e)
			}
			return false
		})
	}
	if join, ok := n.(*plan.Join); ok {
		subqueries = append(subqueries, &plan.Subquery{Plan: join.Right})
	}
	return subqueries
}
