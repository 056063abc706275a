package iceberg

import (
	"context"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/sql/plan"
)

// view is the catalog as one statement sees it.
type view struct {
	tx *transaction

	mu sync.Mutex
	// opened keeps the statement to one snapshot of each table.
	opened map[registry.Name]*openTable
}

func (tx *transaction) View() catalog.View {
	return &view{tx: tx, opened: map[registry.Name]*openTable{}}
}

func (*view) Close() {}

func (v *view) Namespaces(ctx context.Context) ([]string, error) {
	now := v.tx.Now()
	names, err := v.tx.registry.Namespaces(ctx)
	names = slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains(now.unmade, name) || slices.Contains(v.tx.tentative, name)
	})
	return sorted(append(names, now.made...)), err
}

func sorted(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

func (v *view) Tables(ctx context.Context, namespace string) ([]string, error) {
	now := v.tx.Now()
	names, err := v.tx.registry.Tables(ctx, namespace)
	names = slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains(now.dropped, registry.Name{Namespace: namespace, Table: name})
	})
	if now.draft != nil && now.draft.name.Namespace == namespace {
		names = append(names, now.draft.name.Table)
	}
	return sorted(names), err
}

func (v *view) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	full := plan.TableName{Catalog: v.tx.name, Namespace: namespace, Table: name}
	switch table, err := v.find(ctx, full); {
	case err != nil:
		return nil, catalog.Unreadable(full, err)
	case table != nil:
		return table, nil
	}
	return nil, nil
}

// find returns nil if there is no such table.
func (v *view) find(ctx context.Context, name plan.TableName) (*openTable, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if table := v.opened[nameOf(name)]; table != nil {
		return table, nil
	}
	table, err := v.tx.open(ctx, name)
	v.opened[nameOf(name)] = table
	return table, err
}

func (tx *transaction) open(ctx context.Context, name plan.TableName) (*openTable, error) {
	now := tx.Now()
	if slices.Contains(now.dropped, nameOf(name)) {
		return nil, nil
	}
	committed, err := tx.registry.Load(ctx, nameOf(name))
	if err != nil {
		return nil, err
	}
	var snapshot *tablemeta.Snapshot
	if now.draft != nil && now.draft.name == nameOf(name) {
		snapshot, err = now.draft.on(ctx, committed)
	} else if committed != nil {
		snapshot, err = committed.Current()
	}
	if snapshot == nil || err != nil {
		return nil, err
	}
	return (&openTable{tx: tx, name: name, committed: committed, seen: now.draft}).showing(snapshot), nil
}
