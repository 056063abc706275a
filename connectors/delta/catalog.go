package delta

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
)

const publicSchema = "public"

// pathNamespace is a namespace that SQL cannot spell. In a DELTA catalog and in the default one, its tables are the
// folders below the root by their URLs, each an *openTable whether or not it exists.
const pathNamespace = "\x00delta"

// isPathName reports whether a namespace and a table are delta."/path".
func isPathName(namespace, table string) bool { return namespace == typeName && parser.IsPath(table) }

// plugin is a DELTA catalog: root/SCHEMA/TABLE, and root/TABLE in the schema public.
type plugin struct {
	lake *Lake
	name string
	area
	tree opentable.Tree
}

func (p *plugin) Initialize(name string, options catalog.Options) (err error) {
	p.name, p.tree.IsTable = name, deltalog.Exists
	p.root, err = storage.Open(name, options)
	return err
}

func (*plugin) DefaultNamespace() string { return publicSchema }

func (p *plugin) Close() error {
	p.root.Close()
	return nil
}

func (p *plugin) Ping(ctx context.Context) error {
	_, err := p.root.Holds(ctx, "")
	return err
}

func (p *plugin) Refresh() {
	p.logs.Clear()
	p.tree.Forget()
}

// catalogTx is a transaction whose tables have names.
type catalogTx struct {
	*transaction
	plugin *plugin
}

func (p *plugin) Begin(catalog.SessionID) catalog.Tx {
	return catalogTx{&transaction{lake: p.lake, area: &p.area}, p}
}

func (tx catalogTx) View() catalog.View { return &view{plugin: tx.plugin, tx: tx.transaction} }

func (p *plugin) Namespaces(ctx context.Context) ([]string, error) {
	return p.Begin(0).View().Namespaces(ctx)
}

func (p *plugin) Tables(ctx context.Context, namespace string) ([]string, error) {
	return p.Begin(0).View().Tables(ctx, namespace)
}

func (p *plugin) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	return p.Begin(0).View().Table(ctx, namespace, name)
}

// view is the catalog as one statement sees it.
type view struct {
	plugin *plugin
	tx     *transaction

	mu sync.Mutex
	// opened keeps the statement to one snapshot of each table.
	opened map[storage.Path]*openTable
}

func (*view) Close() {}

func (v *view) Namespaces(ctx context.Context) ([]string, error) {
	root, now := v.plugin.root, v.tx.changes.Now()
	_, names, err := v.plugin.tree.Survey(ctx, root, 10*time.Second)
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(now.unmade, root.Join(name)) })
	for _, folder := range now.made {
		name, _ := folder.Below(root)
		names = append(names, name)
	}
	names = append(names, publicSchema)
	slices.Sort(names)
	return slices.Compact(names), err
}

// folders returns those that hold the tables of a schema. New tables go in the first.
func (v *view) folders(namespace string) []storage.Path {
	if root := v.plugin.root; namespace == publicSchema {
		return []storage.Path{root.Join(namespace), root}
	} else if opentable.IsFolderName(namespace) {
		return []storage.Path{root.Join(namespace)}
	}
	return nil
}

func (v *view) Tables(ctx context.Context, namespace string) (all []string, _ error) {
	now := v.tx.changes.Now()
	for _, folder := range v.folders(namespace) {
		names, _, err := v.plugin.tree.Survey(ctx, folder, 0)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(now.dropped, folder.Join(name)) })...)
		if now.draft != nil && now.draft.base.Root.Parent() == folder {
			name, _ := now.draft.base.Root.Below(folder)
			all = append(all, name)
		}
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func (v *view) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	if namespace == pathNamespace {
		return v.byPath(ctx, name)
	}
	full := plan.TableName{Catalog: v.plugin.name, Namespace: namespace, Table: name}
	switch table, err := v.find(ctx, full); {
	case err != nil:
		return nil, catalog.Unreadable(full, err)
	case table != nil:
		return table, nil
	}
	return nil, nil
}

func (v *view) byPath(ctx context.Context, url string) (*openTable, error) {
	root, err := v.plugin.root.Resolve(url)
	if err != nil {
		return nil, err
	}
	return v.open(ctx, plan.TableName{Catalog: v.plugin.name, Namespace: typeName, Table: url}, root)
}

// find returns nil if there is no such table. With an error it returns the table that could not be read.
func (v *view) find(ctx context.Context, name plan.TableName) (*openTable, error) {
	if !opentable.IsFolderName(name.Table) {
		return nil, nil
	}
	for _, folder := range v.folders(name.Namespace) {
		if table, err := v.open(ctx, name, folder.Join(name.Table)); err != nil || table.Exists() {
			return table, err
		}
	}
	return nil, nil
}

func (v *view) open(ctx context.Context, name plan.TableName, root storage.Path) (*openTable, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if table := v.opened[root]; table != nil {
		return table, nil
	}
	table, err := v.tx.open(ctx, name, root)
	if err == nil {
		if v.opened == nil {
			v.opened = map[storage.Path]*openTable{}
		}
		v.opened[root] = table
	}
	return table, err
}
