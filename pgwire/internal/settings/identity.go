package settings

const (
	// NoRole is the value of Role while the session's user acts as itself.
	NoRole      = "none"
	isSuperuser = "is_superuser"
	encryption  = "ssl"
)

// Identity answers for the parameters that depend on roles.
type Identity interface {
	// IsSuperuser must not read the Values.
	IsSuperuser(role string) bool
	// MayTake refuses a value of Role or SessionUser.
	MayTake(parameter, role string) error
}

// OfferEncryption turns on the parameter ssl. It must come before any session.
func (t *Table) OfferEncryption() { t.byKey[encryption].initial = "on" }

// User returns the role whose rights count.
func (v *Values) User() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.user()
}

func (v *Values) user() string {
	if role := v.get(Role); role != NoRole {
		return role
	}
	return v.get(SessionUser)
}
