// Package sqlite mounts a SQLite file as a catalog.
package sqlite

import (
	"context"
	"net/url"
	"path/filepath"

	"github.com/mattn/go-sqlite3"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/dialect"
)

// namespace is the only one of a SQLite file.
const namespace = "main"

// Type returns the catalog type SQLITE.
func Type() catalog.Type {
	return catalog.Type{
		Name:    "sqlite",
		Options: []catalog.OptionSpec{{Key: "url", Required: true}, {Key: sqlsource.TTLOption}},
		New:     func() catalog.Plugin { return &source{dialect: dialect.SQLite(), writer: make(chan struct{}, 1)} },
	}
}

// source is both the catalog.Plugin and the catalog.SQLSource of its tables.
type source struct {
	*sqlsource.Metadata
	inspector
	path    string
	dialect *dialect.Dialect
	// writer is held by the one transaction that may write. The others wait for it here, where they can be cancelled.
	writer chan struct{}
}

func (s *source) Initialize(name string, options catalog.Options) error {
	u, err := url.Parse(options["url"])
	if err != nil || u.Scheme != "file" || u.Host != "" || u.RawQuery != "" || u.Fragment != "" || !filepath.IsAbs(u.Path) {
		return option.Invalid(name, "url", "it must look like file:///path/app.db, with ?, # and % percent-encoded")
	}
	s.path, s.inspector = u.Path, inspector{name, s.readOnce}
	s.Metadata, err = sqlsource.NewMetadata(name, options, s)
	return err
}

func (s *source) DefaultNamespace() string { return namespace }

func (s *source) Dialect() *dialect.Dialect { return s.dialect }

func (s *source) Ping(ctx context.Context) error {
	_, err := s.ReadTables(ctx, namespace)
	return err
}

func (s *source) Close() error {
	if s.Metadata == nil {
		return nil
	}
	return s.Metadata.Close()
}

func (s *source) Begin(ctx context.Context, options catalog.SnapshotOptions) (catalog.Snapshot, error) {
	conn, err := s.open("ro")
	if err != nil {
		return nil, err
	}
	return sqldb.NewSnapshot(ctx, conn, options, "BEGIN")
}

func (s *source) readOnce(ctx context.Context, sql string, args ...string) ([][]string, error) {
	conn, err := s.open("ro")
	if err != nil {
		return nil, err
	}
	defer conn.Release(true)
	return conn.ReadAll(ctx, sql, args...)
}

// open opens the file anew for each statement, which so sees one that was replaced. Neither mode creates it.
func (s *source) open(mode string) (sqldb.Conn, error) {
	file := url.URL{Scheme: "file", Path: s.path, RawQuery: "mode=" + mode + "&_busy_timeout=5000&_foreign_keys=on&_sync=full"}
	conn, err := (&sqlite3.SQLiteDriver{ConnectHook: s.registerFunctions}).Open(file.String())
	if err != nil {
		return sqldb.Conn{}, s.Translate(err)
	}
	return sqldb.Conn{Engine: s, Link: link{conn.(*sqlite3.SQLiteConn)}}, nil
}

type link struct{ *sqlite3.SQLiteConn }

// Watch leaves it to the driver, which interrupts SQLite.
func (link) Watch(ctx context.Context) (context.Context, func()) { return ctx, func() {} }

// Release closes the file, which undoes whatever is not committed.
func (l link) Release(bool) { _ = l.Close() }
