package catalog

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// BuiltinName is the name of the gateway's own catalog.
const BuiltinName = "gateway"

// Origin says where a catalog was defined. Only one that SQL made can be changed in SQL.
type Origin string

// The origins.
const (
	Builtin    Origin = "builtin"
	FromConfig Origin = "config"
	FromSQL    Origin = "sql"
)

// Definition is all that it takes to mount a catalog.
type Definition struct {
	Name string
	// ID is set by the Manager. A catalog that SQL made keeps it through renames, and no later one has it. Any other's is its name.
	ID string
	// Type is the Name of a Type.
	Type    string
	Options Options
	Origin  Origin
	// locked says why the stored options could not be unsealed.
	locked error
}

// OptionError is a fault in one key of a definition: an option, or "type".
type OptionError struct {
	Key string
	Err *sqlerr.Error
}

func (e *OptionError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *OptionError) Unwrap() error { return e.Err }

// maxNameLength is the longest identifier that SQL can spell.
const maxNameLength = 63

func checkName(name string) error {
	invalid := sqlerr.New(sqlerr.InvalidName, `invalid catalog name "%s"`, name)
	switch {
	case name == "" || len(name) > maxNameLength:
		return invalid.WithDetail("A catalog's name has 1 to %d bytes.", maxNameLength)
	case strings.Contains(name, "."):
		return invalid.WithDetail("A catalog's name cannot contain a dot.")
	case IsSystemSchema(name):
		return sqlerr.New(sqlerr.ReservedName, `catalog name "%s" is reserved`, name)
	}
	return nil
}

// typeOf finds a definition's type, and checks its option keys against that type.
func (m *Manager) typeOf(d Definition) (Type, error) {
	if d.Origin == Builtin {
		return m.builtin, nil
	} else if d.locked != nil {
		return Type{}, d.locked
	}
	kind, ok := m.types[d.Type]
	if !ok {
		return kind, &OptionError{"type", sqlerr.New(sqlerr.UndefinedObject, `unknown type "%s" for catalog "%s"`, d.Type, d.Name).
			WithHint("The known types are: %s.", strings.Join(slices.Sorted(maps.Keys(m.types)), ", "))}
	}
	var known []string
	for _, spec := range kind.Options {
		known = append(known, spec.Key)
	}
	known = append(known, readOnlyOption, twinOption)
	if _, err := d.readOnly(); err != nil {
		return kind, err
	}
	if err := d.checkTwin(); err != nil {
		return kind, err
	}
	for _, key := range slices.Sorted(maps.Keys(d.Options)) {
		if !slices.Contains(known, key) {
			return kind, &OptionError{key, sqlerr.New(sqlerr.InvalidParameterValue, `unknown option "%s" for catalog "%s"`, key, d.Name).
				WithHint("The options of type %s are: %s.", kind.Name, strings.Join(known, ", "))}
		}
	}
	for _, spec := range kind.Options {
		if spec.Required && d.Options[spec.Key] == "" {
			return kind, &OptionError{spec.Key, sqlerr.New(sqlerr.InvalidParameterValue, `catalog "%s" needs the option "%s"`, d.Name, spec.Key)}
		}
	}
	return kind, nil
}

// load makes and initializes a definition's plugin, which does not contact the source.
func (m *Manager) load(d Definition) (Plugin, error) {
	kind, err := m.typeOf(d)
	if err != nil {
		return nil, err
	}
	given, err := d.expanded()
	if err != nil {
		return nil, err
	}
	plugin := kind.New()
	if err := plugin.Initialize(d.Name, maps.Clone(given.Options)); err != nil {
		failure := *sqlerr.From(m.redact(d, err))
		if failure.Code == sqlerr.InternalError {
			failure.Code = sqlerr.InvalidParameterValue
		}
		if option, ok := errors.AsType[*OptionError](err); ok {
			return nil, &OptionError{option.Key, &failure}
		}
		return nil, &failure
	}
	if keeper, ok := plugin.(Keeper); ok {
		keeper.Keep(keptBy(d, m.store.Begin()))
	}
	return plugin, nil
}

// validate reports what is wrong with a definition, without mounting it or contacting its source.
func (m *Manager) validate(d Definition) error {
	if err := checkName(d.Name); err != nil {
		return err
	}
	plugin, err := m.load(d)
	if err != nil {
		return err
	}
	return plugin.Close()
}
