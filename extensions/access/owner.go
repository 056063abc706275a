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
		a := &acl{object: old.object}
		for _, it := range old.Items { // the grantor is always the owner
			if it.Grantee == it.Grantor {
				it.Grantee = oid
			}
			a.grant(it.Grantee, oid, it.Privileges, false)
			a.grant(it.Grantee, oid, it.Grantable, true)
		}
		return save(d, key, a)
	})
}

// owned names the relations that a role owns, as in "table sales.orders". Only the built-in catalog has owners.
func (s session) owned(ctx context.Context, role string) (described []string, _ error) {
	c, err := s.Scope().Catalog(catalog.BuiltinName)
	if err != nil {
		return nil, err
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
