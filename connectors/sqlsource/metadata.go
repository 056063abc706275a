package sqlsource

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// TTLOption is the option that says for how many seconds metadata is cached.
const TTLOption = "metadata_ttl"

const (
	defaultTTLSeconds = 10
	readTimeout       = time.Minute
)

// MetadataReader reads a source's metadata afresh.
type MetadataReader interface {
	ReadNamespaces(ctx context.Context) ([]string, error)
	ReadTables(ctx context.Context, namespace string) ([]string, error)
	// ReadSchema returns nil if there is no such table.
	ReadSchema(ctx context.Context, namespace, table string) (*plan.Schema, error)
}

// Source is a SQL database with its metadata.
type Source interface {
	catalog.SQLSource
	MetadataReader
}

// Metadata implements the look-ups of catalog.Plugin, and catalog.Refresher, for a Source.
// It caches the tables that exist. Listings and missing names are always read afresh.
type Metadata struct {
	catalogName string
	source      catalog.SQLSource
	reader      MetadataReader
	ttl         time.Duration
	// open ends at Close, and with it every read.
	open    context.Context
	close   context.CancelFunc
	flights singleflight.Group

	mu     sync.Mutex
	tables map[plan.TableName]*table
	// refreshes keeps a read that began before a Refresh from being cached or shared after it.
	refreshes int
}

type table struct {
	name    plan.TableName
	schema  *plan.Schema
	cache   *Metadata
	expires time.Time
}

func (t *table) Name() plan.TableName      { return t.name }
func (t *table) Schema() *plan.Schema      { return t.schema }
func (t *table) Source() catalog.SQLSource { return t.cache.source }

// Refresh makes the next statement read this table's metadata again.
func (t *table) Refresh() {
	t.cache.mu.Lock()
	defer t.cache.mu.Unlock()
	delete(t.cache.tables, t.name)
}

// NewMetadata returns an empty cache, configured by TTLOption.
func NewMetadata(catalogName string, options catalog.Options, source Source) (*Metadata, error) {
	seconds, err := option.Int(catalogName, options, TTLOption, defaultTTLSeconds, 0)
	if err != nil {
		return nil, err
	}
	m := &Metadata{
		catalogName: catalogName, source: source, reader: source, ttl: time.Duration(seconds) * time.Second,
		tables: map[plan.TableName]*table{},
	}
	m.open, m.close = context.WithCancel(context.Background())
	return m, nil
}

// Through returns a cache of its own for a reader that sees the source otherwise, as a transaction does. It needs no Close.
func (m *Metadata) Through(reader MetadataReader) *Metadata {
	return &Metadata{
		catalogName: m.catalogName, source: m.source, reader: reader, ttl: m.ttl,
		open: m.open, close: func() {}, tables: map[plan.TableName]*table{},
	}
}

// Namespaces lists the source's namespaces.
func (m *Metadata) Namespaces(ctx context.Context) ([]string, error) {
	return m.reader.ReadNamespaces(ctx)
}

// Tables lists a namespace.
func (m *Metadata) Tables(ctx context.Context, namespace string) ([]string, error) {
	return m.reader.ReadTables(ctx, namespace)
}

// Table returns a catalog.SQLTable, or nil if there is no such table.
func (m *Metadata) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	key := plan.TableName{Catalog: m.catalogName, Namespace: namespace, Table: name}
	t, shared, err := m.find(ctx, key)
	if t == nil && shared && (err == nil || sqlerr.From(err).Code.Class() == sqlerr.ConnectionFailure.Class()) {
		// The shared read may have begun just before the table was created, or before the source came back.
		t, _, err = m.find(ctx, key)
	}
	if t == nil {
		return nil, err
	}
	return t, nil
}

func (m *Metadata) find(ctx context.Context, name plan.TableName) (_ *table, shared bool, _ error) {
	m.mu.Lock()
	cached, refreshes := m.tables[name], m.refreshes
	m.mu.Unlock()
	if cached != nil && time.Now().Before(cached.expires) {
		return cached, false, nil
	}
	key := fmt.Sprintf("%d %q %q", refreshes, name.Namespace, name.Table)
	select {
	case result := <-m.flights.DoChan(key, func() (any, error) { return m.read(name, refreshes) }):
		return result.Val.(*table), result.Shared, result.Err
	case <-ctx.Done():
		return nil, false, context.Cause(ctx)
	}
}

// read serves every caller that waits for the table, so no caller's context ends it.
func (m *Metadata) read(name plan.TableName, refreshes int) (t *table, err error) {
	defer sqlerr.Recover(&err, "reading the columns of "+name.String())
	ctx, cancel := context.WithTimeoutCause(m.open, readTimeout, Lost(m.catalogName, errors.New("the source does not answer")))
	defer cancel()
	schema, err := m.reader.ReadSchema(ctx, name.Namespace, name.Table)
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil || schema == nil {
		delete(m.tables, name)
		return nil, err
	}
	t = &table{name: name, schema: schema, cache: m, expires: time.Now().Add(m.ttl)}
	if refreshes == m.refreshes {
		m.tables[name] = t
	}
	return t, nil
}

// Refresh forgets what is cached.
func (m *Metadata) Refresh() {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.tables)
	m.refreshes++
}

// Close stops the reads that are under way.
func (m *Metadata) Close() error {
	m.close()
	return nil
}
