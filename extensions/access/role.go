package access

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// maxListed is how many objects an error names.
const maxListed = 100

// or returns the role's own name, which for currentUser is user.
func (name roleName) or(user string) string { return cmp.Or(string(name), user) }

func roleOID(e store.Entries, name string) (uint32, error) {
	r, err := directory{e}.role(name)
	if err != nil {
		return 0, err
	}
	return r.OID, nil
}

func (s session) dropRole(ctx context.Context, written roleName, ifExists bool) error {
	name := string(written)
	if written == currentUser || name == "public" {
		return sqlerr.New(sqlerr.InvalidParameterValue, "cannot use special role specifier in DROP ROLE")
	} else if name == s.User() {
		return sqlerr.New(sqlerr.ObjectInUse, "current user cannot be dropped")
	} else if user, _ := s.Setting("session_authorization"); name == user {
		return sqlerr.New(sqlerr.ObjectInUse, "session user cannot be dropped")
	}
	by, err := s.guard()
	if err != nil {
		return err
	} else if !by.Superuser && !by.CreateRole {
		return denied("permission denied to drop role")
	}
	entries := s.read()
	r, err := by.directory.role(name)
	if ifExists && sqlerr.Is(err, sqlerr.UndefinedObject) {
		s.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "%v, skipping", err))
		return nil
	} else if err != nil {
		return err
	}
	if !by.manages(r) {
		return denied("permission denied to drop role").WithDetail(whoManages)
	} else if name == system.FirstSuperuser().Name {
		return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop role %s because it is required by the database system", name)
	}
	held, err := aclsNaming(entries, r.OID)
	if err != nil {
		return err
	}
	inUse := sqlerr.New(sqlerr.DependentObjectsStillExist, `role "%s" cannot be dropped because some objects depend on it`, name)
	if lines, err := s.dependents(ctx, name, held); err != nil {
		return err
	} else if lines != nil {
		return inUse.WithDetail("%s", strings.Join(lines[:min(len(lines), maxListed)], "\n"))
	}
	gone := map[object]bool{}
	for _, a := range held {
		gone[a.object] = true
	}
	return s.edit(func(d *store.Draft) error {
		oid, err := roleOID(d.Entries, name)
		if err != nil {
			return err
		}
		d.Delete(rolePrefix + name)
		others, err := revokeAll(d, oid, func(o object) bool { return gone[o] })
		if others {
			return inUse
		}
		return cmp.Or(err, forgetMember(d, oid))
	})
}

// dependents says what keeps a role, which is in some acls, from being dropped.
func (s session) dependents(ctx context.Context, role string, held []*acl) (lines []string, _ error) {
	owned, err := s.owned(ctx, role)
	if err != nil {
		return nil, err
	}
	for _, o := range owned {
		lines = append(lines, "owner of "+o)
	}
	granted, err := s.describe(ctx, held)
	for _, o := range without(granted, owned) {
		lines = append(lines, "privileges for "+o)
	}
	return lines, err
}

// dropOwned only revokes. The built-in catalog shows every catalog's objects, so there it reaches them all.
func (s session) dropOwned(ctx context.Context, names []roleName) error {
	for _, name := range names {
		if _, err := roleOID(s.read(), name.or(s.User())); err != nil {
			return err
		} else if !(directory{s.read()}).ActsFor(s.User(), name.or(s.User())) {
			return denied("permission denied to drop objects")
		}
		if owned, err := s.owned(ctx, name.or(s.User())); err != nil {
			return err
		} else if owned != nil && name.or(s.User()) != system.FirstSuperuser().Name {
			return sqlerr.Unsupported("DROP OWNED for the owner of %s", owned[0]).WithHint("Drop that, or give it another owner.")
		}
	}
	current, err := s.Catalogs().Describe(s.CurrentCatalog())
	if err != nil {
		return err
	}
	user := s.User()
	reached := func(o object) bool {
		return current.Origin == catalog.Builtin || o.Catalog == current.ID || o.Kind == database
	}
	return s.edit(func(d *store.Draft) error {
		for _, name := range names {
			oid, err := roleOID(d.Entries, name.or(user))
			if oid == system.FirstSuperuser().OID {
				return sqlerr.New(sqlerr.DependentObjectsStillExist,
					"cannot drop objects owned by role %s because they are required by the database system", name.or(user))
			} else if err == nil {
				_, err = revokeAll(d, oid, reached)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func aclsNaming(e store.Entries, role uint32) ([]*acl, error) {
	acls, err := loadACLs(e, aclPrefix)
	return slices.DeleteFunc(acls, func(a *acl) bool {
		return !slices.ContainsFunc(a.Items, func(it item) bool { return it.names(role) })
	}), err
}

// revokeAll takes a role out of the acls of some objects, and reports whether it is in others.
func revokeAll(d *store.Draft, role uint32, picks func(object) bool) (others bool, err error) {
	acls, err := aclsNaming(d.Entries, role)
	for _, a := range acls {
		if !picks(a.object) {
			others = true
			continue
		}
		a.Owner = a.owner()
		a.Items = slices.DeleteFunc(a.Items, func(it item) bool { return it.names(role) })
		a.prune()
		err = cmp.Or(err, save(d, a.key(), a))
	}
	return others, err
}
