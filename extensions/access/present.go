package access

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
)

// maxSelected is the most IDs that are named to a source. For more, it lists all that it has.
const maxSelected = 500

// existing is an object as its catalog has it now, with the kind that errors call it.
type existing struct {
	object
	noun ddl.Kind
}

// present asks a catalog for the objects of some of its acls, and returns by key at least those that it has.
func (s session) present(ctx context.Context, d catalog.Definition, acls []*acl) (map[string]existing, error) {
	found := map[string]existing{}
	add := func(o object, noun ddl.Kind) { found[o.key()] = existing{o, noun} }
	add(object{Catalog: d.ID, Kind: database}, database)
	var byID, byName catalog.Selection
	for _, a := range acls {
		if a.Table != "" && a.ID != 0 {
			byID.IDs = append(byID.IDs, a.ID)
		} else if a.Table != "" && !slices.Contains(byName.Namespaces, a.Namespace) {
			byName.Namespaces = append(byName.Namespaces, a.Namespace)
		}
	}
	var selections []catalog.Selection
	if len(byID.IDs) > maxSelected {
		selections = append(selections, catalog.Selection{})
	} else if byID.IDs != nil {
		selections = append(selections, byID)
	}
	if byName.Namespaces != nil {
		selections = append(selections, byName)
	}
	if !slices.ContainsFunc(acls, func(a *acl) bool { return a.Kind != database }) {
		return found, nil
	}
	c, err := s.Scope().Catalog(d.Name)
	if err != nil {
		return nil, err
	}
	namespaces, err := c.DescribeNamespaces(ctx)
	for _, n := range namespaces {
		add(objectOf(d, schemaObject(c, n)), ddl.Schema)
	}
	for i := 0; i < len(selections) && err == nil; i++ {
		var relations []*catalog.Relation
		relations, err = c.DescribeRelations(ctx, selections[i])
		for _, r := range relations {
			add(objectOf(d, relationObject(c, r)), r.Kind)
		}
	}
	return found, err
}

// describe names those objects of acls that still exist, as in "table sales.orders".
func (s session) describe(ctx context.Context, acls []*acl) (described []string, _ error) {
	s.Scope().Renew()
	for _, d := range s.Catalogs().List() {
		own := slices.DeleteFunc(slices.Clone(acls), func(a *acl) bool { return a.Catalog != d.ID })
		present, err := s.present(ctx, d, own)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(own, func(a, b *acl) int { return cmp.Compare(a.ID, b.ID) })
		for _, a := range own {
			if now := present[a.key()]; now.Kind != "" && a.is(now.object) {
				described = append(described, strings.ToLower(string(now.noun))+" "+s.spell(d.Name, now.object))
			}
		}
	}
	return described, nil
}

func (s session) spell(catalogName string, o object) string {
	namespace := o.Namespace
	if catalogName != s.CurrentCatalog() {
		namespace = catalogName + "." + namespace
	}
	switch {
	case o.Kind == database:
		return catalogName
	case o.Kind == schema:
		return namespace
	case slices.Contains(s.SearchPath(), namespace):
		return parser.QuoteName(o.Table)
	}
	return parser.QuoteName(namespace) + "." + parser.QuoteName(o.Table)
}
