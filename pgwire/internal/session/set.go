package session

import (
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (s *Session) show(name string) control {
	table := s.shared.Settings
	if strings.EqualFold(name, "all") {
		return control{columns: []string{"name", "setting", "description"}, run: func() (string, [][]string, error) {
			var rows [][]string
			for _, d := range table.Listed() {
				rows = append(rows, []string{d.Name, s.settings.Text(d.Name), d.Description})
			}
			return "SHOW", rows, nil
		}}
	}
	if _, known := s.settings.Get(name); !known {
		return control{invalid: table.Unknown(name)}
	}
	return control{columns: []string{table.Title(name)}, run: func() (string, [][]string, error) {
		return "SHOW", [][]string{{s.settings.Text(name)}}, nil
	}}
}

func (s *Session) setSetting(n *plan.SetSetting) (string, error) {
	if n.Local && s.tx.block == noBlock {
		s.notify(protocol.Warning, outsideBlock("SET LOCAL"))
	}
	var value *string
	if n.FromCurrent {
		current, known := s.settings.Get(n.Name)
		if value = &current; !known {
			return "", s.shared.Settings.Unknown(n.Name)
		}
	} else if n.Values != nil {
		joined, err := s.shared.Settings.Join(n.Name, n.Values)
		if err != nil {
			return "", err
		}
		value = &joined
	}
	tag := "SET"
	if n.Reset {
		tag = "RESET"
	}
	return tag, s.set(n.Name, value, n.Local, s.tx.progress())
}

// progress is how far a transaction has come, which decides whether its modes may change.
type progress struct{ queried, nested bool }

func (tx *transaction) progress() progress { return progress{tx.queried, len(tx.savepoints) > 0} }

// set changes a parameter; nil means its default. A running function may call it, so it changes nothing but the settings.
func (s *Session) set(name string, value *string, local bool, so progress) error {
	canonical, err := s.settings.Canonical(name, value)
	if err == nil && value != nil && strings.EqualFold(name, settings.Engine) && settings.NamesCluster(canonical) {
		err = s.requireCluster(canonical)
	}
	if err != nil {
		return err
	}
	if refusal := so.forbids(strings.ToLower(name), s.settings.Text(name), canonical); refusal != "" {
		return sqlerr.New(sqlerr.ActiveSQLTransaction, "%s", refusal)
	}
	if value == nil {
		s.settings.Reset(name, local)
	} else {
		s.settings.Set(name, canonical, local)
	}
	if strings.EqualFold(name, settings.SessionUser) {
		s.settings.Set(settings.Role, settings.NoRole, local)
	}
	return nil
}

// requireCluster refuses a value of gateway.engine with which every query would fail. It does not ask the cluster.
func (s *Session) requireCluster(name string) error {
	scope := s.shared.Catalogs.NewScope(catalog.Location{})
	defer scope.Release()
	c, err := scope.Catalog(name)
	if sqlerr.Is(err, sqlerr.InvalidCatalogName) || err == nil && c.Cluster() == nil {
		return sqlerr.New(sqlerr.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, settings.Engine, name).
			WithHint("It takes local, auto or the name of a catalog of type TRINO.")
	}
	return err
}

func (p progress) forbids(key, from, to string) string {
	isolates, deferrable := key == settings.TransactionIsolation && from != to, key == settings.TransactionDeferrable
	writable := key == settings.TransactionReadOnly && from == "on" && to == "off"
	switch {
	case isolates && p.queried:
		return "SET TRANSACTION ISOLATION LEVEL must be called before any query"
	case isolates && p.nested:
		return "SET TRANSACTION ISOLATION LEVEL must not be called in a subtransaction"
	case writable && p.nested:
		return "cannot set transaction read-write mode inside a read-only transaction"
	case writable && p.queried:
		return "transaction read-write mode must be set before any query"
	case deferrable && p.nested:
		return "SET TRANSACTION [NOT] DEFERRABLE cannot be called within a subtransaction"
	case deferrable && p.queried:
		return "SET TRANSACTION [NOT] DEFERRABLE must be called before any query"
	}
	return ""
}

func (s *Session) resetAll(*plan.ResetSettings) (string, error) {
	s.settings.ResetAll()
	return "RESET", nil
}
