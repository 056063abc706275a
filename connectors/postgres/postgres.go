// Package postgres mounts a PostgreSQL database as a catalog.
package postgres

import (
	"context"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/pooling"
	"github.com/pgweir/pgweir/connectors/internal/stall"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/types"
)

// Type returns the catalog type POSTGRES.
func Type() catalog.Type {
	return catalog.Type{
		Name: "postgres",
		Options: []catalog.OptionSpec{
			{Key: "url", Required: true}, {Key: "user"}, {Key: "password", Secret: true},
			{Key: pooling.SizeOption}, {Key: sqlsource.TTLOption}, {Key: stall.Option},
		},
		New: func() catalog.Plugin { return &source{} },
	}
}

// source is both the catalog.Plugin and the catalog.SQLSource of its tables.
type source struct {
	*sqlsource.Metadata
	name     string
	pool     *pgxpool.Pool
	poolSize int32
	watchdog *stall.Watchdog
	// takers counts who holds or awaits a connection.
	takers atomic.Int32
	// dialect is set by every new connection, and so before any table is known.
	dialect atomic.Pointer[dialect.Dialect]
}

func (s *source) Initialize(name string, options catalog.Options) error {
	config, err := poolConfig(name, options)
	if err != nil {
		return err
	}
	s.name = name
	if s.watchdog, err = stall.NewWatchdog(name, options, s.probe); err != nil {
		return err
	}
	config.BeforeConnect, config.AfterConnect = addLine, s.setUpConnection
	config.BeforeClose = func(conn *pgx.Conn) { s.watchdog.Forget(lineOf(conn)) }
	if s.Metadata, err = sqlsource.NewMetadata(name, options, s); err != nil {
		return err
	}
	s.poolSize = config.MaxConns
	s.pool, err = pgxpool.NewWithConfig(context.Background(), config)
	return err
}

func (s *source) DefaultNamespace() string { return "public" }

func (s *source) Dialect() *dialect.Dialect { return s.dialect.Load() }

func (s *source) Begin(ctx context.Context, options catalog.SnapshotOptions) (catalog.Snapshot, error) {
	snap, err := s.begin(ctx, options)
	if err != nil {
		return nil, err
	}
	return snap, nil
}

func (s *source) Ping(ctx context.Context) error {
	if s.takers.Load() >= s.poolSize { // a source that is busy is not down
		return s.pingAside(ctx)
	}
	_, err := s.readNames(ctx, "SELECT 'ping'")
	return err
}

func (s *source) Close() error {
	if s.pool == nil {
		return nil
	}
	err := s.Metadata.Close()
	s.watchdog.Close()
	s.pool.Close()
	return err
}

// beginMetadata reserves a connection that prints values as a new session reads them.
func (s *source) beginMetadata(ctx context.Context) (*snapshot, error) {
	return s.begin(ctx, catalog.SnapshotOptions{Format: types.DefaultFormat()})
}
