package system

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// privilegeLetters spells privileges as an aclitem does, in the order of privilegeNames.
const privilegeLetters = "arwdDxtXUCTcsA"

var (
	privilegeNames = []string{
		"INSERT", "SELECT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "TRIGGER", "EXECUTE", "USAGE", "CREATE", "TEMPORARY", "CONNECT", "SET", "ALTER SYSTEM",
	}
	// privilegesOn has those of each kind of object, all of which its owner starts with.
	privilegesOn = map[string][]string{
		"TABLE": privilegeNames[:7], "COLUMN": {"INSERT", "SELECT", "UPDATE", "REFERENCES"}, "SEQUENCE": {"SELECT", "UPDATE", "USAGE"},
		"SCHEMA": {"USAGE", "CREATE"}, "DATABASE": {"CREATE", "TEMPORARY", "CONNECT"}, "FUNCTION": {"EXECUTE"},
		"TYPE": {"USAGE"}, "LANGUAGE": {"USAGE"}, "TABLESPACE": {"CREATE"},
	}
	publicPrivileges = map[string][]string{"DATABASE": {"TEMPORARY", "CONNECT"}, "FUNCTION": {"EXECUTE"}, "TYPE": {"USAGE"}, "LANGUAGE": {"USAGE"}}
)

func (s *snapshot) role(match func(Role) bool) (Role, bool) {
	if s.roles == nil {
		s.roles = s.access().Roles()
	}
	if i := slices.IndexFunc(s.roles, match); i >= 0 {
		return s.roles[i], true
	}
	return s.roles[0], false
}

// owner returns the role of a name, or else the first superuser.
func (s *snapshot) owner(name string) Role {
	role, _ := s.role(func(r Role) bool { return r.Name == name })
	return role
}

func (s *snapshot) roleNamed(name string) Role {
	role := s.owner(name)
	if role.Name != name {
		fail(sqlerr.UndefinedObject, `role "%s" does not exist`, name)
	}
	return role
}

func (s *snapshot) roleOf(oid uint32) (Role, bool) {
	return s.role(func(r Role) bool { return r.OID == oid })
}

// isMember reports whether a role belongs to another, directly or not. inherited counts only what it has the privileges of.
func (s *snapshot) isMember(role Role, of uint32, inherited bool) bool {
	reached := Reached(role.OID, s.memberships, func(m Membership) bool { return m.Inherit || !inherited })
	return role.Superuser || slices.Contains(reached, of)
}

func (n *space) object() Object {
	return Object{Kind: "SCHEMA", OID: n.oid, ID: n.ID, Name: plan.TableName{Catalog: n.source.name, Namespace: n.Name}, Owner: n.Owner}
}

func (r *relation) object() Object {
	name := plan.TableName{Catalog: r.space.source.name, Namespace: r.Namespace, Table: r.Name}
	return Object{Kind: choose(r.Kind == ddl.Sequence, "SEQUENCE", "TABLE"), OID: r.oid, ID: r.ID, Name: name, Owner: r.Owner}
}

func (r *relation) columnObject(column string) Object {
	object := r.object()
	object.Column = column
	return object
}

func (s *snapshot) databaseObject(name string) Object {
	return Object{Kind: "DATABASE", OID: s.databaseOID(name), Name: plan.TableName{Catalog: name}}
}

func defaultGrants(kind, owner string) (grants []Grant) {
	for _, privilege := range publicPrivileges[kind] {
		grants = append(grants, Grant{Grantor: owner, Privilege: privilege})
	}
	for _, privilege := range privilegesOn[kind] {
		grants = append(grants, Grant{Grantor: owner, Grantee: owner, Privilege: privilege})
	}
	return grants
}

// acl returns an object's aclitems, or NULL if nothing has been granted or revoked.
func (s *snapshot) acl(object Object) any {
	grants := s.access().Grants(object)
	return when(grants != nil, aclItems(grants))
}

// aclItems gathers the grants from each role to each other.
func aclItems(grants []Grant) []string {
	quoted := func(name string) string {
		plain := strings.TrimFunc(name, func(r rune) bool { return r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' }) == ""
		return choose(plain, name, `"`+strings.ReplaceAll(name, `"`, `""`)+`"`)
	}
	items := []string{}
	for _, first := range grants {
		item := quoted(first.Grantee) + "="
		for i, privilege := range privilegeNames {
			given := Grant{Grantor: first.Grantor, Grantee: first.Grantee, Privilege: privilege}
			plain := slices.Contains(grants, given)
			if given.Grantable = true; slices.Contains(grants, given) {
				item += privilegeLetters[i:i+1] + "*"
			} else if plain {
				item += privilegeLetters[i : i+1]
			}
		}
		if item += "/" + quoted(first.Grantor); !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// grantsIn reads an aclitem.
func grantsIn(item string) (grants []Grant) {
	cut := func(text string, separator byte) (name, rest string) {
		quoted, end := false, 0
		for ; end < len(text) && (quoted || text[end] != separator); end++ {
			quoted = quoted != (text[end] == '"')
		}
		if name = text[:end]; len(name) > 1 && name[0] == '"' {
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
		return name, text[min(end+1, len(text)):]
	}
	grantee, rest := cut(item, '=')
	letters, rest := cut(rest, '/')
	grantor, _ := cut(rest, 0)
	for i, privilege := range privilegeNames {
		if letter := privilegeLetters[i : i+1]; strings.Contains(letters, letter) {
			grants = append(grants, Grant{grantor, grantee, privilege, strings.Contains(letters, letter+"*")})
		}
	}
	return grants
}

func (s *snapshot) tableGrants(r *relation) []Grant {
	if grants := s.access().Grants(r.object()); grants != nil {
		return grants
	}
	return defaultGrants("TABLE", s.owner(r.Owner).Name)
}

func eachTableGrant(q *query, yield func(item)) {
	for _, r := range q.ofKind(0, ddl.Table, ddl.View) {
		for _, grant := range q.tableGrants(r) {
			yield(item{class: r.own(), grant: grant})
		}
	}
}

func eachColumnGrant(q *query, yield func(item)) {
	for _, r := range q.ofKind(catalog.WithColumns, ddl.Table, ddl.View) {
		whole := slices.DeleteFunc(slices.Clone(q.tableGrants(r)), func(g Grant) bool { return !slices.Contains(privilegesOn["COLUMN"], g.Privilege) })
		for i, c := range r.Columns {
			own := slices.DeleteFunc(slices.Clone(q.access().Grants(r.columnObject(c.Name))), func(g Grant) bool { return slices.Contains(whole, g) })
			for _, grant := range slices.Concat(whole, own) {
				yield(item{class: r.own(), column: &r.Columns[i], grant: grant})
			}
		}
	}
}

func grantFields() fields {
	return fields{
		"grantor":        func(it item) any { return it.grant.Grantor },
		"grantee":        func(it item) any { return choose(it.grant.Grantee == "", "PUBLIC", it.grant.Grantee) },
		"privilege_type": func(it item) any { return it.grant.Privilege },
		"with_hierarchy": func(it item) any { return it.grant.Privilege == "SELECT" },
		"is_grantable": func(it item) any {
			return it.grant.Grantable || it.grant.Grantee != "" && it.isMember(it.owner(it.grant.Grantee), it.owner(it.class.Owner).OID, true)
		},
	}
}

func enabledRoles(q *query) (rows []fields) {
	for _, role := range q.access().Roles() {
		if q.isMember(q.owner(q.session.User()), role.OID, true) {
			rows = append(rows, fields{"role_name": role.Name})
		}
	}
	return rows
}

func applicableRoles(q *query) (rows []fields) {
	for _, role := range q.access().Roles() {
		for _, m := range choose(q.isMember(q.owner(q.session.User()), role.OID, true), role.MemberOf, nil) {
			group, _ := q.roleOf(m.Role)
			rows = append(rows, fields{"grantee": role.Name, "role_name": group.Name, "is_grantable": m.Admin})
		}
	}
	return rows
}
