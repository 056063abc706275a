package access

import (
	"context"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/store"
)

// newOwners returns the roles to which a statement gives its object, of which the last keeps it.
func newOwners(statement ddl.Statement) (roles []string) {
	switch st := statement.(type) {
	case *ddl.AlterTable:
		for _, change := range st.Changes {
			if set, ok := change.(*ddl.SetOwner); ok {
				roles = append(roles, set.Role)
			}
		}
	case *ddl.SetSchemaOwner:
		return []string{st.Role}
	case *ddl.CreateSchema:
		if st.Owner != "" {
			return []string{st.Owner}
		}
	}
	return roles
}

// followOwner puts an object's owner in the place of the former one in its acl.
func (s session) followOwner(ctx context.Context, name plan.TableName) error {
	c, err := s.Scope().Catalog(catalog.BuiltinName)
	if err != nil {
		return err
	}
	o, err := describeExact(ctx, c, name.Namespace, name.Table)
	if err != nil || o.Kind == "" {
		return err
	}
	key := object{Catalog: catalog.BuiltinName, Kind: o.Kind, ID: o.ID}.key()
	return s.edit(func(d *store.Draft) error {
		oid, err := roleOID(d.Entries, ownerOf(o))
		if err != nil {
			return err
		}
		old, err := load[acl](d.Entries, key)
		if old == nil {
			return err
		}
		a, former := &acl{object: old.object, Owner: oid}, old.owner()
		now := func(role uint32) uint32 {
			if role == former {
				return oid
			}
			return role
		}
		for _, it := range old.Items {
			a.grant(now(it.Grantee), now(it.Grantor), it.Privileges, false)
			a.grant(now(it.Grantee), now(it.Grantor), it.Grantable, true)
		}
		return save(d, key, a)
	})
}

// owned names the schemas and relations that a role owns, as in "table sales.orders". Only the built-in catalog has owners.
func (s session) owned(ctx context.Context, role string) (described []string, _ error) {
	c, err := s.Scope().Catalog(catalog.BuiltinName)
	if err != nil {
		return nil, err
	}
	schemas, err := c.DescribeNamespaces(ctx)
	if err != nil {
		return nil, err
	}
	for _, n := range schemas {
		if n.Owner == role && !catalog.IsTemporary(schemaObject(c, n).Name) {
			described = append(described, "schema "+s.spell(c.Name(), object{Kind: schema, Namespace: n.Name}))
		}
	}
	all, err := c.DescribeRelations(ctx, catalog.Selection{})
	for _, r := range all {
		if r.Owner == role {
			name := s.spell(c.Name(), object{Kind: table, Namespace: r.Namespace, Table: r.Name})
			described = append(described, strings.ToLower(string(r.Kind))+" "+name)
		}
	}
	return described, err
}
