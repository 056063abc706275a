package access

import (
	"context"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/store"
)

// followOwner checks the role of an OWNER TO, and puts it in the place of the old owner in the relation's acl.
func (s session) followOwner(ctx context.Context, alter *ddl.AlterTable) error {
	owner := ""
	for _, change := range alter.Changes {
		if set, ok := change.(*ddl.SetOwner); ok {
			if _, err := roleOID(s.read(), set.Role); err != nil {
				return err
			}
			owner = set.Role
		}
	}
	if owner == "" || alter.Name.Catalog != catalog.BuiltinName {
		return nil
	}
	c, err := s.Scope().Catalog(catalog.BuiltinName)
	if err != nil {
		return err
	}
	o, err := describeExact(ctx, c, alter.Name.Namespace, alter.Name.Table)
	if err != nil {
		return err
	}
	key := object{Catalog: catalog.BuiltinName, Kind: o.Kind, ID: o.ID}.key()
	return s.edit(func(d *store.Draft) error {
		oid, err := roleOID(d.Entries, owner)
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
