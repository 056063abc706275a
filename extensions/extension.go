// Package extensions is the API by which a feature adds itself to the gateway.
// Extensions are compiled in, and the configuration picks and orders them.
package extensions

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Extension is a feature that injects hooks.
type Extension interface {
	// Name is how the configuration names the extension.
	Name() string
	// Install runs once, at start-up. An error stops the start.
	Install(hooks *Hooks) error
}

// Info describes an installed extension.
type Info struct {
	Name string
	// Hooks says what it injected, for example "parser" or "function mask(text)".
	Hooks []string
}

// Set holds what the installed extensions injected, each list in their order.
type Set struct {
	Installed         []Info
	Parsers           []parser.Builder
	Rules             planner.Rules
	Strategies        []planner.Strategy
	Functions         []*function.Function
	CatalogTypes      []catalog.Type
	TableProviders    []catalog.TableProvider
	CatalogExtensions []catalog.Extension
	Settings          []Setting
	Listeners         []Listener
	Access            func(system.Session) (system.Access, error)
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

// Install collects the hooks of extensions, for a gateway with this data folder.
func Install(chosen []Extension, dataDir string) (*Set, error) {
	dataDir, err := filepath.Abs(dataDir)
	if err != nil {
		return nil, err
	}
	set := &Set{}
	for _, extension := range chosen {
		hooks := &Hooks{set: set, dataDir: dataDir, info: Info{Name: extension.Name()}}
		if err := install(extension, hooks); err != nil {
			return nil, fmt.Errorf("extension %q: %w", extension.Name(), err)
		}
		set.Installed = append(set.Installed, hooks.info)
	}
	return set, nil
}

func install(extension Extension, hooks *Hooks) (err error) {
	defer sqlerr.Recover(&err, "Install")
	return extension.Install(hooks)
}
