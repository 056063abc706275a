// Package mysql mounts a MySQL or MariaDB server as a catalog, with each database as a schema.
package mysql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"sync/atomic"

	"github.com/jackc/puddle/v2"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/pooling"
	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/connectors/internal/stall"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/dialect"
)

// Type returns the catalog type MYSQL.
func Type() catalog.Type {
	return catalog.Type{
		Name: "mysql",
		Options: []catalog.OptionSpec{
			{Key: "url", Required: true}, {Key: "user"}, {Key: "password", Secret: true},
			{Key: pooling.SizeOption}, {Key: sqlsource.TTLOption}, {Key: stall.Option}, {Key: zeroDatesOption}, {Key: tinyint1Option},
		},
		New: func() catalog.Plugin { return &source{} },
	}
}

// source is both the catalog.Plugin and the catalog.SQLSource of its tables.
type source struct {
	*sqlsource.Metadata
	settings
	name      string
	connector driver.Connector
	pool      *puddle.Pool[*connection]
	watchdog  *stall.Watchdog
	// server is set by every new connection, and so before any table is known.
	server atomic.Pointer[server]
}

type server struct {
	dialect.MySQLServer
	dialect *dialect.Dialect
}

func (s *source) Initialize(name string, options catalog.Options) (err error) {
	s.name = name
	if s.settings, s.connector, err = configure(name, options); err != nil {
		return err
	}
	if s.watchdog, err = stall.NewWatchdog(name, options, s.probe); err != nil {
		return err
	}
	if s.Metadata, err = sqlsource.NewMetadata(name, options, s); err != nil {
		return err
	}
	s.pool, err = puddle.NewPool(&puddle.Config[*connection]{
		Constructor: s.connect, Destructor: func(c *connection) { _ = c.Close() }, MaxSize: int32(s.poolSize),
	})
	return err
}

// DefaultNamespace is the URL's database. Without one it is PostgreSQL's, which need not exist.
func (s *source) DefaultNamespace() string { return cmp.Or(s.database, "public") }

func (s *source) Dialect() *dialect.Dialect { return s.server.Load().dialect }

func (s *source) Begin(ctx context.Context, options catalog.SnapshotOptions) (catalog.Snapshot, error) {
	conn, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	return sqldb.NewSnapshot(ctx, conn, options,
		"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
}

func (s *source) Ping(ctx context.Context) error {
	if pool := s.pool.Stat(); pool.AcquiredResources() >= pool.MaxResources() { // a source that is busy is not down
		return s.pingAside(ctx)
	}
	return s.inspect(ctx, func(i inspector) error {
		_, err := i.readAll(ctx, "SELECT 1")
		return err
	})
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
