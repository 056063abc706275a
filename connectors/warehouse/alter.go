package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (op *operation) alterTable(s *ddl.AlterTable) error {
	t, err := op.take(s.Name, false)
	if err != nil {
		return err
	}
	if err := t.mustSuit(s.Kind); err != nil {
		return err
	}
	for _, change := range s.Changes {
		if _, sets := change.(*ddl.SetColumnDefault); sets && t.kind() == ddl.View {
			return sqlerr.Unsupported("a default for a column of a view")
		}
		if _, anyKind := change.(*ddl.SetOwner); t.kind() != ddl.Table && !anyKind {
			return t.unfit("ALTER action %s cannot be performed on relation %q", change.Action(), s.Name.Table)
		}
		if err := op.alter(op.object(t.OID).edit(), change); err != nil {
			return err
		}
	}
	return nil
}

// alter makes one change. table is a copy.
func (op *operation) alter(table *object, change ddl.Change) (err error) {
	switch c := change.(type) {
	case *ddl.DropColumn:
		return op.dropColumn(table, c)
	case *ddl.DropConstraint:
		return op.dropConstraint(table, c)
	case *ddl.AddConstraint:
		return op.addConstraint(table, c.Constraint)
	case *ddl.AddColumn:
		return op.addColumn(table, c.Column)
	case *ddl.SetType:
		return op.setType(table, c)
	case *ddl.DropIdentity:
		return op.dropIdentity(table, c)
	case *ddl.ValidateConstraint:
		err = op.validateConstraint(table, c.Name)
	case *ddl.SetColumnDefault:
		err = setDefault(table, c)
	case *ddl.SetNotNull:
		err = op.alterNotNull(table, c)
	case *ddl.AddIdentity:
		err = op.addIdentity(table, c)
	case *ddl.SetIdentity:
		err = op.setIdentity(table, c)
	case *ddl.SetOwner:
		table.Owner = c.Role
	default:
		err = sqlerr.Unsupported("ALTER TABLE ... %s", change.Action())
	}
	if err != nil {
		return err
	}
	return op.save(table)
}

func (op *operation) dropColumn(table *object, change *ddl.DropColumn) error {
	c, err := table.column(change.Column)
	if err != nil {
		return err
	}
	return op.removing("column "+c.Name+" of "+op.title(table), change.Cascade, func(r *removal) { r.column(table, *c) })
}

func (op *operation) dropConstraint(table *object, change *ddl.DropConstraint) error {
	name := change.Name
	if table.constraint(name) == nil {
		if !change.IfExists {
			return missingConstraint(table, name)
		}
		op.notice(sqlerr.SuccessfulCompletion, "%s, skipping", missingConstraint(table, name).Message)
		return nil
	}
	if x := table.indexNamed(name); x != nil && x.Constraint != "" {
		return op.removing("constraint "+name+" on "+op.title(table), change.Cascade, func(r *removal) { r.index(table, *x, "index "+name) })
	}
	table.Checks = slices.DeleteFunc(table.Checks, func(c check) bool { return c.Name == name })
	table.ForeignKeys = slices.DeleteFunc(table.ForeignKeys, func(key foreignKey) bool { return key.Name == name })
	return op.save(table)
}

// columnIs says what about a column rules a change out.
func columnIs(code sqlerr.Code, table *object, c *column, state string) *sqlerr.Error {
	return sqlerr.New(code, "column %q of relation %q %s", c.Name, table.Name, state)
}

func setDefault(table *object, change *ddl.SetColumnDefault) error {
	c, err := table.column(change.Column)
	switch {
	case err != nil:
		return err
	case c.Identity != "":
		return columnIs(sqlerr.SyntaxError, table, c, "is an identity column")
	case c.Generated:
		return columnIs(sqlerr.SyntaxError, table, c, "is a generated column")
	}
	c.Default = change.Default
	return nil
}

func (op *operation) alterNotNull(table *object, change *ddl.SetNotNull) error {
	c, err := table.column(change.Column)
	switch key := table.primaryKey(); {
	case err != nil:
		return err
	case change.NotNull:
		return op.setNotNull(table, table.ordinal(c.Name))
	case c.Identity != "":
		return columnIs(sqlerr.SyntaxError, table, c, "is an identity column")
	case key != nil && slices.Contains(key.columns(), c.Name):
		return sqlerr.New(sqlerr.InvalidTableDefinition, "column %q is in a primary key", c.Name)
	}
	c.NotNull = false
	return nil
}

func (op *operation) addIdentity(table *object, change *ddl.AddIdentity) error {
	c, err := table.column(change.Column)
	switch {
	case err != nil:
		return err
	case !c.NotNull:
		return columnIs(sqlerr.ObjectNotInPrerequisiteState, table, c, "must be declared NOT NULL before identity can be added")
	case c.Identity != "":
		return columnIs(sqlerr.ObjectNotInPrerequisiteState, table, c, "is already an identity column")
	case c.Default != nil:
		return columnIs(sqlerr.ObjectNotInPrerequisiteState, table, c, "already has a default value")
	}
	return op.number(table, c, change.Numbering, change.Options)
}

func (op *operation) setIdentity(table *object, change *ddl.SetIdentity) error {
	c, err := table.column(change.Column)
	switch {
	case err != nil:
		return err
	case c.Identity == "":
		return columnIs(sqlerr.ObjectNotInPrerequisiteState, table, c, "is not an identity column")
	case change.Numbering != "":
		c.Identity = change.Numbering
	}
	return op.changeSequence(op.object(c.Default.Sequences[0]), change.Options)
}

func (op *operation) dropIdentity(table *object, change *ddl.DropIdentity) error {
	c, err := table.column(change.Column)
	switch {
	case err != nil:
		return err
	case c.Identity == "" && change.IfExists:
		op.notices = append(op.notices, columnIs(sqlerr.SuccessfulCompletion, table, c, "is not an identity column, skipping"))
		return nil
	case c.Identity == "":
		return columnIs(sqlerr.ObjectNotInPrerequisiteState, table, c, "is not an identity column")
	}
	sequence := op.object(c.Default.Sequences[0])
	c.Identity, c.Default = "", nil
	op.put(table)
	return op.removing(op.title(sequence), false, func(r *removal) { r.objects(sequence) })
}
