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
