package extensions

import (
	"context"
	"errors"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/store"
)

// Set holds what the installed extensions injected, each list in their order.
type Set struct {
	claims []claim
	// owners has the extension that last injected each thing of which there is only one.
	owners  map[string]string
	closers []func() error

	Installed         []Info
	Parsers           []parser.Link
	Rules             planner.Rules
	Strategies        []planner.Strategy
	Functions         []*function.Function
	CatalogTypes      []catalog.Type
	TableProviders    []catalog.TableProvider
	CatalogExtensions []catalog.Extension
	Settings          []Setting
	Listeners         []Listener
	Pauses            []Pause
	Access            func(system.Session) (system.Access, error)
	// Roles and Require are nil without an Authority.
	Roles   func(state *store.Tx) Roles
	Require func(ctx context.Context, s Session, name plan.TableName, anyOf []string) error
}

// Close calls every function of OnClose, whichever of them fail.
func (s *Set) Close() (err error) {
	for _, release := range slices.Backward(s.closers) {
		err = errors.Join(err, release())
	}
	s.closers = nil
	return err
}
