package extensions

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/store"
)

// Authority lets in other roles than the first superuser. The extension must hold them to their rights with a check rule.
type Authority struct {
	// Roles reads the roles from the extension's State.
	Roles func(state store.Entries) Roles
	// Require answers Session.Require.
	Require func(ctx context.Context, s Session, name plan.TableName, anyOf []string) error
}

// Roles is what the server has to know of roles, outside any statement too. What cannot be read is denied.
type Roles interface {
	// Account returns nil if there is no such role.
	Account(role string) *Account
	MayConnect(role string, to catalog.Definition) bool
	// MayBecome reports whether a role may SET ROLE to another.
	MayBecome(role, other string) bool
	// ActsFor reports whether a role has the privileges of another.
	ActsFor(role, other string) bool
}

// Account is how a role logs in. A ConnectionLimit of -1, and a zero ValidUntil, set no limit.
type Account struct {
	// OID tells the role from an earlier one of its name.
	OID              uint32
	Login, Superuser bool
	ConnectionLimit  int
	// Password is nil if there is none.
	Password   *Verifier
	ValidUntil time.Time
}

// Verifier is what SCRAM-SHA-256 (RFC 7677) keeps of a password.
type Verifier struct {
	Iterations                 int
	Salt, StoredKey, ServerKey []byte
}

// Authority supplies the roles. It replaces an earlier one.
func (h *Hooks) Authority(authority Authority) {
	h.own("authority")
	namespace := h.info.Name
	h.set.Roles = func(state *store.Tx) Roles { return authority.Roles(state.Read(namespace)) }
	h.set.Require = authority.Require
}
