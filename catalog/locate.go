package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// IndexLookup is a Lookup that knows the names of indexes, which share a namespace with tables.
type IndexLookup interface {
	HasIndex(ctx context.Context, namespace, name string) (bool, error)
}

func (n Namespace) member(name string) plan.TableName {
	return plan.TableName{Catalog: n.Catalog.Name(), Namespace: n.Name, Table: name}
}

func (n Namespace) newMember(name string) (plan.TableName, error) {
	if IsSystemSchema(n.Name) {
		return plan.TableName{}, sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied to create "%s.%s"`, n.Name, name).
			WithDetail("System catalog modifications are currently disallowed.")
	}
	return n.member(name), nil
}

// Place returns the full name that a new relation gets: under its qualifier, or in the first schema of the search path.
func (s *Scope) Place(ctx context.Context, name []string) (plan.TableName, error) {
	qualifier, last := name[:len(name)-1], name[len(name)-1]
	if s.gatewayView(qualifier, last) != nil {
		return plan.TableName{}, sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied: "%s.%s" is a system view`, BuiltinName, last).
			WithHint("A table of that name needs its schema, as in public.%s.", last)
	}
	if len(qualifier) > 0 {
		namespace, err := s.Namespace(ctx, qualifier)
		if err != nil {
			return plan.TableName{}, err
		}
		return namespace.newMember(last)
	}
	path, err := s.SearchPath(ctx)
	switch {
	case err != nil:
		return plan.TableName{}, err
	case len(path) == 0:
		return plan.TableName{}, sqlerr.New(sqlerr.InvalidSchemaName, "no schema has been selected to create in")
	}
	return path[0].newMember(last)
}

// Locate returns the full name of a relation or an index. If there is none, it is the name that a new one would get,
// and the catalog's Definer reports what is missing. Case counts, so that DROP TABLE IF EXISTS orders leaves "Orders" alone.
func (s *Scope) Locate(ctx context.Context, name []string) (plan.TableName, error) {
	last := name[len(name)-1]
	table, searched, err := s.seek(ctx, name[:len(name)-1], last)
	if broken, ok := errors.AsType[unreadable](err); ok && broken.name.Table == last {
		return broken.name, nil
	} else if err != nil {
		return plan.TableName{}, err
	} else if table != nil && table.Name().Table == last {
		return table.Name(), nil
	}
	for _, namespace := range searched {
		if found, err := namespace.hasIndex(ctx, last); found || err != nil {
			return namespace.member(last), err
		}
	}
	if len(name) == 1 && !slices.ContainsFunc(searched, Namespace.isLasting) { // the path is empty
		temporary, err := s.temporary()
		if err != nil {
			return plan.TableName{}, err
		}
		return temporary.member(last), nil
	}
	return s.Place(ctx, name)
}

// isLasting reports whether tables that are made in the namespace outlive the session.
func (n Namespace) isLasting() bool { return !IsSystemSchema(n.Name) && n.Name != ddl.TemporarySchema }

func (n Namespace) hasIndex(ctx context.Context, name string) (bool, error) {
	indexes, ok := n.Catalog.lookup.(IndexLookup)
	if !ok || IsSystemSchema(n.Name) {
		return false, nil
	}
	found, err := indexes.HasIndex(ctx, n.Name, name)
	return found, n.Catalog.manager.redact(n.Catalog.definition, err)
}

// Exists reports whether a relation or an index has exactly this name.
func (s *Scope) Exists(ctx context.Context, name plan.TableName) (bool, error) {
	c, err := s.Catalog(name.Catalog)
	if err != nil {
		return false, err
	}
	if table, err := c.Table(ctx, name.Namespace, name.Table); table != nil || err != nil {
		return err == nil, err
	}
	return Namespace{c, name.Namespace}.hasIndex(ctx, name.Table)
}

// SchemaName returns the full name of a schema that need not exist. "c.s" is a schema of the catalog c, if there is one.
func (s *Scope) SchemaName(name string) (plan.TableName, error) {
	current, err := s.Catalog(s.location.Catalog)
	if err != nil {
		return plan.TableName{}, err
	}
	if other, schema, ok := s.alias(current, name); ok {
		current, name = other, schema
	}
	return Namespace{current, name}.member(""), nil
}

// temporary returns the session's own schema.
func (s *Scope) temporary() (Namespace, error) {
	builtin, err := s.Catalog(BuiltinName)
	return Namespace{Catalog: builtin, Name: ddl.TemporarySchema}, err
}

// Unreadable returns err as the error of a Lookup for a table that may well exist, so that DROP can still name it.
func Unreadable(name plan.TableName, err error) error {
	cause := sqlerr.From(err)
	marked := sqlerr.New(cause.Code, "%w", unreadable{cause, name})
	marked.Detail, marked.Hint = cause.Detail, cause.Hint
	return marked
}

type unreadable struct {
	error
	name plan.TableName
}
