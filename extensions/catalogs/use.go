package catalogs

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/plan"
)

func useCatalog(tag, name string) *statement {
	return forAll(rowless(tag, func(ctx context.Context, s extensions.Session) error {
		c, err := s.Scope().Catalog(name)
		if err != nil {
			return err
		}
		return enter(ctx, s, c, "")
	}))
}

// use reads a name as the qualifier of a table would be read: a schema of the current catalog comes first.
func use(name []string) *statement {
	return forAll(rowless("USE", func(ctx context.Context, s extensions.Session) error {
		namespace, err := s.Scope().Namespace(ctx, name)
		if err != nil && len(name) == 1 && ctx.Err() == nil {
			// A session must be able to leave a catalog whose source is down.
			if c, catalogErr := s.Scope().Catalog(name[0]); catalogErr == nil {
				return enter(ctx, s, c, "")
			}
		}
		if err != nil {
			return err
		}
		if namespace.Catalog.Name() != s.CurrentCatalog() && namespace.Name == namespace.Catalog.DefaultNamespace() {
			namespace.Name = "" // the same search path as a login to that catalog has
		}
		return enter(ctx, s, namespace.Catalog, namespace.Name)
	}))
}

func enter(ctx context.Context, s extensions.Session, c *catalog.Catalog, namespace string) error {
	err := s.Require(ctx, plan.TableName{Catalog: c.Name()}, "CONNECT")
	if err == nil {
		s.Use(c, namespace)
	}
	return err
}
