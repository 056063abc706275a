package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Mask stands in for a secret wherever one would be shown.
const Mask = "********"

// These find passwords in text that need not be a valid URL: a mistyped one is the likeliest to be shown.
var (
	userinfoPassword  = regexp.MustCompile(`(?s)^([^:/@]*:/+[^:/]*:|[^:/]*:\b)(.+)(@)`)
	parameterPassword = regexp.MustCompile(`(?i)((?:password|secret|token)\s*=\s*)('(?:[^'\\]|\\.)*'|[^&\s]+)()`)
)

// maskValue hides the passwords inside a URL or connection string, and also returns them.
func maskValue(value string) (masked string, passwords []string) {
	for _, pattern := range []*regexp.Regexp{parameterPassword, userinfoPassword} {
		for _, match := range pattern.FindAllStringSubmatch(value, -1) {
			passwords = append(passwords, match[2])
		}
		value = pattern.ReplaceAllString(value, "${1}"+Mask+"${3}")
	}
	return value, passwords
}

// masked returns a definition that is safe to show, and the secrets that it hides.
// An option is secret unless the catalog's type declares it otherwise.
func (m *Manager) masked(d Definition) (Definition, []string) {
	var secrets []string
	options := make(Options, len(d.Options))
	for key, value := range d.Options {
		masked, hidden := Mask, []string{value}
		if slices.ContainsFunc(m.types[d.Type].Options, func(s OptionSpec) bool { return s.Key == key && !s.Secret }) {
			masked, hidden = maskValue(value)
		}
		options[key] = masked
		secrets = append(secrets, hidden...)
	}
	d.Options = options
	return d, secrets
}

// redact removes a catalog's secrets from an error of its plugin.
func (m *Manager) redact(d Definition, err error) error {
	if err == nil {
		return nil
	}
	// A shorter secret would match ordinary words, and the gaps would give it away.
	const shortest = 6
	d, _ = d.expanded() // what could not be put in has reached no plugin
	safe, secrets := m.masked(d)
	var pairs []string
	for key, value := range d.Options {
		if value != safe.Options[key] && len(value) >= shortest {
			pairs = append(pairs, value, safe.Options[key])
		}
	}
	for _, secret := range secrets {
		if len(secret) >= shortest {
			pairs = append(pairs, secret, Mask)
		}
	}
	hide := strings.NewReplacer(pairs...).Replace
	e := *sqlerr.From(err)
	e.Message, e.Detail, e.Hint = hide(e.Message), hide(e.Detail), hide(e.Hint)
	return &e
}
