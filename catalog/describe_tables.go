package catalog

import (
	"cmp"
	"context"
	"slices"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
)

// DescribeNamespaces implements Describer for a catalog of any type.
func (c *Catalog) DescribeNamespaces(ctx context.Context) ([]NamespaceDescription, error) {
	described, err := c.describer().DescribeNamespaces(ctx)
	return described, c.manager.redact(c.definition, err)
}

// DescribeRelations implements Describer for a catalog of any type.
func (c *Catalog) DescribeRelations(ctx context.Context, selection Selection) ([]*Relation, error) {
	if selection.Detail&WithKeys != 0 {
		selection.Detail |= WithColumns | WithIndexNames
	}
	described, err := c.describer().DescribeRelations(ctx, selection)
	if c.definition.Origin == Builtin && selection.Detail&WithKeys != 0 {
		for i := 0; i < len(described) && err == nil; i++ {
			err = c.describeProvided(ctx, described[i])
		}
	}
	return described, c.manager.redact(c.definition, err)
}

// describeProvided lets a table's provider add to what the built-in catalog keeps of it, unless it cannot be opened.
func (c *Catalog) describeProvided(ctx context.Context, r *Relation) error {
	table, _ := c.lookup.Table(ctx, r.Namespace, r.Name)
	if _, provided := table.(ProvidedTable); provided {
		table, _ = c.Table(ctx, r.Namespace, r.Name)
	}
	if described, ok := table.(DescribedTable); ok {
		return described.Describe(ctx, r)
	}
	return nil
}

func (c *Catalog) describer() Describer {
	for _, candidate := range []Lookup{c.lookup, c.plugin} {
		if describer, ok := candidate.(Describer); ok {
			return describer
		}
	}
	return tableByTable{c.lookup}
}

// tableByTable describes a catalog through its look-ups. It opens a table only for its details, so a listing
// shows neither the comments nor the indexes of tables.
type tableByTable struct{ Lookup }

func (t tableByTable) DescribeNamespaces(ctx context.Context) (described []NamespaceDescription, err error) {
	names, err := t.Namespaces(ctx)
	for _, name := range names {
		described = append(described, NamespaceDescription{Name: name})
	}
	return described, err
}

func (t tableByTable) DescribeRelations(ctx context.Context, selection Selection) (described []*Relation, err error) {
	namespaces := selection.Namespaces
	if namespaces == nil {
		if namespaces, err = t.Namespaces(ctx); err != nil {
			return nil, err
		}
	}
	for _, namespace := range namespaces {
		names, err := t.Tables(ctx, namespace)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if selection.Names != nil && !slices.Contains(selection.Names, name) {
				continue
			}
			r := &Relation{RelationName: RelationName{Namespace: namespace, Name: name}, Kind: ddl.Table, Rows: -1}
			if selection.Detail&WithColumns != 0 {
				// One table that cannot be opened must not hide the others, so it only lacks its columns.
				if err := t.complete(ctx, r); err != nil && ctx.Err() != nil {
					return nil, err
				}
			}
			described = append(described, r)
		}
	}
	return described, nil
}

func (t tableByTable) complete(ctx context.Context, r *Relation) error {
	table, err := t.Table(ctx, r.Namespace, r.Name)
	if table == nil || err != nil {
		return err
	}
	r.addSchema(table.Schema())
	if described, ok := table.(DescribedTable); ok {
		return described.Describe(ctx, r)
	}
	return nil
}

// addSchema fills in what a table's schema tells: its columns, its checks and its primary key.
func (r *Relation) addSchema(schema *plan.Schema) {
	r.Rows = cmp.Or(schema.Rows, -1)
	for i, c := range schema.Columns {
		r.Columns = append(r.Columns, Column{
			Number: cmp.Or(c.Number, i+1), Name: c.Name, Type: c.Type, NotNull: c.NotNull,
			Default: written(c.Default), Generated: c.Generated,
		})
	}
	for _, check := range schema.Checks {
		r.Constraints = append(r.Constraints, Constraint{Kind: ddl.Check, Name: check.Name, Check: written(check.SQL)})
	}
	if len(schema.PrimaryKey) == 0 {
		return
	}
	index := Index{Name: r.Name + "_pkey", Method: "btree", Unique: true, Primary: true}
	key := Constraint{Kind: ddl.PrimaryKey, Name: index.Name, Index: index.Name}
	for _, ordinal := range schema.PrimaryKey {
		number := r.Columns[ordinal].Number
		index.Keys, key.Columns = append(index.Keys, IndexKey{Number: number}), append(key.Columns, number)
	}
	r.Indexes, r.Constraints = append(r.Indexes, index), append(r.Constraints, key)
}
