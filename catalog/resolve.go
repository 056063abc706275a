package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog/internal/naming"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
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

// gatewayView returns the view that a name of two parts means wherever a session is, or nil. No table can hide it,
// and no source is asked.
func (s *Scope) gatewayView(qualifier []string, name string) plan.Table {
	if len(qualifier) != 1 || qualifier[0] != BuiltinName || s.manager.system == nil {
		return nil
	}
	return s.manager.system(plan.TableName{Catalog: BuiltinName, Namespace: PGCatalog, Table: naming.GatewayViewPrefix + name})
}

// Table implements Resolver.
func (s *Scope) Table(ctx context.Context, name []string) (plan.Table, error) {
	qualifier, last := name[:len(name)-1], name[len(name)-1]
	table, searched, err := s.seek(ctx, qualifier, last)
	if table != nil || err != nil && !sqlerr.Is(err, sqlerr.InvalidSchemaName) {
		return table, err
	}
	missing := sqlerr.New(sqlerr.UndefinedTable, `relation "%s" does not exist`, strings.Join(name, "."))
	if err != nil {
		missing.Hint = sqlerr.From(err).Hint
		return nil, missing
	}
	var candidates []string
	for _, namespace := range searched {
		tables, _ := namespace.Catalog.Tables(ctx, namespace.Name) // a hint is not worth an error
		candidates = append(candidates, tables...)
	}
	return nil, suggest(missing, "table", last, candidates)
}

// seek looks for a table under a qualifier or on the search path, and says where it looked.
func (s *Scope) seek(ctx context.Context, qualifier []string, name string) (plan.Table, []Namespace, error) {
	if view := s.gatewayView(qualifier, name); view != nil {
		return view, nil, nil
	}
	var implicit, explicit []Namespace
	var err error
	if len(qualifier) == 0 { // these are found even while the source is down
		implicit, err = s.implicitPath()
		for _, namespace := range implicit {
			if table, err := namespace.exactTable(ctx, name); table != nil || err != nil {
				return table, implicit, err
			}
		}
		if err == nil {
			explicit, err = s.SearchPath(ctx)
		}
	} else {
		explicit, err = s.Searched(ctx, qualifier)
	}
	if err != nil {
		return nil, nil, err
	}
	searched := slices.Concat(implicit, explicit)
	for _, namespace := range explicit {
		if table, err := namespace.exactTable(ctx, name); table != nil || err != nil {
			return table, searched, err
		}
	}
	for _, namespace := range searched {
		if table, err := namespace.foldedTable(ctx, name); table != nil || err != nil {
			return table, searched, err
		}
	}
	return nil, searched, nil
}

func (n Namespace) exactTable(ctx context.Context, name string) (plan.Table, error) {
	return n.Catalog.Table(ctx, n.Name, name)
}

func (n Namespace) foldedTable(ctx context.Context, name string) (plan.Table, error) {
	if n.Catalog.definition.Origin == Builtin {
		return nil, nil // its names were chosen in PostgreSQL's SQL
	}
	tables, err := n.Catalog.Tables(ctx, n.Name)
	if folded, ok := MatchName(name, tables); ok && err == nil {
		return n.exactTable(ctx, folded)
	}
	return nil, err
}

// Searched returns the namespaces in which a name with this qualifier is sought, in order.
func (s *Scope) Searched(ctx context.Context, qualifier []string) ([]Namespace, error) {
	if len(qualifier) > 0 {
		namespace, err := s.Namespace(ctx, qualifier)
		return []Namespace{namespace}, err
	}
	implicit, err := s.implicitPath()
	if err != nil {
		return nil, err
	}
	path, err := s.SearchPath(ctx)
	return append(implicit, path...), err
}

// implicitPath returns what precedes the search path unless that names it: temporary objects, and then pg_catalog.
func (s *Scope) implicitPath() (path []Namespace, _ error) {
	// Seeking among temporary objects opens a view of the built-in catalog, which a session that has none is spared.
	if s.tx != nil && s.tx.claimedBuiltin.Load() && !slices.Contains(s.location.SearchPath, ddl.TemporarySchema) {
		temporary, err := s.temporary()
		if err != nil {
			return nil, err
		}
		path = append(path, temporary)
	}
	current, err := s.Catalog(s.location.Catalog)
	if err == nil && !slices.Contains(s.location.SearchPath, PGCatalog) {
		path = append(path, Namespace{current, PGCatalog})
	}
	return path, err
}

// SearchPath returns the namespaces on the search path that exist, in order.
func (s *Scope) SearchPath(ctx context.Context) ([]Namespace, error) {
	current, err := s.Catalog(s.location.Catalog)
	if err != nil {
		return nil, err
	}
	var path []Namespace
	for _, name := range s.location.SearchPath {
		find := s.within
		if name == "$user" {
			// This one is on every path and seldom exists, so its absence is not worth a round trip.
			name, find = s.location.User, s.withinRecent
		}
		namespace, found, err := find(ctx, current, name)
		if err != nil {
			return nil, err
		}
		if found {
			path = append(path, namespace)
		}
	}
	return path, nil
}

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
