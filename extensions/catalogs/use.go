package catalogs

import (
	"context"

	"github.com/pgweir/pgweir/extensions"
)

func useCatalog(tag, name string) *statement {
	return rowless(tag, func(_ context.Context, s extensions.Session) error {
		c, err := s.Scope().Catalog(name)
		if err == nil {
			s.Use(c, "")
		}
		return err
	})
}

// use reads a name as the qualifier of a table would be read: a schema of the current catalog comes first.
func use(name []string) *statement {
	return rowless("USE", func(ctx context.Context, s extensions.Session) error {
		namespace, err := s.Scope().Namespace(ctx, name)
		if err != nil && len(name) == 1 && ctx.Err() == nil {
			// A session must be able to leave a catalog whose source is down.
			if c, catalogErr := s.Scope().Catalog(name[0]); catalogErr == nil {
				s.Use(c, "")
				return nil
			}
		}
		if err != nil {
			return err
		}
		if namespace.Catalog.Name() != s.CurrentCatalog() && namespace.Name == namespace.Catalog.DefaultNamespace() {
			namespace.Name = "" // the same search path as a login to that catalog has
		}
		s.Use(namespace.Catalog, namespace.Name)
		return nil
	})
}
