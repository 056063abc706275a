package delta

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
)

// managedOption names, in what the default catalog keeps of a table without a location, its folder inside ours.
// That goes when the table is dropped.
const managedOption = "folder"

func (l *Lake) locate(options catalog.Options) string {
	if name, managed := options[managedOption]; managed {
		return filepath.Join(l.folder, name)
	}
	return options[locationOption]
}

// provide serves a reader that has no transaction.
func (l *Lake) provide(ctx context.Context, table catalog.ProvidedTable) (plan.Table, error) {
	return (&builtinView{tx: l.begin()}).provide(ctx, table)
}

// builtinView is the default catalog as one statement sees it.
type builtinView struct {
	catalog.Delegate
	tx *builtinTx
	// opened has an *openTable for each plan.TableName, which keeps the statement to one snapshot of it.
	opened sync.Map
}

func (v *builtinView) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	if namespace == pathNamespace {
		return v.open(ctx, plan.TableName{Catalog: catalog.BuiltinName, Namespace: typeName, Table: name}, name)
	}
	table, err := v.Delegate.Table(ctx, namespace, name)
	if provided := ours(table); provided != nil {
		if table, err = v.provide(ctx, provided); err != nil {
			return nil, catalog.Unreadable(provided.Name(), err)
		}
	} else if table != nil {
		v.tx.found.Delete(table.Name())
	}
	return table, err
}

// ours returns nil unless a table was created USING delta.
func ours(table plan.Table) catalog.ProvidedTable {
	if provided, ok := table.(catalog.ProvidedTable); ok {
		if using, _ := provided.Provider(); using == typeName {
			return provided
		}
	}
	return nil
}

func (v *builtinView) provide(ctx context.Context, provided catalog.ProvidedTable) (*openTable, error) {
	_, options := provided.Provider()
	table, err := v.open(ctx, provided.Name(), v.tx.lake.locate(options))
	if err == nil && !table.Exists() {
		err = noTableAt(table.log.Root)
	}
	return table, err
}

func (v *builtinView) open(ctx context.Context, name plan.TableName, location string) (*openTable, error) {
	known, ok := v.opened.Load(name)
	if !ok {
		table, err := v.tx.Open(ctx, name, location)
		if err != nil {
			return nil, err
		}
		known, _ = v.opened.LoadOrStore(name, table)
	}
	v.tx.found.Store(name, known)
	return known.(*openTable), nil
}
