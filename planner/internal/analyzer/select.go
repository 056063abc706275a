package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// target is an entry of the select list, or a hidden one that another clause added.
type target struct {
	field
	hidden bool
}

type sortTarget struct {
	*target
	function.Direction
}

// selectList is the targets, and the clauses that refer to them.
type selectList struct {
	targets []*target
	order   []sortTarget
	// distinct are the targets of DISTINCT or DISTINCT ON.
	distinct   []*target
	distinctOn bool
}

func (s *scope) selectQuery(stmt *pg.SelectStmt) plan.Node {
	node := s.from(stmt.FromClause)
	s.declareWindows(stmt.WindowClause)
	list := s.selectList(stmt.TargetList)
	for _, f := range s.level.carried {
		list.targets = append(list.targets, &target{field: f})
	}
	if stmt.WhereClause != nil {
		node = plan.Where(node, s.predicate(stmt.WhereClause, "WHERE", "WHERE"))
	}
	var having plan.Expr
	if stmt.HavingClause != nil {
		having = s.predicate(stmt.HavingClause, havingClause, "HAVING")
	}
	list.order = s.orderBy(list, stmt.SortClause)
	groups := s.groupBy(list, stmt)
	s.distinct(list, stmt)
	if groups != nil || having != nil || len(s.level.aggregates)+len(s.level.groupings) > 0 {
		node = s.aggregate(node, groups, list, having)
	}
	if len(s.level.windows) > 0 {
		node = &plan.Window{Input: node, Outputs: s.level.windows}
	}
	return s.finish(node, list, stmt)
}

func (s *scope) selectList(entries []*pg.Node) *selectList {
	list := &selectList{}
	for _, entry := range entries {
		res := entry.GetResTarget()
		fields, star := s.expandStar(res.Val)
		if !star {
			fields = []field{{name: res.Name, expr: s.expr(res.Val)}}
			if res.Name == "" {
				fields[0].name = resultName(res.Val, fields[0].expr)
			}
		}
		s.transcribeTargets(entry, fields)
		for _, f := range fields {
			list.targets = append(list.targets, &target{field: f})
		}
		checkTargets(len(list.targets))
	}
	return list
}

// findTarget resolves an entry of ORDER BY, GROUP BY or DISTINCT ON: an output name, a position or an expression.
func (s *scope) findTarget(list *selectList, node *pg.Node, clause string) *target {
	found := s.targetByNameOrNumber(list, node, clause)
	if found == nil {
		e := s.expr(node)
		i := slices.IndexFunc(list.targets, func(t *target) bool { return plan.SameExpr(t.expr, e) })
		if i < 0 {
			i, list.targets = len(list.targets), append(list.targets, &target{field: field{expr: e}, hidden: true})
			checkTargets(len(list.targets))
		}
		found = list.targets[i]
	}
	if s.transcript != nil {
		s.transcript.Keys[node] = found.expr
	}
	found.expr = s.known(found.expr)
	return found
}

func (s *scope) targetByNameOrNumber(list *selectList, node *pg.Node, clause string) (found *target) {
	if literal := node.GetAConst(); literal != nil {
		if literal.GetIval() == nil {
			fail(node, sqlerr.SyntaxError, "non-integer constant in %s", clause)
		}
		n := int(literal.GetIval().Ival)
		if n < 1 || n > len(list.targets) || list.targets[n-1].hidden {
			fail(node, sqlerr.InvalidColumnReference, "%s position %d is not in select list", clause, n)
		}
		return list.targets[n-1]
	}
	ref := node.GetColumnRef()
	if len(ref.GetFields()) != 1 {
		return nil
	}
	name := words(ref.Fields)[0]
	if clause == groupByClause && findField(showingColumns(s.items), name, ref.Location) != nil {
		return nil // in GROUP BY an input column wins over an output name
	}
	for _, t := range list.targets {
		if t.name == name && found == nil {
			found = t
		} else if t.name == name && !plan.SameExpr(found.expr, t.expr) {
			fail(node, sqlerr.AmbiguousColumn, "%s %q is ambiguous", clause, name)
		}
	}
	return found
}

func (s *scope) orderBy(list *selectList, entries []*pg.Node) (order []sortTarget) {
	checkTerms(len(entries), "ORDER BY")
	for _, entry := range entries {
		by := entry.GetSortBy()
		t := s.findTarget(list, by.Node, "ORDER BY")
		order = append(order, sortTarget{t, direction(by, t.expr.Type())})
	}
	return order
}

// sortKeys binds an ORDER BY that takes only expressions, as in an aggregate or a window.
func (s *scope) sortKeys(entries []*pg.Node) (keys []plan.SortKey) {
	checkTargets(len(entries))
	for _, entry := range entries {
		by := entry.GetSortBy()
		e := s.known(s.expr(by.Node))
		keys = append(keys, plan.SortKey{Expr: e, Direction: direction(by, e.Type())})
	}
	return keys
}

func direction(by *pg.SortBy, t types.Type) function.Direction {
	requireOrder(t, "ordering", by.Node)
	descending := by.SortbyDir == pg.SortByDir_SORTBY_DESC
	if by.SortbyDir == pg.SortByDir_SORTBY_USING {
		op, _ := builtinName(words(by.UseOp))
		if t.Collatable() && !t.IsArray() && (op == "~<~" || op == "~>~") {
			op = op[1:2] // these compare bytes too
		}
		if descending = op == ">"; !descending && op != "<" {
			refuse(by.Location, "ORDER BY … USING %s", op)
		}
	}
	nullsFirst := by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST || descending && by.SortbyNulls != pg.SortByNulls_SORTBY_NULLS_LAST
	return function.Direction{Descending: descending, NullsFirst: nullsFirst}
}

func requireOrder(t types.Type, operator string, at place) {
	if !t.Ordered() {
		fail(at, sqlerr.UndefinedFunction, "could not identify an %s operator for type %s", operator, t.OID)
	}
}

func (s *scope) distinct(list *selectList, stmt *pg.SelectStmt) {
	if len(stmt.DistinctClause) == 0 {
		return
	}
	if list.distinctOn = stmt.DistinctClause[0].GetNode() != nil; !list.distinctOn {
		for i, key := range list.order {
			if key.hidden {
				fail(stmt.SortClause[i], sqlerr.InvalidColumnReference, "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
			}
		}
		for i, t := range list.targets {
			if !t.hidden {
				t.expr, list.distinct = s.known(t.expr), append(list.distinct, t)
				requireOrder(t.expr.Type(), "equality", targetPlace(stmt, i))
			}
		}
		return
	}
	for _, node := range stmt.DistinctClause {
		t := s.findTarget(list, node, "DISTINCT ON")
		requireOrder(t.expr.Type(), "equality", node)
		list.distinct = append(list.distinct, t)
	}
	// The DISTINCT ON targets must lead the order, and those that ORDER BY leaves out are sorted too.
	leading := slices.IndexFunc(list.order, func(key sortTarget) bool { return !slices.Contains(list.distinct, key.target) })
	for i, t := range list.distinct {
		at := slices.IndexFunc(list.order, func(key sortTarget) bool { return key.target == t })
		if leading >= 0 && (at < 0 || at > leading) {
			fail(stmt.DistinctClause[i], sqlerr.InvalidColumnReference, "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
		}
		if at < 0 {
			list.order = append(list.order, sortTarget{target: t})
		}
	}
}
