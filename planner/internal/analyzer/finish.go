package analyzer

import (
	"maps"
	"math"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// finish builds the nodes from the grouped rows to the result: DISTINCT, ORDER BY, LIMIT and the select list.
// As in PostgreSQL, a target that none of those needs is computed last, and a set-returning one after the sort.
func (s *scope) finish(node plan.Node, list *selectList, stmt *pg.SelectStmt) plan.Node {
	early := slices.DeleteFunc(slices.Clone(list.targets), func(t *target) bool {
		sorted := slices.ContainsFunc(list.order, func(key sortTarget) bool { return key.target == t })
		// The local engine computes a subquery by a join, which would undo the sort.
		return !sorted && !slices.Contains(list.distinct, t) && (len(list.order) == 0 || !plan.HasSubquery(t.expr))
	})
	expandEarly := len(list.distinct) > 0 && (!list.distinctOn || len(stmt.SortClause) == 0) ||
		slices.ContainsFunc(early, func(t *target) bool { return s.level.setDepth(t.expr) > 0 }) ||
		slices.ContainsFunc(s.level.sets, func(call setCall) bool { return plan.HasSubquery(call.Expr) })
	if expandEarly {
		node = expandSets(node, s.level.sets)
	}
	node = s.computeOnce(node, early)
	if len(list.distinct) > 0 {
		node = s.removeDuplicates(node, list)
	}
	count, offset := s.limitArgument(stmt.LimitCount, "LIMIT"), s.limitArgument(stmt.LimitOffset, "OFFSET")
	if stmt.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES {
		node, count = s.keepTies(node, list, count, offset, stmt), plan.Null(types.Of(types.Int8))
	}
	if len(list.order) > 0 {
		node = &plan.Sort{Input: node, Keys: list.sortKeys()}
	}
	if !expandEarly {
		node = expandSets(node, s.level.sets)
	}
	if stmt.LimitCount != nil || stmt.LimitOffset != nil {
		node = &plan.Limit{Input: node, Count: count, Offset: offset}
	}
	result := &plan.Project{Input: node}
	for _, t := range list.targets {
		if !t.hidden {
			result.Outputs = append(result.Outputs, s.names.Output(t.name, t.expr))
		}
	}
	return result
}

func (list *selectList) sortKeys() (keys []plan.SortKey) {
	for _, key := range list.order {
		keys = append(keys, plan.SortKey{Expr: key.expr, Direction: key.Direction})
	}
	return keys
}

// computeOnce makes each target a column of node, and leaves the target a reference to it.
func (s *scope) computeOnce(node plan.Node, targets []*target) plan.Node {
	var added []plan.Output
	for _, t := range targets {
		if _, plain := t.expr.(*plan.ColumnRef); !plain {
			output := s.names.Output(t.name, t.expr)
			added, t.expr = append(added, output), output.Ref()
		}
	}
	if len(added) == 0 {
		return node
	}
	return &plan.Project{Input: node, Outputs: append(plan.PassThrough(node.Columns()), added...)}
}

func (s *scope) removeDuplicates(node plan.Node, list *selectList) plan.Node {
	if list.distinctOn {
		over := &plan.WindowSpec{}
		for _, t := range list.distinct {
			over.Partition = append(over.Partition, t.expr)
		}
		over.Order = list.sortKeys()
		return s.keepRanked(node, "row_number", over, plan.Int(1))
	}
	aggregate := &plan.Aggregate{Input: node}
	for _, t := range list.distinct {
		key := s.names.Output(t.name, t.expr)
		aggregate.Keys, t.expr = append(aggregate.Keys, key), key.Ref()
	}
	return aggregate
}

// keepTies keeps the rows up to the last that FETCH … WITH TIES takes.
func (s *scope) keepTies(node plan.Node, list *selectList, count, offset plan.Expr, stmt *pg.SelectStmt) plan.Node {
	if len(s.level.sets) > 0 || plan.IsVolatile(count) || plan.IsVolatile(offset) {
		refuse(stmt.LimitCount, "WITH TIES with a volatile count or a set-returning function")
	}
	// The count's own errors are those of a LIMIT, and a NULL count keeps every row.
	node = &plan.Limit{Input: node, Offset: plan.Null(count.Type()), Count: &plan.Case{
		Args: []plan.Expr{s.operator("<=", count, plan.Int(0), nil), count, plan.Null(count.Type())}, T: count.Type(),
	}}
	skipped := &plan.Coalesce{Args: []plan.Expr{offset, plan.Int(0)}, T: count.Type()}
	last := &plan.Coalesce{Args: []plan.Expr{s.operator("+", count, skipped, nil), plan.Int(math.MaxInt64)}, T: count.Type()}
	return s.keepRanked(node, "rank", &plan.WindowSpec{Order: list.sortKeys()}, last)
}

func dropWidening(e plan.Expr) plan.Expr {
	if call, ok := e.(*plan.Call); ok && call.Func.Role == function.Widen {
		return call.Args[0]
	}
	return e
}

// keepRanked keeps the rows that a ranking function numbers up to last.
func (s *scope) keepRanked(node plan.Node, ranking string, over *plan.WindowSpec, last plan.Expr) plan.Node {
	over.Mode, over.Start.Side, over.End.Side = plan.FrameRange, plan.Preceding, plan.CurrentRow
	ranked := s.resolveFunction(ranking, nil, nil)
	rank := s.names.Output(ranking, &plan.AggregateCall{Func: ranked.Func, T: ranked.T, Over: over})
	return plan.Where(&plan.Window{Input: node, Outputs: []plan.Output{rank}}, s.operator("<=", rank.Ref(), last, nil))
}

func (s *scope) limitArgument(node *pg.Node, clause string) plan.Expr {
	bigint := types.Of(types.Int8)
	if node == nil {
		return plan.Null(bigint)
	}
	return s.constantArgument(node, bigint, clause, clause)
}

// constantArgument binds a value that may not vary with the rows of its own query.
func (s *scope) constantArgument(node *pg.Node, t types.Type, clause, construct string) plan.Expr {
	defer s.within(clause)()
	e := s.argument(s.expr(node), t, construct, node)
	for id := range plan.Reads(e) {
		if s.owners[id] == s.level {
			fail(node, sqlerr.InvalidColumnReference, "argument of %s must not contain variables", construct)
		}
	}
	return e
}

// setCall is a set-returning call in a select list. One that feeds another has the lower depth.
type setCall struct {
	plan.SetCall
	depth int
}

// setDepth returns the greatest depth among the set-returning calls that e reads, or 0.
func (l *level) setDepth(e plan.Expr) (depth int) {
	if len(l.sets) == 0 {
		return 0
	}
	reads := plan.Reads(e)
	for _, call := range l.sets {
		if reads[call.Cols[0].ID] {
			depth = max(depth, call.depth)
		}
	}
	return depth
}

// hoistSet moves a set-returning call to its query's Expand nodes, and returns its value.
func (s *scope) hoistSet(call *plan.Call, at place) plan.Expr {
	l := s.level
	switch {
	case l.clause != "" && l.clause != groupByClause:
		fail(at, sqlerr.FeatureNotSupported, "set-returning functions are not allowed in %s", l.clause)
	case call.T.OID == types.Record && call.T.Fields == nil:
		refuse(at, "a function that returns record without a column definition list")
	}
	for _, known := range l.sets {
		if plan.SameExpr(known.Expr, call) {
			return known.Cols[0].Ref()
		}
	}
	column := s.names.Column(call.Func.Name, call.T)
	l.sets = append(l.sets, setCall{plan.SetCall{Expr: call, Cols: []plan.Column{column}}, l.setDepth(call) + 1})
	return column.Ref()
}

// takeSets removes the set-returning calls that some values read, even through other calls, and returns them.
func (l *level) takeSets(values []plan.Expr) (taken []setCall) {
	for i, call := range slices.Backward(l.sets) {
		if plan.Reads(values...)[call.Cols[0].ID] {
			taken, values, l.sets = append(taken, call), append(values, call.Expr), slices.Delete(l.sets, i, i+1)
		}
	}
	return taken
}

func expandSets(node plan.Node, calls []setCall) plan.Node {
	byDepth := map[int][]plan.SetCall{}
	for _, call := range calls {
		byDepth[call.depth] = append(byDepth[call.depth], call.SetCall)
	}
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		node = &plan.Expand{Input: node, Calls: byDepth[depth]}
	}
	return node
}
