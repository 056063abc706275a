package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/store"
)

// view is the roles and grants as one statement sees them. It is a system.Access.
type view struct {
	entries  store.Entries
	catalogs map[string]catalog.Definition
	roles    []system.Role
	names    map[uint32]string
}

func newView(e store.Entries, catalogs []catalog.Definition) (*view, error) {
	v := &view{entries: e, catalogs: map[string]catalog.Definition{}, roles: []system.Role{system.FirstSuperuser()}, names: map[uint32]string{}}
	for _, d := range catalogs {
		v.catalogs[d.Name] = d
	}
	for key := range e.Under(rolePrefix) {
		r, err := load[role](e, key)
		if err != nil {
			return nil, err
		}
		v.roles = append(v.roles, system.Role{
			OID: r.OID, Name: strings.TrimPrefix(key, rolePrefix), ConnectionLimit: r.ConnectionLimit, Superuser: r.Superuser,
			Inherit: r.Inherit, CreateRole: r.CreateRole, CreateDB: r.CreateDB, Replication: r.Replication, BypassRLS: r.BypassRLS,
		})
	}
	slices.SortFunc(v.roles, func(a, b system.Role) int { return cmp.Compare(a.OID, b.OID) })
	for _, r := range v.roles {
		v.names[r.OID] = r.Name
	}
	return v, nil
}

func (v *view) Roles() []system.Role { return v.roles }

func (v *view) Grants(o system.Object) []system.Grant {
	d, mounted := v.catalogs[o.Name.Catalog]
	if !mounted || o.Column != "" || catalog.IsSystemSchema(o.Name.Namespace) {
		return nil
	}
	wanted, grants := objectOf(d, o), []system.Grant{}
	a, err := load[acl](v.entries, wanted.key())
	if err != nil {
		return grants // a damaged entry grants nothing
	} else if a == nil || !a.is(wanted) {
		return nil
	}
	for _, it := range a.Items {
		for _, privilege := range it.Privileges {
			grants = append(grants, system.Grant{
				Grantor: v.names[it.Grantor], Grantee: v.names[it.Grantee], Privilege: privilege, Grantable: slices.Contains(it.Grantable, privilege),
			})
		}
	}
	return grants
}

func (v *view) Allows(name string, o system.Object, privilege string, grantable bool) bool {
	if slices.ContainsFunc(v.roles, func(r system.Role) bool { return r.Name == name && r.Superuser }) {
		return true
	}
	if grantable && name != "" && name == o.Owner {
		return true
	}
	grants := v.Grants(o)
	if grants == nil && o.Column == "" {
		grants = system.InitialGrants(o)
	}
	return slices.ContainsFunc(grants, func(g system.Grant) bool {
		return (g.Grantee == "" || g.Grantee == name) && g.Privilege == privilege && (g.Grantable || !grantable)
	})
}
