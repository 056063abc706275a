package lower

import (
	"slices"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (l *lowerer) setOp(n *plan.SetOp) plan.Node {
	inputs, held := make([]plan.Node, len(n.Inputs)), make([][]types.Type, len(n.Cols))
	for i, input := range n.Inputs {
		inputs[i] = l.node(input)
		for j, c := range input.Columns() {
			held[j] = append(held[j], l.held[c.ID])
		}
	}
	shared := make([]types.Type, len(n.Cols))
	for j, c := range n.Cols {
		shared[j] = sharedType(held[j], c.Type)
	}
	for i, input := range n.Inputs {
		inputs[i] = l.holding(inputs[i], input.Columns(), shared)
	}
	lowered := &plan.SetOp{Kind: n.Kind, All: n.All, Inputs: inputs, Cols: retyped(n.Cols, shared)}
	if n.Kind == plan.Union && n.All && l.orderSeen {
		return l.inTurn(lowered)
	}
	// For INTERSECT ALL and EXCEPT ALL, DuckDB sorts by the columns themselves: see sortKey.
	byKeys := slices.ContainsFunc(shared, needsGroupKey) || n.All && slices.ContainsFunc(shared, isFloat)
	if n.Kind == plan.Union && n.All || !byKeys {
		return lowered
	}
	return l.setOpByKeys(lowered)
}

// inTurn returns the rows of a lowered UNION ALL input by input, as PostgreSQL does and DuckDB need not.
func (l *lowerer) inTurn(n *plan.SetOp) plan.Node {
	turn, row := l.names.Column("turn", bigint()), l.names.Column("row", bigint())
	all := &plan.SetOp{Kind: plan.Union, All: true, Cols: append(slices.Clip(n.Cols), turn, row)}
	for i, input := range n.Inputs {
		all.Inputs = append(all.Inputs, &plan.Window{Input: input, Outputs: []plan.Output{
			l.names.Output("turn", plan.Int(int64(i))),
			l.names.Output("row", aggregator{over: wholeWindow()}.window("row_number", bigint())),
		}})
	}
	return &plan.Sort{Input: all, Keys: []plan.SortKey{{Expr: turn.Ref()}, {Expr: row.Ref()}}}
}

func needsGroupKey(t types.Type) bool { return !groupsItself(t) }

// setOpByKeys computes a lowered set operation over values that DuckDB cannot compare itself.
// It numbers the equal rows of the first input, and counts those of the second.
func (l *lowerer) setOpByKeys(n *plan.SetOp) plan.Node {
	second := l.names.Column("second", boolean())
	all := &plan.SetOp{Kind: plan.Union, All: true, Cols: append(slices.Clip(n.Cols), second)}
	for i, input := range n.Inputs {
		tag := l.names.Output("second", plan.Bool(i > 0 && n.Kind != plan.Union))
		all.Inputs = append(all.Inputs, &plan.Project{Input: input, Outputs: append(plan.PassThrough(input.Columns()), tag)})
	}
	keys := l.partitionKeys(n.Cols)
	number := l.names.Output("number", aggregator{over: wholeWindow(append(slices.Clip(keys), second.Ref())...)}.window("row_number", bigint()))
	others := l.names.Output("others", aggregator{over: wholeWindow(keys...), filter: second.Ref()}.call("count", bigint()))
	kept := map[plan.SetOpKind]map[bool]string{
		plan.Union:     {false: "$1 = 1"},
		plan.Intersect: {false: "$1 = 1 AND $2 > 0", true: "$1 <= $2"},
		plan.Except:    {false: "$1 = 1 AND $2 = 0", true: "$1 > $2"},
	}[n.Kind][n.All]
	l.InOrder = true
	return plan.Where(&plan.Window{Input: all, Outputs: []plan.Output{number, others}},
		native("(NOT $3 AND "+kept+")", boolean(), number.Ref(), others.Ref(), second.Ref()))
}

func (l *lowerer) recursive(n *plan.Recursive) plan.Node {
	held := columnTypes(n.Cols)
	l.ctes[n.ID] = n.Cols
	lowered := n.WithChildren([]plan.Node{l.positional(n.Anchor, held), l.positional(n.Step, held)})
	if n.All || !slices.ContainsFunc(held, needsGroupKey) {
		return lowered
	}
	// DuckDB drops a row that has the same bytes as an earlier one. That is right unless two rows that it kept are equal.
	keys := l.partitionKeys(n.Cols)
	copies := l.names.Output("copies", aggregator{over: wholeWindow(keys...)}.call("count", bigint()))
	alone := l.mapValue(copies.Ref(), boolean(), func(d types.Datum) (types.Datum, error) {
		if d != int64(1) {
			return nil, sqlerr.Unsupported("a recursive UNION of values that are equal but print differently")
		}
		return true, nil
	})
	return plan.Where(&plan.Window{Input: lowered, Outputs: []plan.Output{copies}}, alone)
}

// partitionKeys returns what a window is partitioned by to bring together the rows that are equal in lowered columns.
func (l *lowerer) partitionKeys(columns []plan.Column) (keys []plan.Expr) {
	for _, c := range columns {
		if isFloat(c.Type) {
			keys = append(keys, l.sortKey(c.Ref()))
		} else {
			keys = append(keys, l.groupKey(c.Ref()))
		}
	}
	return keys
}

// wholeWindow is a window whose frame is the whole partition.
func wholeWindow(partition ...plan.Expr) *plan.WindowSpec {
	return &plan.WindowSpec{
		Partition: partition, Mode: plan.FrameRows,
		Start: plan.FrameBound{Side: plan.Preceding}, End: plan.FrameBound{Side: plan.Following},
	}
}
