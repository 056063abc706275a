package app

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/function"
)

// extensionsFolder, in the data folder, holds each extension's own.
const extensionsFolder = "extensions"

// optionsKey names the tables of options. TOML does not let "extensions" be both those and the list.
const optionsKey = "extension"

func (c *config) readExtensionOptions(value any) error {
	notTable := errors.New("an extension's options must be a table, as in [extension.example]")
	blocks, ok := value.(map[string]any)
	if !ok {
		return c.fault(notTable, optionsKey)
	}
	c.extensionOptions = map[string]map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		block, ok := blocks[name].(map[string]any)
		if !ok {
			return c.fault(notTable, optionsKey, name)
		}
		options := map[string]string{}
		for _, key := range slices.Sorted(maps.Keys(block)) {
			text, err := c.text(block[key], optionsKey, name, key)
			if err != nil {
				return err
			}
			if _, repeated := options[strings.ToLower(key)]; repeated {
				return c.fault(fmt.Errorf("option %q is given more than once", strings.ToLower(key)), optionsKey, name, key)
			}
			options[strings.ToLower(key)] = text
		}
		c.extensionOptions[name] = options
	}
	return nil
}

// choose picks the extensions to install. One that is left out may keep its options.
func (c *config) choose(available []extensions.Extension) ([]extensions.Extension, error) {
	chosen, err := named(available, c.extensions)
	if err != nil {
		return nil, c.fault(err, "extensions")
	}
	for _, name := range slices.Sorted(maps.Keys(c.extensionOptions)) {
		if _, err := named(available, []string{name}); err != nil {
			return nil, c.fault(err, optionsKey, name)
		}
	}
	return chosen, nil
}

// named picks extensions by name, in the order of the names. Nil names means all of them.
func named(available []extensions.Extension, names []string) ([]extensions.Extension, error) {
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
	var chosen []extensions.Extension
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

// install installs extensions beside the built-in catalog types, and adds their functions to the built-in ones.
func (p *program) install(chosen []extensions.Extension, o *options, c *config, kinds []catalog.Type, functions *function.Registry) (*extensions.Set, error) {
	builtin := map[string]bool{}
	for _, kind := range kinds {
		builtin["catalog type "+kind.Name] = true
	}
	for _, f := range functions.All() {
		if f.Implemented() {
			builtin["function "+f.Signature()] = true
		}
	}
	hooks, err := extensions.Install(chosen, extensions.Host{
		Folder: filepath.Join(o.dataDir, extensionsFolder), Options: c.extensionOptions, Log: p.log,
		Locate:  func(err error, extension, key string) error { return c.fault(err, optionsKey, extension, key) },
		Builtin: func(thing string) bool { return builtin[thing] },
	})
	if err != nil {
		return nil, err
	}
	for _, f := range hooks.Functions {
		functions.Add(f)
	}
	return hooks, nil
}
