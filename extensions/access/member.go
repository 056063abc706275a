package access

import (
	"cmp"
	"slices"

	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// membership is a GRANT or a REVOKE of roles.
type membership struct {
	revoke         bool
	roles, members []roleName
	// options has admin, inherit and set, where they are given. A REVOKE with one leaves the membership itself.
	options map[string]bool
}

func (m *membership) change(s session) error {
	user := s.User()
	return each(m.roles, func(group roleName) error {
		return each(m.members, func(member roleName) error { return m.changeOne(s, user, group.or(user), member.or(user)) })
	})
}

func (m *membership) changeOne(s session, user, groupName, memberName string) error {
	before := directory{s.read()}
	err := s.edit(func(d *store.Draft) error {
		now := directory{d.Entries}
		by, userErr := now.actor(user)
		member, memberErr := now.role(memberName)
		group, err := now.role(groupName)
		if err = cmp.Or(userErr, memberErr, err); err != nil {
			return err
		} else if !by.administers(group.OID) || group.Superuser && !by.Superuser {
			return denied(`permission denied to grant or revoke role "%s"`, groupName).
				WithDetail("That takes the ADMIN option on the role. For a superuser it takes a superuser.")
		} else if !m.revoke && slices.Contains(system.Reached(group.OID, now.memberships, anyMembership), member.OID) {
			return sqlerr.New(sqlerr.InvalidGrantOperation, `role "%s" is a member of role "%s"`, groupName, memberName)
		}
		return save(d, memberKey(member.OID), m.applied(now.memberships(member.OID), group.OID, member.Inherit))
	})
	if err != nil {
		return err
	}
	after := directory{s.read()}
	if oid, _ := roleOID(after.entries, memberName); !slices.Equal(before.memberships(oid), after.memberships(oid)) {
		return nil
	} else if !m.revoke {
		s.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, `role "%s" has already been granted membership in role "%s" by role "%s"`, memberName, groupName, user))
	} else if m.options == nil {
		s.Warn(sqlerr.New(sqlerr.Warning, `role "%s" has not been granted membership in role "%s" by role "%s"`, memberName, groupName, user))
	}
	return nil
}

// applied returns a member's memberships after the change.
func (m *membership) applied(held []system.Membership, group uint32, inherits bool) []system.Membership {
	i := slices.IndexFunc(held, func(h system.Membership) bool { return h.Role == group })
	fresh := system.Membership{Role: group, Inherit: inherits, Set: true}
	switch {
	case m.revoke && i < 0:
		return held
	case m.revoke && m.options == nil:
		return slices.Delete(held, i, i+1)
	case i < 0:
		i, held = len(held), append(held, fresh)
	case !m.revoke && held[i] == system.Membership{Role: group, Admin: true}: // a role's maker now joins it
		held[i].Inherit, held[i].Set = fresh.Inherit, fresh.Set
	}
	for name, on := range m.options {
		*map[string]*bool{"admin": &held[i].Admin, "inherit": &held[i].Inherit, "set": &held[i].Set}[name] = on
	}
	return held
}

// forgetMember removes a dropped role's memberships, and those in it.
func forgetMember(d *store.Draft, oid uint32) error {
	d.Delete(memberKey(oid))
	for key := range d.Under(memberPrefix) {
		held, err := load[[]system.Membership](d.Entries, key)
		if err == nil {
			err = save(d, key, slices.DeleteFunc(*held, func(m system.Membership) bool { return m.Role == oid }))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
