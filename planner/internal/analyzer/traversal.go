package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// traversal is the SEARCH and CYCLE clauses of a recursive query, which add columns to it:
// the order of the search, and then the cycle's mark and path.
type traversal struct {
	*scope
	search *pg.CTESearchClause
	cycle  *pg.CTECycleClause
	// columns are the names of the query's own.
	columns []string
	// marks are the values for a row that closes a cycle, and for any other.
	marks []plan.Expr
}

func addedColumns(def *pg.CommonTableExpr) (names []string) {
	if def.SearchClause != nil {
		names = append(names, def.SearchClause.SearchSeqColumn)
	}
	if def.CycleClause != nil {
		names = append(names, def.CycleClause.CycleMarkColumn, def.CycleClause.CyclePathColumn)
	}
	return names
}

func (s *scope) traversal(def *pg.CommonTableExpr, columns []plan.Column) traversal {
	t := traversal{scope: s, search: def.SearchClause, cycle: def.CycleClause}
	for _, c := range columns {
		t.columns = append(t.columns, c.Name)
	}
	added := addedColumns(def)
	for i, name := range added {
		at := t.cycle.GetLocation()
		if t.search != nil && (i == 0 || name == added[0]) {
			at = t.search.Location
		}
		if slices.Contains(t.columns, name) || slices.Contains(added[:i], name) {
			fail(at, sqlerr.SyntaxError, "column name %q of a SEARCH or CYCLE clause is already used in the WITH query", name)
		}
	}
	t.checkListed("search", t.search.GetSearchColList(), t.search.GetLocation())
	t.checkListed("cycle", t.cycle.GetCycleColList(), t.cycle.GetLocation())
	if t.cycle != nil {
		nodes := []*pg.Node{t.cycle.CycleMarkValue, t.cycle.CycleMarkDefault}
		t.marks = s.exprs(nodes)
		requireOrder(s.unify("CYCLE", t.marks, placeIn(nodes)), "equality", nil)
	}
	return t
}

func (t traversal) checkListed(clause string, list []*pg.Node, at int32) {
	listed := words(list)
	for i, name := range listed {
		if !slices.Contains(t.columns, name) {
			fail(at, sqlerr.SyntaxError, "%s column %q not in WITH query column list", clause, name)
		}
		if slices.Contains(listed[:i], name) {
			fail(at, sqlerr.DuplicateColumn, "%s column %q specified more than once", clause, name)
		}
	}
}

// extend computes the added columns of a term. The recursive one ends with those of the row that it came from.
func (t traversal) extend(term plan.Node) plan.Node {
	if t.search == nil && t.cycle == nil {
		return term
	}
	own, parent := term.Columns()[:len(t.columns)], exprsOf(fieldsOf(term.Columns()[len(t.columns):]))
	outputs := plan.PassThrough(own)
	if t.search != nil {
		var before plan.Expr
		if len(parent) > 0 {
			before, parent = parent[0], parent[1:]
		}
		outputs = append(outputs, t.names.Output(t.search.SearchSeqColumn, t.position(t.pick(own, t.search.SearchColList), before)))
	}
	if t.cycle != nil {
		row := rowOf(t.pick(own, t.cycle.CycleColList))
		mark, path := t.marks[1], t.path(nil, row)
		if len(parent) > 0 {
			term = plan.Where(term, t.operator("<>", parent[0], t.marks[0], t.cycle.Location))
			seen := t.quantified("=", row, parent[1], false, t.cycle.Location)
			mark, path = &plan.Case{Args: []plan.Expr{seen, t.marks[0], t.marks[1]}, T: mark.Type()}, t.path(parent[1], row)
		}
		outputs = append(outputs, t.names.Output(t.cycle.CycleMarkColumn, mark), t.names.Output(t.cycle.CyclePathColumn, path))
	}
	return &plan.Project{Input: term, Outputs: outputs}
}

func (t traversal) pick(columns []plan.Column, list []*pg.Node) (fields []field) {
	for _, name := range words(list) {
		fields = append(fields, field{name: name, expr: columns[slices.Index(t.columns, name)].Ref()})
	}
	return fields
}

// position returns the value by which a row sorts in the order of the search. before is nil for a root.
func (t traversal) position(keys []field, before plan.Expr) plan.Expr {
	if !t.search.SearchBreadthFirst {
		return t.path(before, rowOf(keys))
	}
	depth := field{name: "*DEPTH*", expr: plan.Int(0)}
	if before != nil {
		depth.expr = t.operator("+", construct.Field(before, 0), plan.Int(1), nil)
	}
	return rowOf(append([]field{depth}, keys...))
}

func (t traversal) path(before, row plan.Expr) plan.Expr {
	if before == nil {
		return construct.Array(row.Type().Array(), []plan.Expr{row})
	}
	return t.resolveFunction("array_append", []plan.Expr{before, row}, nil)
}
