package catalogs

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// pingTimeout is how long CREATE and ALTER CATALOG wait for a source before they warn.
const pingTimeout = 5 * time.Second

// definition makes the node of a statement that changes the registry, which no rollback can undo.
func definition(tag string, change func(ctx context.Context, s extensions.Session) error) *statement {
	return rowless(tag, func(ctx context.Context, s extensions.Session) error {
		if err := s.RequireAutocommit(tag); err != nil {
			return err
		}
		return change(ctx, s)
	})
}

func createCatalog(d catalog.Definition, ifNotExists bool) *statement {
	return definition("CREATE CATALOG", func(ctx context.Context, s extensions.Session) error {
		err := s.Catalogs().Create(d)
		if ifNotExists && sqlerr.Is(err, sqlerr.DuplicateDatabase) {
			s.Notice(sqlerr.New(sqlerr.DuplicateDatabase, "%v, skipping", err))
			return nil
		}
		if err == nil {
			warnIfDown(ctx, s, d.Name)
		}
		return err
	})
}

func alterCatalog(name string, options catalog.Options) *statement {
	return definition("ALTER CATALOG", func(ctx context.Context, s extensions.Session) error {
		err := s.Catalogs().Alter(name, options)
		if err == nil {
			warnIfDown(ctx, s, name)
		}
		return err
	})
}

// warnIfDown tries a catalog's connection. A source that is down now may be up when it is needed.
func warnIfDown(ctx context.Context, s extensions.Session, name string) {
	ctx, cancel := context.WithTimeoutCause(ctx, pingTimeout,
		sqlerr.New(sqlerr.ConnectionFailure, "the source gave no answer within %v", pingTimeout))
	defer cancel()
	c, err := s.Scope().Catalog(name)
	if err == nil {
		err = c.Ping(ctx)
	}
	if err == nil {
		return
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	s.Warn(sqlerr.New(sqlerr.Warning, `catalog "%s" is saved, but its source cannot be reached`, name).WithDetail("%v", err))
}

func renameCatalog(name, newName string) *statement {
	return definition("ALTER CATALOG", func(_ context.Context, s extensions.Session) error {
		return s.Catalogs().Rename(name, newName)
	})
}

func dropCatalog(name string, ifExists bool) *statement {
	return definition("DROP CATALOG", func(_ context.Context, s extensions.Session) error {
		err := s.Catalogs().Drop(name)
		if ifExists && sqlerr.Is(err, sqlerr.InvalidCatalogName) {
			s.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "%v, skipping", err))
			return nil
		}
		return err
	})
}

func refreshCatalog(name string) *statement {
	return rowless("REFRESH CATALOG", func(_ context.Context, s extensions.Session) error {
		c, err := s.Scope().Catalog(name)
		if err == nil {
			c.Refresh()
		}
		return err
	})
}
