// Package sqlite mounts a SQLite file as a read-only catalog.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// namespace is the only one of a SQLite file.
const namespace = "main"

// Type returns the catalog type SQLITE.
func Type() catalog.Type {
	return catalog.Type{
		Name:    "sqlite",
		Options: []catalog.OptionSpec{{Key: "url", Required: true}, {Key: sqlsource.TTLOption}},
		New:     func() catalog.Plugin { return &source{dialect: dialect.SQLite()} },
	}
}

// source is both the catalog.Plugin and the catalog.SQLSource of its tables.
type source struct {
	*sqlsource.Metadata
	name    string
	db      *sql.DB
	dialect *dialect.Dialect
}

func (s *source) Initialize(name string, options catalog.Options) error {
	u, err := url.Parse(options["url"])
	if err != nil || u.Scheme != "file" || u.Host != "" || u.RawQuery != "" || u.Fragment != "" || !filepath.IsAbs(u.Path) {
		return sqlsource.InvalidOption(name, "url", "it must look like file:///path/app.db, with ?, # and % percent-encoded")
	}
	s.name = name
	if s.Metadata, err = sqlsource.NewMetadata(name, options, s); err != nil {
		return err
	}
	readOnly := url.URL{Scheme: "file", Path: u.Path, RawQuery: "mode=ro&_busy_timeout=5000"}
	if s.db, err = sql.Open("sqlite3", readOnly.String()); err != nil {
		return err
	}
	// Each statement opens the file anew, and so sees one that was replaced.
	s.db.SetMaxIdleConns(0)
	return nil
}

func (s *source) DefaultNamespace() string { return namespace }

func (s *source) Dialect() *dialect.Dialect { return s.dialect }

func (s *source) Ping(ctx context.Context) error {
	_, err := s.ReadTables(ctx, namespace)
	return err
}

func (s *source) Close() error {
	if s.db == nil {
		return nil
	}
	return errors.Join(s.Metadata.Close(), s.db.Close())
}

// translate turns the driver's error into what the client sees.
func (s *source) translate(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	code := sqlerr.SystemError
	switch failure, _ := errors.AsType[sqlite3.Error](err); failure.Code {
	case sqlite3.ErrCantOpen, sqlite3.ErrNotADB, sqlite3.ErrPerm:
		return sqlsource.Unreachable(s.name, err)
	case sqlite3.ErrIoErr:
		return sqlsource.Lost(s.name, err)
	case sqlite3.ErrBusy, sqlite3.ErrLocked:
		code = sqlerr.LockNotAvailable
	case sqlite3.ErrCorrupt:
		code = sqlerr.DataCorrupted
	case sqlite3.ErrError:
		if code = statementCode(failure.Error()); code != sqlerr.StatementTooComplex {
			s.Refresh() // Most likely a table or a column is gone.
		}
	}
	return sqlerr.New(code, `could not read catalog "%s": %v`, s.name, err)
}

// statementCode gives a SQLSTATE to a fault in a statement. SQLite has one code for them all.
func statementCode(message string) sqlerr.Code {
	for prefix, code := range map[string]sqlerr.Code{
		"no such table": sqlerr.UndefinedTable, "no such column": sqlerr.UndefinedColumn,
		"Expression tree is too large": sqlerr.StatementTooComplex, "at most ": sqlerr.StatementTooComplex,
		"too many ": sqlerr.StatementTooComplex, "parser stack overflow": sqlerr.StatementTooComplex,
		"Recursion limit": sqlerr.StatementTooComplex,
	} {
		if strings.HasPrefix(message, prefix) {
			return code
		}
	}
	return sqlerr.SystemError
}
