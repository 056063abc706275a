package system

import (
	"cmp"
	"slices"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
)

// Access is the roles and privileges as one statement sees them. The system catalogs show them, and enforce nothing.
type Access interface {
	// Roles lists every role. The first is the first superuser, who owns whatever has no other owner.
	Roles() []Role
	// Grants returns what has been granted on an object, to its owner too. Nil means that it has the privileges of a new one.
	Grants(object Object) []Grant
	// Allows reports whether a role, or PUBLIC for "", holds a privilege by any means, and if grantable whether it may pass it on.
	Allows(role string, object Object, privilege string, grantable bool) bool
}

// Role is a row of pg_roles. A ConnectionLimit of -1, and a zero ValidUntil, set no limit.
type Role struct {
	OID                                                                     uint32
	Name                                                                    string
	Superuser, Inherit, CreateRole, CreateDB, Login, Replication, BypassRLS bool
	ConnectionLimit                                                         int
	ValidUntil                                                              time.Time
	MemberOf                                                                []Membership
}

// Membership makes a role a member of the role with an oid.
type Membership struct {
	Role uint32
	// Admin lets the member grant the role, Inherit gives it the role's privileges, and Set allows SET ROLE.
	Admin, Inherit, Set bool
}

// Object is what a privilege is about.
type Object struct {
	// Kind is spelled as in GRANT: TABLE (also for a view), SEQUENCE, SCHEMA, DATABASE, FUNCTION, TYPE, LANGUAGE or TABLESPACE.
	Kind string
	OID  uint32
	// ID is the one that its catalog describes it with, or 0.
	ID uint32
	// Name has the parts that apply, and no catalog if the object is built in. Column narrows a table to one column.
	Name   plan.TableName
	Column string
	// Owner is empty for the first superuser.
	Owner string
}

// Grant is one privilege, such as SELECT, that one role has given. An empty Grantee is PUBLIC.
type Grant struct {
	Grantor, Grantee, Privilege string
	Grantable                   bool
}

// FirstSuperuser returns the role that every gateway has.
func FirstSuperuser() Role {
	return Role{
		OID: 10, Name: "postgres", ConnectionLimit: -1,
		Superuser: true, Inherit: true, CreateRole: true, CreateDB: true, Login: true, Replication: true, BypassRLS: true,
	}
}

// Privileges returns all that can be granted on a Kind of Object.
func Privileges(kind string) []string { return slices.Clone(privilegesOn[kind]) }

// InitialGrants returns the privileges on an object before any GRANT or REVOKE.
func InitialGrants(object Object) []Grant {
	owner := cmp.Or(object.Owner, FirstSuperuser().Name)
	grants, builtin := defaultGrants(object.Kind, owner), catalog.IsSystemSchema(object.Name.Namespace)
	if object.Kind == "SCHEMA" && (builtin || object.Name.Namespace == "public") {
		return append(grants, Grant{Grantor: owner, Privilege: "USAGE"})
	} else if builtin {
		return append(grants, Grant{Grantor: owner, Privilege: "SELECT"})
	}
	return grants
}

// superuserOnly is the Access of a gateway without roles, where whoever has logged in may do anything.
type superuserOnly struct{ user string }

func (a superuserOnly) Roles() []Role {
	first := FirstSuperuser()
	if a.user == first.Name {
		return []Role{first}
	}
	other := first
	other.OID, other.Name = firstUserOID-1, a.user
	return []Role{first, other}
}

func (superuserOnly) Grants(Object) []Grant { return nil }

func (superuserOnly) Allows(role string, object Object, privilege string, grantable bool) bool {
	return role != "" || !grantable &&
		slices.ContainsFunc(InitialGrants(object), func(g Grant) bool { return g.Grantee == "" && g.Privilege == privilege })
}
