package iceberg

import (
	"context"
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// define carries out TRUNCATE, ALTER TABLE, COMMENT or LOCK TABLE.
func (t *openTable) define(ctx context.Context, work catalog.Work, statement ddl.Statement) (err error) {
	if err := t.begin(ctx, work, true); err != nil {
		return err
	}
	state, before := t.snapshot.State, t.snapshot.Schema.Source
	a := &alteration{table: t, columns: columns{before.Fields(), map[string]string{}, state.LastColumnID()}, change: change{statement: statement.Tag()}}
	switch s := statement.(type) {
	case *ddl.Lock:
		return nil
	case *ddl.Truncate:
		err = a.truncate(ctx)
	case *ddl.AlterTable:
		for i := 0; i < len(s.Changes) && err == nil; i++ {
			err = a.alter(ctx, work, s.Changes[i])
		}
	case *ddl.Rename:
		err = a.rename(s)
	case *ddl.Comment:
		err = a.comment(s)
	}
	if err != nil {
		return err
	}
	after := ice.NewSchemaWithIdentifiers(nextSchemaID(state), before.IdentifierFieldIDs, a.fields...)
	if !after.Equals(before) {
		a.updates = append(a.updates, icetable.NewAddSchemaUpdate(after), icetable.NewSetCurrentSchemaUpdate(-1))
	}
	a.updates = append(a.updates, propertyUpdates(a.typeProperties(after), nil)...)
	return t.apply(ctx, work, a.change)
}

// alteration is a change to a table's definition.
type alteration struct {
	table *openTable
	columns
	change
}

func (a *alteration) truncate(ctx context.Context) error {
	files, err := a.table.Files(ctx)
	if err != nil {
		return err
	}
	for _, f := range files {
		a.touched = append(a.touched, f.Detail.(*tablemeta.File))
	}
	a.Removes, err = a.table.snapshot.Entries(ctx)
	return err
}

func (a *alteration) edit(name string, edit func(*ice.NestedField) error) error {
	i := indexOf(a.fields, name)
	if i < 0 {
		return sqlerr.New(sqlerr.UndefinedColumn, "column %q of relation %q does not exist", name, a.table.name.Table)
	}
	return edit(&a.fields[i])
}

func (a *alteration) alter(ctx context.Context, work catalog.Work, c ddl.Change) error {
	switch c := c.(type) {
	case *ddl.AddColumn:
		notNull, column := c.NotNull, c.Column
		column.NotNull = false
		if err := a.add(work, column); err != nil || !notNull {
			return err
		}
		return a.require(ctx, &a.fields[len(a.fields)-1])
	case *ddl.DropColumn:
		return a.edit(c.Column, a.dropColumn)
	case *ddl.SetNotNull:
		return a.edit(c.Column, func(f *ice.NestedField) error {
			if f.Required = false; c.NotNull {
				return a.require(ctx, f)
			}
			return nil
		})
	case *ddl.SetType:
		return a.edit(c.Column, func(f *ice.NestedField) error { return a.promote(f, c) })
	case *ddl.AddConstraint:
		return unsupportedConstraint(c.Constraint)
	}
	return sqlerr.Unsupported("ALTER TABLE ... %s on an Iceberg table", c.Action())
}

// require makes a column NOT NULL, if no row that counts has NULL in it.
func (a *alteration) require(ctx context.Context, f *ice.NestedField) error {
	t := a.table
	f.Required, a.exclusive = true, true
	route := tablemeta.RouteTo(t.snapshot.Schema.Fields, f.ID)
	files, err := t.Files(ctx)
	for i := 0; i < len(files) && err == nil; i++ {
		var gone *roaring64.Bitmap
		if gone, err = t.Deleted(ctx, files[i]); err != nil || route != nil && files[i].Bounds[route[0]].NoNulls {
			continue
		}
		err = t.eachLive(ctx, files[i].Detail.(*tablemeta.File), gone, func(row []any) error {
			if route == nil || route.Value(row) == nil {
				return sqlerr.New(sqlerr.NotNullViolation, "column %q of relation %q contains null values", f.Name, t.name.Table)
			}
			return nil
		})
	}
	return err
}

func (a *alteration) dropColumn(f *ice.NestedField) error {
	for _, spec := range a.table.snapshot.State.PartitionSpecs() {
		if len(spec.FieldsBySourceID(f.ID)) > 0 {
			return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot drop column %q, by which the table is or was partitioned", f.Name)
		}
	}
	id := f.ID
	if a.fields = slices.DeleteFunc(a.fields, func(other ice.NestedField) bool { return other.ID == id }); len(a.fields) == 0 {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "an Iceberg table needs a column")
	}
	return nil
}

// promote takes the changes of type under which every file reads as it is.
func (a *alteration) promote(f *ice.NestedField, c *ddl.SetType) error {
	route := tablemeta.RouteTo(a.table.snapshot.Schema.Fields, f.ID)
	if route != nil && c.Using == nil {
		from := a.table.snapshot.Schema.Fields[route[0]].Type.SQL()
		wider := map[types.OID][]types.OID{types.Int2: {types.Int4, types.Int8}, types.Int4: {types.Int8}, types.Float4: {types.Float8}, types.Varchar: {types.Text}}
		fromDigits, fromScale, isDecimal := from.Digits()
		digits, scale, staysDecimal := c.Type.Digits()
		if from.Equal(c.Type) {
			return nil
		} else if slices.Contains(wider[from.OID], c.Type.OID) || !from.IsArray() && !c.Type.IsArray() && isDecimal && staysDecimal && scale == fromScale && digits > fromDigits {
			var err error
			f.Type, a.sqlTypes[f.Name], err = tablemeta.Declare(f.Name, c.Type, a.nextID)
			a.updates = append(a.updates, propertyUpdates(nil, []string{tablemeta.TypeProperty + strconv.Itoa(f.ID)})...)
			return err
		}
	}
	return sqlerr.Unsupported("changing column %q of an Iceberg table to type %s", f.Name, c.Type).
		WithDetail("Iceberg only widens integers, real and the precision of numeric, without USING.")
}

func (a *alteration) rename(s *ddl.Rename) error {
	if s.Column == "" {
		return sqlerr.Unsupported("renaming an Iceberg table")
	} else if slices.ContainsFunc(a.fields, func(f ice.NestedField) bool { return f.Name == s.To }) {
		return sqlerr.New(sqlerr.DuplicateColumn, "column %q of relation %q already exists", s.To, a.table.name.Table)
	}
	return a.edit(s.Column, func(f *ice.NestedField) error {
		f.Name = s.To
		return nil
	})
}

func (a *alteration) comment(s *ddl.Comment) error {
	switch {
	case s.Constraint != "":
		return sqlerr.Unsupported("a comment on a constraint of an Iceberg table")
	case s.Column != "":
		return a.edit(s.Column, func(f *ice.NestedField) error {
			f.Doc = s.Text
			return nil
		})
	case s.Text == "":
		a.updates = propertyUpdates(nil, []string{commentProperty})
	default:
		a.updates = propertyUpdates(map[string]string{commentProperty: s.Text}, nil)
	}
	return nil
}
