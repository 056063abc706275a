package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
)

// TemporaryTable spells the name of a table that only the writing connection has.
func (d *Dialect) TemporaryTable(name string) string { return d.temporary + d.quote(name) }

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
	table := m.changedTable()
	var sql string
	switch m.Verb {
	case plan.Update:
		sql = m.update(table)
	case plan.Delete:
		sql = m.delete(table)
	case plan.Merge:
		sql = "MERGE INTO " + table + m.merge()
	default:
		sql = "INSERT INTO " + table + m.insert() + m.conflict()
	}
	return strings.TrimSpace(clause("WITH ", strings.Join(with, ", ")) + " " + sql + m.returning())
}

func (m modifier) changedTable() string {
	if m.has(targetAliases) {
		return m.scan(m.Target).from
	}
	m.target = m.Target.Table.Name().Table
	return m.table(m.Target, m.quote(m.target))
}

func (m modifier) returning() string {
	if len(m.Returning) == 0 {
		return ""
	}
	m.need(cmp.Or(map[plan.Verb]feature{plan.Update: updateReturning, plan.Delete: deleteReturning}[m.Verb], insertReturning))
	if m.Verb != plan.Insert && m.hasOthers() {
		m.need(joinedReturning)
	}
	for _, o := range m.Returning {
		if plan.HasSubquery(o.Expr) || !plan.Reads(o.Expr).Within(plan.SetOf(m.Target.Cols)) {
			m.need(foreignReturning)
		}
	}
	m.define(m.Returning)
	m.fetch(m.Columns())
	return " RETURNING " + listOf(m.Columns(), func(c plan.Column) string { return m.values[c.ID].sql })
}

func (m modifier) update(table string) string {
	m.needIfReadTwice(selfReadingUpdates)
	from, where := m.joined()
	if m.has(targetsInJoins) {
		return "UPDATE " + table + clause(", ", from) + " SET " + m.assignments(m.Actions[0]) + where
	}
	return "UPDATE " + table + " SET " + m.assignments(m.Actions[0]) + clause(" FROM ", from) + where
}

func (m modifier) delete(table string) string {
	m.needIfReadTwice(selfReadingDeletes)
	switch from, where := m.joined(); {
	case from == "" || m.has(deleteUsing):
		return "DELETE FROM " + table + clause(" USING ", from) + where
	case m.has(targetsInJoins):
		return "DELETE " + table + " FROM " + table + ", " + from + where
	default:
		return "DELETE FROM " + table + " WHERE EXISTS (SELECT 1 FROM " + from + where + ")"
	}
}

func (m modifier) needIfReadTwice(f feature) {
	plan.Walk(m.Modify, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok && scan != m.Target && scan.Table.Name() == m.Target.Table.Name() {
			m.need(f)
		}
	})
}

// hasOthers reports whether the input is more than the one row without columns.
func (m modifier) hasOthers() bool {
	values, ok := m.Input.(*plan.Values)
	return !ok || len(values.Rows) != 1 || len(values.Cols) > 0
}

// clause returns a keyword and its text, or nothing without a text.
func clause(keyword, text string) string { return word(text != "", keyword+text) }

func (w *writer) condition(keyword string, cond plan.Expr) string {
	return clause(keyword, strings.Join(w.conjuncts(cond), " AND "))
}

// joined returns the other tables of an UPDATE or DELETE, and its WHERE clause.
func (m modifier) joined() (from, where string) {
	var conds []string
	if m.hasOthers() {
		input := m.open(m.node(m.Input))
		from, conds = input.from, input.where
	}
	return from, clause(" WHERE ", strings.Join(append(conds, m.conjuncts(m.Cond)...), " AND "))
}

func (m modifier) columnName(ordinal int) string {
	return m.quote(m.Target.Table.Schema().Columns[ordinal].Name)
}

// stored spells a value as its column takes it. The source applies the column's modifier, as an assignment does.
func (m modifier) stored(ordinal int, value plan.Expr) string {
	if _, isDefault := value.(*plan.Default); isDefault {
		m.need(defaultValues)
		return "DEFAULT"
	}
	column := m.Target.Table.Schema().Columns[ordinal]
	sql := m.passed(value)
	if column.SourceType != "" {
		return "CAST(" + sql + " AS " + column.SourceType + ")"
	}
	return apply(column.Forms.Store, sql)
}

// passed spells a value that is only handed on, and so may be of a type with which the source does not compute.
func (w *writer) passed(e plan.Expr) string {
	if !w.computes(e.Type()) && w.tables != nil {
		switch e := e.(type) {
		case *plan.ColumnRef:
			return w.column(e).sql
		case *plan.Const:
			return w.bare(e)
		}
	}
	return w.expr(e).sql
}

func (m modifier) assignments(action plan.Action) string {
	set, assigned := make([]string, len(action.Set)), plan.ColumnSet{}
	for i, a := range action.Set {
		if plan.Reads(a.Value).Overlaps(assigned) {
			m.need(simultaneousSets)
		}
		if at := slices.Index(m.Target.Ordinals, a.Ordinal); at >= 0 {
			assigned[m.Target.Cols[at].ID] = true
		}
		set[i] = word(m.has(targetsInJoins), m.quote(m.target)+".") + m.columnName(a.Ordinal) + " = " + m.stored(a.Ordinal, a.Value)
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
	if action.Overriding == "USER" {
		m.need(overriding)
	}
	if action.Overriding != "" && m.has(overriding) {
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
	if len(action.Set) == 0 && m.defaultRow != "" {
		if m.hasOthers() {
			m.refuse("an INSERT of a query without columns is not sent to a %s source", m.name)
		}
		return " " + m.defaultRow
	}
	if !listed || len(values.Rows) == 0 || len(action.Set) == 0 {
		input := m.wrap(m.node(m.Input))
		return m.insertHead(action) + " SELECT " + m.storedRow(action, nil) + " FROM " + input.from +
			word(m.Conflict != nil && !m.has(namedArbiters), " WHERE "+m.truth(true)) // or ON would begin a join's condition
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
	m.need(upserts)
	sql := " ON CONFLICT"
	if c.Constraint != "" || len(c.Expressions)+len(plan.Conjuncts(c.Where)) > 0 {
		m.need(namedArbiters)
	}
	if c.Constraint != "" {
		sql += " ON CONSTRAINT " + m.quote(c.Constraint)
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
		m.values[column.ID] = m.tableColumn("excluded", m.Target.Table, ordinal)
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
