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
	directory
	catalogs map[string]catalog.Definition
	roles    []system.Role
	names    map[uint32]string
}

func newView(e store.Entries, catalogs []catalog.Definition) (*view, error) {
	v := &view{directory: directory{e}, catalogs: map[string]catalog.Definition{}, roles: []system.Role{system.FirstSuperuser()}, names: map[uint32]string{}}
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
			Login: r.Login, ValidUntil: r.ValidUntil,
		})
	}
	slices.SortFunc(v.roles, func(a, b system.Role) int { return cmp.Compare(a.OID, b.OID) })
	for i, r := range v.roles {
		v.names[r.OID], v.roles[i].MemberOf = r.Name, v.memberships(r.OID)
	}
	return v, nil
}

func (v *view) Roles() []system.Role { return v.roles }

func (v *view) Grants(o system.Object) []system.Grant {
	a, grants := v.storedACL(v.catalogs[o.Name.Catalog], o), []system.Grant{}
	if a == nil || o.Column != "" {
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
	a, _ := v.actor(name) // no role at all has what PUBLIC has
	return a.Superuser || o.Column == "" && a.holds(v.catalogs[o.Name.Catalog], o, privilege, grantable)
}
