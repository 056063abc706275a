package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// statement binds a whole statement.
func (s *scope) statement(node *pg.Node) plan.Node {
	switch n := node.Node.(type) {
	case *pg.Node_InsertStmt:
		return s.insert(n.InsertStmt)
	case *pg.Node_UpdateStmt:
		return s.update(n.UpdateStmt)
	case *pg.Node_DeleteStmt:
		return s.delete(n.DeleteStmt)
	case *pg.Node_MergeStmt:
		return s.merge(n.MergeStmt)
	case *pg.Node_CopyStmt:
		return s.copy(n.CopyStmt)
	case *pg.Node_PrepareStmt:
		return s.prepared(n.PrepareStmt)
	}
	if command := s.definition(node); command != nil {
		if command.Tag == "" {
			command.Tag = command.Statement.Tag()
		}
		return command
	}
	return s.subquery(node)
}

// writing is the scope of a statement that changes a table.
type writing struct {
	*scope
	node *plan.Modify
	// own is the target as an item. It is not among the scope's until a clause may read it.
	own  *item
	wrap func(plan.Node) plan.Node
}

func (s *scope) writing(verb plan.Verb, table *pg.RangeVar, with *pg.WithClause) writing {
	w := writing{scope: s.nested()}
	target := w.namedRelation(table) // before the WITH queries, since none can be the target
	if target.own().system {
		fail(nil, sqlerr.InsufficientPrivilege, "permission denied: %q is a system catalog", table.Relname)
	}
	scan, isScan := target.node.(*plan.Scan)
	if !isScan {
		raise(nil, sqlerr.Unsupported("%s on the view %q", verb, table.Relname).WithHint("Name the view's table."))
	}
	checkChangeable(scan.Table)
	w.own, w.wrap = target.own(), w.with(with)
	w.node = &plan.Modify{Verb: verb, Target: scan, Input: plan.OneRow(), Cond: plan.Bool(true)}
	return w
}

func checkChangeable(table plan.Table) {
	if stored, ok := table.(catalog.Stored); ok && stored.Kind() != ddl.Table {
		fail(nil, sqlerr.WrongObjectType, "cannot change %s %q", table.Schema().Kind, table.Name().Table)
	}
}

// readFrom binds FROM or USING, and then makes the target visible beside it.
func (w writing) readFrom(list []*pg.Node) {
	w.node.Input = w.from(list)
	checkDistinctNames([]*item{w.own}, w.items)
	w.items = append([]*item{w.own}, w.items...)
}

// optional binds a condition that may be left out.
func (s *scope) optional(node *pg.Node, clause, construct string) plan.Expr {
	if node == nil {
		return plan.Bool(true)
	}
	return s.predicate(node, clause, construct)
}

func (w writing) done(returning []*pg.Node) plan.Node {
	defer w.within("RETURNING")()
	for _, t := range w.selectList(returning).targets {
		w.node.Returning = append(w.node.Returning, w.names.Output(t.name, w.known(t.expr)))
	}
	return w.wrap(w.node)
}

func (s *scope) update(stmt *pg.UpdateStmt) plan.Node {
	w := s.writing(plan.Update, stmt.Relation, stmt.WithClause)
	w.readFrom(stmt.FromClause)
	w.node.Cond = w.optional(stmt.WhereClause, "WHERE", "WHERE")
	w.node.Actions = []plan.Action{{Verb: plan.Update, Matched: true, Cond: plan.Bool(true), Set: w.assignments(stmt.TargetList)}}
	return w.done(stmt.ReturningList)
}

func (s *scope) delete(stmt *pg.DeleteStmt) plan.Node {
	w := s.writing(plan.Delete, stmt.Relation, stmt.WithClause)
	w.readFrom(stmt.UsingClause)
	w.node.Cond = w.optional(stmt.WhereClause, "WHERE", "WHERE")
	w.node.Actions = []plan.Action{{Verb: plan.Delete, Matched: true, Cond: plan.Bool(true)}}
	return w.done(stmt.ReturningList)
}

func (s *scope) merge(stmt *pg.MergeStmt) plan.Node {
	if stmt.WithClause.GetRecursive() {
		fail(nil, sqlerr.SyntaxError, "WITH RECURSIVE is not supported for MERGE statement")
	}
	w := s.writing(plan.Merge, stmt.Relation, stmt.WithClause)
	w.readFrom([]*pg.Node{stmt.SourceRelation})
	w.node.Cond = w.predicate(stmt.JoinCondition, "JOIN conditions", "JOIN/ON")
	final := map[bool]bool{}
	for _, node := range stmt.MergeWhenClauses {
		when, visible := node.GetMergeWhenClause(), w
		if final[when.Matched] {
			fail(nil, sqlerr.SyntaxError, "unreachable WHEN clause specified after unconditional WHEN clause")
		}
		if final[when.Matched] = when.Condition == nil; !when.Matched {
			visible.scope = w.seeing(w.items[1:]) // there is no target row to read
		}
		action := plan.Action{Verb: plan.DoNothing, Matched: when.Matched, Cond: visible.optional(when.Condition, "MERGE WHEN conditions", "WHEN")}
		switch when.CommandType {
		case pg.CmdType_CMD_UPDATE:
			action.Verb, action.Set = plan.Update, visible.assignments(when.TargetList)
		case pg.CmdType_CMD_DELETE:
			action.Verb = plan.Delete
		case pg.CmdType_CMD_INSERT:
			action.Verb, action.Overriding = plan.Insert, overriding(when.Override)
			ordinals := w.insertOrdinals(when.TargetList)
			for i, value := range visible.insertRow(when.Values, ordinals, when.TargetList) {
				action.Set = append(action.Set, plan.Assignment{Ordinal: ordinals[i], Value: value})
			}
		}
		w.node.Actions = append(w.node.Actions, action)
	}
	return w.done(nil)
}

// ordinal finds a column of the target.
func (w writing) ordinal(name string, at place) int {
	i := slices.IndexFunc(w.own.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		i = slices.IndexFunc(w.own.fields, func(f field) bool { return f.foldsTo(name) })
	}
	if i < 0 {
		fail(at, sqlerr.UndefinedColumn, "column %q of relation %q does not exist", name, w.node.Target.Table.Name().Table)
	}
	return i
}

// assignedOrdinal finds the column that an entry of a column list or of SET names.
func (w writing) assignedOrdinal(res *pg.ResTarget) int {
	ordinal := w.ordinal(res.Name, res.Location)
	if len(res.Indirection) > 0 {
		refuse(res.Location, "assigning to a part of a column")
	}
	return ordinal
}

func (w writing) assignments(entries []*pg.Node) (set []plan.Assignment) {
	defer w.within("UPDATE")()
	for _, entry := range entries {
		res := entry.GetResTarget()
		ordinal, value := w.assignedOrdinal(res), res.Val
		if slices.ContainsFunc(set, func(a plan.Assignment) bool { return a.Ordinal == ordinal }) {
			fail(nil, sqlerr.SyntaxError, "multiple assignments to same column %q", res.Name)
		}
		if several := value.GetMultiAssignRef(); several != nil {
			row := several.Source.GetRowExpr()
			if row == nil {
				refuse(several.Source, "assigning several columns from anything but a ROW() expression")
			}
			if len(row.Args) != int(several.Ncolumns) {
				fail(several.Source, sqlerr.SyntaxError, "number of columns does not match number of values")
			}
			value = row.Args[several.Colno-1]
		}
		set = append(set, plan.Assignment{Ordinal: ordinal, Value: w.assign(w.valueOrDefault(value), ordinal, value)})
	}
	return set
}

func (s *scope) valueOrDefault(node *pg.Node) plan.Expr {
	if node.GetSetToDefault() != nil {
		return &plan.Default{}
	}
	return s.expr(node)
}

// assign converts a value to a column's type.
func (w writing) assign(e plan.Expr, ordinal int, at place) plan.Expr {
	column := w.node.Target.Cols[ordinal]
	if _, isDefault := e.(*plan.Default); isDefault {
		return &plan.Default{T: column.Type}
	}
	return w.assignTo(e, column, "expression", at)
}

// assignTo converts a value as an assignment does, short of applying the type's modifier. what names the value.
func (s *scope) assignTo(e plan.Expr, column plan.Column, what string, at place) plan.Expr {
	if !s.rules.CanCast(e.Type().OID, column.Type.OID, function.Assignment) {
		raise(at, sqlerr.New(sqlerr.DatatypeMismatch, "column %q is of type %s but %s is of type %s", column.Name, column.Type.OID, what, e.Type().OID).
			WithHint("You will need to rewrite or cast the expression."))
	}
	if column.Type.OID == types.Interval {
		return s.convert(e, column.Type, at) // an interval's fields decide how its text is read
	}
	return s.convert(e, column.Type.Unconstrained(), at)
}
