package catalog

import (
	"crypto/rand"
	"maps"
	"slices"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Create checks and mounts a catalog; the error 42P04 says that its name is taken.
// One whose origin is FromSQL is stored, and so outlives the process.
func (m *Manager) Create(d Definition) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	d.ID, d.Options = d.Name, maps.Clone(d.Options)
	if d.Origin == FromSQL {
		d.ID = rand.Text()
	}
	return m.replace("", d)
}

// Alter sets some of a catalog's options. Running queries finish with the old ones.
func (m *Manager) Alter(name string, options Options) error {
	return m.change(name, func(d Definition) error {
		merged := Options{}
		maps.Copy(merged, d.Options)
		maps.Copy(merged, options)
		d.Options = merged
		return m.replace(d.Name, d)
	})
}

// Rename gives a catalog another name.
func (m *Manager) Rename(name, newName string) error {
	return m.change(name, func(d Definition) error {
		if err := m.refuseDefault(d.Name); err != nil {
			return err
		}
		if d.Name == newName {
			return alreadyExists(newName)
		}
		oldName := d.Name
		d.Name = newName
		return m.replace(oldName, d)
	})
}

// Drop unmounts a catalog. It closes when the queries that use it have finished.
func (m *Manager) Drop(name string) error {
	return m.change(name, func(d Definition) error {
		if err := m.refuseDefault(d.Name); err != nil {
			return err
		}
		if err := writeRegistry(m.store, d.Name, nil); err != nil {
			return err
		}
		m.swap(d.Name, nil)
		m.forget(d)
		return nil
	})
}

func (m *Manager) change(name string, apply func(Definition) error) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	d, err := m.definition(name)
	switch {
	case err != nil:
		return err
	case d.Origin == Builtin:
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `catalog "%s" is built in, and cannot be altered or dropped`, d.Name)
	case d.Origin != FromSQL:
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `catalog "%s" is static, and cannot be altered or dropped`, d.Name).
			WithHint("Change it in the configuration file, and restart the gateway.")
	}
	return apply(d)
}

func (m *Manager) refuseDefault(name string) error {
	if name == m.Default() {
		return sqlerr.New(sqlerr.ObjectInUse, `catalog "%s" is the default catalog`, name).
			WithHint("Change default_catalog in the configuration file first.")
	}
	return nil
}

// replace puts d in the place of the catalog oldName, if there is one.
func (m *Manager) replace(oldName string, d Definition) error {
	if d.Name != oldName && slices.Contains(m.names(), d.Name) {
		return alreadyExists(d.Name)
	}
	if err := m.validate(d); err != nil {
		return err
	}
	if d.Origin == FromSQL {
		if err := writeRegistry(m.store, oldName, &d); err != nil {
			return err
		}
	}
	m.swap(oldName, &d)
	return nil
}

func alreadyExists(name string) error {
	return sqlerr.New(sqlerr.DuplicateDatabase, `catalog "%s" already exists`, name)
}
