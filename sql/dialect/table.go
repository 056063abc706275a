package dialect

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/types"
)

func (w definer) createTable(s *ddl.CreateTable) []string {
	var elements, after []string
	for _, c := range s.Columns {
		elements = append(elements, w.column(c))
		if c.Comment != "" {
			after = append(after, w.comment(&ddl.Comment{Target: s.Target, Part: ddl.Part{Column: c.Name}, Text: c.Comment}))
		}
	}
	for _, c := range s.Constraints {
		elements = append(elements, w.constraint(c))
	}
	for _, index := range s.Indexes {
		after = append(after, w.createIndex(index, s.Name))
	}
	options := listOf(slices.Sorted(maps.Keys(s.Options)), func(key string) string {
		space, name, qualified := strings.Cut(key, ".")
		return w.quote(space) + word(qualified, "."+w.quote(name)) + " = " + quoteText(s.Options[key])
	})
	create := "CREATE TABLE " + w.object(s.Name) + " (" + strings.Join(elements, ", ") + ")" +
		word(s.Using != "", " USING "+w.quote(s.Using)) + word(options != "", " WITH ("+options+")")
	return append([]string{create}, after...)
}

func (w definer) column(c ddl.Column) string {
	w.needType(c.Type)
	sql := w.quote(c.Name) + " " + w.typeName(c.Type) + word(c.NotNull, " NOT NULL")
	switch {
	case c.Numbering == ddl.Serial:
		return w.quote(c.Name) + " " + map[types.OID]string{types.Int2: "smallserial", types.Int4: "serial", types.Int8: "bigserial"}[c.Type.OID]
	case c.Numbering != "":
		return sql + " " + w.identity(c.Numbering, c.Sequence)
	case c.Generated != nil:
		return sql + " GENERATED ALWAYS AS " + w.expression(c.Generated) + " STORED"
	case c.Default != nil:
		return sql + " DEFAULT " + w.expression(c.Default)
	}
	return sql
}

func (w definer) identity(numbering ddl.Numbering, o ddl.SequenceOptions) string {
	o.Type = 0 // it is the column's
	options := w.sequenceOptions(o, " ")
	return "GENERATED " + string(numbering) + " AS IDENTITY" + word(options != "", " ("+options+" )")
}

func (w definer) constraint(c ddl.Constraint) string {
	sql := word(c.Name != "", "CONSTRAINT "+w.quote(c.Name)+" ") + string(c.Kind)
	switch c.Kind {
	case ddl.Check:
		sql += " " + w.expression(c.Check)
	case ddl.ForeignKey:
		sql += w.nameList("", c.Columns) + " REFERENCES " + w.object(c.References) + w.nameList("", c.Referenced) +
			word(c.MatchFull, " MATCH FULL") + clause(" ON DELETE ", string(c.OnDelete)) + clause(" ON UPDATE ", string(c.OnUpdate))
	default:
		sql += word(c.NullsNotDistinct, " NULLS NOT DISTINCT") + w.nameList("", c.Columns) + w.nameList(" INCLUDE", c.Include)
	}
	return sql + word(c.NotValid, " NOT VALID")
}

// alterTable has a statement for each change, since each was bound after those before it.
func (w definer) alterTable(s *ddl.AlterTable) (sql []string) {
	for _, change := range s.Changes {
		sql = append(sql, s.Tag()+" "+w.object(s.Name)+" "+w.change(change))
	}
	return sql
}

func (w definer) change(change ddl.Change) string {
	alter := func(column string) string { return "ALTER COLUMN " + w.quote(column) + " " }
	switch c := change.(type) {
	case *ddl.AddColumn:
		return "ADD COLUMN " + w.column(c.Column)
	case *ddl.DropColumn:
		return "DROP COLUMN " + w.quote(c.Column) + word(c.Cascade, " CASCADE")
	case *ddl.SetType:
		w.needType(c.Type)
		sql := alter(c.Column) + "TYPE " + w.typeName(c.Type)
		if c.Using != nil {
			sql += " USING " + w.expression(c.Using)
		}
		return sql
	case *ddl.SetColumnDefault:
		if c.Default == nil {
			return alter(c.Column) + "DROP DEFAULT"
		}
		return alter(c.Column) + "SET DEFAULT " + w.expression(c.Default)
	case *ddl.SetNotNull:
		return alter(c.Column) + word(c.NotNull, "SET") + word(!c.NotNull, "DROP") + " NOT NULL"
	case *ddl.AddIdentity:
		return alter(c.Column) + "ADD " + w.identity(c.Numbering, c.Options)
	case *ddl.SetIdentity:
		return alter(c.Column) + clause("SET GENERATED ", string(c.Numbering)) + w.sequenceOptions(c.Options, " SET ")
	case *ddl.DropIdentity:
		return alter(c.Column) + "DROP IDENTITY" + word(c.IfExists, " IF EXISTS")
	case *ddl.AddConstraint:
		return "ADD " + w.constraint(c.Constraint)
	case *ddl.DropConstraint:
		return "DROP CONSTRAINT " + word(c.IfExists, "IF EXISTS ") + w.quote(c.Name) + word(c.Cascade, " CASCADE")
	case *ddl.ValidateConstraint:
		return "VALIDATE CONSTRAINT " + w.quote(c.Name)
	}
	w.refuse("%s is not sent to a %s source", change.Action(), w.name)
	return ""
}
