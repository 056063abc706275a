// Package settings holds the run-time parameters: which exist, what they accept, and one session's values.
package settings

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Definition describes a parameter.
type Definition struct {
	// Name is spelled as SHOW heads its column.
	Name        string
	Description string
	initial     string
	accept      acceptor
	flags       flags
}

type flags uint8

const (
	reported       flags = 1 << iota // sent to the client whenever it changes
	list                             // SET takes several values
	quotedList                       // the same, and each is a name
	perTransaction                   // starts each transaction as default_NAME, and ends with it
	kept                             // RESET ALL leaves it alone
	unlisted                         // SHOW ALL and pg_settings leave it out
	privileged                       // only a superuser may set it
	atStart                          // only the configuration may set it
)

// Table is the set of parameters. It does not change, and all sessions share it.
type Table struct {
	// byKey is keyed by the name in lower case.
	byKey  map[string]*Definition
	listed []*Definition
	// categories has each parameter's heading in pg_settings.
	categories map[*Definition]string
	reported   []*Definition
	// prefixes are those of declared parameters, under which an unknown name is a mistake.
	prefixes map[string]bool
	// configured has the values that the configuration gives, by key.
	configured map[string]string
}

// NewTable returns the built-in parameters with those of extensions.
func NewTable(injected []extensions.Setting) (*Table, error) {
	t := &Table{byKey: map[string]*Definition{}, prefixes: map[string]bool{}, categories: map[*Definition]string{}}
	for category, definitions := range builtins() {
		for _, d := range definitions {
			t.byKey[strings.ToLower(d.Name)], t.categories[&d] = &d, category
		}
	}
	for _, setting := range injected {
		d, err := define(setting)
		if err != nil {
			return nil, fmt.Errorf("setting %q: %w", setting.Name, err)
		}
		if t.byKey[d.Name] != nil {
			return nil, fmt.Errorf("setting %q is declared twice", d.Name)
		}
		t.byKey[d.Name], t.categories[d] = d, customized
	}
	for _, key := range slices.Sorted(maps.Keys(t.byKey)) {
		d := t.byKey[key]
		if d.flags&unlisted == 0 {
			t.listed = append(t.listed, d)
		}
		if d.flags&reported != 0 {
			t.reported = append(t.reported, d)
		}
		if prefix, _, ok := strings.Cut(key, "."); ok {
			t.prefixes[prefix] = true
		}
	}
	return t, nil
}

func define(setting extensions.Setting) (*Definition, error) {
	typed, ok := map[types.OID]acceptor{types.Bool: boolean, types.Int4: integer(-maxInt-1, maxInt), types.Text: anyText}[setting.Type]
	if !ok {
		return nil, fmt.Errorf("its type must be boolean, integer or text, not %s", setting.Type)
	}
	if !isCustomName(setting.Name) {
		return nil, fmt.Errorf("its name must be like prefix.name")
	}
	d := &Definition{Name: strings.ToLower(setting.Name), Description: setting.Description, accept: typed}
	d.accept.check = func(c change) (string, error) {
		value, err := typed.check(c)
		if err == nil && setting.Check != nil {
			if refusal := setting.Check(value); refusal != nil {
				return "", c.invalid().WithDetail("%v", refusal)
			}
		}
		return value, err
	}
	var err error
	d.initial, err = d.accept.check(change{name: d.Name, value: setting.Default})
	return d, err
}

// Listed returns the parameters of SHOW ALL, in name order.
func (t *Table) Listed() []*Definition { return t.listed }

// Reported returns the parameters whose changes the client is told of.
func (t *Table) Reported() []*Definition { return t.reported }

// Title returns a parameter's name in its usual case.
func (t *Table) Title(name string) string {
	if d := t.byKey[strings.ToLower(name)]; d != nil {
		return d.Name
	}
	return name
}

// Join makes one value of the items that SET was given.
func (t *Table) Join(name string, items []string) (string, error) {
	var f flags
	if d := t.byKey[strings.ToLower(name)]; d != nil {
		f = d.flags
	}
	if f&(list|quotedList) == 0 && len(items) > 1 {
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "SET %s takes only one argument", name)
	}
	if f&quotedList != 0 {
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = parser.QuoteName(item)
		}
	}
	return strings.Join(items, ", "), nil
}

// forChange finds a parameter that may be set. Any well-formed name with a prefix of the user's own is one.
func (t *Table) forChange(name string) (*Definition, error) {
	key := strings.ToLower(name)
	prefix, _, dotted := strings.Cut(key, ".")
	invalid := func() *sqlerr.Error {
		return sqlerr.New(sqlerr.InvalidName, `invalid configuration parameter name "%s"`, name)
	}
	switch d := t.byKey[key]; {
	case d != nil && d.accept.check == nil:
		return nil, sqlerr.New(sqlerr.CantChangeRuntimeParam, `parameter "%s" cannot be changed`, name)
	case d != nil && d.flags&atStart != 0:
		return nil, sqlerr.New(sqlerr.CantChangeRuntimeParam, `parameter "%s" cannot be changed without restarting the server`, name)
	case d != nil:
		return d, nil
	case !dotted:
		return nil, t.Unknown(name)
	case !isCustomName(name):
		return nil, invalid().WithDetail("Custom parameter names must be two or more simple identifiers separated by dots.")
	case t.prefixes[prefix]:
		return nil, t.withHint(invalid().WithDetail(`"%s" is a reserved prefix.`, prefix), key)
	}
	return &Definition{Name: key, accept: anyText}, nil
}

// postgresNames lists the parameters of PostgreSQL 16: seed, and those of postgres --describe-config, in lower case.
//
//go:embed postgres_names.txt
var postgresNames string

// Unknown returns the error for a name that is no parameter here.
func (t *Table) Unknown(name string) error {
	if slices.Contains(strings.Fields(postgresNames), strings.ToLower(name)) {
		return sqlerr.Unsupported(`the configuration parameter "%s"`, name)
	}
	return t.withHint(sqlerr.New(sqlerr.UndefinedObject, `unrecognized configuration parameter "%s"`, name), strings.ToLower(name))
}

func (t *Table) withHint(err *sqlerr.Error, key string) error {
	if meant, ok := sqlerr.Closest(key, slices.Sorted(maps.Keys(t.byKey))); ok {
		return err.WithHint(`Perhaps you meant "%s".`, t.byKey[meant].Name)
	}
	return err
}

func isCustomName(name string) bool {
	for part := range strings.SplitSeq(name, ".") {
		for i, r := range part {
			letter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r == '_' || r >= 0x80
			if !letter && (i == 0 || r != '$' && (r < '0' || r > '9')) {
				return false
			}
		}
		if part == "" {
			return false
		}
	}
	return strings.Contains(name, ".")
}
