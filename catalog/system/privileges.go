package system

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// privilegeFunctions implements has_table_privilege and its kin, in all overloads: [role,] object, [column,] privileges.
// An object that a name does not find is an error, and one that an oid does not find gives NULL.
func privilegeFunctions() map[string]implementation {
	builtin := func(kind, relation, column string, alias types.OID) implementation {
		return hasPrivilege(kind, 1, func(c call) []Object {
			oid, isOID := c.args[0].(int64)
			switch name, _ := c.args[0].(string); {
			case !isOID && alias != 0:
				oid = int64(c.find(alias, name))
			case !isOID:
				oid = int64(builtinNamed(relation, column, strings.ToLower(kind), name))
			case builtinName(relation, column, uint32(oid)) == "" && (alias == 0 || c.nameOf(alias, uint32(oid)) == ""):
				return nil
			}
			return []Object{{Kind: kind, OID: uint32(oid)}}
		})
	}
	absent := func(kind string) implementation {
		return hasPrivilege("TYPE", 1, func(c call) []Object {
			if name, named := c.args[0].(string); named {
				fail(sqlerr.UndefinedObject, `%s "%s" does not exist`, kind, name)
			}
			return nil
		})
	}
	return map[string]implementation{
		"has_table_privilege":      hasPrivilege("TABLE", 1, tableObject),
		"has_sequence_privilege":   hasPrivilege("SEQUENCE", 1, sequenceObject),
		"has_any_column_privilege": hasPrivilege("COLUMN", 1, anyColumnObjects),
		"has_column_privilege":     hasPrivilege("COLUMN", 2, columnObjects),
		"has_schema_privilege":     hasPrivilege("SCHEMA", 1, schemaObject),
		"has_database_privilege":   hasPrivilege("DATABASE", 1, databaseObject),
		"has_function_privilege":   builtin("FUNCTION", "pg_proc", "proname", types.RegProcedure),
		"has_type_privilege":       builtin("TYPE", "pg_type", "typname", types.RegType),
		"has_language_privilege":   builtin("LANGUAGE", "pg_language", "lanname", 0),
		"has_tablespace_privilege": builtin("TABLESPACE", "pg_tablespace", "spcname", 0),
		"has_server_privilege":     absent("server"), "has_foreign_data_wrapper_privilege": absent("foreign-data wrapper"),
		"has_parameter_privilege": func(c call) any {
			role, known, c := c.withoutRole(2)
			readPrivileges(c.text(1), []string{"SET", "ALTER SYSTEM"})
			return known && role.Superuser
		},
		"pg_has_role": hasRole,
	}
}

// withoutRole takes the role off a call that has more than count arguments. Any other call is about the current user.
func (c call) withoutRole(count int) (role Role, known bool, rest call) {
	if len(c.args) == count {
		return c.owner(c.session.User()), true, c
	}
	rest = c
	if rest.args = c.args[1:]; c.args[0] == "public" {
		return Role{}, true, rest
	}
	role, known = c.roleAt(0)
	return role, known, rest
}

func (c call) roleAt(i int) (Role, bool) {
	if name, named := c.args[i].(string); named {
		return c.roleNamed(name), true
	}
	return c.roleOf(c.oidAt(i))
}

// readPrivileges reads a list such as 'select, update with grant option'.
func readPrivileges(list string, valid []string) (asked []Grant) {
	for written := range strings.SplitSeq(list, ",") {
		written = strings.TrimSpace(written)
		privilege, grantable := strings.CutSuffix(strings.ToUpper(written), " WITH GRANT OPTION")
		if privilege = choose(privilege == "TEMP", "TEMPORARY", privilege); !slices.Contains(valid, privilege) {
			fail(sqlerr.InvalidParameterValue, `unrecognized privilege type: "%s"`, written)
		}
		asked = append(asked, Grant{Privilege: privilege, Grantable: grantable})
	}
	return asked
}

// hasPrivilege tests for any of the privileges on any of the objects that so many arguments name.
func hasPrivilege(kind string, arguments int, objects func(call) []Object) implementation {
	return func(c call) any {
		role, known, c := c.withoutRole(arguments + 1)
		found, asked := objects(c), readPrivileges(c.text(arguments), privilegesOn[kind])
		return when(found != nil, slices.ContainsFunc(found, func(object Object) bool {
			return slices.ContainsFunc(asked, func(g Grant) bool {
				return c.access().Allows(choose(known, role.Name, ""), object, g.Privilege, g.Grantable)
			})
		}))
	}
}

func (c call) classAt(i int) *class {
	if name, named := c.args[i].(string); named {
		return c.classNamed(name)
	}
	return c.class(c.oidAt(i))
}

func tableObject(c call) []Object {
	if found := c.classAt(0); found != nil {
		return []Object{found.object()}
	}
	return nil
}

func sequenceObject(c call) []Object {
	if found := c.classAt(0); found != nil && found.Kind != ddl.Sequence {
		fail(sqlerr.WrongObjectType, `"%s" is not a sequence`, found.className)
	}
	return tableObject(c)
}

func anyColumnObjects(c call) []Object {
	objects := tableObject(c)
	if objects != nil && !c.owner(c.session.User()).Superuser { // no column could add to what a superuser has
		found := c.classAt(0)
		for _, column := range found.with(catalog.WithColumns).Columns {
			objects = append(objects, found.columnObject(column.Name))
		}
	}
	return objects
}

func columnObjects(c call) []Object {
	found := c.classAt(0)
	if found == nil {
		return nil
	}
	for _, column := range c.columnsOf(found) {
		if c.args[1] == column.Name || c.args[1] == int64(column.Number) {
			return []Object{found.object(), found.columnObject(column.Name)}
		}
	}
	if name, named := c.args[1].(string); named {
		fail(sqlerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, found.className)
	}
	return nil
}

func schemaObject(c call) []Object {
	if name, named := c.args[0].(string); named {
		return []Object{c.spaceNamed(name).object()}
	}
	if n := c.spaceOf(c.oidAt(0)); n != nil {
		return []Object{n.object()}
	}
	return nil
}

// databaseAt returns the name of the catalog that an argument means, or "" for an oid that is none's.
func (c call) databaseAt(i int) string {
	for _, d := range c.session.Scope().Manager().List() {
		if c.args[i] == d.Name || c.args[i] == int64(c.databaseOID(d.Name)) {
			return d.Name
		}
	}
	if name, named := c.args[i].(string); named {
		fail(sqlerr.InvalidCatalogName, `database "%s" does not exist`, name)
	}
	return ""
}

func databaseObject(c call) []Object {
	if name := c.databaseAt(0); name != "" {
		return []Object{c.databaseObject(name)}
	}
	return nil
}

func hasRole(c call) any {
	role, known, c := c.withoutRole(2)
	group, exists := c.roleAt(0)
	asked := readPrivileges(strings.ReplaceAll(strings.ToUpper(c.text(1)), " WITH ADMIN ", " WITH GRANT "), []string{"USAGE", "MEMBER", "SET"})
	return known && slices.ContainsFunc(asked, func(g Grant) bool {
		if g.Grantable || !exists {
			return role.Superuser || exists && slices.ContainsFunc(role.MemberOf, func(m Membership) bool { return m.Role == group.OID && m.Admin })
		}
		if g.Privilege == "SET" && !role.Superuser {
			return slices.Contains(Reached(role.OID, c.memberships, func(m Membership) bool { return m.Set }), group.OID)
		}
		return c.isMember(role, group.OID, g.Privilege == "USAGE")
	})
}
