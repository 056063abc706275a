package system

import (
	"slices"
	"time"

	"github.com/pgweir/pgweir/catalog/system/internal/oids"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

const (
	utf8Encoding         = 6
	defaultTablespaceOID = 1663
)

// objectTables defines the relations of pg_catalog that describe types, functions, databases and roles.
func objectTables() map[string]definition {
	procedures := builtinTable(3000, "oid", "proname")
	procedures.fields = fields{"prosrc": func(it item) any { return it.builtin.Text("proname") }}
	return map[string]definition{
		"pg_type": pgType(), "pg_proc": procedures,
		"pg_aggregate": builtinTable(150, "aggfnoid"), "pg_am": builtinTable(7, "oid"), "pg_cast": builtinTable(200, "castsource"),
		"pg_collation": builtinTable(4, "oid"), "pg_language": builtinTable(3, "oid"), "pg_opclass": builtinTable(200, "oid"),
		"pg_operator": builtinTable(800, "oid", "oprname"), "pg_opfamily": builtinTable(150, "oid"),
		"pg_range": builtinTable(6, "rngtypid"), "pg_tablespace": builtinTable(2, "oid"),

		"pg_database": records(databases), "pg_stat_database": records(databaseStatistics),
		"pg_authid": roleTable(nil, false), "pg_roles": roleTable("********", false),
		"pg_shadow": roleTable(nil, true), "pg_user": roleTable("********", true),
		"pg_auth_members": records(memberships), "pg_group": records(groups),
		"pg_timezone_names": records(zones), "pg_timezone_abbrevs": records(abbreviations),
	}
}

// pgType has the built-in types, and the row type of each relation.
func pgType() definition {
	each := func(q *query, yield func(item)) {
		for _, row := range q.builtinRows("pg_type", "oid", "oid", "typname", "typname") {
			yield(item{builtin: row})
		}
		if !q.accepts("typtype", byte('c')) || !q.accepts("typcategory", byte('C')) {
			return
		}
		wanted := q.oids("typrelid")
		if own := q.oids("oid"); own != nil {
			wanted = slices.DeleteFunc(own, func(oid uint32) bool { return oid < derived })
			for i := range wanted {
				wanted[i] -= derived
			}
		}
		for _, r := range q.relationsAmong(wanted, 0) {
			if r.own().rowType() > derived {
				yield(item{class: r.own()})
			}
		}
	}
	function := func(name string) uint32 { return stock.Of("pg_proc").Where("proname", name)[0].OID("oid") }
	named := func(name string) func(item) any { return func(item) any { return function(name) } }
	return definition{rows: 1500, keys: keys{name: "typname", space: "typnamespace", other: "oid"}, each: each, fields: fields{
		"oid": func(it item) any { return it.class.rowType() }, "typname": tableName, "typnamespace": spaceOID, "typowner": ownerOID,
		"typlen typtypmod": -1, "typtype": 'c', "typcategory": 'C', "typisdefined": true, "typdelim": ',', "typrelid": tableOID,
		"typinput": named("record_in"), "typoutput": named("record_out"), "typreceive": named("record_recv"), "typsend": named("record_send"),
		"typalign": 'd', "typstorage": 'x',
	}}
}

func (s *snapshot) databaseOID(name string) uint32 {
	return must(s.numbering.OID(oids.Key{Catalog: name}))
}

func databases(q *query) (rows []fields) {
	for _, d := range q.session.Scope().Manager().List() {
		rows = append(rows, fields{
			"oid": q.databaseOID(d.Name), "datname": d.Name, "datdba": q.owner("").OID, "encoding": utf8Encoding, "datlocprovider": 'c',
			"datallowconn": true, "datconnlimit": -1, "dattablespace": defaultTablespaceOID, "datcollate": "C", "datctype": "C",
			"datacl": q.acl(q.databaseObject(d.Name)),
		})
	}
	return rows
}

func databaseStatistics(q *query) (rows []fields) {
	sessions := map[any]int{}
	for _, row := range q.server().SessionRows("pg_stat_activity") {
		sessions[row["datname"]]++
	}
	for _, d := range q.session.Scope().Manager().List() {
		rows = append(rows, fields{"datid": q.databaseOID(d.Name), "datname": d.Name, "numbackends": sessions[d.Name]})
	}
	return rows
}

// roleTable lists the roles, or only the users: those that can log in. It never shows a password.
func roleTable(password any, users bool) definition {
	each := func(q *query, yield func(item)) {
		for _, role := range q.access().Roles() {
			if role.Login || !users {
				yield(item{role: role})
			}
		}
	}
	return definition{rows: 5, each: each, fields: fields{
		"oid usesysid":              func(it item) any { return it.role.OID },
		"rolname usename":           func(it item) any { return it.role.Name },
		"rolsuper usesuper":         func(it item) any { return it.role.Superuser },
		"rolinherit":                func(it item) any { return it.role.Inherit },
		"rolcreaterole":             func(it item) any { return it.role.CreateRole },
		"rolcreatedb usecreatedb":   func(it item) any { return it.role.CreateDB },
		"rolcanlogin":               func(it item) any { return it.role.Login },
		"rolreplication userepl":    func(it item) any { return it.role.Replication },
		"rolbypassrls usebypassrls": func(it item) any { return it.role.BypassRLS },
		"rolconnlimit":              func(it item) any { return it.role.ConnectionLimit },
		"rolvaliduntil valuntil":    func(it item) any { return it.role.ValidUntil },
		"rolpassword passwd":        password,
	}}
}

func memberships(q *query) (rows []fields) {
	for _, role := range q.access().Roles() {
		for _, m := range role.MemberOf {
			rows = append(rows, fields{
				"oid": len(rows) + firstUserOID, "roleid": m.Role, "member": role.OID, "grantor": q.owner("").OID,
				"admin_option": m.Admin, "inherit_option": m.Inherit, "set_option": m.Set,
			})
		}
	}
	return rows
}

func groups(q *query) (rows []fields) {
	members := map[uint32][]uint32{}
	for _, role := range q.access().Roles() {
		for _, m := range role.MemberOf {
			members[m.Role] = append(members[m.Role], role.OID)
		}
	}
	for _, role := range q.access().Roles() {
		if !role.Login {
			rows = append(rows, fields{"groname": role.Name, "grosysid": role.OID, "grolist": append([]uint32{}, members[role.OID]...)})
		}
	}
	return rows
}

func zones(q *query) (rows []fields) {
	now := q.session.Format().Now
	for _, zone := range datetime.Places() {
		if !q.accepts("name", zone.Name()) {
			continue
		}
		abbreviation, offset := zone.At(now)
		location, err := time.LoadLocation(zone.Name())
		rows = append(rows, fields{
			"name": zone.Name(), "abbrev": abbreviation, "utc_offset": datetime.Interval{Micros: int64(offset) * 1e6},
			"is_dst": err == nil && now.Time().In(location).IsDST(),
		})
	}
	return rows
}

func abbreviations(q *query) (rows []fields) {
	now := q.session.Format().Now
	for zone, daylight := range datetime.Abbreviations(now) {
		_, offset := zone.At(now)
		rows = append(rows, fields{"abbrev": zone.Name(), "utc_offset": datetime.Interval{Micros: int64(offset) * 1e6}, "is_dst": daylight})
	}
	return rows
}
