package delta

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (v *view) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) (int64, error) {
	steps := opentable.Definer{Format: typeName, CreateSchema: v.createSchema, CreateTable: v.createTable, Drop: v.drop, Alter: v.alter}
	return 0, steps.Define(ctx, work, statement)
}

func (v *view) alter(ctx context.Context, work catalog.Work, statement ddl.Statement, name plan.TableName) (found bool, _ error) {
	table, err := v.find(ctx, name)
	if isPathName(name.Namespace, name.Table) {
		table, err = v.byPath(ctx, name.Table)
	}
	if err != nil || table == nil || !table.Exists() {
		return false, err
	}
	return true, table.Define(ctx, work, statement)
}

func checkFolderName(name string) error {
	if !opentable.IsFolderName(name) {
		return sqlerr.New(sqlerr.InvalidName, "%q cannot be the name of a folder", name).
			WithDetail("The schemas and tables of a Delta catalog are folders. Their names have no slash, and do not start with a dot.")
	}
	return nil
}

func (v *view) createSchema(ctx context.Context, work catalog.Work, s *ddl.CreateSchema) error {
	name, folder := s.Name.Namespace, v.plugin.root.Join(s.Name.Namespace)
	if err := checkFolderName(name); err != nil {
		return err
	}
	v.plugin.tree.Forget()
	if names, err := v.Namespaces(ctx); err != nil {
		return err
	} else if slices.Contains(names, name) {
		return sqlerr.Skip(work, s.IfNotExists, sqlerr.New(sqlerr.DuplicateSchema, "schema %q already exists", name))
	}
	if isTable, err := deltalog.Exists(ctx, folder); err != nil {
		return err
	} else if isTable {
		return sqlerr.New(sqlerr.DuplicateFile, "the folder %s is a table of the schema public", folder)
	}
	if !slices.Contains(v.tx.changes.Now().unmade, folder) {
		v.tx.tentative = append(v.tx.tentative, folder)
	}
	v.tx.changes.Update(func(p *pending) { p.made, p.unmade = held.With(p.made, folder), held.Without(p.unmade, folder) })
	return nil
}

func (v *view) createTable(ctx context.Context, work catalog.Work, s *ddl.CreateTable) error {
	if err := checkFolderName(s.Name.Table); err != nil {
		return err
	}
	if existing, err := v.find(ctx, s.Name); err != nil {
		return err
	} else if existing != nil {
		return sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", s.Name.Table)
	}
	var places []storage.Path
	for _, folder := range v.folders(s.Name.Namespace) {
		places = append(places, folder.Join(s.Name.Table))
	}
	root := places[0]
	if location, given := s.Options[locationOption]; given {
		if root, _ = v.plugin.root.Resolve(location); !slices.Contains(places, root) {
			return sqlerr.New(sqlerr.InvalidParameterValue, "the location of this table must be %s", places[0]).
				WithHint("A Delta catalog finds its tables by their folders. In the default catalog, USING delta takes any location.")
		}
	}
	table, err := v.open(ctx, s.Name, root)
	if err != nil {
		return err
	}
	return table.Create(ctx, work, s)
}

func (v *view) drop(ctx context.Context, work catalog.Work, s *ddl.Drop, name plan.TableName) error {
	if s.Kind == ddl.Schema {
		return v.dropSchema(ctx, work, s, name.Namespace)
	}
	// A table that cannot be read can still be dropped.
	table, err := v.find(ctx, name)
	switch {
	case table == nil:
		return sqlerr.Skip(work, s.IfExists, sqlerr.New(sqlerr.UndefinedTable, "table %q does not exist", name.Table))
	case s.Kind != ddl.Table:
		return sqlerr.New(sqlerr.WrongObjectType, "%q is a table", name.Table).WithHint("Use DROP TABLE to remove a table.")
	case err != nil && !sqlerr.Is(err, sqlerr.DataCorrupted) && !sqlerr.Is(err, sqlerr.FeatureNotSupported):
		return err
	}
	v.tx.drop(table.log.Root)
	return nil
}

func (v *view) dropSchema(ctx context.Context, work catalog.Work, s *ddl.Drop, name string) error {
	if names, err := v.Namespaces(ctx); err != nil {
		return err
	} else if !slices.Contains(names, name) {
		return sqlerr.Skip(work, s.IfExists, sqlerr.New(sqlerr.InvalidSchemaName, "schema %q does not exist", name))
	} else if name == publicSchema {
		return sqlerr.Unsupported("dropping the schema public of a Delta catalog")
	}
	folder := v.plugin.root.Join(name)
	tables, err := v.Tables(ctx, name)
	if err != nil {
		return err
	}
	inUse := sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop schema %s because other objects depend on it", name)
	if len(tables) > 0 && !s.Cascade {
		return inUse.WithDetail("table %s.%s depends on schema %[1]s", name, tables[0]).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	if foreign, err := opentable.ForeignEntry(ctx, folder, deltalog.Folder); err != nil {
		return err
	} else if foreign != "" {
		return inUse.WithDetail("Its folder holds %s, which is no Delta table.", foreign)
	}
	for _, table := range tables {
		v.tx.drop(folder.Join(table))
	}
	v.tx.changes.Update(func(p *pending) { p.made, p.unmade = held.Without(p.made, folder), held.With(p.unmade, folder) })
	return nil
}
