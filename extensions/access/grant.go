package access

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// grant is a GRANT or a REVOKE.
type grant struct {
	// option is WITH GRANT OPTION, or GRANT OPTION FOR.
	revoke, option, cascade bool
	// privileges are as written, and nil for ALL.
	privileges []string
	kind       string
	// names are those of objects of the kind, or with inSchemas those of their schemas.
	names     [][]string
	inSchemas bool
	grantees  []roleName
	grantor   roleName
}

var everyPrivilege = strings.Split("insert,select,update,delete,truncate,references,trigger,execute,usage,create,temporary,connect,set,alter system", ",")

// change is a grant's work on one object.
type change struct {
	object
	origin  catalog.Origin
	initial []system.Grant
	owner   string
	// grantor is 0 if the work is done in the owner's name.
	grantor    uint32
	privileges []string
	// stale is the object whose acl lies under this one's key, if there is such another.
	stale *object
}

// run checks in PostgreSQL's order: the objects, the roles, and then the privileges.
func (g *grant) run(ctx context.Context, s session) error {
	user, entries := s.User(), s.read()
	if grantor := g.grantor.or(user); grantor != user {
		_, err := roleOID(entries, grantor)
		return cmp.Or(err, error(sqlerr.New(sqlerr.FeatureNotSupported, "grantor must be current user")))
	}
	objects, err := s.findAll(ctx, g.kind, g.names, g.inSchemas)
	if err != nil {
		return err
	}
	if _, err := g.granteeOIDs(entries, user); err != nil {
		return err
	}
	privileges, err := g.checkedPrivileges()
	if err != nil {
		return err
	}
	var changes []change
	for _, o := range objects {
		c, err := g.changeOf(s, entries, o, privileges)
		if err == nil {
			err = g.narrow(ctx, s, o, &c)
		}
		if err != nil {
			return err
		} else if len(c.privileges) > 0 {
			changes = append(changes, c)
		}
	}
	if err := s.forgetDroppedCatalogs(); err != nil {
		return err
	}
	return s.edit(func(d *store.Draft) error {
		grantees, err := g.granteeOIDs(d.Entries, user)
		for i := 0; i < len(changes) && err == nil; i++ {
			err = g.apply(d, changes[i], grantees)
		}
		return err
	})
}

func (g *grant) granteeOIDs(e store.Entries, user string) (oids []uint32, err error) {
	oids = make([]uint32, len(g.grantees))
	for i := 0; i < len(oids) && err == nil; i++ {
		if oids[i] = public; g.grantees[i] != "public" {
			oids[i], err = roleOID(e, g.grantees[i].or(user))
		}
	}
	return oids, err
}

func (g *grant) checkedPrivileges() (privileges []string, _ error) {
	valid, noun := system.Privileges(g.kind), strings.ToLower(g.kind)
	if g.kind == table { // which may name a sequence
		valid, noun = append(valid, "USAGE"), "relation"
	}
	for _, written := range g.privileges {
		if written == "temp" {
			written = "temporary"
		}
		switch privilege := strings.ToUpper(written); {
		case written == "rule": // PostgreSQL ignores it
		case !slices.Contains(everyPrivilege, written):
			return nil, sqlerr.New(sqlerr.SyntaxError, `unrecognized privilege type "%s"`, written)
		case !slices.Contains(valid, privilege):
			return nil, sqlerr.New(sqlerr.InvalidGrantOperation, "invalid privilege type %s for %s", strings.TrimSuffix(privilege, "ORARY"), noun)
		case !slices.Contains(privileges, privilege):
			privileges = append(privileges, privilege)
		}
	}
	return privileges, nil
}

func (g *grant) changeOf(s session, e store.Entries, o system.Object, privileges []string) (change, error) {
	valid := system.Privileges(o.Kind)
	switch unfit := without(privileges, valid); {
	case g.kind == sequence && o.Kind != sequence:
		return change{}, sqlerr.New(sqlerr.WrongObjectType, `"%s" is not a sequence`, o.Name.Table)
	case g.privileges == nil:
		privileges = valid
	case len(unfit) > 0 && o.Kind == table:
		return change{}, sqlerr.New(sqlerr.InvalidGrantOperation, "invalid privilege type %s for table", unfit[0])
	case len(unfit) > 0:
		s.Warn(sqlerr.New(sqlerr.InvalidGrantOperation, `sequence "%s" only supports USAGE, SELECT, and UPDATE privileges`, o.Name.Table))
		privileges = without(privileges, unfit)
	}
	d, err := s.Catalogs().Describe(o.Name.Catalog)
	if err != nil {
		return change{}, err
	}
	c := change{
		object: objectOf(d, o), origin: d.Origin, privileges: privileges,
		initial: system.InitialGrants(o), owner: ownerOf(o),
	}
	stored, err := load[acl](e, c.key())
	if stored != nil && !stored.is(c.object) {
		c.stale = &stored.object
	}
	return c, err
}

// narrow leaves of a change what the role has the grant options for, unless it owns the object.
func (g *grant) narrow(ctx context.Context, s session, o system.Object, c *change) error {
	by, err := s.guard()
	if err != nil || by.owns(o) {
		return err
	}
	t, err := by.find(ctx, o.Name, 0)
	t.noun = ddl.Kind(o.Kind) // here a view is a table
	if err = cmp.Or(err, by.reach(ctx, o.Name), by.permit(t, system.Privileges(o.Kind)...)); err != nil {
		return err
	}
	var best []string
	if a := by.storedACL(t.in, o); a != nil {
		for _, holder := range by.inherited {
			held := slices.DeleteFunc(slices.Clone(c.privileges), func(p string) bool { return !slices.Contains(a.grantors(p), holder) })
			if len(held) > len(best) {
				best, c.grantor = held, holder
			}
		}
	}
	code, done := sqlerr.WarningPrivilegeNotGranted, "were granted"
	if g.revoke {
		code, done = sqlerr.WarningPrivilegeNotRevoked, "could be revoked"
	}
	if name := cmp.Or(o.Name.Table, o.Name.Namespace, o.Name.Catalog); best == nil {
		s.Warn(sqlerr.New(code, `no privileges %s for "%s"`, done, name))
	} else if len(best) < len(c.privileges) && g.privileges != nil {
		s.Warn(sqlerr.New(code, `not all privileges %s for "%s"`, done, name))
	}
	c.privileges = best
	return nil
}

// apply grants or revokes. A superuser does so in the owner's name.
func (g *grant) apply(d *store.Draft, c change, grantees []uint32) error {
	owner, err := roleOID(d.Entries, c.owner)
	if sqlerr.Is(err, sqlerr.UndefinedObject) { // it was named while this extension was left out
		owner = system.FirstSuperuser().OID
	} else if err != nil {
		return err
	}
	a, err := load[acl](d.Entries, c.key())
	if err != nil {
		return err
	}
	if a == nil || c.stale != nil && a.object == *c.stale {
		a = &acl{object: c.object}
		for _, initial := range c.initial {
			grantee := owner
			if initial.Grantee == "" {
				grantee = public
			}
			a.grant(grantee, owner, []string{initial.Privilege}, false)
		}
	}
	grantor := cmp.Or(c.grantor, owner)
	a.Owner = owner
	for _, grantee := range grantees {
		switch {
		case g.revoke:
			a.revoke(grantee, grantor, c.privileges, g.option)
		case g.option && grantee == public:
			return sqlerr.New(sqlerr.InvalidGrantOperation, "grant options can only be granted to roles")
		default:
			a.grant(grantee, grantor, c.privileges, g.option)
		}
	}
	if a.prune() && !g.cascade { // after a GRANT, only if another transaction has just revoked the option
		return sqlerr.New(sqlerr.DependentObjectsStillExist, "dependent privileges exist").WithHint("Use CASCADE to revoke them too.")
	}
	return cmp.Or(save(d, catalogPrefix+c.Catalog, c.origin), save(d, c.key(), a))
}
