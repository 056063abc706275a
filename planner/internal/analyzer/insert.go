package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (s *scope) insert(stmt *pg.InsertStmt) plan.Node {
	w := s.writing(plan.Insert, stmt.Relation, stmt.WithClause)
	ordinals, query := w.insertOrdinals(stmt.Cols), stmt.SelectStmt.GetSelectStmt()
	switch {
	case query == nil: // DEFAULT VALUES
	case len(query.ValuesLists) > 0 && len(query.SortClause) == 0 && query.LimitCount == nil && query.LimitOffset == nil && query.WithClause == nil:
		w.node.Input, ordinals = w.insertValues(query.ValuesLists, ordinals, stmt.Cols)
	default:
		rows := w.query(query)
		checkInsertWidth(len(rows.Columns()), ordinals, stmt.Cols, func(i int) place { return targetPlace(query, i) })
		w.node.Input = w.convertColumns(rows, func(i int, e plan.Expr) plan.Expr { return w.assign(e, ordinals[i], targetPlace(query, i)) })
	}
	w.node.Actions = []plan.Action{inserting(w.node.Input, ordinals, overriding(stmt.Override))}
	if w.items = []*item{w.own}; stmt.OnConflictClause != nil {
		w.node.Conflict = w.conflict(stmt.OnConflictClause)
	}
	return w.done(stmt.ReturningList)
}

// inserting is the action that puts an input's columns, in their order, into those of the target.
func inserting(input plan.Node, ordinals []int, overriding string) plan.Action {
	action := plan.Action{Verb: plan.Insert, Cond: plan.Bool(true), Overriding: overriding}
	for i, c := range input.Columns() {
		action.Set = append(action.Set, plan.Assignment{Ordinal: ordinals[i], Value: c.Ref()})
	}
	return action
}

func overriding(kind pg.OverridingKind) string {
	return map[pg.OverridingKind]string{pg.OverridingKind_OVERRIDING_SYSTEM_VALUE: "SYSTEM", pg.OverridingKind_OVERRIDING_USER_VALUE: "USER"}[kind]
}

// insertOrdinals returns the columns of a column list, or all columns without one.
func (w writing) insertOrdinals(list []*pg.Node) (ordinals []int) {
	if len(list) == 0 {
		return slices.Clone(w.node.Target.Ordinals)
	}
	for _, node := range list {
		res := node.GetResTarget()
		ordinal := w.assignedOrdinal(res)
		if slices.Contains(ordinals, ordinal) {
			fail(res.Location, sqlerr.DuplicateColumn, "column %q specified more than once", res.Name)
		}
		ordinals = append(ordinals, ordinal)
	}
	return ordinals
}

// checkInsertWidth allows fewer values than columns only if the columns were not listed.
func checkInsertWidth(values int, ordinals []int, list []*pg.Node, at func(int) place) {
	switch {
	case values > len(ordinals):
		fail(at(len(ordinals)), sqlerr.SyntaxError, "INSERT has more expressions than target columns")
	case values < len(list):
		fail(list[values], sqlerr.SyntaxError, "INSERT has more target columns than expressions")
	}
}

// insertRow binds one row of VALUES. Each value takes its column's type, whatever the other rows have.
func (w writing) insertRow(nodes []*pg.Node, ordinals []int, list []*pg.Node) (row []plan.Expr) {
	defer w.within("VALUES")()
	for _, node := range nodes {
		if fields, star := w.expandStar(node); star {
			row = append(row, exprsOf(fields)...)
		} else {
			row = append(row, w.valueOrDefault(node))
		}
	}
	checkInsertWidth(len(row), ordinals, list, placeIn(nodes))
	for i, value := range row {
		row[i] = w.assign(value, ordinals[i], placeIn(nodes)(i))
	}
	return row
}

// insertValues binds the VALUES of an INSERT, and returns the columns that they are for.
// One that is DEFAULT in every row is left out, which means the same.
func (w writing) insertValues(lists []*pg.Node, ordinals []int, list []*pg.Node) (plan.Node, []int) {
	n := &plan.Values{}
	for _, node := range lists {
		row := w.insertRow(node.GetList().Items, ordinals, list)
		if n.Rows = append(n.Rows, row); len(row) != len(n.Rows[0]) {
			fail(node, sqlerr.SyntaxError, "VALUES lists must all be the same length")
		}
	}
	ordinals = ordinals[:len(n.Rows[0])]
	for i := len(ordinals) - 1; i >= 0 && len(ordinals) > 1; i-- {
		given := func(row []plan.Expr) bool {
			_, isDefault := row[i].(*plan.Default)
			return !isDefault
		}
		if !slices.ContainsFunc(n.Rows, given) {
			ordinals = slices.Delete(ordinals, i, i+1)
			for r, row := range n.Rows {
				n.Rows[r] = slices.Delete(row, i, i+1)
			}
		}
	}
	for _, ordinal := range ordinals {
		c := w.node.Target.Cols[ordinal]
		n.Cols = append(n.Cols, w.names.Column(c.Name, c.Type.Unconstrained()))
	}
	return n, ordinals
}

func (w writing) conflict(clause *pg.OnConflictClause) *plan.Conflict {
	c := &plan.Conflict{
		Constraint: clause.Infer.GetConname(), Where: w.optional(clause.Infer.GetWhereClause(), "index predicates", "WHERE"),
		Action: plan.Action{Verb: plan.DoNothing, Matched: true, Cond: plan.Bool(true)},
	}
	for _, node := range clause.Infer.GetIndexElems() {
		elem := node.GetIndexElem()
		switch {
		case len(elem.Collation)+len(elem.Opclass) > 0:
			refuse(clause.Infer.Location, "a collation or an operator class in ON CONFLICT")
		case elem.Expr != nil:
			c.Expressions = append(c.Expressions, w.known(w.expr(elem.Expr)))
		default:
			c.Ordinals = append(c.Ordinals, w.ordinal(elem.Name, clause.Infer.Location))
		}
	}
	if clause.Action != pg.OnConflictAction_ONCONFLICT_UPDATE {
		return c
	}
	if clause.Infer == nil {
		raise(clause.Location, sqlerr.New(sqlerr.SyntaxError, "ON CONFLICT DO UPDATE requires inference specification or constraint name").
			WithHint("For example, ON CONFLICT (column_name)."))
	}
	c.Excluded = w.freshColumns(w.node.Target.Cols)
	excluded := w.relationOf(&plan.Values{Cols: c.Excluded}, "excluded", nil).own()
	for i := range excluded.fields {
		excluded.fields[i].ofSource = w.own.fields[i].ofSource
	}
	w.scope = w.seeing([]*item{w.own, excluded})
	c.Action.Verb, c.Action.Set, c.Action.Cond = plan.Update, w.assignments(clause.TargetList), w.optional(clause.WhereClause, "WHERE", "WHERE")
	return c
}
