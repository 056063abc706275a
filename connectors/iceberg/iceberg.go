// Package iceberg reads and writes Apache Iceberg tables, on local disk and in S3. docs/iceberg.md has the rules.
package iceberg

import (
	"context"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
)

// TypeName is that of the catalog type.
const TypeName = "iceberg"

// Type returns the catalog type ICEBERG.
func Type() catalog.Type {
	writers := &sync.Map{}
	return catalog.Type{Name: TypeName, Options: optionSpecs(), New: func() catalog.Plugin { return &plugin{writers: writers} }}
}

// plugin is an ICEBERG catalog.
type plugin struct {
	name     string
	registry registry.Registry
	cache    *tablemeta.Cache
	// writers has the *writers of each table's URL, for all catalogs of the gateway.
	writers *sync.Map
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

// writers orders this gateway's writes to one table. Those of other programs meet ours only at the commit.
type writers struct {
	// changing is held to the end of a transaction that does more than append. committing spares commits from racing.
	changing, committing chan struct{}
}

func (p *plugin) writersOf(folder storage.Path) *writers {
	w, _ := p.writers.LoadOrStore(folder.String(), &writers{changing: make(chan struct{}, 1), committing: make(chan struct{}, 1)})
	return w.(*writers)
}

// Reader opens tables that another catalog names, to read them.
type Reader struct{ site registry.Site }

// NewReader reads files through stores, which stay the caller's.
func NewReader(stores *storage.Stores) *Reader {
	return &Reader{registry.Site{Stores: stores, Cache: tablemeta.NewCache()}}
}

// Refresh forgets what is cached.
func (r *Reader) Refresh() { r.site.Cache.Clear() }

// Open returns the table of a metadata file or, without one, the table at a location. It must not be changed.
func (r *Reader) Open(ctx context.Context, name plan.TableName, metadataFile, location string) (_ lake.Versioned, err error) {
	var state *tablemeta.State
	if metadataFile != "" {
		state, err = r.site.Open(ctx, nameOf(name), metadataFile)
	} else {
		state, err = r.site.OpenFolder(ctx, location)
	}
	if err != nil {
		return nil, err
	}
	snapshot, err := state.Current()
	if err != nil {
		return nil, err
	}
	return (&openTable{name: name, committed: state}).showing(snapshot), nil
}

func nameOf(name plan.TableName) registry.Name {
	return registry.Name{Namespace: name.Namespace, Table: name.Table}
}
