// Package iceberg reads and writes Apache Iceberg tables, on local disk and in S3. docs/iceberg.md has the rules.
package iceberg

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/sql/plan"
)

const typeName = "iceberg"

// Type returns the catalog type ICEBERG.
func Type() catalog.Type {
	writers := &opentable.Writers{}
	return catalog.Type{Name: typeName, Options: optionSpecs(), New: func() catalog.Plugin { return &plugin{writers: writers} }}
}

// plugin is an ICEBERG catalog.
type plugin struct {
	name     string
	registry registry.Registry
	cache    *tablemeta.Cache
	// writers are shared by all catalogs of the gateway.
	writers *opentable.Writers
}

func (p *plugin) Initialize(name string, options catalog.Options) (err error) {
	p.name, p.cache = name, tablemeta.NewCache()
	p.registry, err = connection{name, options, p.cache}.open()
	return err
}

func (p *plugin) DefaultNamespace() string { return p.registry.DefaultNamespace() }
func (p *plugin) Refresh()                 { p.cache.Clear() }

func (p *plugin) Close() error {
	p.registry.Close()
	return nil
}

func (p *plugin) Ping(ctx context.Context) error {
	_, err := p.registry.Namespaces(ctx)
	return err
}

func (p *plugin) Begin(catalog.SessionID) catalog.Tx { return &transaction{plugin: p} }

func (p *plugin) Namespaces(ctx context.Context) ([]string, error) {
	return p.Begin(0).View().Namespaces(ctx)
}

func (p *plugin) Tables(ctx context.Context, namespace string) ([]string, error) {
	return p.Begin(0).View().Tables(ctx, namespace)
}

func (p *plugin) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	return p.Begin(0).View().Table(ctx, namespace, name)
}

func nameOf(name plan.TableName) registry.Name {
	return registry.Name{Namespace: name.Namespace, Table: name.Table}
}
