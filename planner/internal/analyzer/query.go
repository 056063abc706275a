package analyzer

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// subquery binds a whole query, whose columns of unknown type become text.
func (s *scope) subquery(node *pg.Node) plan.Node {
	stmt := node.GetSelectStmt()
	if node.GetInsertStmt() != nil || node.GetUpdateStmt() != nil || node.GetDeleteStmt() != nil {
		refuse(nil, "%s inside another statement", constructName(node))
	}
	if stmt == nil {
		refuse(nil, "%s", constructName(node))
	}
	return s.resolveUnknowns(s.query(stmt))
}

// query binds a query at a new level. A literal in its select list keeps its unknown type, for a set operation to decide.
func (s *scope) query(stmt *pg.SelectStmt) plan.Node {
	checkClauses(stmt)
	s = s.nested()
	wrap := s.with(stmt.WithClause)
	switch {
	case stmt.Larg != nil:
		return wrap(s.orderResult(s.combine(stmt, s.query(stmt.Larg), s.query(stmt.Rarg)), stmt))
	case len(stmt.ValuesLists) > 0:
		return wrap(s.orderResult(s.values(stmt.ValuesLists), stmt))
	}
	return wrap(s.selectQuery(stmt))
}

func checkClauses(stmt *pg.SelectStmt) {
	switch {
	case stmt.IntoClause != nil:
		fail(stmt.IntoClause, sqlerr.SyntaxError, "SELECT ... INTO is not allowed here")
	case len(stmt.LockingClause) > 0:
		refuse(nil, "row locking with FOR UPDATE or FOR SHARE")
	}
}

func (s *scope) resolveUnknowns(n plan.Node) plan.Node {
	return s.convertColumns(n, func(_ int, e plan.Expr) plan.Expr { return s.known(e) })
}

// convertColumns converts a query's columns. convert sees a literal of unknown type itself, and any other column by reference.
func (s *scope) convertColumns(n plan.Node, convert func(i int, e plan.Expr) plan.Expr) plan.Node {
	if with, ok := n.(*plan.With); ok {
		return &plan.With{ID: with.ID, Def: with.Def, Body: s.convertColumns(with.Body, convert)}
	}
	project, _ := n.(*plan.Project)
	outputs, changed := plan.PassThrough(n.Columns()), false
	for i, o := range outputs {
		literal := o.Type.OID == types.Unknown
		if literal {
			o.Expr = project.Outputs[i].Expr
		}
		if e := convert(i, o.Expr); e != o.Expr {
			outputs[i], changed = s.names.Output(o.Name, e), true
		}
	}
	if !changed {
		return n
	}
	if project != nil {
		typed := slices.DeleteFunc(slices.Clone(project.Outputs), func(o plan.Output) bool { return o.Type.OID == types.Unknown })
		n = &plan.Project{Input: project.Input, Outputs: typed, View: project.View}
	}
	return &plan.Project{Input: n, Outputs: outputs}
}

func (s *scope) combine(stmt *pg.SelectStmt, left, right plan.Node) *plan.SetOp {
	op := &plan.SetOp{All: stmt.All, Kind: map[pg.SetOperation]plan.SetOpKind{
		pg.SetOperation_SETOP_UNION: plan.Union, pg.SetOperation_SETOP_INTERSECT: plan.Intersect, pg.SetOperation_SETOP_EXCEPT: plan.Except,
	}[stmt.Op]}
	leftColumns, rightColumns := left.Columns(), right.Columns()
	if len(leftColumns) != len(rightColumns) {
		fail(targetPlace(stmt.Rarg, 0), sqlerr.SyntaxError, "each %s query must have the same number of columns", op.Kind)
	}
	for i, c := range leftColumns {
		places := []place{targetPlace(stmt.Larg, i), targetPlace(stmt.Rarg, i)}
		t := s.commonType(string(op.Kind), []types.Type{c.Type, rightColumns[i].Type}, func(i int) place { return places[i] })
		if op.Kind != plan.Union || !op.All {
			requireOrder(t, "equality", places[0])
		}
		op.Cols = append(op.Cols, s.names.Column(c.Name, t))
	}
	for _, input := range []plan.Node{left, right} {
		op.Inputs = append(op.Inputs, s.convertColumns(input, func(i int, e plan.Expr) plan.Expr { return s.implicit(e, op.Cols[i].Type, nil) }))
	}
	return op
}

// targetPlace returns where a query writes its column, as far as can be told without expanding stars.
func targetPlace(stmt *pg.SelectStmt, column int) place {
	for stmt.Larg != nil {
		stmt = stmt.Larg
	}
	if len(stmt.TargetList) == 0 {
		return nil
	}
	return stmt.TargetList[min(column, len(stmt.TargetList)-1)]
}

func (s *scope) values(lists []*pg.Node) plan.Node {
	defer s.within("VALUES")()
	n := &plan.Values{}
	for _, list := range lists {
		row := exprsOf(s.expandList(list.GetList().Items))
		if n.Rows = append(n.Rows, row); len(row) != len(n.Rows[0]) {
			fail(list, sqlerr.SyntaxError, "VALUES lists must all be the same length")
		}
	}
	column := make([]plan.Expr, len(lists))
	for i := range n.Rows[0] {
		for r, row := range n.Rows {
			column[r] = row[i]
		}
		t := s.unify("VALUES", column, func(r int) place { return placeIn(lists[r].GetList().Items)(i) })
		for r, row := range n.Rows {
			row[i] = column[r]
		}
		n.Cols = append(n.Cols, s.names.Column("column"+strconv.Itoa(i+1), t))
	}
	return n
}

// orderResult applies the ORDER BY and LIMIT of a set operation or of VALUES.
func (s *scope) orderResult(n plan.Node, stmt *pg.SelectStmt) plan.Node {
	if len(stmt.SortClause) == 0 && stmt.LimitCount == nil && stmt.LimitOffset == nil {
		return n
	}
	s.items = s.relationOf(n, "*VALUES*", nil).items
	list := &selectList{}
	for _, f := range s.items[0].fields {
		list.targets = append(list.targets, &target{field: f})
	}
	list.order = s.orderBy(list, stmt.SortClause)
	if hidden := slices.IndexFunc(list.order, func(key sortTarget) bool { return key.hidden }); hidden >= 0 && stmt.Larg != nil {
		raise(stmt.SortClause[hidden], sqlerr.New(sqlerr.FeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause").
			WithDetail("Only result column names can be used, not expressions or functions."))
	}
	if l := s.level; len(l.aggregates)+len(l.windows) > 0 {
		refuse(stmt.SortClause[0], "an aggregate or window function in the ORDER BY of VALUES")
	}
	return s.finish(n, list, stmt)
}
