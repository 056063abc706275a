// Package extensions is the API by which a feature adds itself to the gateway.
// Extensions are compiled in, and the configuration picks and orders them.
package extensions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/store"
)

// Extension is a feature that injects hooks.
type Extension interface {
	// Name is how the configuration names the extension.
	Name() string
	// Install runs once, at start-up. An error stops the start.
	Install(hooks *Hooks) error
}

// New returns an extension that is just a name and a function.
func New(name string, install func(hooks *Hooks) error) Extension { return simple{name, install} }

type simple struct {
	name    string
	install func(*Hooks) error
}

func (e simple) Name() string               { return e.name }
func (e simple) Install(hooks *Hooks) error { return e.install(hooks) }

// Info describes an installed extension.
type Info struct {
	Name string
	// Hooks says what it injected, for example "parser" or "function mask(text)".
	Hooks []string
}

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

// Choose picks extensions by name, in the order of the names. Nil names means all of them.
func Choose(available []Extension, names []string) ([]Extension, error) {
	var known []string
	for _, extension := range available {
		if slices.Contains(known, extension.Name()) {
			return nil, fmt.Errorf("two extensions are named %q", extension.Name())
		}
		known = append(known, extension.Name())
	}
	if names == nil {
		return available, nil
	}
	var chosen []Extension
	for i, name := range names {
		index := slices.Index(known, name)
		if index < 0 {
			return nil, fmt.Errorf("unknown extension %q; this build has: %s", name, strings.Join(known, ", "))
		}
		if slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("extension %q is listed twice", name)
		}
		chosen = append(chosen, available[index])
	}
	return chosen, nil
}
