package session

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// Superuser is the name of the first superuser, which nothing can alter or drop.
const Superuser = "postgres"

// soleRole is the roles of a gateway without an extensions.Authority.
type soleRole struct{}

func (soleRole) Account(role string) *extensions.Account {
	if role != Superuser {
		return nil
	}
	return &extensions.Account{OID: system.FirstSuperuser().OID, Login: true, Superuser: true, ConnectionLimit: -1}
}

func (soleRole) MayConnect(string, catalog.Definition) bool { return true }
func (soleRole) MayBecome(string, string) bool              { return true }
func (soleRole) ActsFor(string, string) bool                { return true }

// Roles returns the roles as they are committed.
func (s *Shared) Roles() extensions.Roles { return s.rolesIn(s.Store.Begin()) }

func (s *Shared) rolesIn(state *store.Tx) extensions.Roles {
	if s.Extensions.Roles == nil {
		return soleRole{}
	}
	return s.Extensions.Roles(state)
}

// roles returns the roles as the session's transaction sees them.
func (s *Session) roles() extensions.Roles {
	if s.writes == nil {
		return s.shared.Roles()
	}
	return s.shared.rolesIn(s.writes.State())
}

// IsSuperuser implements settings.Identity.
func (s *Session) IsSuperuser(role string) bool {
	if role == Superuser {
		return true
	}
	account := s.roles().Account(role)
	return account != nil && account.Superuser
}

// MayTake implements settings.Identity.
func (s *Session) MayTake(parameter, role string) error {
	switch roles := s.roles(); {
	case parameter == settings.Role && role == settings.NoRole:
	case roles.Account(role) == nil:
		return sqlerr.New(sqlerr.InvalidParameterValue, `role "%s" does not exist`, role)
	case parameter == settings.Role && !roles.MayBecome(s.settings.Text(settings.SessionUser), role):
		return sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied to set role "%s"`, role)
	case parameter == settings.SessionUser && role != s.user && !s.IsSuperuser(s.user):
		return sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied to set session authorization "%s"`, role)
	}
	return nil
}

// admit refuses a role that may not connect to a catalog.
func (s *Session) admit(home string) error {
	d, err := s.shared.Catalogs.Describe(home)
	if err == nil && !s.roles().MayConnect(s.user, d) {
		return sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied for database "%s"`, home).WithDetail("User does not have CONNECT privilege.")
	}
	return err
}

// endIfDeposed keeps a session from passing for a later role of the same name, or for one that it may no longer take.
func (s *Session) endIfDeposed() (err error) {
	if s.user == Superuser {
		return nil
	}
	roles, taken := s.roles(), s.settings.Text(settings.Role)
	if now := roles.Account(s.user); now == nil || now.OID != s.account.OID {
		err = sqlerr.New(sqlerr.InvalidAuthorizationSpecification, `terminating connection because role "%s" was dropped`, s.user)
	} else if taken != settings.NoRole && !now.Superuser && !roles.MayBecome(s.user, taken) {
		err = sqlerr.New(sqlerr.InvalidAuthorizationSpecification, `terminating connection because it may no longer take role "%s"`, taken)
	}
	if err != nil {
		s.end(err)
	}
	return err
}

func (e *env) Require(ctx context.Context, name plan.TableName, anyOf ...string) error {
	if require := e.session.shared.Extensions.Require; require != nil {
		return require(ctx, e, name, anyOf)
	}
	return nil
}

// maySignal has PostgreSQL's rules for pg_cancel_backend and pg_terminate_backend.
func (e *env) maySignal(target *Session, terminate bool) error {
	denied := sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied to cancel query")
	if terminate {
		denied.Message = "permission denied to terminate process"
	}
	switch s, user := e.session, e.User(); {
	case s.IsSuperuser(user):
	case s.IsSuperuser(target.user):
		return denied.WithDetail("Only a superuser may signal a superuser's session.")
	case !s.roles().ActsFor(user, target.user):
		return denied.WithDetail("Only a role with the privileges of the session's own may signal it.")
	}
	return nil
}
