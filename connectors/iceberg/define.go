package iceberg

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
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
	if err != nil || table == nil {
		return false, err
	}
	return true, table.define(ctx, work, statement)
}

func (v *view) createSchema(ctx context.Context, work catalog.Work, s *ddl.CreateSchema) error {
	name := s.Name.Namespace
	if names, err := v.Namespaces(ctx); err != nil {
		return err
	} else if slices.Contains(names, name) {
		return sqlerr.Skip(work, s.IfNotExists, sqlerr.New(sqlerr.DuplicateSchema, "schema %q already exists", name))
	} else if err := v.tx.registry.CheckName(name); err != nil {
		return err
	}
	v.tx.Update(func(p *pending) {
		if slices.Contains(p.unmade, name) {
			p.unmade = held.Without(p.unmade, name)
		} else {
			p.made = held.With(p.made, name)
		}
	})
	return nil
}

func (v *view) drop(ctx context.Context, work catalog.Work, s *ddl.Drop, name plan.TableName) error {
	if s.Kind == ddl.Schema {
		return v.dropSchema(ctx, work, s, name.Namespace)
	}
	// A table that cannot be read can still be dropped.
	table, err := v.find(ctx, name)
	switch {
	case err != nil && !slices.Contains([]sqlerr.Code{sqlerr.DataCorrupted, sqlerr.FeatureNotSupported, sqlerr.UndefinedFile}, sqlerr.From(err).Code):
		return err
	case table == nil && err == nil:
		return sqlerr.Skip(work, s.IfExists, sqlerr.New(sqlerr.UndefinedTable, "table %q does not exist", name.Table))
	case s.Kind != ddl.Table:
		return sqlerr.New(sqlerr.WrongObjectType, "%q is a table", name.Table).WithHint("Use DROP TABLE to remove a table.")
	case table != nil && table.snapshot.State.ReadOnly != nil:
		return table.snapshot.State.ReadOnly
	}
	v.tx.Update(func(p *pending) {
		if table == nil || table.committed != nil {
			p.dropped = held.With(p.dropped, nameOf(name))
		}
		if p.draft != nil && p.draft.name == nameOf(name) {
			p.draft = nil
		}
	})
	return nil
}

func (v *view) dropSchema(ctx context.Context, work catalog.Work, s *ddl.Drop, name string) error {
	if names, err := v.Namespaces(ctx); err != nil {
		return err
	} else if !slices.Contains(names, name) {
		return sqlerr.Skip(work, s.IfExists, sqlerr.New(sqlerr.InvalidSchemaName, "schema %q does not exist", name))
	}
	tables, err := v.Tables(ctx, name)
	if err != nil {
		return err
	} else if len(tables) > 0 && !s.Cascade {
		return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop schema %s because other objects depend on it", name).
			WithDetail("table %s.%s depends on schema %[1]s", name, tables[0]).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	if checker, ok := v.tx.registry.(registry.DropChecker); ok {
		err = checker.CheckDropNamespace(ctx, name)
	}
	for i := 0; i < len(tables) && err == nil; i++ {
		err = v.drop(ctx, work, &ddl.Drop{Kind: ddl.Table, IfExists: true}, plan.TableName{Catalog: v.tx.name, Namespace: name, Table: tables[i]})
	}
	v.tx.Update(func(p *pending) {
		if slices.Contains(p.made, name) {
			p.made = held.Without(p.made, name)
		} else {
			p.unmade = held.With(p.unmade, name)
		}
	})
	return err
}
