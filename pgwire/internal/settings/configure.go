package settings

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Configure gives parameters the values with which every session starts. It must come before any session.
// An error is a *catalog.OptionError.
func (t *Table) Configure(values map[string]string) error {
	t.configured = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := t.configure(name, values[name]); err != nil {
			return &catalog.OptionError{Key: name, Err: sqlerr.From(err)}
		}
	}
	if reserved, most := t.Integer(ReservedConnections), t.Integer(MaxConnections); reserved >= most {
		return &catalog.OptionError{Key: MaxConnections, Err: sqlerr.New(sqlerr.InvalidParameterValue,
			"%s (%d) must be less than %s (%d)", ReservedConnections, reserved, MaxConnections, most)}
	}
	return nil
}

func (t *Table) configure(name, value string) (err error) {
	d := t.byKey[strings.ToLower(name)]
	switch {
	case d == nil:
		return t.Unknown(name)
	case d.accept.check == nil || d.flags&kept != 0 || d.Name == SearchPath: // the path's default is each catalog's own
		return sqlerr.New(sqlerr.CantChangeRuntimeParam, `parameter "%s" cannot be set in the configuration`, name)
	}
	t.configured[strings.ToLower(name)], err = d.accept.check(change{name: d.Name, value: value, current: d.initial})
	return err
}

// Integer returns a parameter that is fixed at the start.
func (t *Table) Integer(name string) int {
	n, _ := strconv.Atoi(t.start(name))
	return n
}

// start returns the value of a declared parameter that no session has set.
func (t *Table) start(key string) string {
	if value, ok := t.configured[key]; ok {
		return value
	}
	return t.byKey[key].initial
}
