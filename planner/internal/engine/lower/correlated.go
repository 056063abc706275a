package lower

import (
	"maps"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// DuckDB turns each subquery into a join, which runs for every outer row at once. This file rewrites what
// it cannot turn into one, and what would fail for a row that PostgreSQL never shows to the subquery.

// plainOuterJoin rewrites a left join's condition to have neither subqueries nor columns of an enclosing query.
func (l *lowerer) plainOuterJoin(n *plan.Join) *plan.Join {
	switch {
	case n.Kind == plan.FullJoin && plan.HasSubquery(n.Cond):
		refuse("a subquery that reads both sides of a FULL JOIN across sources")
	case n.Kind == plan.FullJoin && len(plan.Outer(n)) > 0:
		refuse("a FULL JOIN across sources that reads columns of an enclosing query")
	case n.Kind != plan.LeftJoin:
		return n
	case plan.HasSubquery(n.Cond):
		return &plan.Join{Kind: n.Kind, Left: n.Left, Right: plan.Where(n.Right, n.Cond), Cond: plan.Bool(true)}
	}
	outer := plan.Outer(n)
	if len(outer) == 0 {
		return n
	}
	// The left side carries the enclosing values. The right gains a column, so that its WHERE is not written into ON.
	left, carried := &plan.Project{Input: n.Left, Outputs: plan.PassThrough(n.Left.Columns())}, map[plan.ColumnID]plan.Expr{}
	for _, id := range slices.Sorted(maps.Keys(plan.Reads(n.Cond))) {
		if outer[id] {
			value := l.names.Output("outer", &plan.ColumnRef{ID: id, T: l.held[id]})
			left.Outputs, carried[id] = append(left.Outputs, value), value.Ref()
		}
	}
	right := &plan.Project{Input: n.Right, Outputs: append(plan.PassThrough(n.Right.Columns()), l.names.Output("", plan.Bool(true)))}
	return &plan.Join{Kind: n.Kind, Left: left, Right: right, Cond: plan.Substitute(n.Cond, carried)}
}

// isCorrelated reports whether a plan reads an enclosing query, even through a WITH query.
func (l *lowerer) isCorrelated(n plan.Node) bool {
	correlated := len(plan.Outer(n)) > 0
	plan.Walk(n, func(n plan.Node) {
		ref, ok := n.(*plan.CTERef)
		correlated = correlated || ok && l.correlatedCTEs[ref.ID]
	})
	return correlated
}

// checkCorrelatedReaders refuses a correlated WITH query that a further correlated subquery reads,
// where DuckDB mistakes one column for another.
func checkCorrelatedReaders(with *plan.With) {
	reads := func(nested plan.Node) plan.Node {
		plan.Walk(nested, func(n plan.Node) {
			if ref, ok := n.(*plan.CTERef); ok && ref.ID == with.ID {
				refuse("a WITH query across sources that reads an enclosing query and is read by another correlated subquery")
			}
		})
		return nested
	}
	ifCorrelated := func(nested plan.Node) plan.Node {
		if len(plan.Outer(nested)) > 0 {
			reads(nested)
		}
		return nested
	}
	plan.Walk(with.Body, func(n plan.Node) {
		plan.MapExprs(n, func(e plan.Expr) plan.Expr { return plan.MapSubqueries(e, ifCorrelated) })
		if join, ok := n.(*plan.Join); ok && (join.IsLateral() || join.Kind == plan.SemiJoin || join.Kind == plan.AntiJoin) {
			reads(join.Right)
		}
	})
}

// keepTotal keeps the row that a lowered, correlated aggregate gives for no input. DuckDB may take a row
// of NULLs to be as good as none, unless the aggregate has a count. The filter only keeps that count in the SQL.
func (l *lowerer) keepTotal(n *plan.Aggregate) plan.Node {
	count := l.names.Output("count", aggregator{}.call("count", bigint()))
	counted := &plan.Aggregate{Input: n.Input, Keys: n.Keys, Outputs: append(slices.Clip(n.Outputs), count), Sets: n.Sets}
	return plan.Where(counted, native("(coalesce($1, 0) >= 0)", boolean(), count.Ref()))
}

// numberedLimit computes a limit that depends on an enclosing query, by numbering the rows.
func (l *lowerer) numberedLimit(n *plan.Limit) plan.Node {
	input, over := n.Input, wholeWindow()
	if sorted, ok := input.(*plan.Sort); ok {
		input, over.Order = sorted.Input, sorted.Keys
	} else {
		plan.Walk(input, func(n plan.Node) {
			if _, sorted := n.(*plan.Sort); sorted {
				refuse("a correlated LIMIT apart from its ORDER BY")
			}
		})
	}
	number := l.names.Output("number", windowCall("row_number", bigint(), over))
	within := &function.Function{Name: "within limit", Eval: func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		count, limited := args[1].(int64)
		offset, _ := args[2].(int64)
		if err := optimizer.CheckLimit(offset, true); err != nil {
			return nil, err
		}
		past := args[0].(int64) - offset
		return past > 0 && (!limited || past <= count), optimizer.CheckLimit(count, false)
	}}
	kept := plan.Where(&plan.Window{Input: input, Outputs: []plan.Output{number}},
		&plan.Call{Func: within, Args: []plan.Expr{number.Ref(), n.Count, n.Offset}, T: boolean()})
	return &plan.Sort{Input: kept, Keys: []plan.SortKey{{Expr: number.Ref()}}}
}

// lazySubqueries keeps the subqueries of a conditional from failing in the rows that skip them.
func (l *lowerer) lazySubqueries(e plan.Expr) plan.Expr {
	switch e.(type) {
	case *plan.Case, *plan.Coalesce, *plan.Logic:
	default:
		return e
	}
	operands := slices.Clone(e.Operands())
	for i, operand := range operands {
		if i == 0 || !plan.HasSubquery(operand) {
			continue
		}
		if guard := reaches(e, i); !plan.HasSubquery(guard) && !plan.IsVolatile(guard) {
			operand = plan.MapSubqueries(operand, func(sub plan.Node) plan.Node { return guardOuterValues(sub, guard) })
		}
		operands[i] = l.deferRowCounts(operand)
	}
	return e.WithOperands(operands)
}

// reaches returns a condition that is true where a conditional computes its operand i.
func reaches(e plan.Expr, i int) plan.Expr {
	before := e.Operands()[:i]
	switch e := e.(type) {
	case *plan.Coalesce:
		return &plan.IsNull{Arg: &plan.Coalesce{Args: before, T: e.T}}
	case *plan.Logic:
		decided := e.WithOperands(before)
		if !e.Or {
			decided = &plan.Not{Arg: decided}
		}
		return &plan.Case{Args: []plan.Expr{decided, plan.Bool(false), plan.Bool(true)}, T: boolean()}
	}
	var arms []plan.Expr
	for cond := 0; cond < i; cond += 2 {
		arms = append(arms, before[cond], plan.Bool(cond+1 == i))
	}
	return &plan.Case{Args: append(arms, plan.Bool(i%2 == 0)), T: boolean()}
}

// guardOuterValues makes the enclosing values that a subquery divides by, or otherwise may fail on, NULL unless guard holds.
func guardOuterValues(sub plan.Node, guard plan.Expr) plan.Node {
	outer := plan.Outer(sub)
	var guarded func(plan.Expr) plan.Expr
	guarded = func(e plan.Expr) plan.Expr {
		if ref, ok := e.(*plan.ColumnRef); ok && outer[ref.ID] {
			return &plan.Case{Args: []plan.Expr{guard, ref, plan.Null(ref.T)}, T: ref.T}
		}
		return plan.MapOperands(e, guarded)
	}
	return plan.Transform(sub, func(n plan.Node) plan.Node {
		return plan.MapExprs(n, func(e plan.Expr) plan.Expr {
			if optimizer.NeedsGuard(e) {
				return guarded(e)
			}
			return e
		})
	})
}

// deferRowCounts makes a scalar subquery's error for a second row wait until its value is read.
func (l *lowerer) deferRowCounts(e plan.Expr) plan.Expr {
	return plan.TransformExpr(e, func(e plan.Expr) plan.Expr {
		sub, ok := e.(*plan.Subquery)
		if !ok || sub.Kind != plan.ScalarSubquery || atMostOneRow(sub.Plan) {
			return e
		}
		counted := types.RecordOf(types.Field{Type: sub.Type()}, types.Field{Type: bigint()})
		first := l.names.Output("first", &plan.AggregateCall{
			Func: &function.Function{Kind: function.Aggregate, Name: "first and count", Fold: firstAndCount},
			Args: []plan.Expr{sub.Plan.Columns()[0].Ref()}, T: counted,
		})
		rows := &plan.Limit{Input: sub.Plan, Count: plan.Int(2), Offset: plan.Null(bigint())}
		value := &plan.Subquery{Plan: &plan.Aggregate{Input: rows, Outputs: []plan.Output{first}}}
		return &plan.Call{Func: &function.Function{Name: "only row", Eval: function.Of1(onlyRow)}, Args: []plan.Expr{value}, T: sub.Type()}
	})
}

func firstAndCount(_ *function.Call, rows [][]types.Datum) (types.Datum, error) {
	if len(rows) == 0 {
		return types.Row{nil, int64(0)}, nil
	}
	return types.Row{rows[0][0], int64(len(rows))}, nil
}

func onlyRow(counted types.Row) (types.Datum, error) {
	if counted[1].(int64) > 1 {
		return nil, TooManyRows()
	}
	return counted[0], nil
}

// TooManyRows is the error of a scalar subquery with a second row.
func TooManyRows() error {
	return sqlerr.New(sqlerr.CardinalityViolation, "more than one row returned by a subquery used as an expression")
}

func atMostOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project, *plan.Filter, *plan.Sort:
		return atMostOneRow(n.Children()[0])
	case *plan.Aggregate:
		return len(n.Keys) == 0 && n.Sets == nil
	case *plan.Limit:
		return plan.SameExpr(n.Count, plan.Int(1))
	case *plan.Values:
		return len(n.Rows) <= 1
	}
	return false
}
