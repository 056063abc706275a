package pgwire

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"net"

	"github.com/xdg-go/scram"

	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Superuser is the name of the first superuser.
const Superuser = "postgres"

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
}

type authenticator struct {
	trust     bool
	saltKey   []byte
	superuser scram.StoredCredentials
}

func newAuthenticator(auth Auth) (*authenticator, error) {
	a := &authenticator{trust: auth.Trust, saltKey: auth.SaltKey}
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
	mac := hmac.New(sha256.New, a.saltKey)
	mac.Write([]byte(user))
	return scram.KeyFactors{Salt: string(mac.Sum(nil)[:saltLength]), Iters: scramIterations}
}

func (a *authenticator) check(conn *protocol.Conn, user string, from net.Addr) error {
	if a.trust {
		return checkTrusted(user, from)
	}
	// An unknown user goes through the same exchange, against keys that no password gives.
	credentials := scram.StoredCredentials{
		KeyFactors: a.factors(user), StoredKey: make([]byte, sha256.Size), ServerKey: make([]byte, sha256.Size),
	}
	if user == Superuser {
		credentials = a.superuser
	}
	err := conn.Authenticate(credentials)
	if errors.Is(err, protocol.ErrWrongPassword) {
		return sqlerr.New(sqlerr.InvalidPassword, `password authentication failed for user "%s"`, user)
	}
	return err
}

func checkTrusted(user string, from net.Addr) error {
	if tcp, ok := from.(*net.TCPAddr); !ok || !tcp.IP.IsLoopback() {
		return sqlerr.New(sqlerr.InvalidAuthorizationSpecification, "trust authentication is for loopback addresses only")
	}
	if user != Superuser {
		return sqlerr.New(sqlerr.InvalidAuthorizationSpecification, `role "%s" does not exist`, user).
			WithHint("Connect as the user %s.", Superuser)
	}
	return nil
}
