package access

import (
	"cmp"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/store"
)

const firstRoleOID = 16384

// attributes are what CREATE or ALTER ROLE says. What is nil or absent stays as it is.
type attributes struct {
	switches        map[string]bool
	connectionLimit *int
	// password is empty for none.
	password, validUntil *string
	// inRoles, members and admins are the memberships of a new role.
	inRoles, members, admins []roleName
}

func (r *role) switches() map[string]*bool {
	return map[string]*bool{
		"login": &r.Login, "superuser": &r.Superuser, "inherit": &r.Inherit, "createrole": &r.CreateRole, "createdb": &r.CreateDB,
		"replication": &r.Replication, "bypassrls": &r.BypassRLS,
	}
}

// setter does the slow work, and returns what an edit may run many times.
func (a attributes) setter(s session) (set func(*role), err error) {
	var (
		verifier string
		until    time.Time
	)
	if a.password != nil {
		if verifier, err = verifierOf(*a.password); err != nil {
			return nil, err
		}
	}
	if a.validUntil != nil {
		if until, err = readExpiry(*a.validUntil, s.Format()); err != nil {
			return nil, err
		}
	}
	return func(r *role) {
		for name, on := range a.switches {
			*r.switches()[name] = on
		}
		if a.connectionLimit != nil {
			r.ConnectionLimit = *a.connectionLimit
		}
		if a.password != nil {
			r.Verifier = verifier
		}
		if a.validUntil != nil {
			r.ValidUntil = until
		}
	}, nil
}

// readExpiry returns the zero time for infinity.
func readExpiry(text string, format *types.Format) (time.Time, error) {
	value, err := types.Of(types.Timestamptz).Codec().Parse(text, format)
	if err != nil {
		return time.Time{}, err
	}
	switch instant := value.(datetime.Timestamp); {
	case !instant.IsFinite() && instant > 0:
		return time.Time{}, nil
	case instant.IsFinite() && instant.Time().Year() > 1 && instant.Time().Year() <= 9999:
		return instant.Time(), nil
	}
	return time.Time{}, sqlerr.Unsupported("VALID UNTIL a time before the year 2 or after 9999")
}

const whoManages = "That takes the CREATEROLE attribute and the ADMIN option on the role. For a superuser it takes a superuser."

// manages reports whether the actor may alter or drop a role.
func (a actor) manages(r *role) bool {
	return a.Superuser || !r.Superuser && a.CreateRole && a.administers(r.OID)
}

// mayGive refuses the attributes that the actor lacks itself. A new role may be denied them.
func (a actor) mayGive(given attributes, verb string) error {
	for _, name := range []string{"superuser", "createdb", "replication", "bypassrls"} {
		if on, named := given.switches[name]; named && (on || verb == "alter") && !a.Superuser && !*a.switches()[name] {
			return denied("permission denied to %s role", verb).WithDetail("Only roles with the %s attribute may give or take it.", strings.ToUpper(name))
		}
	}
	return nil
}

func (s session) createRole(written roleName, given attributes) error {
	name := string(written)
	by, err := s.guard()
	switch reserved := sqlerr.New(sqlerr.ReservedName, `role name "%s" is reserved`, name); {
	case err != nil:
		return err
	case written == currentUser:
		return sqlerr.New(sqlerr.ReservedName, "CURRENT_USER cannot be used as a role name here")
	case name == "public" || name == "none":
		return reserved
	case !by.Superuser && !by.CreateRole:
		return denied("permission denied to create role").WithDetail("Only roles with the CREATEROLE attribute may create roles.")
	case strings.HasPrefix(name, "pg_"):
		return reserved.WithDetail(`Role names starting with "pg_" are reserved.`)
	}
	set, err := given.setter(s)
	if err = cmp.Or(by.mayGive(given, "create"), err); err != nil {
		return err
	}
	err = s.edit(func(d *store.Draft) error {
		if _, err := roleOID(d.Entries, name); !sqlerr.Is(err, sqlerr.UndefinedObject) {
			return cmp.Or(err, error(sqlerr.New(sqlerr.DuplicateObject, `role "%s" already exists`, name)))
		}
		r := role{OID: firstRoleOID, Inherit: true, ConnectionLimit: -1}
		last, err := load[uint32](d.Entries, lastRoleKey)
		if set(&r); last != nil {
			r.OID = *last + 1
		}
		if !by.Superuser { // its maker may manage it
			held := append(directory{d.Entries}.memberships(by.OID), system.Membership{Role: r.OID, Admin: true})
			err = cmp.Or(err, save(d, memberKey(by.OID), held))
		}
		return cmp.Or(err, save(d, lastRoleKey, r.OID), save(d, rolePrefix+name, r))
	})
	if err != nil {
		return err
	}
	own := []roleName{written}
	return each([]*membership{
		{roles: given.inRoles, members: own}, {roles: own, members: given.members},
		{roles: own, members: given.admins, options: map[string]bool{"admin": true}},
	}, func(m *membership) error { return m.change(s) })
}

func (s session) alterRole(written roleName, given attributes) error {
	name := written.or(s.User())
	by, err := s.guard()
	if err != nil {
		return err
	}
	set, err := given.setter(s)
	if err != nil {
		return err
	}
	ownPassword := name == by.name && len(given.switches) == 0 && given.connectionLimit == nil && given.validUntil == nil
	return s.edit(func(d *store.Draft) error {
		r, err := directory{d.Entries}.role(name)
		switch {
		case err != nil:
			return err
		case !ownPassword && !by.manages(r):
			return denied("permission denied to alter role").WithDetail(whoManages)
		case name == system.FirstSuperuser().Name:
			return sqlerr.Unsupported("ALTER ROLE of the first superuser").WithHint("Its password is in the data folder, in the file password.")
		}
		set(r)
		return cmp.Or(by.mayGive(given, "alter"), save(d, rolePrefix+name, r))
	})
}
