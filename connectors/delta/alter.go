package delta

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Define carries out TRUNCATE, ALTER TABLE, COMMENT or LOCK TABLE, and refuses other statements.
func (t *openTable) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) error {
	if err := t.begin(ctx, work, true); err != nil {
		return err
	}
	a := &alteration{openTable: t, work: work, change: change{metadata: t.snapshot.Metadata.Copy()}}
	var err error
	switch s := statement.(type) {
	case *ddl.Lock:
		return nil
	case *ddl.Truncate:
		if err := t.allowRemoval(); err != nil {
			return err
		}
		return t.applyIfCurrent(ctx, work, change{operation: operation{name: "TRUNCATE"}, removes: t.snapshot.Files})
	case *ddl.AlterTable:
		for i := 0; i < len(s.Changes) && err == nil; i++ {
			err = a.alter(s.Changes[i])
		}
	case *ddl.Rename:
		err = a.rename(s)
	case *ddl.Comment:
		err = a.comment(s)
	default:
		err = sqlerr.Unsupported("%s on a Delta table", statement.Tag())
	}
	if err == nil {
		err = a.validate(ctx)
	}
	if err == nil && a.change.name != "" {
		t.apply(work, a.change)
	}
	return err
}

// alteration is a change to a table's definition. One that is exclusive binds the rows that exist.
type alteration struct {
	*openTable
	work   catalog.Work
	change change
}

func (a *alteration) alter(c ddl.Change) error {
	m := a.change.metadata
	switch c := c.(type) {
	case *ddl.AddColumn:
		a.change.name, a.change.exclusive = "ADD COLUMNS", a.change.exclusive || c.NotNull
		return addColumn(a.work, m, c.Column)
	case *ddl.DropColumn:
		a.change.name = "DROP COLUMNS"
		return a.dropColumn(c.Column)
	case *ddl.SetNotNull:
		a.change.exclusive = a.change.exclusive || c.NotNull
		return a.editColumn(c.Column, func(column *deltalog.Column) { column.Nullable = !c.NotNull })
	case *ddl.AddConstraint:
		a.change.name, a.change.exclusive = "ADD CONSTRAINT", true
		return addConstraint(m, a.name.Table, c.Constraint)
	case *ddl.DropConstraint:
		return a.dropConstraint(c)
	}
	return sqlerr.Unsupported("ALTER TABLE ... %s on a Delta table", c.Action())
}

func (a *alteration) editColumn(name string, edit func(*deltalog.Column)) error {
	columns := a.change.metadata.Columns()
	i := slices.IndexFunc(columns, func(c deltalog.Column) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return sqlerr.New(sqlerr.UndefinedColumn, "column %q of relation %q does not exist", name, a.name.Table)
	}
	edit(&columns[i])
	if a.change.name == "" {
		a.change.name = "CHANGE COLUMN"
	}
	a.change.metadata.SetColumns(slices.DeleteFunc(columns, func(c deltalog.Column) bool { return c.Name == "" }))
	return nil
}

// allowUnnaming checks that neither files nor expressions know a column by its name.
func (a *alteration) allowUnnaming(action, name string) error {
	if a.fields.Mapping == "" {
		return sqlerr.Unsupported("%s on a Delta table without column mapping", action).
			WithHint(`Create the table WITH ("%s" = 'name').`, deltalog.MappingMode)
	}
	var expressions []string
	for _, condition := range a.change.metadata.Constraints() {
		expressions = append(expressions, condition)
	}
	for _, c := range a.fields.Columns {
		expressions = append(expressions, c.Text(generationKey), c.Text(deltalog.Invariant))
	}
	if strings.Contains(strings.ToLower(strings.Join(expressions, " ")), strings.ToLower(name)) {
		return sqlerr.New(sqlerr.DependentObjectsStillExist, "a constraint or a generated column may depend on column %q", name)
	}
	return nil
}

func (a *alteration) dropColumn(name string) error {
	m := a.change.metadata
	if err := a.allowUnnaming("DROP COLUMN", name); err != nil {
		return err
	} else if slices.Contains(a.fields.Partition, a.fields.Find(name)) || len(m.Columns()) == len(m.PartitionColumns)+1 {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot drop a partition column of a Delta table, or its last other one")
	}
	return a.editColumn(name, func(c *deltalog.Column) { c.Name = "" })
}

func (a *alteration) rename(s *ddl.Rename) error {
	if s.Column == "" {
		return sqlerr.Unsupported("renaming a Delta table's folder or constraint").WithDetail("A table's name is that of its folder.")
	} else if err := a.allowUnnaming("RENAME COLUMN", s.Column); err != nil {
		return err
	} else if other := a.fields.Find(s.To); other >= 0 && other != a.fields.Find(s.Column) {
		return sqlerr.New(sqlerr.DuplicateColumn, "column %q of relation %q already exists", s.To, a.name.Table)
	}
	if i := slices.Index(a.fields.Partition, a.fields.Find(s.Column)); i >= 0 {
		a.change.metadata.PartitionColumns[i] = s.To
	}
	a.change.name = "RENAME COLUMN"
	return a.editColumn(s.Column, func(c *deltalog.Column) { c.Name = s.To })
}

func (a *alteration) comment(s *ddl.Comment) error {
	switch {
	case s.Constraint != "":
		return sqlerr.Unsupported("a comment on a constraint of a Delta table")
	case s.Column == "":
		a.change.name, a.change.metadata.Description = "SET TBLPROPERTIES", nil
		if s.Text != "" {
			a.change.metadata.Description = &s.Text
		}
		return nil
	}
	return a.editColumn(s.Column, func(c *deltalog.Column) {
		if c.Metadata == nil {
			c.Metadata = map[string]json.RawMessage{}
		}
		if delete(c.Metadata, commentKey); s.Text != "" {
			c.Metadata[commentKey] = deltalog.JSON(s.Text)
		}
	})
}

func (a *alteration) dropConstraint(c *ddl.DropConstraint) error {
	for key := range a.change.metadata.Configuration {
		if strings.EqualFold(key, deltalog.ConstraintPrefix+c.Name) {
			delete(a.change.metadata.Configuration, key)
			a.change.name = "DROP CONSTRAINT"
			return nil
		}
	}
	if !c.IfExists {
		return sqlerr.New(sqlerr.UndefinedObject, "constraint %q of relation %q does not exist", c.Name, a.name.Table)
	}
	a.work.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "constraint %q of relation %q does not exist, skipping", c.Name, a.name.Table))
	return nil
}

// validate checks the rows against the new definition.
func (a *alteration) validate(ctx context.Context) error {
	if !a.change.exclusive {
		return nil
	}
	altered := &openTable{name: a.name, log: a.log, snapshot: a.snapshot.With([]deltalog.Action{{Metadata: a.change.metadata}})}
	if err := altered.describe(); err != nil {
		return err
	}
	complete, err := a.work.Complete(altered)
	if err != nil {
		return err
	}
	return altered.eachRow(ctx, altered.snapshot.Files, nil, func(row []types.Datum) (err error) {
		for i := range row {
			if row[i], err = altered.fields.Fields[i].Type.ToSQL(row[i]); err != nil {
				return err
			}
		}
		return complete(row)
	})
}
