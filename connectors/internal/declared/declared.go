// Package declared keeps, in the gateway's store, the tables that CREATE TABLE declares over data that has no schema
// of its own. They are only descriptions: dropping one leaves the data.
package declared

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/store"
)

// Table is a declaration. One without columns has them inferred.
type Table struct {
	Columns []Column
	Options map[string]string
}

// Column is a declared column.
type Column struct {
	Name string
	Type types.Type
}

// Of returns what a statement declares. It refuses what data that others write could not be held to.
func Of(s *ddl.CreateTable, catalogType string, options []string) (*Table, error) {
	refuse := func(what string) (*Table, error) {
		return nil, sqlerr.Unsupported("%s in a catalog of type %s", what, catalogType)
	}
	if len(s.Constraints) > 0 {
		return refuse("a " + string(s.Constraints[0].Kind) + " constraint")
	} else if len(s.Indexes) > 0 {
		return refuse("an index")
	} else if s.Using != "" && s.Using != ddl.Heap {
		return refuse("CREATE TABLE USING " + s.Using)
	}
	t := &Table{Options: map[string]string{}}
	for _, key := range slices.Sorted(maps.Keys(s.Options)) {
		if t.Options[key] = s.Options[key]; !slices.Contains(options, key) {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "unrecognized parameter %q", key).
				WithHint("The options of a table here are: %s.", strings.Join(options, ", "))
		}
	}
	for _, c := range s.Columns {
		switch {
		case c.Default != nil || c.Generated != nil || c.Numbering != "":
			return refuse("a default or a generated column")
		case c.NotNull:
			return refuse("NOT NULL")
		case !c.Type.Supported() || c.Type.Scalar().OID == types.Record:
			return refuse("a column of type " + c.Type.String())
		}
		t.Columns = append(t.Columns, Column{c.Name, c.Type})
	}
	return t, nil
}

// InvalidOption is the error for an option of a table.
func InvalidOption(key, problem string) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, "invalid value for option %q: %s", key, problem)
}

// Tables is the declarations of one catalog.
type Tables struct{ Kept catalog.Kept }

func keyOf(namespace, name string) string { return namespace + "\x00" + name }

// Names returns, in order, the tables that a namespace has by declaration or that were found in it.
func (t Tables) Names(namespace string, found []string) []string {
	names, prefix := slices.Clone(found), keyOf(namespace, "")
	for key := range t.Kept.Read().Under(prefix) {
		names = append(names, key[len(prefix):])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Find returns a declaration, or nil.
func (t Tables) Find(name plan.TableName) (table *Table, _ error) {
	if stored := t.Kept.Read().Get(keyOf(name.Namespace, name.Table)); stored != nil {
		if err := json.Unmarshal(stored, &table); err != nil {
			return nil, sqlerr.New(sqlerr.DataCorrupted, "the stored declaration of %s is damaged: %v", name, err)
		}
	}
	return table, nil
}

// Exists is the error for a name that is taken.
func Exists(name plan.TableName) *sqlerr.Error {
	return sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", name.Table)
}

// Add stores a declaration.
func (t Tables) Add(name plan.TableName, table *Table) error {
	value, err := json.Marshal(table)
	if err != nil {
		return err
	}
	return t.Kept.Edit(func(d *store.Draft) error {
		key := keyOf(name.Namespace, name.Table)
		if d.Get(key) != nil {
			return Exists(name)
		}
		d.Put(key, value)
		return nil
	})
}

// Drop carries out DROP TABLE. undeclared returns the refusal for a table that exists without a declaration, or nil.
func (t Tables) Drop(work catalog.Work, s *ddl.Drop, undeclared func(plan.TableName) error) error {
	for i, name := range s.Names {
		var err error
		if key := keyOf(name.Namespace, name.Table); t.Kept.Read().Get(key) != nil {
			err = t.Kept.Edit(func(d *store.Draft) error {
				d.Delete(key)
				return nil
			})
		} else if slices.Contains(s.Names[:i], name) {
			continue
		} else if err = undeclared(name); err == nil {
			err = sqlerr.New(sqlerr.UndefinedTable, "table %q does not exist", name.Table)
			err = sqlerr.Skip(work, s.IfExists, sqlerr.From(err))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
