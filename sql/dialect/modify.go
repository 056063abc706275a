package dialect

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
)

// TemporaryTable spells the name of a table that only the writing connection has.
func (d *Dialect) TemporaryTable(name string) string { return "pg_temp." + quoteName(name) }

// modifier writes one statement that changes a table.
type modifier struct {
	*writer
	*plan.Modify
}

// statement writes a Modify, below any WITH queries.
func (w *writer) statement(n plan.Node, with []string) string {
	if def, ok := n.(*plan.With); ok {
		return w.statement(def.Body, append(with, w.withQuery(def)))
	}
	m := modifier{w, n.(*plan.Modify)}
	w.need(writes)
	table := w.scan(m.Target).from
	var sql string
	switch m.Verb {
	case plan.Update:
		from, where := m.joined()
		sql = "UPDATE " + table + " SET " + m.assignments(m.Actions[0]) + clause(" FROM ", from) + where
	case plan.Delete:
		from, where := m.joined()
		sql = "DELETE FROM " + table + clause(" USING ", from) + where
	case plan.Merge:
		sql = "MERGE INTO " + table + m.merge()
	default:
		sql = "INSERT INTO " + table + m.insert() + m.conflict()
	}
	w.define(m.Returning)
	var returned []plan.ColumnID
	for _, c := range m.Columns() {
		returned = append(returned, c.ID)
	}
	return strings.TrimSpace(clause("WITH ", strings.Join(with, ", ")) + " " + sql + clause(" RETURNING ", w.columnList(returned)))
}

// clause returns a keyword and its text, or nothing without a text.
func clause(keyword, text string) string { return word(text != "", keyword+text) }

func (w *writer) condition(keyword string, cond plan.Expr) string {
	return clause(keyword, strings.Join(w.conjuncts(cond), " AND "))
}

// joined returns the other tables of an UPDATE or DELETE, and its WHERE clause.
func (m modifier) joined() (from, where string) {
	var conds []string
	if values, ok := m.Input.(*plan.Values); !ok || len(values.Rows) != 1 || len(values.Cols) > 0 {
		input := m.open(m.node(m.Input))
		from, conds = input.from, input.where
	}
	return from, clause(" WHERE ", strings.Join(append(conds, m.conjuncts(m.Cond)...), " AND "))
}

func (m modifier) columnName(ordinal int) string {
	return quoteName(m.Target.Table.Schema().Columns[ordinal].Name)
}

// stored spells a value as its column takes it. The source applies the column's modifier, as an assignment does.
func (m modifier) stored(ordinal int, value plan.Expr) string {
	if _, isDefault := value.(*plan.Default); isDefault {
		return "DEFAULT"
	}
	sql := m.expr(value).sql
	if name := m.Target.Table.Schema().Columns[ordinal].SourceType; name != "" {
		return "CAST(" + sql + " AS " + name + ")"
	}
	return sql
}

func (m modifier) assignments(action plan.Action) string {
	set := make([]string, len(action.Set))
	for i, a := range action.Set {
		set[i] = m.columnName(a.Ordinal) + " = " + m.stored(a.Ordinal, a.Value)
	}
	return strings.Join(set, ", ")
}

// insertHead spells what stands between INSERT's table and its rows.
func (m modifier) insertHead(action plan.Action) string {
	names := make([]string, len(action.Set))
	for i, a := range action.Set {
		names[i] = m.columnName(a.Ordinal)
	}
	head := ""
	if len(names) > 0 {
		head = " (" + strings.Join(names, ", ") + ")"
	}
	if action.Overriding != "" {
		head += " OVERRIDING " + action.Overriding + " VALUE"
	}
	return head
}

// storedRow spells an action's values, reading the input's columns from cells if there are any.
func (m modifier) storedRow(action plan.Action, cells map[plan.ColumnID]plan.Expr) string {
	values := make([]string, len(action.Set))
	for i, a := range action.Set {
		values[i] = m.stored(a.Ordinal, plan.Substitute(a.Value, cells))
	}
	return strings.Join(values, ", ")
}

func (m modifier) insert() string {
	action := m.Actions[0]
	values, listed := m.Input.(*plan.Values)
	if !listed || len(values.Rows) == 0 || len(action.Set) == 0 {
		input := m.wrap(m.node(m.Input))
		return m.insertHead(action) + " SELECT " + m.storedRow(action, nil) + " FROM " + input.from
	}
	rows, cells := make([]string, len(values.Rows)), map[plan.ColumnID]plan.Expr{}
	for r, row := range values.Rows {
		for i, c := range values.Cols {
			cells[c.ID] = row[i]
		}
		rows[r] = "(" + m.storedRow(action, cells) + ")"
	}
	return m.insertHead(action) + " VALUES " + strings.Join(rows, ", ")
}

func (m modifier) conflict() string {
	c := m.Conflict
	if c == nil {
		return ""
	}
	sql := " ON CONFLICT"
	if c.Constraint != "" {
		sql += " ON CONSTRAINT " + quoteName(c.Constraint)
	} else if len(c.Ordinals)+len(c.Expressions) > 0 {
		names := make([]string, len(c.Ordinals))
		for i, ordinal := range c.Ordinals {
			names[i] = m.columnName(ordinal)
		}
		for _, e := range c.Expressions {
			names = append(names, "("+m.expr(e).sql+")")
		}
		sql += " (" + strings.Join(names, ", ") + ")" + m.condition(" WHERE ", c.Where)
	}
	if c.Action.Verb == plan.DoNothing {
		return sql + " DO NOTHING"
	}
	for ordinal, column := range c.Excluded {
		m.values[column.ID] = tableColumn("excluded", m.Target.Table.Schema().Columns[ordinal])
	}
	return sql + " DO UPDATE SET " + m.assignments(c.Action) + m.condition(" WHERE ", c.Action.Cond)
}

func (m modifier) merge() string {
	m.need(merges)
	input := m.wrap(m.node(m.Input))
	parts := []string{" USING " + input.from + " ON " + m.expr(m.Cond).sql}
	for i, action := range m.Actions {
		// Folding may have made an earlier condition TRUE, after which the source would reject this one.
		if slices.ContainsFunc(m.Actions[:i], func(a plan.Action) bool { return a.Matched == action.Matched && len(plan.Conjuncts(a.Cond)) == 0 }) {
			continue
		}
		when, then := "WHEN NOT MATCHED", string(action.Verb)
		if action.Matched {
			when = "WHEN MATCHED"
		}
		switch {
		case action.Verb == plan.Update:
			then += " SET " + m.assignments(action)
		case action.Verb == plan.Insert && len(action.Set) == 0:
			then += " DEFAULT VALUES"
		case action.Verb == plan.Insert:
			then += m.insertHead(action) + " VALUES (" + m.storedRow(action, nil) + ")"
		}
		parts = append(parts, when+m.condition(" AND ", action.Cond)+" THEN "+then)
	}
	return strings.Join(parts, " ")
}
