package opentable

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Definer has a format's own steps of DDL.
type Definer struct {
	Format       string
	CreateSchema func(context.Context, catalog.Work, *ddl.CreateSchema) error
	CreateTable  func(context.Context, catalog.Work, *ddl.CreateTable) error
	Drop         func(context.Context, catalog.Work, *ddl.Drop, plan.TableName) error
	// Alter runs any other statement on a table, if there is one.
	Alter func(context.Context, catalog.Work, ddl.Statement, plan.TableName) (found bool, _ error)
}

// Define runs a statement on each object that it names, once.
func (d Definer) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) error {
	var each func(plan.TableName) error
	switch s := statement.(type) {
	case *ddl.CreateSchema:
		return d.CreateSchema(ctx, work, s)
	case *ddl.CreateTable:
		return d.CreateTable(ctx, work, s)
	case *ddl.Drop:
		each = func(name plan.TableName) error { return d.Drop(ctx, work, s, name) }
	case *ddl.Vacuum:
		if s.OnlyAnalyze { // the table's metadata has the statistics
			return nil
		}
	case *ddl.Truncate, *ddl.AlterTable, *ddl.Rename, *ddl.Comment, *ddl.Lock:
		each = func(name plan.TableName) error { return d.alter(ctx, work, s, name) }
	}
	if each == nil {
		return d.unsupported(statement)
	}
	names := statement.Objects()
	for i, name := range names {
		if !slices.Contains(names[:i], name) {
			if err := each(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d Definer) alter(ctx context.Context, work catalog.Work, statement ddl.Statement, name plan.TableName) error {
	if name.Table == "" {
		return d.unsupported(statement)
	}
	if found, err := d.Alter(ctx, work, statement, name); found || err != nil {
		return err
	}
	rename, _ := statement.(*ddl.Rename)
	return sqlerr.Skip(work, rename != nil && rename.IfExists, sqlerr.New(sqlerr.UndefinedTable, "relation %q does not exist", name.Table))
}

func (d Definer) unsupported(statement ddl.Statement) error {
	return sqlerr.Unsupported("%s in a catalog of type %s", statement.Tag(), d.Format)
}

// NoteFixedScale tells the client if a new column is a numeric without a scale, which the formats cannot store as such.
func NoteFixedScale(work catalog.Work, c ddl.Column) {
	if c.Type.Scalar().Equal(types.Of(types.Numeric)) {
		work.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "column %q is stored as decimal(38,%d), and keeps no trailing zeros", c.Name, tablefile.UnconstrainedScale).
			WithHint("Give it a precision and a scale, as in numeric(20,2)."))
	}
}
