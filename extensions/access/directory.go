package access

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// directory answers for the roles and grants of one moment, and reads only the entries that it needs. A damaged one grants nothing.
type directory struct{ entries store.Entries }

func (d directory) role(name string) (*role, error) {
	if first := system.FirstSuperuser(); name == first.Name {
		return &role{OID: first.OID, Superuser: true, Inherit: true, Login: true, ConnectionLimit: -1}, nil
	}
	r, err := load[role](d.entries, rolePrefix+name)
	if r == nil && err == nil {
		return nil, sqlerr.New(sqlerr.UndefinedObject, `role "%s" does not exist`, name)
	}
	return r, err
}

func memberKey(oid uint32) string { return fmt.Sprintf("%s%08x", memberPrefix, oid) }

func (d directory) memberships(oid uint32) []system.Membership {
	if stored, _ := load[[]system.Membership](d.entries, memberKey(oid)); stored != nil {
		return *stored
	}
	return nil
}

func anyMembership(system.Membership) bool { return true }

// actor is a role with all whose privileges it has. The zero value is PUBLIC.
type actor struct {
	role
	directory
	name string
	// inherited starts with the role's own oid.
	inherited []uint32
}

func (d directory) actor(name string) (actor, error) {
	r, err := d.role(name)
	if err != nil {
		return actor{directory: d}, err
	}
	a := actor{role: *r, directory: d, name: name}
	if !r.Superuser {
		a.inherited = system.Reached(r.OID, d.memberships, func(m system.Membership) bool { return m.Inherit })
	}
	return a, nil
}

// actsFor reports whether the actor has the privileges of a role.
func (a actor) actsFor(name string) bool {
	if a.Superuser {
		return true
	}
	oid, err := roleOID(a.entries, name)
	return err == nil && slices.Contains(a.inherited, oid)
}

func (a actor) owns(o system.Object) bool { return a.actsFor(ownerOf(o)) }

func ownerOf(o system.Object) string { return cmp.Or(o.Owner, system.FirstSuperuser().Name) }

// administers reports whether the actor has the ADMIN option on a role.
func (a actor) administers(oid uint32) bool {
	return a.Superuser || slices.ContainsFunc(system.Reached(a.OID, a.memberships, anyMembership), func(member uint32) bool {
		return slices.ContainsFunc(a.memberships(member), func(m system.Membership) bool { return m.Role == oid && m.Admin })
	})
}

// storedACL returns nil for an object that still has the privileges of a new one.
func (d directory) storedACL(in catalog.Definition, o system.Object) *acl {
	if in.ID == "" || catalog.IsSystemSchema(o.Name.Namespace) {
		return nil
	}
	wanted := objectOf(in, o)
	a, err := load[acl](d.entries, wanted.key())
	if err != nil {
		return &acl{}
	} else if a == nil || !a.is(wanted) {
		return nil
	}
	return a
}

// holds reports whether the actor has a privilege on an object of a catalog, and if grantable whether it may pass it on.
func (a actor) holds(in catalog.Definition, o system.Object, privilege string, grantable bool) bool {
	if a.Superuser || grantable && a.owns(o) {
		return true
	}
	if stored := a.storedACL(in, o); stored != nil {
		return slices.ContainsFunc(stored.Items, func(it item) bool {
			return (it.Grantee == public || slices.Contains(a.inherited, it.Grantee)) &&
				slices.Contains(it.Privileges, privilege) && (!grantable || slices.Contains(it.Grantable, privilege))
		})
	}
	return !grantable && slices.ContainsFunc(system.InitialGrants(o), func(g system.Grant) bool {
		return g.Privilege == privilege && (g.Grantee == "" || a.actsFor(g.Grantee))
	})
}

func databaseObject(name string) system.Object {
	return system.Object{Kind: database, Name: plan.TableName{Catalog: name}}
}

func (d directory) Account(name string) *extensions.Account {
	r, err := d.role(name)
	if err != nil {
		return nil
	}
	return &extensions.Account{
		OID: r.OID, Login: r.Login, Superuser: r.Superuser, ConnectionLimit: r.ConnectionLimit, Password: readVerifier(r.Verifier), ValidUntil: r.ValidUntil,
	}
}

func (d directory) MayConnect(name string, to catalog.Definition) bool {
	a, err := d.actor(name)
	return err == nil && a.holds(to, databaseObject(to.Name), "CONNECT", false)
}

func (d directory) MayBecome(name, other string) bool {
	r, err := d.role(name)
	oid, otherErr := roleOID(d.entries, other)
	return err == nil && otherErr == nil &&
		(r.Superuser || slices.Contains(system.Reached(r.OID, d.memberships, func(m system.Membership) bool { return m.Set }), oid))
}

func (d directory) ActsFor(name, other string) bool {
	a, err := d.actor(name)
	return err == nil && a.actsFor(other)
}
