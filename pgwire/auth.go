package pgwire

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"time"

	"github.com/xdg-go/scram"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/session"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Superuser is the name of the first superuser.
const Superuser = session.Superuser

// The SCRAM parameters that PostgreSQL uses.
const (
	scramIterations = 4096
	saltLength      = 16
)

// Auth says how clients log in.
type Auth struct {
	// Trust lets clients on a loopback address in without a password.
	Trust bool
	// Password is the superuser's.
	Password string
	// SaltKey is random, secret, and the same after a restart. Each user name gets its salt
	// from it, so that the salt does not tell whether the user exists.
	SaltKey []byte
	// TLS, unless nil, is offered to clients. RequireTLS refuses those that do not take it.
	TLS        *tls.Config
	RequireTLS bool
}

type authenticator struct {
	Auth
	superuser scram.StoredCredentials
}

func newAuthenticator(auth Auth) (*authenticator, error) {
	a := &authenticator{Auth: auth}
	if auth.Trust {
		return a, nil
	}
	if auth.Password == "" {
		return nil, errors.New("the superuser's password is empty")
	}
	client, err := scram.SHA256.NewClient(Superuser, auth.Password, "")
	if err != nil {
		// The library's error would quote the password.
		return nil, errors.New("the superuser's password has characters that SCRAM does not allow")
	}
	a.superuser, err = client.GetStoredCredentialsWithError(a.factors(Superuser))
	return a, err
}

func (a *authenticator) factors(user string) scram.KeyFactors {
	mac := hmac.New(sha256.New, a.SaltKey)
	mac.Write([]byte(user))
	return scram.KeyFactors{Salt: string(mac.Sum(nil)[:saltLength]), Iters: scramIterations}
}

// check lets a client in. account is nil for an unknown user, which always fails.
func (a *authenticator) check(conn *protocol.Conn, user string, account *extensions.Account) error {
	if a.RequireTLS && conn.TLS() == nil {
		return refusal("the gateway takes only encrypted connections").WithHint("Connect with sslmode=require or stricter.")
	}
	if !a.Trust {
		if err := a.checkPassword(conn, user, account); err != nil {
			return err
		}
	} else if !conn.Client().Addr().IsLoopback() {
		return refusal("trust authentication is for loopback addresses only")
	}
	switch {
	case account == nil:
		return refusal(`role "%s" does not exist`, user).WithHint("Connect as the user %s.", Superuser)
	case !account.Login:
		return refusal(`role "%s" is not permitted to log in`, user)
	}
	return nil
}

func (a *authenticator) checkPassword(conn *protocol.Conn, user string, account *extensions.Account) error {
	// A user that is unknown, or has no valid password, goes through the same exchange, against keys that no password gives.
	credentials := scram.StoredCredentials{
		KeyFactors: a.factors(user), StoredKey: make([]byte, sha256.Size), ServerKey: make([]byte, sha256.Size),
	}
	switch {
	case user == Superuser:
		credentials = a.superuser
	case account == nil || account.Password == nil:
	case account.ValidUntil.IsZero() || time.Now().Before(account.ValidUntil):
		v := account.Password
		credentials = scram.StoredCredentials{KeyFactors: scram.KeyFactors{Salt: string(v.Salt), Iters: v.Iterations}, StoredKey: v.StoredKey, ServerKey: v.ServerKey}
	}
	err := conn.Authenticate(credentials)
	if errors.Is(err, protocol.ErrWrongPassword) {
		return sqlerr.New(sqlerr.InvalidPassword, `password authentication failed for user "%s"`, user)
	}
	return err
}

func refusal(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidAuthorizationSpecification, format, args...)
}
