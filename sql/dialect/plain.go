package dialect

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// plainTables is the DDL of an engine that is sent tables, their keys and their indexes, and no other objects.
type plainTables struct {
	// columnType spells a column's type, or returns "". keyed says that the column is part of a key.
	columnType func(t types.Type, keyed bool) string
	// text, if set, spells text in a definition, which the engine prints and reads again.
	text func(string) string
	// numbered is the type of a column that numbers itself, with $1 for the one that it would have had.
	numbered string
	// numbersKeyAlone says that only a table's whole primary key can number itself.
	numbersKeyAlone bool
	// schemas says that the engine has CREATE SCHEMA. Without it, a name after ON, TO or REFERENCES is bare.
	schemas bool
	// drops are the kinds of object that DROP finds by their name.
	drops []ddl.Kind
	// truncate goes before the name of a table that is to be emptied.
	truncate string
}

type plainDefiner struct{ definer }

// only refuses what a condition does not allow.
func (w plainDefiner) only(allowed bool, otherwise string) {
	if !allowed {
		w.refuse("%s is not sent to a %s source", otherwise, w.name)
	}
}

// near spells the name of a table that another refers to.
func (w plainDefiner) near(name plan.TableName) string {
	if qualified := w.object(name); w.tables.schemas {
		return qualified
	}
	return w.quote(name.Table)
}

func (w plainDefiner) define(statement ddl.Statement) (sql []string) {
	switch s := statement.(type) {
	case *ddl.CreateSchema:
		if w.tables.schemas {
			return []string{w.single(s)}
		}
	case *ddl.CreateTable:
		return []string{w.createTable(s)}
	case *ddl.CreateIndex:
		return []string{w.createIndex(s)}
	case *ddl.AlterTable:
		// The changes of one statement must fail together, which those of several need not.
		w.only(len(s.Changes) == 1, "ALTER TABLE with several actions")
		return []string{s.Tag() + " " + w.object(s.Name) + " " + w.change(s.Changes[0])}
	case *ddl.Rename:
		w.only(s.Kind == ddl.Table && s.Constraint == "", "renaming anything but a table or its column")
		if s.Column != "" {
			return []string{s.Tag() + " " + w.object(s.Name) + " RENAME COLUMN " + w.quote(s.Column) + " TO " + w.quote(s.To)}
		}
		renamed := s.Name
		renamed.Table = s.To
		return []string{s.Tag() + " " + w.object(s.Name) + " RENAME TO " + w.near(renamed)}
	case *ddl.Drop:
		w.only(slices.Contains(w.tables.drops, s.Kind), s.Tag())
		for _, name := range s.Names {
			sql = append(sql, s.Tag()+word(s.IfExists, " IF EXISTS")+" "+w.object(name))
		}
		return sql
	case *ddl.Truncate:
		w.only(!s.Cascade, "TRUNCATE with CASCADE")
		for _, name := range s.Names {
			sql = append(sql, w.tables.truncate+" "+w.object(name))
		}
		return sql
	}
	w.only(false, statement.Tag())
	return nil
}

func (w plainDefiner) createTable(s *ddl.CreateTable) string {
	w.only(len(s.Columns) > 0, "a table without columns")
	w.only((s.Using == "" || s.Using == ddl.Heap) && len(s.Options)+len(s.Indexes) == 0, "USING, WITH or INCLUDING INDEXES")
	var elements []string
	for _, c := range s.Columns {
		keyed, wholeKey := false, false
		for _, key := range s.Constraints {
			keyed = keyed || key.Kind != ddl.Check && slices.Contains(key.Columns, c.Name)
			c.NotNull = c.NotNull || key.Kind == ddl.PrimaryKey && slices.Contains(key.Columns, c.Name)
			wholeKey = wholeKey || key.Kind == ddl.PrimaryKey && slices.Equal(key.Columns, []string{c.Name})
		}
		w.only(c.Numbering == "" || wholeKey || keyed && !w.tables.numbersKeyAlone, "a serial or identity column that is not the key")
		elements = append(elements, w.column(c, keyed))
	}
	for _, c := range s.Constraints {
		elements = append(elements, w.constraint(c))
	}
	return "CREATE TABLE " + w.object(s.Name) + " (" + strings.Join(elements, ", ") + ")"
}

func (w plainDefiner) column(c ddl.Column, keyed bool) string {
	typeName := w.tables.columnType(c.Type, keyed)
	w.only(typeName != "", "a column of type "+c.Type.String())
	w.only(c.Generated == nil, "a generated column")
	if c.Numbering != "" {
		c.Sequence.Type = 0
		w.only(c.Numbering != ddl.Always && c.Sequence == ddl.SequenceOptions{}, "an identity with ALWAYS or with options")
		return w.quote(c.Name) + " " + strings.ReplaceAll(w.tables.numbered, "$1", typeName)
	}
	sql := w.quote(c.Name) + " " + typeName + word(c.NotNull, " NOT NULL")
	if c.Default != nil {
		return sql + " DEFAULT " + w.expression(c.Default)
	}
	return sql + word(!c.NotNull, " NULL") // or an old server's TIMESTAMP would take the time of each change
}

func (w plainDefiner) constraint(c ddl.Constraint) string {
	w.only(!c.NullsNotDistinct && len(c.Include) == 0 && !c.MatchFull, "NULLS NOT DISTINCT, INCLUDE or MATCH FULL")
	sql := word(c.Name != "", "CONSTRAINT "+w.quote(c.Name)+" ") + string(c.Kind)
	switch c.Kind {
	case ddl.Check:
		return sql + " " + w.expression(c.Check)
	case ddl.ForeignKey:
		w.only(len(c.Referenced) > 0 || !w.tables.schemas, "REFERENCES without columns")
		return sql + w.nameList("", c.Columns) + " REFERENCES " + w.near(c.References) + w.nameList("", c.Referenced) +
			clause(" ON DELETE ", string(c.OnDelete)) + clause(" ON UPDATE ", string(c.OnUpdate))
	}
	return sql + w.nameList("", c.Columns)
}

func (w plainDefiner) createIndex(s *ddl.CreateIndex) string {
	w.only(s.Method == "btree" && s.Where == nil && len(s.Include) == 0 && !s.NullsNotDistinct, "USING, WHERE, INCLUDE or NULLS NOT DISTINCT")
	name := s.Name.Table
	keys := listOf(s.Keys, func(key ddl.IndexKey) string {
		w.only(key.Expression == nil, "an index on an expression")
		name += "_" + key.Column
		return w.quote(key.Column) + word(key.Descending, " DESC")
	})
	if name += "_idx"; s.Index != "" {
		name = s.Index
	}
	return "CREATE" + word(s.Unique, " UNIQUE") + " INDEX" + word(s.IfNotExists, " IF NOT EXISTS") + " " + w.quote(name) +
		" ON " + w.near(s.Name) + " (" + keys + ")"
}

func (w plainDefiner) change(change ddl.Change) string {
	switch c := change.(type) {
	case *ddl.AddColumn:
		// MySQL would fill such a column with zeros where PostgreSQL fails.
		w.only(c.Numbering == "" && (!c.NotNull || c.Default != nil), "a new column that is NOT NULL and has no default")
		return "ADD COLUMN " + w.column(c.Column, false)
	case *ddl.DropColumn:
		return "DROP COLUMN " + w.quote(c.Column)
	}
	w.only(false, change.Action())
	return ""
}

// expression first casts the constants, which the engine then need not be able to.
func (w plainDefiner) expression(e *ddl.Expression) string {
	for _, c := range e.Over {
		w.values[c.ID] = value{sql: w.quote(c.Name)}
	}
	return "(" + w.passed(plan.TransformExpr(e.Bound, castConstant)) + ")"
}

func castConstant(e plan.Expr) plan.Expr {
	call, ok := e.(*plan.Call)
	if !ok || call.Func.Kind != function.Cast || call.Func.Volatility != function.Immutable {
		return e
	}
	c, ok := call.Args[0].(*plan.Const)
	if !ok || c.Value == nil || c.T.OID.Category() != call.T.OID.Category() {
		return e
	}
	cast, err := call.Func.Eval(&function.Call{Args: []types.Type{c.T}, Result: call.T}, []types.Datum{c.Value})
	if err != nil {
		return e
	}
	return &plan.Const{Value: cast, T: call.T}
}
