package catalog

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Catalog is a mounted catalog, valid until its Scope is released. Its errors hold no secrets.
type Catalog struct {
	manager    *Manager
	mounted    *mount
	definition Definition
	plugin     Plugin
	// lookup is the statement's View, or else the plugin.
	lookup Lookup
	// extended is the View of the built-in catalog through its extensions.
	extended Delegate
	recent   *atomic.Pointer[listing]
}

// listing is a catalog's namespaces as they were at some time.
type listing struct {
	names []string
	read  time.Time
}

// listingLifetime is how long a listing spares each statement a round trip to learn that its schemas exist.
const listingLifetime = 2 * time.Second

// Name returns the catalog's exact name.
func (c *Catalog) Name() string { return c.definition.Name }

// DefaultNamespace returns the namespace in which a session starts.
func (c *Catalog) DefaultNamespace() string { return c.plugin.DefaultNamespace() }

// Namespaces lists the catalog's namespaces. The list is shared, so never change it.
func (c *Catalog) Namespaces(ctx context.Context) ([]string, error) {
	started := time.Now()
	names, err := c.names().Namespaces(ctx)
	if err != nil {
		return nil, c.manager.redact(c.definition, err)
	}
	c.recent.Store(&listing{names, started})
	return names, nil
}

func (c *Catalog) recentNamespaces(ctx context.Context) ([]string, error) {
	if last := c.recent.Load(); last != nil && time.Since(last.read) < listingLifetime {
		return last.names, nil
	}
	return c.Namespaces(ctx)
}

// Tables lists the namespace with this exact name. The list is shared, so never change it.
func (c *Catalog) Tables(ctx context.Context, namespace string) ([]string, error) {
	if IsSystemSchema(namespace) {
		return nil, nil
	}
	names, err := c.names().Tables(ctx, namespace)
	return names, c.manager.redact(c.definition, err)
}

// Ping tries the connection to the source, if the plugin can.
func (c *Catalog) Ping(ctx context.Context) error {
	if pinger, ok := c.plugin.(Pinger); ok {
		return c.manager.redact(c.definition, pinger.Ping(ctx))
	}
	return nil
}

// Refresh forgets the cached metadata, if there is any.
func (c *Catalog) Refresh() {
	c.recent.Store(nil)
	c.mounted.changes.Add(1)
	if refresher, ok := c.plugin.(Refresher); ok {
		refresher.Refresh()
	}
}

// Table returns the table with this exact name, or nil.
func (c *Catalog) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	if IsSystemSchema(namespace) {
		if c.manager.system == nil {
			return nil, nil
		}
		return c.manager.system(plan.TableName{Catalog: c.Name(), Namespace: namespace, Table: name}), nil
	}
	table, err := c.names().Table(ctx, namespace, name)
	if err == nil {
		table, err = c.manager.provide(ctx, table)
	}
	return table, c.manager.redact(c.definition, err)
}

// names returns what finds the catalog's tables.
func (c *Catalog) names() Lookup {
	if c.extended != nil {
		return c.extended
	}
	return c.lookup
}

func (c *Catalog) refuse(statement string) error {
	return sqlerr.Unsupported("%s in a catalog of type %s", statement, c.definition.Type)
}

// Version returns a comparable value that changes when the gateway alters, refreshes or writes to the catalog.
func (c *Catalog) Version() any {
	return struct {
		mounted *mount
		changes int64
	}{c.mounted, c.mounted.changes.Load()}
}
