package extensions

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Host is what a gateway gives its extensions.
type Host struct {
	// Folder holds each extension's own.
	Folder string
	// Options has each extension's options by its name, with keys in lower case.
	Options map[string]map[string]string
	// Locate puts an error at the place of an option in the configuration.
	Locate func(err error, extension, key string) error
	// Builtin reports whether the gateway itself has a thing such as "catalog type postgres".
	Builtin func(thing string) bool
	Log     *slog.Logger
}

// Install collects the hooks of extensions. If one fails, those so far are closed.
func Install(chosen []Extension, host Host) (_ *Set, err error) {
	if host.Folder, err = filepath.Abs(host.Folder); err != nil {
		return nil, err
	}
	set := &Set{owners: map[string]string{}}
	for _, extension := range chosen {
		hooks := &Hooks{set: set, host: host, info: Info{Name: extension.Name()}}
		if err := hooks.install(extension); err != nil {
			return nil, errors.Join(err, set.Close())
		}
		set.Installed = append(set.Installed, hooks.info)
	}
	return set, nil
}

func (h *Hooks) install(extension Extension) error {
	name := h.info.Name
	err := guard("Install", func() error { return extension.Install(h) })
	if bad, ok := errors.AsType[*optionError](err); ok {
		return h.host.Locate(fmt.Errorf("extension %q: %v", name, err), name, bad.key)
	} else if err != nil {
		return fmt.Errorf("extension %q: %w", name, err)
	}
	for _, key := range slices.Sorted(maps.Keys(h.host.Options[name])) {
		if !slices.Contains(h.options, key) {
			known := "it has no options"
			if len(h.options) > 0 {
				known = "its options are: " + strings.Join(h.options, ", ")
			}
			return h.host.Locate(fmt.Errorf("unknown option %q for extension %q; %s", key, name, known), name, key)
		}
	}
	return nil
}

func guard(what string, work func() error) (err error) {
	defer sqlerr.Recover(&err, what)
	return work()
}

// Option returns a key of the extension's [extension.NAME] block in the configuration, or else fallback.
// A key of that block which Install has not asked for stops the start.
func (h *Hooks) Option(key, fallback string) string {
	if key = strings.ToLower(key); !slices.Contains(h.options, key) {
		h.options = append(h.options, key)
	}
	if value, ok := h.host.Options[h.info.Name][key]; ok {
		return value
	}
	return fallback
}

// InvalidOption returns an error for Install, which is reported at the option's line.
func (h *Hooks) InvalidOption(key, reason string) error { return &optionError{key, reason} }

type optionError struct{ key, reason string }

func (e *optionError) Error() string { return fmt.Sprintf("invalid option %q: %s", e.key, e.reason) }

// Log returns the gateway's log, with the extension's name.
func (h *Hooks) Log() *slog.Logger { return h.host.Log.With("extension", h.info.Name) }

// OnClose adds a function to call at shutdown, after the sessions and catalogs have ended, the last added first.
// It is also called if the start fails, even in this very Install.
func (h *Hooks) OnClose(release func() error) {
	h.set.closers = append(h.set.closers, func() error {
		if err := guard("closing", release); err != nil {
			return fmt.Errorf("extension %q: %w", h.info.Name, err)
		}
		return nil
	})
}
