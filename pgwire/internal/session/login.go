package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/pgwire/internal/views"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store/spill"
)

// Login is what a start-up message asks for.
type Login struct {
	User, Database string
	// Settings are in the order in which they apply.
	Settings []protocol.Parameter
	options  string
}

// ReadLogin sorts out the parameters of a start-up message.
func ReadLogin(parameters []protocol.Parameter) (Login, error) {
	var login Login
	for _, p := range parameters {
		if err := parser.CheckEncoding(p.Name + " " + p.Value); err != nil {
			return login, err
		}
		switch p.Name {
		case "user":
			login.User = p.Value
		case "database":
			login.Database = p.Value
		case "options":
			login.options = p.Value
		case "replication":
			if p.Value != "false" && p.Value != "off" && p.Value != "no" && p.Value != "0" {
				return login, sqlerr.Unsupported("replication")
			}
		default:
			login.Settings = append(login.Settings, p)
		}
	}
	if login.User == "" {
		return login, sqlerr.New(sqlerr.InvalidAuthorizationSpecification, "no PostgreSQL user name specified in startup packet")
	}
	return login, nil
}

// New starts the session of a client that has authenticated. Run must follow.
func New(ctx context.Context, shared *Shared, conn *protocol.Conn, login Login, account extensions.Account) (*Session, error) {
	scope := shared.Catalogs.NewScope(catalog.Location{})
	defer scope.Release()
	database := cmp.Or(login.Database, login.User)
	home, err := scope.Catalog(database)
	if sqlerr.Is(err, sqlerr.InvalidCatalogName) {
		if database != "postgres" && database != login.User {
			missing := sqlerr.New(sqlerr.InvalidCatalogName, `database "%s" does not exist`, database)
			missing.Hint = sqlerr.From(err).Hint
			return nil, missing
		}
		home, err = scope.Catalog(shared.Catalogs.Default())
	}
	if err != nil {
		return nil, err
	}
	s := &Session{
		shared: shared, conn: conn, user: login.User, account: account, ended: make(chan struct{}), locks: shared.Advisory.NewOwner(),
		activity: views.Backend{Client: conn.Client(), Start: time.Now(), TLS: conn.TLS()},
		told:     map[string]string{}, statements: map[string]*prepared{}, portals: map[string]*portal{},
	}
	s.settings = settings.NewValues(shared.Settings, s, login.User, home.Name(), home.DefaultNamespace())
	if err := s.admit(home.Name()); err != nil {
		return nil, err
	}
	options, err := parseOptions(login.options)
	if err != nil {
		return nil, err
	}
	for _, p := range append(options, login.Settings...) {
		value, err := s.settings.Canonical(p.Name, &p.Value)
		if err != nil {
			return nil, err
		}
		s.settings.Set(p.Name, value, false)
	}
	s.atLogin = s.settings.Start()
	space := spill.NewSpace(shared.SpoolDir, func() int64 { return s.settings.Bytes(settings.TempFileLimit) })
	s.ctx, s.end = context.WithCancelCause(spill.With(ctx, space))
	return s, nil
}

// parseOptions reads the start-up parameter "options": -c name=value and --name=value.
func parseOptions(options string) ([]protocol.Parameter, error) {
	var parameters []protocol.Parameter
	for words := splitOptions(options); len(words) > 0; words = words[1:] {
		word := words[0]
		if word == "-c" && len(words) > 1 {
			words = words[1:]
			word += words[0]
		}
		if !strings.HasPrefix(word, "-c") && !strings.HasPrefix(word, "--") {
			return nil, sqlerr.New(sqlerr.SyntaxError, "invalid command-line argument for server process: %s", word)
		}
		name, value, ok := strings.Cut(word[2:], "=")
		if !ok {
			return nil, sqlerr.New(sqlerr.SyntaxError, "-c %s requires a value", name)
		}
		parameters = append(parameters, protocol.Parameter{Name: strings.ReplaceAll(name, "-", "_"), Value: value})
	}
	return parameters, nil
}

// splitOptions splits at white space that no backslash escapes.
func splitOptions(options string) []string {
	var (
		words   []string
		word    strings.Builder
		escaped bool
	)
	for _, r := range options + "  " {
		switch {
		case escaped || r != '\\' && !strings.ContainsRune(" \t\r\n", r):
			word.WriteRune(r)
		case r != '\\' && word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
		escaped = !escaped && r == '\\'
	}
	return words
}
