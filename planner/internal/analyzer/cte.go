package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// cte is a common table expression in scope. next is the one declared before it.
type cte struct {
	name    string
	id      plan.CTEID
	columns []plan.Column
	// unavailable is why it cannot be read just now.
	unavailable *sqlerr.Error
	uses        int
	// level is the query that declares it, or, while recursing, its own UNION.
	level     *level
	recursing bool
	// added counts the last columns, of SEARCH and CYCLE, which * shows only at that level.
	added int
	next  *cte
}

func (s *scope) findCTE(name []string) *cte {
	for c := s.ctes; c != nil && len(name) == 1; c = c.next {
		if c.name == name[0] {
			return c
		}
	}
	return nil
}

func (s *scope) cteRelation(c *cte, v *pg.RangeVar) relation {
	if c.unavailable != nil {
		raise(v.Location, c.unavailable)
	}
	c.uses++
	r := s.relationOf(&plan.CTERef{ID: c.id, Cols: s.freshColumns(c.columns)}, v.Relname, v.Alias)
	added := r.own().fields[len(c.columns)-c.added:]
	if c.recursing && c.added > 0 {
		if s.outer.level != c.level {
			refuse(v.Location, "with SEARCH or CYCLE, a recursive reference below the top of the recursive term")
		}
		s.level.carried = slices.Clone(added)
	}
	for i := range added {
		added[i].unlisted = s.level != c.level
	}
	return r
}

func (s *scope) freshColumns(like []plan.Column) []plan.Column {
	columns := make([]plan.Column, len(like))
	for i, c := range like {
		columns[i] = s.names.Column(c.Name, c.Type)
	}
	return columns
}

// with binds a WITH clause into s, and returns what puts the definitions around the query.
func (s *scope) with(clause *pg.WithClause) func(plan.Node) plan.Node {
	var names []string
	for _, node := range clause.GetCtes() {
		def := node.GetCommonTableExpr()
		s.countRelation()
		if slices.Contains(names, def.Ctename) {
			fail(def.Location, sqlerr.DuplicateAlias, "WITH query name %q specified more than once", def.Ctename)
		}
		if names = append(names, def.Ctename); clause.Recursive {
			s.ctes = &cte{name: def.Ctename, unavailable: sqlerr.Unsupported("a reference to a later WITH query"), next: s.ctes}
		}
	}
	var withs []plan.With
	for _, node := range clause.GetCtes() {
		def := node.GetCommonTableExpr()
		var body plan.Node
		if clause.Recursive {
			body = s.recursive(def)
		} else {
			body = s.subquery(def.Ctequery)
		}
		added := len(addedColumns(def))
		if added > 0 && !isRecursive(body) {
			fail(def.Location, sqlerr.SyntaxError, "WITH query is not recursive")
		}
		s.lastCTE++
		s.ctes = &cte{name: def.Ctename, id: s.lastCTE, columns: cteColumns(def, body), level: s.level, added: added, next: s.ctes}
		withs = append(withs, plan.With{ID: s.lastCTE, Def: body})
	}
	return func(body plan.Node) plan.Node {
		for _, with := range slices.Backward(withs) {
			body = &plan.With{ID: with.ID, Def: with.Def, Body: body}
		}
		return body
	}
}

func isRecursive(body plan.Node) bool {
	if with, ok := body.(*plan.With); ok {
		return isRecursive(with.Body)
	}
	_, ok := body.(*plan.Recursive)
	return ok
}

func cteColumns(def *pg.CommonTableExpr, body plan.Node) []plan.Column {
	columns := slices.Clone(body.Columns())
	if len(def.Aliascolnames) > len(columns) {
		fail(def.Location, sqlerr.InvalidColumnReference, "WITH query %q has %d columns available but %d columns specified",
			def.Ctename, len(columns), len(def.Aliascolnames))
	}
	for i, name := range words(def.Aliascolnames) {
		columns[i].Name = name
	}
	return columns
}

// recursive binds a query of WITH RECURSIVE, which need not refer to itself.
func (s *scope) recursive(def *pg.CommonTableExpr) plan.Node {
	s.lastCTE++
	inner := s.nested()
	self := &cte{name: def.Ctename, id: s.lastCTE, level: inner.level, recursing: true, added: len(addedColumns(def)), next: s.ctes}
	inner.ctes = self
	union := def.Ctequery.GetSelectStmt()
	if union.GetOp() != pg.SetOperation_SETOP_UNION {
		self.unavailable = sqlerr.New(sqlerr.InvalidRecursion,
			"recursive query %q does not have the form non-recursive-term UNION [ALL] recursive-term", def.Ctename).At(position(def.Location))
		return inner.subquery(def.Ctequery)
	}
	self.unavailable = sqlerr.New(sqlerr.InvalidRecursion,
		"recursive reference to query %q must not appear within its non-recursive term", def.Ctename)
	if union.WithClause != nil {
		self.unavailable = sqlerr.Unsupported("a recursive reference outside the recursive term")
	}
	checkClauses(union)
	switch {
	case self.added > 0 && union.Larg.Larg != nil:
		fail(nil, sqlerr.FeatureNotSupported, "with a SEARCH or CYCLE clause, the left side of the UNION must be a SELECT")
	case self.added > 0 && union.Rarg.Larg != nil:
		fail(nil, sqlerr.SyntaxError, "with a SEARCH or CYCLE clause, the right side of the UNION must be a SELECT")
	}
	wrap := inner.with(union.WithClause)
	anchor := inner.query(union.Larg)
	start := inner.resolveUnknowns(anchor)
	traversal := inner.traversal(def, cteColumns(def, start))
	start = traversal.extend(start)
	self.columns, self.unavailable = cteColumns(def, start), nil
	step := inner.query(union.Rarg)
	if self.uses == 0 {
		return wrap(inner.orderResult(inner.combine(union, anchor, step), union))
	}
	if len(union.SortClause) > 0 || union.LimitCount != nil || union.LimitOffset != nil {
		refuse(def.Location, "ORDER BY or LIMIT in a recursive query")
	}
	if self.uses > 1 {
		fail(def.Location, sqlerr.InvalidRecursion, "recursive reference to query %q must not appear more than once", self.name)
	}
	checkRecursion(step, self, "", def.Location)
	combined := inner.combine(&pg.SelectStmt{Op: union.Op, All: union.All, Larg: union.Larg, Rarg: union.Rarg}, start, step)
	for i, c := range combined.Cols {
		if first := self.columns[i].Type; !first.Equal(c.Type) {
			raise(targetPlace(union.Larg, i), sqlerr.New(sqlerr.DatatypeMismatch,
				"recursive query %q column %d has type %s in non-recursive term but type %s overall", self.name, i+1, first, c.Type).
				WithHint("Cast the output of the non-recursive term to the correct type."))
		}
	}
	return wrap(&plan.Recursive{ID: self.id, All: union.All, Anchor: combined.Inputs[0], Step: traversal.extend(combined.Inputs[1]), Cols: combined.Cols})
}

// checkRecursion refuses a recursive reference where a round's rows cannot stand for all rows.
// barred names the enclosing construct that forbids one.
func checkRecursion(n plan.Node, self *cte, barred string, at int32) {
	if ref, ok := n.(*plan.CTERef); ok && ref.ID == self.id && barred != "" {
		fail(at, sqlerr.InvalidRecursion, "recursive reference to query %q must not appear within %s", self.name, barred)
	}
	for _, e := range plan.Exprs(n) {
		plan.MapSubqueries(e, func(sub plan.Node) plan.Node {
			checkRecursion(sub, self, "a subquery", at)
			return sub
		})
	}
	for i, child := range n.Children() {
		within := barred
		switch n := n.(type) {
		case *plan.Join:
			if n.Kind == plan.FullJoin || n.Kind == plan.LeftJoin && i == 1 {
				within = "an outer join"
			}
		case *plan.SetOp:
			if n.Kind != plan.Union && n.All || n.Kind == plan.Except && i == 1 {
				within = string(n.Kind)
			}
		case *plan.Aggregate:
			if len(n.Outputs) > 0 {
				within = "an aggregate"
			}
		}
		checkRecursion(child, self, within, at)
	}
}
