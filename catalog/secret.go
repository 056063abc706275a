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
	userinfoPassword = regexp.MustCompile(`(?s)^([^:/@]*:/+[^:/]*:|[^:/]*:\b)(.+)(@)`)
	// In a URL a value may have spaces, and a key may be percent-encoded.
	queryPassword     = regexp.MustCompile(`(?i)([?&](?:\w*(?:password|secret|token)|[^&=@]*%[^&=@]*)=)([^&]+)()`)
	parameterPassword = regexp.MustCompile(`(?i)((?:password|secret|token)\s*=\s*)('(?:[^'\\]|\\.)*'|[^&\s]+)()`)
)

// maskValue hides the passwords inside a URL or connection string, and also returns them.
func maskValue(value string) (masked string, passwords []string) {
	// Each pattern sees the whole value, since one password may look like the start of another.
	hidden := make([]bool, len(value))
	for _, pattern := range []*regexp.Regexp{queryPassword, parameterPassword, userinfoPassword} {
		for _, match := range pattern.FindAllStringSubmatchIndex(value, -1) {
			passwords = append(passwords, value[match[4]:match[5]])
			for i := match[4]; i < match[5]; i++ {
				hidden[i] = true
			}
		}
	}
	var shown strings.Builder
	for i := range len(value) {
		if !hidden[i] {
			shown.WriteByte(value[i])
		} else if i == 0 || !hidden[i-1] {
			shown.WriteString(Mask)
		}
	}
	return shown.String(), passwords
}

// masked returns a definition that is safe to show, and the secrets that it hides.
// An option is secret unless the catalog's type declares it otherwise.
func (m *Manager) masked(d Definition) (Definition, []string) {
	var secrets []string
	options := make(Options, len(d.Options))
	for key, value := range d.Options {
		masked, hidden := Mask, []string{value}
		if key == twinOption || slices.ContainsFunc(m.types[d.Type].Options, func(s OptionSpec) bool { return s.Key == key && !s.Secret }) {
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
