// Package trino mounts a catalog of a Trino cluster, and lets that cluster read the twins of other catalogs' tables.
package trino

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/stall"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
)

// Type returns the catalog type TRINO.
func Type() catalog.Type {
	return catalog.Type{
		Name: "trino",
		Options: []catalog.OptionSpec{
			{Key: "url", Required: true}, {Key: "user"}, {Key: "password", Secret: true}, {Key: "token", Secret: true},
			{Key: sqlsource.TTLOption}, {Key: stall.Option},
		},
		New: func() catalog.Plugin { return &source{} },
	}
}

// source is the catalog.Plugin, and the catalog.SQLSource of its tables and of all twins.
type source struct {
	*sqlsource.Metadata
	inspector
	settings
	name string
	// server is set whenever a table's columns are read, and so before any table is known.
	server atomic.Pointer[server]
	// twinCatalogs has a *twinCatalog for each of the cluster's catalogs that holds twins.
	twinCatalogs sync.Map
}

type server struct {
	dialect.TrinoServer
	dialect *dialect.Dialect
}

func (s *source) Initialize(name string, options catalog.Options) (err error) {
	s.name = name
	if s.settings, err = configure(name, options); err != nil {
		return err
	}
	s.inspector = inspector{source: s, catalog: s.remoteCatalog, estimates: true}
	s.Metadata, err = sqlsource.NewMetadata(name, options, s)
	return err
}

// DefaultNamespace is the URL's schema. Without one it is PostgreSQL's, which need not exist.
func (s *source) DefaultNamespace() string { return cmp.Or(s.remoteSchema, "public") }

func (s *source) Dialect() *dialect.Dialect { return s.server.Load().dialect }

// Begin reserves nothing. Each query is a transaction of its own, since few of Trino's connectors would hold a snapshot over several.
func (s *source) Begin(context.Context, catalog.SnapshotOptions) (catalog.Snapshot, error) {
	return &snapshot{source: s}, nil
}

func (s *source) Ping(ctx context.Context) error {
	if s.remoteCatalog != "" {
		_, err := s.ReadNamespaces(ctx)
		return err
	}
	_, err := s.readAll(ctx, "SELECT 1")
	return err
}

func (s *source) Refresh() {
	s.Metadata.Refresh()
	s.twinCatalogs.Clear()
}

func (s *source) Close() error {
	if s.Metadata == nil {
		return nil
	}
	s.transport.CloseIdleConnections()
	return s.Metadata.Close()
}

type snapshot struct {
	source  *source
	current *query
}

func (s *snapshot) Query(ctx context.Context, q dialect.Query) (_ batch.Reader, err error) {
	s.Close()
	if s.current, err = s.source.start(ctx, q.SQL, s.source.versionCheck(q.Located)); err != nil {
		return nil, err
	}
	return sqlsource.NewReader(q.Columns, newRows(s.current, q)), nil
}

func (s *snapshot) Close() {
	if s.current != nil {
		s.current.Close()
	}
}
