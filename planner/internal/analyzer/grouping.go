package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	groupByClause   = "GROUP BY"
	havingClause    = "HAVING"
	maxGroupingSets = 4096
)

// groupSet is the targets of one grouping set.
type groupSet []*target

// groupingCall is a GROUPING(…) that waits for the keys to be known.
type groupingCall struct {
	column plan.Column
	args   []plan.Expr
	nodes  []*pg.Node
}

// groupBy returns the grouping sets, or nil without GROUP BY.
func (s *scope) groupBy(list *selectList, stmt *pg.SelectStmt) []groupSet {
	if len(stmt.GroupClause) == 0 {
		return nil
	}
	checkTerms(len(stmt.GroupClause), groupByClause)
	defer s.within(groupByClause)()
	sets := []groupSet{nil}
	for _, entry := range stmt.GroupClause {
		var product []groupSet
		choices := s.groupSets(list, entry)
		if len(sets)*len(choices) > maxGroupingSets {
			fail(entry, sqlerr.StatementTooComplex, "too many grouping sets present (maximum %d)", maxGroupingSets)
		}
		for _, set := range sets {
			for _, choice := range choices {
				product = append(product, slices.Concat(set, choice))
			}
		}
		sets = product
	}
	var kept []groupSet
	for _, set := range sets {
		same := func(other groupSet) bool { return set.within(other) && other.within(set) }
		if !stmt.GroupDistinct || !slices.ContainsFunc(kept, same) {
			kept = append(kept, set)
		}
	}
	return kept
}

func (set groupSet) within(other groupSet) bool {
	return !slices.ContainsFunc(set, func(t *target) bool { return !slices.Contains(other, t) })
}

func (s *scope) groupSets(list *selectList, entry *pg.Node) (sets []groupSet) {
	const maxCube = 12
	spec := entry.GetGroupingSet()
	if spec == nil {
		return []groupSet{s.groupTargets(list, entry)}
	}
	if spec.Kind == pg.GroupingSetKind_GROUPING_SET_SETS {
		for _, member := range spec.Content {
			sets = append(sets, s.groupSets(list, member)...)
		}
		return sets
	}
	cube := spec.Kind == pg.GroupingSetKind_GROUPING_SET_CUBE
	if cube && len(spec.Content) > maxCube {
		fail(spec.Location, sqlerr.TooManyColumns, "CUBE is limited to %d elements", maxCube)
	}
	checkCount(len(spec.Content), maxGroupingSets, "ROLLUP", "elements")
	sets = []groupSet{nil}
	for _, member := range spec.Content {
		targets, extended := s.groupTargets(list, member), sets[len(sets)-1:]
		if cube {
			extended = sets
		}
		for _, set := range extended {
			sets = append(sets, slices.Concat(set, targets))
		}
	}
	slices.Reverse(sets)
	return sets
}

func (s *scope) groupTargets(list *selectList, node *pg.Node) (set groupSet) {
	if row := node.GetRowExpr(); row.GetRowFormat() == pg.CoercionForm_COERCE_IMPLICIT_CAST {
		for _, arg := range row.Args {
			set = append(set, s.groupTargets(list, arg)...)
		}
		return set
	}
	t := s.findTarget(list, node, groupByClause)
	switch reads := plan.Reads(t.expr); {
	case s.level.readsAggregate(reads):
		fail(node, sqlerr.GroupingError, "aggregate functions are not allowed in GROUP BY")
	case readsAny(reads, s.level.windows):
		fail(node, sqlerr.WindowingError, "window functions are not allowed in GROUP BY")
	}
	requireOrder(t.expr.Type(), "equality", node)
	return groupSet{t}
}

func readsAny(reads plan.ColumnSet, outputs []plan.Output) bool {
	return slices.ContainsFunc(outputs, func(o plan.Output) bool { return reads[o.ID] })
}

func (l *level) readsAggregate(reads plan.ColumnSet) bool {
	return readsAny(reads, l.aggregates) || slices.ContainsFunc(l.groupings, func(g groupingCall) bool { return reads[g.column.ID] })
}

// grouper rewrites what stands above an Aggregate node to read that node's columns.
type grouper struct {
	*scope
	node *plan.Aggregate
	// input holds the columns below the node, and common the keys that every grouping set has.
	input  map[plan.ColumnID]plan.Column
	common []plan.Expr
}

func (s *scope) aggregate(input plan.Node, sets []groupSet, list *selectList, having plan.Expr) plan.Node {
	g := &grouper{scope: s, node: &plan.Aggregate{}, input: map[plan.ColumnID]plan.Column{}}
	keyOf := g.addKeys(sets)
	input = expandSets(input, s.level.takeSets(g.node.Exprs()))
	for _, c := range input.Columns() {
		g.input[c.ID] = c
	}
	g.node.Input, g.node.Outputs = inheritOrder(input, s.level.aggregates)
	for _, arg := range s.level.directArgs {
		if !plan.SameExpr(g.rewrite(arg), arg) {
			refuse(nil, "a grouped column in the direct arguments of an ordered-set aggregate")
		}
	}
	var zeros []plan.Output // GROUPING over one set
	for _, call := range s.level.groupings {
		if e := g.grouping(call); g.node.Sets != nil {
			g.node.Outputs = append(g.node.Outputs, plan.Output{Column: call.column, Expr: e})
		} else {
			zeros = append(zeros, plan.Output{Column: call.column, Expr: &plan.Const{Value: int64(0), T: e.Type()}})
		}
	}
	for _, t := range list.targets {
		if key, isKey := keyOf[t]; isKey {
			t.expr = key
		} else {
			t.expr = g.rewrite(t.expr)
		}
	}
	for i, window := range s.level.windows {
		s.level.windows[i].Expr = g.rewrite(window.Expr)
	}
	for i, call := range s.level.sets {
		s.level.sets[i].Expr = g.rewrite(call.Expr)
	}
	if having != nil {
		having = g.rewrite(having)
	}
	var node plan.Node = g.node
	if zeros != nil {
		node = &plan.Project{Input: node, Outputs: append(plan.PassThrough(node.Columns()), zeros...)}
	}
	if having == nil {
		return node
	}
	return plan.Where(node, having)
}

func (g *grouper) addKeys(sets []groupSet) map[*target]plan.Expr {
	keyOf := map[*target]plan.Expr{}
	for _, set := range sets {
		ids := []plan.ColumnID{}
		for _, t := range set {
			key := g.key(t.expr)
			if key == nil {
				key = g.addKey(t.name, t.expr)
			} else if keyOf[t] == nil && len(sets) > 1 {
				refuse(nil, "grouping sets over two select list entries with the same expression")
			}
			if keyOf[t] = key; !slices.Contains(ids, key.ID) {
				ids = append(ids, key.ID)
			}
		}
		g.node.Sets = append(g.node.Sets, ids)
	}
	for _, key := range g.node.Keys {
		if !slices.ContainsFunc(g.node.Sets, func(set []plan.ColumnID) bool { return !slices.Contains(set, key.ID) }) {
			g.common = append(g.common, key.Expr)
		}
	}
	if len(sets) == 1 {
		g.node.Sets = nil
	}
	return keyOf
}

func (g *grouper) addKey(name string, e plan.Expr) *plan.ColumnRef {
	key := g.names.Output(name, e)
	g.node.Keys = append(g.node.Keys, key)
	return key.Ref()
}

func (g *grouper) key(e plan.Expr) *plan.ColumnRef {
	for _, key := range g.node.Keys {
		if plan.SameExpr(key.Expr, e) {
			return key.Ref()
		}
	}
	return nil
}

func (g *grouper) grouping(call groupingCall) plan.Expr {
	grouping := &plan.Grouping{}
	for i, arg := range call.args {
		key := g.key(arg)
		if key == nil {
			fail(call.nodes[i], sqlerr.GroupingError, "arguments to GROUPING must be grouping expressions of the associated query level")
		}
		grouping.Keys = append(grouping.Keys, key.ID)
	}
	return grouping
}

func (g *grouper) rewrite(e plan.Expr) plan.Expr {
	switch typed := e.(type) {
	case *plan.Const:
		return e
	case *plan.ColumnRef:
		return g.column(typed, "column %q must appear in the GROUP BY clause or be used in an aggregate function")
	}
	if key := g.key(e); key != nil {
		// PostgreSQL 16 runs the copy apart from the key, on whichever row of the group it has at hand.
		if plan.HasSubquery(e) && !slices.ContainsFunc(g.common, func(key plan.Expr) bool { return plan.SameExpr(key, e) }) {
			refuse(nil, "repeating a subquery that only some grouping sets have as a key")
		}
		return key
	}
	if subquery, ok := e.(*plan.Subquery); ok {
		e = subquery.WithPlan(plan.TransformExprs(subquery.Plan, func(e plan.Expr) plan.Expr {
			if ref, ok := e.(*plan.ColumnRef); ok {
				return g.column(ref, "subquery uses ungrouped column %q from outer query")
			}
			return e
		}))
	}
	return plan.MapOperands(e, g.rewrite)
}

func (g *grouper) column(ref *plan.ColumnRef, complaint string) plan.Expr {
	column, below := g.input[ref.ID]
	if !below {
		return ref
	}
	if key := g.key(ref); key != nil {
		return key
	}
	if !g.followsFromPrimaryKey(ref.ID) {
		raise(nil, sqlerr.New(sqlerr.GroupingError, complaint, g.qualified(column)).At(ref.Position))
	}
	// The primary key decides the value: grouping by it too changes nothing, and any row of the group has it.
	if ref.T.Ordered() && g.node.Sets == nil {
		return g.addKey(column.Name, ref)
	}
	anyValue := g.resolveFunction("any_value", []plan.Expr{ref}, nil)
	return g.collect(&g.node.Outputs, &plan.AggregateCall{Func: anyValue.Func, Args: anyValue.Args, T: ref.T})
}

func (g *grouper) qualified(column plan.Column) string {
	for _, it := range g.items {
		for _, f := range it.fields {
			if ref, ok := f.expr.(*plan.ColumnRef); ok && ref.ID == column.ID && it.name != "" {
				return it.name + "." + f.name
			}
		}
	}
	return column.Name
}

func (g *grouper) followsFromPrimaryKey(id plan.ColumnID) bool {
	for _, scan := range g.level.keyed {
		if primary := scan.Table.Schema().PrimaryKey; plan.SetOf(scan.Cols)[id] && len(primary) > 0 {
			if g.recording != nil {
				g.recording.reliesOnKey(scan)
			}
			return !slices.ContainsFunc(primary, func(ordinal int) bool {
				return !slices.ContainsFunc(g.common, func(key plan.Expr) bool { return plan.SameExpr(key, scan.Cols[ordinal].Ref()) })
			})
		}
	}
	return false
}

// inheritOrder gives the order of a sorted subquery to the aggregates over it, for which PostgreSQL keeps it:
// array_agg(x) FROM (SELECT … ORDER BY y) s.
func inheritOrder(input plan.Node, aggregates []plan.Output) (plan.Node, []plan.Output) {
	sorted, keys := exposeOrder(input)
	outputs := slices.Clone(aggregates)
	for i, o := range outputs {
		call := *o.Expr.(*plan.AggregateCall)
		orderless := call.Func.Role != function.NoRole || call.Func.Spellings[function.DuckDB] != ""
		if keys != nil && !orderless && !call.Distinct && len(call.Order) == 0 {
			call.Order = keys
			input, outputs[i].Expr = sorted, &call
		}
	}
	return input, outputs
}

// exposeOrder returns n with the columns by which its rows are sorted among its own, and that order.
func exposeOrder(n plan.Node) (plan.Node, []plan.SortKey) {
	switch n := n.(type) {
	case *plan.Sort:
		return n, n.Keys
	case *plan.Filter, *plan.Limit:
		input, keys := exposeOrder(n.Children()[0])
		return n.WithChildren([]plan.Node{input}), keys
	case *plan.With:
		body, keys := exposeOrder(n.Body)
		return &plan.With{ID: n.ID, Def: n.Def, Body: body}, keys
	case *plan.Project:
		input, keys := exposeOrder(n.Input)
		exposed, have := &plan.Project{Input: input, Outputs: slices.Clip(n.Outputs)}, plan.SetOf(n.Columns())
		needed := plan.Reads((&plan.Sort{Keys: keys}).Exprs()...)
		for _, o := range plan.PassThrough(input.Columns()) {
			if needed[o.ID] && !have[o.ID] {
				exposed.Outputs = append(exposed.Outputs, o)
			}
		}
		return exposed, keys
	}
	return n, nil
}
