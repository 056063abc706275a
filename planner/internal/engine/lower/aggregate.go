package lower

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// aggregator writes DuckDB's aggregates over the rows that one call of the query takes.
type aggregator struct {
	distinct bool
	filter   plan.Expr
	over     *plan.WindowSpec
}

func (a aggregator) call(name string, t types.Type, args ...plan.Expr) *plan.AggregateCall {
	f := &function.Function{Kind: function.Aggregate, Name: name, Spellings: map[string]string{function.DuckDB: name}}
	return &plan.AggregateCall{Func: f, Args: args, T: t, Distinct: a.distinct, Filter: a.filter, Over: a.over}
}

func (a aggregator) window(name string, t types.Type, args ...plan.Expr) plan.Expr {
	call := a.call(name, t, args...)
	call.Func.Kind = function.Window
	return cast(call, t)
}

// countRows is count(*), which DuckDB makes negative for a frame that ends before it starts.
func (a aggregator) countRows() plan.Expr {
	count := a.call("count", bigint())
	if a.over == nil {
		return count
	}
	return native("greatest($1, 0)", bigint(), count)
}

// where returns an aggregator of those rows for which cond also holds.
func (a aggregator) where(cond plan.Expr) aggregator {
	if a.filter != nil {
		cond = plan.And(a.filter, cond)
	}
	a.filter = cond
	return a
}

// arguments computes the values that aggregates read, each once, in a projection below them.
type arguments struct {
	*lowerer
	project *plan.Project
	known   []plan.Output
}

func (l *lowerer) argumentsOver(input plan.Node) *arguments {
	lowered := l.node(input)
	return &arguments{lowerer: l, project: &plan.Project{Input: lowered, Outputs: plan.PassThrough(lowered.Columns())}}
}

// column lowers e into the projection, and returns a reference to it.
func (a *arguments) column(e plan.Expr) plan.Expr {
	if i := slices.IndexFunc(a.known, func(o plan.Output) bool { return plan.SameExpr(o.Expr, e) }); i >= 0 && !plan.IsVolatile(e) {
		return a.known[i].Ref()
	}
	o := a.names.Output("argument", a.expr(e))
	a.project.Outputs, a.held[o.ID] = append(a.project.Outputs, o), o.Type
	a.known = append(a.known, plan.Output{Column: o.Column, Expr: e})
	return o.Ref()
}

// filtered is column for an argument of a call: FILTER keeps rows away from it, as PostgreSQL's does.
func (a *arguments) filtered(e plan.Expr, call *plan.AggregateCall) plan.Expr {
	if call.Filter != nil && optimizer.NeedsGuard(e) {
		e = &plan.Case{Args: []plan.Expr{call.Filter, e, plan.Null(e.Type())}, T: e.Type()}
	}
	a.summing = call.Over == nil && (call.Func.Role == function.Sum || call.Func.Role == function.Avg)
	defer func() { a.summing = false }()
	return a.column(e)
}

func (l *lowerer) aggregate(n *plan.Aggregate) plan.Node {
	defer func(above bool) { l.grouping = above }(l.grouping)
	l.grouping = true
	before := l.orderSeen
	l.orderSeen = slices.ContainsFunc(n.Outputs, seesOrder)
	args := l.argumentsOver(n.Input)
	l.orderSeen = before
	lowered, keyOf := &plan.Aggregate{Input: args.project}, map[plan.ColumnID]plan.ColumnID{}
	for _, key := range n.Keys {
		value := args.column(key.Expr)
		if groupsItself(value.Type()) {
			lowered.Keys, keyOf[key.ID] = append(lowered.Keys, output(key.Column, value)), key.ID
			continue
		}
		// The group is formed by the key, and shows its first value.
		by := l.names.Output(key.Name, l.key(value))
		var shown plan.Expr = aggregator{}.call("first", value.Type(), value)
		if n.Sets != nil {
			shown = native("(CASE WHEN $1 = 0 THEN $2 END)", value.Type(), &plan.Grouping{Keys: []plan.ColumnID{by.ID}}, shown)
		}
		lowered.Keys, lowered.Outputs, keyOf[key.ID] = append(lowered.Keys, by), append(lowered.Outputs, output(key.Column, shown)), by.ID
		l.InOrder = true
	}
	keysOf := func(ids []plan.ColumnID) (keys []plan.ColumnID) {
		for _, id := range ids {
			keys = append(keys, keyOf[id])
		}
		return keys
	}
	emptySets := 0
	for _, set := range n.Sets {
		if lowered.Sets = append(lowered.Sets, keysOf(set)); len(set) == 0 {
			emptySets++
		}
	}
	correlated := l.isCorrelated(n)
	if emptySets > 1 && correlated {
		refuse("more than one empty grouping set in a correlated subquery across sources")
	}
	for _, o := range n.Outputs {
		var value plan.Expr
		if grouping, ok := o.Expr.(*plan.Grouping); ok {
			// In a correlated subquery without rows, DuckDB makes up the row of the empty set from NULLs.
			noKeys := plan.Int(1<<len(grouping.Keys) - 1)
			value = native("CAST(coalesce($1, $2) AS $t)", o.Type, &plan.Grouping{Keys: keysOf(grouping.Keys)}, noKeys)
		} else {
			value = args.aggregateCall(o.Expr.(*plan.AggregateCall), aggregator{})
		}
		lowered.Outputs = append(lowered.Outputs, output(o.Column, value))
	}
	if correlated && (emptySets > 0 || len(n.Keys) == 0 && len(n.Outputs) > 0) {
		return l.keepTotal(lowered)
	}
	return lowered
}

func (a *arguments) aggregateCall(e *plan.AggregateCall, agg aggregator) plan.Expr {
	if e.Filter != nil {
		agg.filter = a.column(e.Filter)
	}
	if value := a.nativeAggregate(e, agg); value != nil {
		return value
	}
	return a.fold(e, agg)
}

// nativeAggregate lowers an aggregate that needs no more than a few values for each group, and returns nil for any other.
func (a *arguments) nativeAggregate(e *plan.AggregateCall, agg aggregator) plan.Expr {
	name, role := e.Func.Spellings[function.DuckDB], e.Func.Role
	switch {
	case len(e.Args) == 0 && name == "count":
		return agg.countRows()
	case usesSums(e):
		return a.fromSums(e, agg)
	case name == "" && role == function.NoRole:
		return nil
	}
	if total := a.sumOfScales(e, agg); total != nil {
		return total
	}
	arg := a.filtered(e.Args[0], e)
	t := arg.Type()
	switch role {
	case function.Sum, function.Avg:
		return a.sum(e, agg, arg)
	case function.Min, function.Max:
		name = map[function.Role]string{function.Min: "min", function.Max: "max"}[role]
		if ordersItself(t) {
			return agg.call(name, t, arg)
		}
		a.InOrder = true
		if t.OID == types.Bpchar {
			return agg.call("arg_"+name, t, arg, a.key(arg))
		}
		return agg.call("arg_"+name, t, arg, a.keyPreferringLast(arg, role == function.Max))
	}
	if agg.distinct = e.Distinct; e.Distinct {
		arg = a.groupKey(arg)
	}
	return cast(agg.call(name, e.T, arg), e.T)
}

// keyPreferringLast returns keys among which the last of several equal values is the extreme one, as in
// PostgreSQL's min and max of all types but char(n): min(1.0, 1.00) is 1.00.
func (l *lowerer) keyPreferringLast(e plan.Expr, rising bool) plan.Expr {
	var seen atomic.Uint64
	codec := e.Type().Codec()
	return l.mapValue(e, types.Of(types.Bytea), func(d types.Datum) (types.Datum, error) {
		n := seen.Add(1)
		if !rising {
			n = ^n
		}
		return binary.BigEndian.AppendUint64(codec.AppendKey(nil, d), n), nil
	})
}

// seesOrder reports whether an aggregate's result shows in which order its rows came.
func seesOrder(o plan.Output) bool {
	call, ok := o.Expr.(*plan.AggregateCall)
	return ok && call.Func.Kind == function.Aggregate && foldsInGo(call) && len(call.Order) == 0 && !call.Distinct
}
