// Package extensions is the API by which a feature adds itself to the gateway.
// Extensions are compiled in, and the configuration picks and orders them.
//
// Start from New and Hooks. Install, Host and Set are for the gateway's own wiring.
package extensions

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
