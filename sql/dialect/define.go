package dialect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
)

// Define returns the statements that carry out DDL in the catalog that it names, or a *Refusal.
func (d *Dialect) Define(statement ddl.Statement) (sql []string, err error) {
	defer recoverRefusal(&err)
	w := definer{d.newWriter()}
	w.need(definitions)
	w.defining, w.catalog = true, statement.Objects()[0].Catalog
	if d.tables != nil {
		return plainDefiner{w}.define(statement), nil
	}
	switch s := statement.(type) {
	case *ddl.CreateTable:
		return w.createTable(s), nil
	case *ddl.AlterTable:
		return w.alterTable(s), nil
	}
	return []string{w.single(statement)}, nil
}

// definer writes DDL.
type definer struct{ *writer }

func (w definer) single(statement ddl.Statement) string {
	switch s := statement.(type) {
	case *ddl.CreateSchema:
		return "CREATE SCHEMA" + word(s.IfNotExists, " IF NOT EXISTS") + " " + w.object(s.Name)
	case *ddl.CreateView:
		return w.createView(s)
	case *ddl.Refresh:
		return s.Tag() + word(s.Concurrently, " CONCURRENTLY") + " " + w.object(s.Name) + word(s.NoData, " WITH NO DATA")
	case *ddl.CreateSequence:
		return s.Tag() + word(s.IfNotExists, " IF NOT EXISTS") + " " + w.object(s.Name) + w.sequenceOptions(s.Options, " ")
	case *ddl.AlterSequence:
		return s.Tag() + word(s.IfExists, " IF EXISTS") + " " + w.object(s.Name) + w.sequenceOptions(s.Options, " ")
	case *ddl.CreateIndex:
		return w.createIndex(s, s.Name)
	case *ddl.Drop:
		return s.Tag() + word(s.IfExists, " IF EXISTS") + " " + w.objects(s.Names) + word(s.Cascade, " CASCADE")
	case *ddl.Truncate:
		return s.Tag() + " " + w.objects(s.Names) + word(s.RestartIdentity, " RESTART IDENTITY") + word(s.Cascade, " CASCADE")
	case *ddl.Lock:
		return s.Tag() + " " + w.objects(s.Names) + " IN " + s.Mode + " MODE" + word(s.NoWait, " NOWAIT")
	case *ddl.Rename:
		part := word(s.Column != "", " COLUMN "+w.quote(s.Column)) + word(s.Constraint != "", " CONSTRAINT "+w.quote(s.Constraint))
		return s.Tag() + word(s.IfExists, " IF EXISTS") + " " + w.object(s.Name) + " RENAME" + part + " TO " + w.quote(s.To)
	case *ddl.SetSchema:
		return s.Tag() + word(s.IfExists, " IF EXISTS") + " " + w.object(s.Name) + " SET SCHEMA " + w.quote(s.To)
	case *ddl.Comment:
		return w.comment(s)
	case *ddl.Vacuum:
		if s.OnlyAnalyze { // VACUUM cannot run in the transaction that holds a session's writes
			return s.Tag() + " " + w.objects(s.Names)
		}
	}
	w.refuse("%s is not sent to a %s source", statement.Tag(), w.name)
	return ""
}

// word returns text if it applies, and else nothing.
func word(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

func (w definer) object(name plan.TableName) string {
	if name.Catalog != w.catalog {
		w.refuse("an object of catalog %q cannot depend on one of catalog %q", w.catalog, name.Catalog)
	}
	return w.quote(name.Namespace) + word(name.Table != "", "."+w.quote(name.Table))
}

// nextValue spells a call of nextval, in a statement that changes the catalog of its sequence.
func (w definer) nextValue(call *plan.Call) string {
	var name []string
	if c, ok := call.Args[0].(*plan.Const); ok && c.Value != nil {
		name, _ = parser.SplitQualifiedName(c.Value.(string))
	}
	if len(name) != 3 {
		w.refuse("nextval must name a sequence of catalog %q by a constant", w.catalog)
	}
	return "pg_catalog.nextval(" + quoteText(w.object(plan.TableName{Catalog: name[0], Namespace: name[1], Table: name[2]})) + ")"
}

func (w definer) objects(names []plan.TableName) string { return listOf(names, w.object) }

func listOf[T any](items []T, spell func(T) string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return strings.Join(spelled, ", ")
}

// nameList returns a keyword and names in parentheses, or nothing without names.
func (w definer) nameList(keyword string, names []string) string {
	return word(len(names) > 0, keyword+" ("+listOf(names, w.quote)+")")
}

// expression spells an expression over the columns of its own table, in parentheses.
func (w definer) expression(e *ddl.Expression) string {
	for _, c := range e.Over {
		w.values[c.ID] = value{sql: w.quote(c.Name)}
	}
	return "(" + w.expr(e.Bound).sql + ")"
}

func (w definer) createView(s *ddl.CreateView) string {
	plan.Walk(s.Query, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			w.object(scan.Table.Name())
		}
	})
	columns := listOf(s.Columns, func(c ddl.Column) string { return w.quote(c.Name) })
	if columns == "" {
		w.refuse("a view without columns is not sent to a %s source", w.name)
	}
	return "CREATE" + word(s.Replace, " OR REPLACE") + " " + string(s.Kind()) + " " + w.object(s.Name) +
		" (" + columns + ") AS " + w.render(w.node(s.Query)) + word(s.NoData, " WITH NO DATA")
}

func (w definer) createIndex(s *ddl.CreateIndex, table plan.TableName) string {
	keys := listOf(s.Keys, func(key ddl.IndexKey) string {
		sql := w.quote(key.Column)
		if key.Expression != nil {
			sql = w.expression(key.Expression)
		}
		return sql + word(key.Descending, " DESC") + word(key.NullsFirst && !key.Descending, " NULLS FIRST") + word(key.Descending && !key.NullsFirst, " NULLS LAST")
	})
	sql := "CREATE" + word(s.Unique, " UNIQUE") + " INDEX" + word(s.IfNotExists, " IF NOT EXISTS") + word(s.Index != "", " "+w.quote(s.Index)) +
		" ON " + w.object(table) + " USING " + w.quote(s.Method) + " (" + keys + ")" +
		w.nameList(" INCLUDE", s.Include) + word(s.NullsNotDistinct, " NULLS NOT DISTINCT")
	if s.Where != nil {
		sql += " WHERE " + w.expression(s.Where)
	}
	return sql
}

func (w definer) comment(s *ddl.Comment) string {
	about := string(s.Kind) + " " + w.object(s.Name)
	if s.Column != "" {
		about = "COLUMN " + w.object(s.Name) + "." + w.quote(s.Column)
	} else if s.Constraint != "" {
		about = "CONSTRAINT " + w.quote(s.Constraint) + " ON " + w.object(s.Name)
	}
	return "COMMENT ON " + about + " IS " + quoteText(s.Text)
}

// sequenceOptions spells options, with lead before each.
func (w definer) sequenceOptions(o ddl.SequenceOptions, lead string) (sql string) {
	sql = word(o.Name != "", lead+"SEQUENCE NAME "+w.quote(o.Name))
	if o.Type != 0 {
		sql += lead + "AS " + o.Type.String()
	}
	numbers := map[string]*int64{"START": o.Start, "INCREMENT": o.Increment, "MINVALUE": o.Min, "MAXVALUE": o.Max, "CACHE": o.Cache}
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		if n := numbers[name]; n != nil {
			sql += fmt.Sprint(lead, name, " ", *n)
		}
	}
	sql += word(o.NoMin, lead+"NO MINVALUE") + word(o.NoMax, lead+"NO MAXVALUE")
	if o.Cycle != nil {
		sql += lead + word(!*o.Cycle, "NO ") + "CYCLE"
	}
	if sql += word(o.Restart, " RESTART"); o.RestartAt != nil {
		sql += fmt.Sprint(" WITH ", *o.RestartAt)
	}
	if o.OwnedBy == nil {
		return sql
	} else if o.OwnedBy.Column == "" {
		return sql + " OWNED BY NONE"
	}
	return sql + " OWNED BY " + w.object(o.OwnedBy.Table) + "." + w.quote(o.OwnedBy.Column)
}
