package system

import "slices"

// Reached returns a role's oid, and those of the roles that a chain of its memberships leads to, each of which passes a test.
func Reached(role uint32, memberships func(role uint32) []Membership, follows func(Membership) bool) []uint32 {
	reached := []uint32{role}
	for i := 0; i < len(reached); i++ {
		for _, m := range memberships(reached[i]) {
			if follows(m) && !slices.Contains(reached, m.Role) {
				reached = append(reached, m.Role)
			}
		}
	}
	return reached
}

func (s *snapshot) memberships(oid uint32) []Membership {
	role, _ := s.roleOf(oid)
	return role.MemberOf
}
