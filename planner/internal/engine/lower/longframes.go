package lower

import (
	"math"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// An aggregate that Go folds is given each row's whole frame. For frames as long as the partition that would take
// quadratic time, so the two usual kinds are computed another way.

// withoutLongFrames rewrites one such call of n, and returns nil if there is none.
func (l *lowerer) withoutLongFrames(n *plan.Window) plan.Node {
	for i, o := range n.Outputs {
		call, others := o.Expr.(*plan.AggregateCall), slices.Delete(slices.Clone(n.Outputs), i, i+1)
		over, role := call.Over, call.Func.Role
		switch {
		case !foldsInGo(call):
		case wholePartition(over):
			return l.joinedToGroups(n.Input, others, o)
		case (role == function.Sum || role == function.Avg) && call.T.OID != types.Interval && over.Exclude == "" &&
			over.Start == plan.FrameBound{Side: plan.Preceding} && over.End.Side == plan.CurrentRow &&
			len(plan.Outer(n)) == 0: // DuckDB keeps no order within a correlated subquery
			return l.runningSum(n.Input, others, o)
		}
	}
	return nil
}

// foldsInGo reports whether fold would compute a call over a window.
func foldsInGo(call *plan.AggregateCall) bool {
	switch f := call.Func; f.Role {
	case function.Sum, function.Avg:
		return call.Args[0].Type().OID != types.Numeric && !optimizer.IsInteger(call.Args[0].Type())
	case function.NoRole:
		return f.Spellings[function.DuckDB] == "" && !usesSums(call)
	}
	return false
}

func wholePartition(spec *plan.WindowSpec) bool {
	open := func(b plan.FrameBound) bool {
		return b.Offset == nil && (b.Side != plan.CurrentRow || spec.Mode != plan.FrameRows && len(spec.Order) == 0)
	}
	return open(spec.Start) && open(spec.End) && spec.Exclude == ""
}

// joinedToGroups computes an aggregate of whole partitions once for each, and joins it to their rows.
func (l *lowerer) joinedToGroups(input plan.Node, others []plan.Output, o plan.Output) plan.Node {
	call := *o.Expr.(*plan.AggregateCall)
	keyed := &plan.Project{Input: input, Outputs: plan.PassThrough(input.Columns())}
	var keys []plan.Column
	for _, e := range call.Over.Partition {
		key := l.names.Output("key", e)
		keyed.Outputs, keys = append(keyed.Outputs, key), append(keys, key.Column)
	}
	// The binder numbers its WITH queries upward from 1.
	id := -plan.CTEID(o.ID)
	again, renamed := &plan.CTERef{ID: id}, map[plan.ColumnID]plan.Expr{}
	for _, c := range keyed.Columns() {
		column := l.names.Column(c.Name, c.Type)
		again.Cols, renamed[c.ID] = append(again.Cols, column), column.Ref()
	}
	call.Order, call.Over = call.Over.Order, nil
	groups := &plan.Aggregate{Input: again, Outputs: []plan.Output{{Column: o.Column, Expr: plan.Substitute(&call, renamed)}}}
	var same []plan.Expr
	for _, key := range keys {
		group := l.names.Output("key", renamed[key.ID])
		// Both sides have one type, so this is compared by keys, and needs no Go code.
		equal := &plan.Call{Func: &function.Function{}, Args: []plan.Expr{key.Ref(), group.Ref()}, T: boolean()}
		groups.Keys, same = append(groups.Keys, group), append(same, construct.Same(equal))
	}
	var body plan.Node = &plan.Join{Left: &plan.CTERef{ID: id, Cols: keyed.Columns()}, Right: groups, Cond: plan.And(same...)}
	if len(others) > 0 {
		body = &plan.Window{Input: body, Outputs: others}
	}
	return &plan.With{ID: id, Def: keyed, Body: body}
}

// runningSum adds floats from a partition's first row on, in one pass over the sorted rows.
// Under RANGE or GROUPS, each row then takes the value of its last peer.
func (l *lowerer) runningSum(input plan.Node, others []plan.Output, o plan.Output) plan.Node {
	call := o.Expr.(*plan.AggregateCall)
	over, value := call.Over, call.Args[0]
	if call.Filter != nil {
		value = &plan.Case{Args: []plan.Expr{call.Filter, value, plan.Null(value.Type())}, T: value.Type()}
	}
	number := l.names.Output("number", windowCall("row_number", bigint(), over))
	sorted, peers := &plan.Sort{Input: &plan.Window{Input: input, Outputs: append(others, number)}}, slices.Clone(over.Partition)
	for _, e := range append(slices.Clip(over.Partition), number.Ref()) {
		sorted.Keys = append(sorted.Keys, plan.SortKey{Expr: e})
	}
	adder := &function.Function{Name: "running sum", Volatility: function.Volatile, Eval: addInOrder(call.Func.Role == function.Avg)}
	running := plan.Output{Column: o.Column, Expr: &plan.Call{Func: adder, Args: []plan.Expr{number.Ref(), value}, T: o.Type}}
	if over.Mode != plan.FrameRows {
		running.Column = l.names.Column("running", o.Type)
	}
	// The limit drops nothing, but keeps DuckDB from moving a filter below the sum.
	summed := &plan.Limit{
		Input: &plan.Project{Input: sorted, Outputs: append(plan.PassThrough(sorted.Columns()), running)},
		Count: plan.Int(math.MaxInt64), Offset: plan.Null(bigint()),
	}
	if over.Mode == plan.FrameRows {
		return summed
	}
	for _, key := range over.Order {
		peers = append(peers, key.Expr)
	}
	amongPeers := wholeWindow(peers...)
	amongPeers.Order = []plan.SortKey{{Expr: number.Ref()}}
	last := windowCall("last_value", o.Type, amongPeers, running.Ref())
	return &plan.Window{Input: summed, Outputs: []plan.Output{{Column: o.Column, Expr: last}}}
}

func windowCall(name string, t types.Type, over *plan.WindowSpec, args ...plan.Expr) plan.Expr {
	call := aggregator{over: over}.call(name, t, args...)
	call.Func.Kind, call.Func.Args = function.Window, slices.Repeat([]types.OID{types.AnyElement}, len(args))
	return call
}

// addInOrder returns a function of a row's number within its partition and its value, which remembers the rows before.
func addInOrder(average bool) function.Eval {
	type state struct {
		row, count int64
		sum        float64
	}
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		if args[0] == int64(1) {
			c.Cache = &state{}
		}
		s, _ := c.Cache.(*state)
		if s == nil || args[0] != s.row+1 {
			return nil, sqlerr.New(sqlerr.InternalError, "the rows of a running sum arrived out of order")
		}
		s.row++
		if x, ok := args[1].(float64); ok {
			before := s.sum
			if s.sum += x; s.count == 0 && !average {
				s.sum = x // -0 stays itself
			}
			if c.Result.OID == types.Float4 {
				s.sum = float64(float32(s.sum))
			}
			if s.count++; math.IsInf(s.sum, 0) && !math.IsInf(before, 0) && !math.IsInf(x, 0) {
				return nil, floatOverflow()
			}
		}
		switch {
		case s.count == 0:
			return nil, nil
		case average:
			return s.sum / float64(s.count), nil
		}
		return s.sum, nil
	}
}
