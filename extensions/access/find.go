package access

import (
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func schemaObject(c *catalog.Catalog, n catalog.NamespaceDescription) system.Object {
	return system.Object{Kind: schema, ID: n.ID, Name: plan.TableName{Catalog: c.Name(), Namespace: n.Name}, Owner: n.Owner}
}

func relationObject(c *catalog.Catalog, r *catalog.Relation) system.Object {
	o := system.Object{Kind: table, ID: r.ID, Name: plan.TableName{Catalog: c.Name(), Namespace: r.Namespace, Table: r.Name}, Owner: r.Owner}
	if r.Kind == ddl.Sequence {
		o.Kind = sequence
	}
	return o
}

// findAll resolves the names of a GRANT. It has the catalogs describe the objects, since a cached table may be one that has gone.
func (s session) findAll(ctx context.Context, kind string, names [][]string, inSchemas bool) (found []system.Object, err error) {
	for _, name := range names {
		var o system.Object
		switch {
		case kind == database:
			o, err = s.findDatabase(name[0])
		case kind == schema || inSchemas:
			o, err = s.findSchema(ctx, name[0])
		default:
			o, err = s.findRelation(ctx, name)
		}
		objects := []system.Object{o}
		if inSchemas && err == nil {
			objects, err = s.members(ctx, o.Name, kind)
		}
		if err != nil {
			return nil, err
		}
		found = append(found, objects...)
	}
	return found, nil
}

func (s session) findDatabase(name string) (system.Object, error) {
	d, err := s.Catalogs().Describe(name)
	if err != nil {
		missing := sqlerr.New(sqlerr.InvalidCatalogName, `database "%s" does not exist`, name)
		missing.Hint, err = sqlerr.From(err).Hint, missing
	}
	return databaseObject(d.Name), err
}

func (s session) refuseSpecial(name plan.TableName) error {
	if catalog.IsSystemSchema(name.Namespace) || catalog.IsTemporary(name) {
		return sqlerr.Unsupported("%s in the schema %s", s.tag, name.Namespace)
	}
	return nil
}

func (s session) findSchema(ctx context.Context, name string) (system.Object, error) {
	n, err := s.Scope().Namespace(ctx, []string{s.CurrentCatalog(), name})
	if err == nil {
		err = s.refuseSpecial(plan.TableName{Catalog: n.Catalog.Name(), Namespace: n.Name})
	}
	if err != nil {
		return system.Object{}, err
	}
	o, err := describeExact(ctx, n.Catalog, n.Name, "")
	if o.Kind == "" && err == nil {
		err = sqlerr.New(sqlerr.InvalidSchemaName, `schema "%s" does not exist`, name)
	}
	return o, err
}

func (s session) findRelation(ctx context.Context, name []string) (system.Object, error) {
	last := name[len(name)-1]
	searched, err := s.Scope().Searched(ctx, name[:len(name)-1])
	if err != nil {
		return system.Object{}, err
	}
	for _, n := range searched {
		if special := s.refuseSpecial(plan.TableName{Catalog: n.Catalog.Name(), Namespace: n.Name}); special != nil {
			if found, _ := n.Catalog.Table(ctx, n.Name, last); found != nil {
				return system.Object{}, special
			}
		} else if o, err := describeExact(ctx, n.Catalog, n.Name, last); o.Kind == index {
			return o, sqlerr.New(sqlerr.WrongObjectType, `"%s" is an index`, last)
		} else if o.Kind != "" || err != nil {
			return o, err
		}
	}
	missing := sqlerr.New(sqlerr.UndefinedTable, `relation "%s" does not exist`, strings.Join(name, "."))
	folded, err := s.Table(ctx, name) // the source may spell it in another case
	if err != nil {
		return system.Object{}, err
	}
	c, err := s.Scope().Catalog(folded.Name().Catalog)
	if err != nil {
		return system.Object{}, err
	}
	o, err := describeExact(ctx, c, folded.Name().Namespace, folded.Name().Table)
	if o.Kind == "" && err == nil {
		err = missing
	}
	return o, err
}

// describeExact returns a relation or an index or, without a name, a schema. If there is none, the object has no Kind.
func describeExact(ctx context.Context, c *catalog.Catalog, namespace, name string) (system.Object, error) {
	if name == "" {
		all, err := c.DescribeNamespaces(ctx)
		if i := slices.IndexFunc(all, func(n catalog.NamespaceDescription) bool { return n.Name == namespace }); i >= 0 {
			return schemaObject(c, all[i]), err
		}
		return system.Object{}, err
	}
	r, err := describeRelation(ctx, c, namespace, name, 0)
	if r == nil {
		return system.Object{}, err
	} else if r.Name != name {
		return system.Object{Kind: index}, err
	}
	return relationObject(c, r), err
}

// describeRelation returns the relation that has a name, or an index of that name, or else nil.
func describeRelation(ctx context.Context, c *catalog.Catalog, namespace, name string, detail catalog.Detail) (*catalog.Relation, error) {
	selection := catalog.Selection{Namespaces: []string{namespace}, Names: []string{name}, Detail: detail | catalog.WithIndexNames}
	all, err := c.DescribeRelations(ctx, selection)
	if i := slices.IndexFunc(all, func(r *catalog.Relation) bool { return r.Namespace == namespace && r.Name == name }); i >= 0 {
		return all[i], err
	} else if i = slices.IndexFunc(all, selection.Picks); i >= 0 { // only PostgreSQL keeps indexes and tables from sharing a name
		return all[i], err
	}
	return nil, err
}

func (s session) members(ctx context.Context, of plan.TableName, kind string) (found []system.Object, _ error) {
	c, err := s.Scope().Catalog(of.Catalog)
	if err != nil {
		return nil, err
	}
	all, err := c.DescribeRelations(ctx, catalog.Selection{Namespaces: []string{of.Namespace}})
	for _, r := range all {
		if o := relationObject(c, r); o.Kind == kind && r.Namespace == of.Namespace {
			found = append(found, o)
		}
	}
	return found, err
}
