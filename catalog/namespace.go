package catalog

import (
	"context"
	"strings"

	"github.com/pgweir/pgweir/catalog/internal/naming"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Namespace is a namespace of a catalog, spelled as its source does.
type Namespace struct {
	Catalog *Catalog
	Name    string
}

// The schemas that every catalog has, and in which the gateway describes it.
const (
	PGCatalog         = "pg_catalog"
	InformationSchema = "information_schema"
)

// IsSystemSchema reports whether a schema is PGCatalog or InformationSchema.
func IsSystemSchema(name string) bool { return name == PGCatalog || name == InformationSchema }

// Namespace resolves what may stand before a table's name: a schema of the current catalog, a catalog,
// "catalog.schema", or catalog and schema. A name that does not resolve is an error 3F000 or 3D000.
func (s *Scope) Namespace(ctx context.Context, name []string) (Namespace, error) {
	switch len(name) {
	case 1:
		return s.schemaOrCatalog(ctx, name[0])
	case 2:
		c, err := s.Catalog(name[0])
		if err != nil {
			return Namespace{}, err
		}
		return s.schemaOf(ctx, c, name[1])
	}
	return Namespace{}, sqlerr.New(sqlerr.SyntaxError, "improper qualified name (too many dotted names): %s", strings.Join(name, "."))
}

func (s *Scope) schemaOrCatalog(ctx context.Context, name string) (Namespace, error) {
	current, err := s.Catalog(s.location.Catalog)
	if err == nil {
		if namespace, found, err := s.within(ctx, current, name); found || err != nil {
			return namespace, err
		}
	}
	catalogName, schema, dotted := strings.Cut(name, ".")
	other, otherErr := s.Catalog(catalogName)
	switch {
	case otherErr == nil && dotted:
		return s.schemaOf(ctx, other, schema)
	case otherErr == nil:
		return Namespace{Catalog: other, Name: other.DefaultNamespace()}, nil
	case !sqlerr.Is(otherErr, sqlerr.InvalidCatalogName):
		return Namespace{}, otherErr
	case err != nil: // the current catalog has been dropped
		return Namespace{}, err
	}
	return Namespace{}, s.missingSchema(ctx, current, name, s.manager.names())
}

// schemaOf finds a schema of a catalog.
func (s *Scope) schemaOf(ctx context.Context, c *Catalog, name string) (Namespace, error) {
	namespace, found, err := s.within(ctx, c, name)
	if found || err != nil {
		return namespace, err
	}
	return Namespace{}, s.missingSchema(ctx, c, name, nil)
}

// missingSchema returns the error for a name that may be a misspelt schema of c, or one of catalogs.
func (s *Scope) missingSchema(ctx context.Context, c *Catalog, name string, catalogs []string) error {
	missing := sqlerr.New(sqlerr.InvalidSchemaName, `schema "%s" does not exist`, name)
	catalogName, _, _ := strings.Cut(name, ".")
	missing = suggest(missing, "catalog", catalogName, catalogs)
	if other, schema, ok := s.alias(c, name); ok {
		c, name, missing.Hint = other, schema, ""
	}
	schemas, _ := c.recentNamespaces(ctx) // a hint is not worth an error
	return suggest(missing, "schema", name, schemas)
}

// within looks for a schema in a catalog, and asks the source before it says that there is none.
func (s *Scope) within(ctx context.Context, c *Catalog, name string) (Namespace, bool, error) {
	if IsSystemSchema(name) {
		return Namespace{Catalog: c, Name: name}, true, nil
	}
	if name == ddl.TemporarySchema || name == naming.TemporarySchema {
		temporary, err := s.temporary()
		return temporary, err == nil, err
	}
	if namespace, found, err := s.withinRecent(ctx, c, name); found || err != nil {
		return namespace, found, err
	}
	names, err := c.Namespaces(ctx)
	if namespace, found := c.match(name, names); found || err != nil {
		return namespace, found, err
	}
	if other, schema, ok := s.alias(c, name); ok {
		return s.within(ctx, other, schema)
	}
	return Namespace{}, false, nil
}

func (s *Scope) withinRecent(ctx context.Context, c *Catalog, name string) (Namespace, bool, error) {
	names, err := c.recentNamespaces(ctx)
	namespace, found := c.match(name, names)
	return namespace, found, err
}

func (c *Catalog) match(name string, namespaces []string) (Namespace, bool) {
	if match, ok := MatchName(name, namespaces); ok && !IsSystemSchema(match) && (match == name || c.definition.Origin != Builtin) {
		return Namespace{Catalog: c, Name: match}, true
	}
	return Namespace{}, false
}

// alias reads "catalog.schema", by which the built-in catalog holds the schemas of all the others.
func (s *Scope) alias(c *Catalog, name string) (other *Catalog, schema string, ok bool) {
	catalogName, schema, dotted := strings.Cut(name, ".")
	if !dotted || c.definition.Origin != Builtin {
		return nil, "", false
	}
	other, err := s.Catalog(catalogName)
	return other, schema, err == nil
}
