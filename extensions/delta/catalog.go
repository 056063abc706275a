package delta

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/sql/plan"
)

// managedOption names, in what the default catalog keeps of a table without a location, its folder inside ours.
// That goes when the table is dropped.
const managedOption = "folder"

// defaultCatalog keeps Delta tables in the default catalog, which owns their names.
type defaultCatalog struct {
	lake   *delta.Lake
	folder string
}

func (d *defaultCatalog) locate(options catalog.Options) string {
	if name, managed := options[managedOption]; managed {
		return filepath.Join(d.folder, name)
	}
	return options[delta.LocationOption]
}

// open serves a reader that has no transaction.
func (d *defaultCatalog) open(ctx context.Context, table catalog.ProvidedTable) (plan.Table, error) {
	return (&view{transaction: d.begin(0).(*transaction)}).provide(ctx, table)
}

// view is the default catalog as one statement sees it.
type view struct {
	catalog.Delegate
	transaction *transaction
	// opened has a *delta.Table for each plan.TableName, which keeps the statement to one snapshot of it.
	opened sync.Map
}

func (v *view) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	if namespace == delta.PathNamespace {
		return v.open(ctx, plan.TableName{Catalog: catalog.BuiltinName, Namespace: delta.TypeName, Table: name}, name)
	}
	table, err := v.Delegate.Table(ctx, namespace, name)
	if provided := ours(table); provided != nil {
		if table, err = v.provide(ctx, provided); err != nil {
			return nil, catalog.Unreadable(provided.Name(), err)
		}
	} else if table != nil {
		v.transaction.found.Delete(table.Name())
	}
	return table, err
}

// ours returns nil unless a table was created USING delta.
func ours(table plan.Table) catalog.ProvidedTable {
	if provided, ok := table.(catalog.ProvidedTable); ok {
		if using, _ := provided.Provider(); using == delta.TypeName {
			return provided
		}
	}
	return nil
}

func (v *view) provide(ctx context.Context, provided catalog.ProvidedTable) (*delta.Table, error) {
	_, options := provided.Provider()
	table, err := v.open(ctx, provided.Name(), v.transaction.locate(options))
	if err == nil && !table.Exists() {
		err = noTableAt(table)
	}
	return table, err
}

func (v *view) open(ctx context.Context, name plan.TableName, location string) (*delta.Table, error) {
	known, ok := v.opened.Load(name)
	if !ok {
		table, err := v.transaction.Open(ctx, name, location)
		if err != nil {
			return nil, err
		}
		known, _ = v.opened.LoadOrStore(name, table)
	}
	v.transaction.found.Store(name, known)
	return known.(*delta.Table), nil
}
