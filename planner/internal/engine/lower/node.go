package lower

import (
	"context"
	"fmt"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// node lowers a plan. The result has the plan's columns, perhaps among others and in another order.
func (l *lowerer) node(n plan.Node) plan.Node {
	l.stopIfCancelled()
	lowered := l.lowerNode(l.boxCorrelations(l.hoistJoinSubqueries(l.hoistOperands(n))))
	for _, c := range lowered.Columns() {
		l.held[c.ID] = c.Type
	}
	return lowered
}

func (l *lowerer) lowerNode(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *Table:
		return n
	case *Feed:
		return l.feed(n)
	case *plan.Values:
		return l.values(n)
	case *plan.Filter:
		input := l.node(n.Input)
		return plan.Where(input, l.condition(n.Cond, false))
	case *plan.Project:
		project := &plan.Project{Input: l.node(n.Input)}
		for _, o := range n.Outputs {
			project.Outputs = append(project.Outputs, output(o.Column, l.expr(o.Expr)))
		}
		return project
	case *plan.Join:
		n = l.plainOuterJoin(n)
		left, right := l.node(n.Left), l.node(n.Right)
		return &plan.Join{Kind: n.Kind, Left: left, Right: right, Cond: l.condition(n.Cond, true)}
	case *plan.Aggregate:
		return l.aggregate(n)
	case *plan.Window:
		return l.window(n)
	case *plan.Expand:
		return l.expand(n)
	case *plan.Sort:
		input := l.node(n.Input)
		return &plan.Sort{Input: input, Keys: l.sortKeys(n.Keys)}
	case *plan.Limit:
		if len(plan.Reads(n.Exprs()...)) > 0 {
			return l.node(l.numberedLimit(n))
		}
		input := l.node(n.Input)
		return &plan.Limit{Input: input, Count: l.limit(n.Count, false), Offset: l.limit(n.Offset, true)}
	case *plan.SetOp:
		return l.setOp(n)
	case *plan.With:
		def := l.positional(n.Def, nil)
		l.ctes[n.ID], l.correlatedCTEs[n.ID] = def.Columns(), l.isCorrelated(n.Def)
		if l.correlatedCTEs[n.ID] {
			checkCorrelatedReaders(n)
		}
		return &plan.With{ID: n.ID, Def: def, Body: l.node(n.Body)}
	case *plan.Recursive:
		return l.recursive(n)
	case *plan.CTERef:
		return &plan.CTERef{ID: n.ID, Cols: retyped(n.Cols, columnTypes(l.ctes[n.ID]))}
	}
	refuse("running a %T in a query", n)
	return nil
}

func output(c plan.Column, lowered plan.Expr) plan.Output {
	c.Type = lowered.Type()
	return plan.Output{Column: c, Expr: lowered}
}

func columnTypes(columns []plan.Column) []types.Type {
	all := make([]types.Type, len(columns))
	for i, c := range columns {
		all[i] = c.Type
	}
	return all
}

func retyped(columns []plan.Column, held []types.Type) []plan.Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Type = held[i]
	}
	return columns
}

// positional lowers a plan to just its columns in their order, held in the given types if there are any.
func (l *lowerer) positional(n plan.Node, held []types.Type) plan.Node {
	return l.holding(l.node(n), n.Columns(), held)
}

// holding selects columns of a lowered plan, held in the given types if there are any.
func (l *lowerer) holding(lowered plan.Node, columns []plan.Column, held []types.Type) plan.Node {
	project := &plan.Project{Input: lowered}
	for i, c := range columns {
		e := l.expr(c.Ref())
		if held != nil {
			e = l.convert(e, held[i])
		}
		project.Outputs = append(project.Outputs, l.names.Output(c.Name, e))
	}
	return project
}

func (l *lowerer) limit(e plan.Expr, offset bool) plan.Expr {
	return l.mapValue(l.expr(e), bigint(), func(d types.Datum) (types.Datum, error) {
		const most = 1 << 61 // DuckDB refuses larger numbers, and no query has so many rows
		return min(d.(int64), most), optimizer.CheckLimit(d.(int64), offset)
	})
}

func (l *lowerer) feed(f *Feed) plan.Node {
	l.Feeds = append(l.Feeds, f)
	return &Table{Name: fmt.Sprintf("%s(%d)", FeedFunction, len(l.Feeds)-1), Cols: f.Cols}
}

func (l *lowerer) values(n *plan.Values) plan.Node {
	const maxWritten = 20
	if len(n.Rows) > maxWritten && standsAlone(n) {
		return l.computedFeed(n.Cols, float64(len(n.Rows)), func(scope eval.Scope) eval.Rows { return scope.Values(n) })
	}
	lowered := &plan.Values{Cols: slices.Clone(n.Cols), Rows: make([][]plan.Expr, len(n.Rows))}
	for i, c := range n.Cols {
		var cells []plan.Expr
		for _, row := range n.Rows {
			cells = append(cells, row[i])
		}
		lowered.Cols[i].Type = l.commonHeldType(cells, c.Type)
		for r, cell := range cells {
			lowered.Rows[r] = append(lowered.Rows[r], l.convert(l.expr(cell), lowered.Cols[i].Type))
		}
	}
	return lowered
}

// standsAlone reports whether Go can compute a node's expressions with no row at hand.
func standsAlone(n plan.Computing) bool {
	return len(plan.Reads(n.Exprs()...)) == 0 && !slices.ContainsFunc(n.Exprs(), plan.HasSubquery)
}

// expand computes each input row's new rows as a list of records, which DuckDB unnests.
// Calls that need no input stream instead, however many rows they give.
func (l *lowerer) expand(n *plan.Expand) plan.Node {
	const assumedRows = 1000
	if optimizer.IsOneRow(n.Input) && standsAlone(n) {
		return l.computedFeed(n.Added(), assumedRows, func(scope eval.Scope) eval.Rows { return scope.CompileExpand(n, nil)(nil) })
	}
	input := l.node(n.Input)
	bodies, columns, args := l.parameterize(n.Exprs())
	calls, record := n.WithExprs(bodies).(*plan.Expand), types.RecordOf()
	for _, c := range n.Added() {
		record.Fields = append(record.Fields, types.Field{Type: c.Type})
	}
	run := kernel.Set(typesOf(args), record, func() func([]types.Datum) eval.Rows { return l.scope.CompileExpand(calls, columns) })
	unnest := native("unnest($1)", record, l.invoke(run, opaque(), true, args...))
	unnest.Func.Volatility = function.Volatile // the writer must neither repeat nor drop it
	row := l.names.Output("row", unnest)
	l.held[row.ID] = record
	fields := &plan.Project{
		Input:   &plan.Project{Input: input, Outputs: append(plan.PassThrough(input.Columns()), row)},
		Outputs: plan.PassThrough(input.Columns()),
	}
	for i, c := range n.Added() {
		fields.Outputs = append(fields.Outputs, output(c, l.expr(construct.Field(row.Ref(), i))))
	}
	return fields
}

// computedFeed is a feed of rows that Go computes.
func (l *lowerer) computedFeed(columns []plan.Column, estimate float64, rows func(eval.Scope) eval.Rows) plan.Node {
	return l.feed(&Feed{Cols: columns, Rows: estimate, Repeatable: true, Read: func(ctx context.Context, emit batch.Emit) error {
		builder := batch.NewBuilder(columnTypes(columns))
		for row, err := range rows(eval.Scope{Context: ctx, Env: l.scope.Env, Effects: l.scope.Effects}) {
			if err == nil {
				err = builder.Append(row)
			}
			if err == nil && builder.Full() {
				err = emit(builder.Finish())
			}
			if err != nil {
				return err
			}
		}
		if builder.Len() == 0 {
			return nil
		}
		return emit(builder.Finish())
	}})
}
