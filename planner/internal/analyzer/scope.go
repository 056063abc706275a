package analyzer

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/planner/internal/overload"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// scope is the names that an expression can see.
type scope struct {
	*Binder
	rules overload.Rules
	level *level
	items []*item
	ctes  *cte
	outer *scope
}

// level is one SELECT. It collects the calls that are computed by a node of their own.
type level struct {
	// clause is the part being bound, as errors name it. Empty means the select list or ORDER BY.
	clause     string
	aggregates []plan.Output
	// directArgs are those of ordered-set aggregates, which must be the same throughout a group.
	directArgs []plan.Expr
	groupings  []groupingCall
	windows    []plan.Output
	sets       []setCall
	named      []*pg.WindowDef
	// keyed are the tables whose primary key, when grouped, groups their other columns.
	keyed []*plan.Scan
	// carried are the SEARCH and CYCLE columns of a recursive reference, which follow the select list.
	carried []field
}

// item is one thing in FROM.
type item struct {
	// name is what a qualified reference writes, or empty if there is none.
	name   string
	fields []field
	// table is set if name is a table's own, which a reference may qualify further.
	table *plan.TableName
	// row, unless nil, has the fields of a table's whole row: its columns as they are now, whatever aliases or a view call them.
	row []field
	// aliasOf is the table name that an alias hides.
	aliasOf string
	// qualifiedOnly hides the fields from bare names, because a join now shows them.
	qualifiedOnly bool
	// forbidden is the left side of a RIGHT or FULL join, as its lateral right side sees it.
	forbidden bool
	// system is a relation of pg_catalog or information_schema.
	system bool
	// scalar is a function of one column, whose whole row is that column.
	scalar bool
	// present is NULL in the rows where an outer join has no row of this item.
	present plan.Expr
}

// field is a named value: a column of an item, or an entry of a select list.
type field struct {
	name string
	expr plan.Expr
	// ofSource says that a source chose the name, so that its lower-case form matches too.
	ofSource bool
	// unlisted leaves it out of *.
	unlisted bool
}

func (f field) foldsTo(name string) bool { return f.ofSource && strings.ToLower(f.name) == name }

func fieldsOf(columns []plan.Column) []field {
	fields := make([]field, len(columns))
	for i, c := range columns {
		fields[i] = field{name: c.Name, expr: c.Ref()}
	}
	return fields
}

// nested returns the scope of a new query level inside s.
func (s *scope) nested() *scope {
	return &scope{Binder: s.Binder, rules: s.rules, level: &level{}, ctes: s.ctes, outer: s}
}

// seeing returns s with other items.
func (s *scope) seeing(items []*item) *scope {
	c := *s
	c.items = items
	return &c
}

// within marks a clause as being bound, until the result is called.
func (s *scope) within(clause string) (leave func()) {
	before := s.level.clause
	s.level.clause = clause
	return func() { s.level.clause = before }
}

func (s *scope) columnRef(ref *pg.ColumnRef) plan.Expr {
	name := words(ref.Fields)
	qualifier, column := name[:len(name)-1], name[len(name)-1]
	if len(qualifier) == 0 {
		if e := s.bareColumn(column, ref.Location); e != nil {
			s.recording.reads(e)
			return e
		}
		if it := s.findItem(name, ref.Location); it != nil {
			return s.recording.wholeRow(it, ref.Location)
		}
		s.missingColumn(nil, column, ref.Location)
	}
	it := s.item(qualifier, ref.Location)
	if ref.Fields[len(name)-1].GetAStar() != nil {
		return s.recording.wholeRow(it, ref.Location)
	}
	e := findField([]*item{it}, column, ref.Location)
	if e != nil {
		s.recording.reads(e)
	} else {
		e = s.functionOfRow(it, ref)
	}
	if e == nil {
		s.missingColumn(it, column, ref.Location)
	}
	return e
}

func (s *scope) bareColumn(name string, at int32) plan.Expr {
	for ; s != nil; s = s.outer {
		if e := findField(showingColumns(s.items), name, at); e != nil {
			return e
		}
	}
	return nil
}

func showingColumns(items []*item) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.qualifiedOnly })
}

// findField returns the one field of that name. An exact name wins; otherwise a source's
// mixed-case column matches its lower-case name.
func findField(items []*item, name string, at int32) plan.Expr {
	var exact, folded []plan.Expr
	for _, it := range items {
		for _, f := range it.fields {
			if f.name == name {
				it.checkAllowed(at)
				exact = append(exact, f.expr)
			} else if f.foldsTo(name) {
				folded = append(folded, f.expr)
			}
		}
	}
	switch {
	case len(exact) > 1:
		fail(at, sqlerr.AmbiguousColumn, "column reference %q is ambiguous", name)
	case len(exact) == 1:
		return located(exact[0], at)
	case len(folded) == 1:
		return located(folded[0], at)
	}
	return nil
}

// located returns a field's expression as the statement names it at a location.
func located(e plan.Expr, at int32) plan.Expr {
	return plan.TransformExpr(e, func(e plan.Expr) plan.Expr {
		if ref, ok := e.(*plan.ColumnRef); ok {
			return &plan.ColumnRef{ID: ref.ID, T: ref.T, Position: position(at)}
		}
		return e
	})
}

func (it *item) checkAllowed(at int32) {
	if it.forbidden {
		raise(at, sqlerr.New(sqlerr.InvalidColumnReference, "invalid reference to FROM-clause entry for table %q", it.name).
			WithDetail("The combining JOIN type must be INNER or LEFT for a LATERAL reference."))
	}
}

// answersTo reports whether a qualifier of one to three parts names the item.
func (it *item) answersTo(qualifier []string) bool {
	last := len(qualifier) - 1
	if it.name != qualifier[last] || last > 0 && it.table == nil {
		return false
	}
	t := it.table
	switch last {
	case 0:
		return true
	case 1:
		return strings.EqualFold(qualifier[0], t.Namespace) || qualifier[0] == t.Catalog ||
			strings.EqualFold(qualifier[0], t.Catalog+"."+t.Namespace)
	}
	return qualifier[0] == t.Catalog && strings.EqualFold(qualifier[1], t.Namespace) ||
		strings.EqualFold(qualifier[1], t.Catalog+"."+t.Namespace)
}

func (s *scope) findItem(qualifier []string, at int32) (found *item) {
	for ; s != nil && found == nil; s = s.outer {
		for _, it := range s.items {
			if !it.answersTo(qualifier) {
				continue
			}
			if found != nil {
				fail(at, sqlerr.AmbiguousAlias, "table reference %q is ambiguous", it.name)
			}
			it.checkAllowed(at)
			found = it
		}
	}
	return found
}

func (s *scope) item(qualifier []string, at int32) *item {
	const maxParts = 3
	if len(qualifier) > maxParts {
		fail(at, sqlerr.SyntaxError, "improper qualified name (too many dotted names): %s", strings.Join(qualifier, "."))
	}
	it := s.findItem(qualifier, at)
	if it == nil {
		s.missingItem(qualifier[len(qualifier)-1], at)
	}
	return it
}

func (it *item) wholeRow(at int32) plan.Expr {
	if it.scalar {
		return located(it.fields[0].expr, at)
	}
	fields := it.row
	if fields == nil {
		fields = it.fields
	}
	row := rowOf(fields)
	if it.present != nil {
		row = &plan.Case{Args: []plan.Expr{it.present, row, plan.Null(row.Type())}, T: row.Type()}
	}
	return located(row, at)
}

// listed returns the fields that * stands for.
func (it *item) listed() []field {
	return slices.DeleteFunc(slices.Clone(it.fields), func(f field) bool { return f.unlisted })
}

func rowOf(fields []field) plan.Expr {
	names, args := make([]string, len(fields)), make([]plan.Expr, len(fields))
	for i, f := range fields {
		names[i], args[i] = f.name, f.expr
	}
	return construct.Row(names, args)
}

// expandStar returns the fields that *, t.* or (x).* stand for, and false for any other expression.
func (s *scope) expandStar(node *pg.Node) ([]field, bool) {
	endsInStar := func(list []*pg.Node) bool { return len(list) > 0 && list[len(list)-1].GetAStar() != nil }
	var fields []field
	if steps := node.GetAIndirection().GetIndirection(); endsInStar(steps) {
		record := s.indirection(node.GetAIndirection().Arg, steps[:len(steps)-1])
		if record.Type().OID != types.Record {
			fail(nil, sqlerr.WrongObjectType, "type %s is not composite", record.Type().OID)
		}
		s.recording.opens(record)
		for i, f := range record.Type().Fields {
			fields = append(fields, field{name: f.Name, expr: construct.Field(record, i)})
		}
		return fields, true
	}
	ref := node.GetColumnRef()
	if !endsInStar(ref.GetFields()) {
		return nil, false
	}
	items := showingColumns(s.items)
	if name := words(ref.Fields); len(name) > 1 {
		items = []*item{s.item(name[:len(name)-1], ref.Location)}
	} else if len(items) == 0 {
		fail(ref.Location, sqlerr.SyntaxError, "SELECT * with no tables specified is not valid")
	}
	for _, it := range items {
		for _, f := range it.listed() {
			fields = append(fields, field{name: f.name, expr: located(f.expr, ref.Location)})
		}
	}
	s.recording.reads(exprsOf(fields)...)
	return fields, true
}
