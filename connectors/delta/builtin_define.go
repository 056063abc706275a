package delta

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
)

// Define gives Delta what concerns its tables' rows and columns, and the delegate the rest.
func (v *builtinView) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) (int64, error) {
	undo := v.tx.Mark()
	rows, err := v.define(ctx, work, statement)
	if err != nil {
		undo() // if the delegate is stale, the statement runs again
	}
	return rows, err
}

func (v *builtinView) define(ctx context.Context, work catalog.Work, statement ddl.Statement) (int64, error) {
	switch s := statement.(type) {
	case *ddl.CreateTable:
		if s.Using == typeName {
			return 0, v.create(ctx, work, s)
		}
	case *ddl.Drop:
		return 0, v.drop(ctx, work, s)
	case *ddl.Truncate:
		rest := *s
		var err error
		if rest.Names, err = v.defineOurs(ctx, work, s); err != nil || len(rest.Names) == 0 {
			return 0, err
		}
		statement = &rest
	case *ddl.Lock:
		if rest, err := v.defineOurs(ctx, work, s); err != nil || len(rest) == 0 {
			return 0, err
		}
	case *ddl.AlterTable:
		if _, changesOwner := s.Changes[0].(*ddl.SetOwner); !changesOwner {
			return v.alter(ctx, work, s)
		}
	case *ddl.Rename:
		if s.Part != (ddl.Part{}) || isPathName(s.Name.Namespace, s.Name.Table) {
			return v.alter(ctx, work, s)
		}
	}
	return v.defineOrdinary(ctx, work, statement)
}

// defineOrdinary hands on a statement that is a change of its own to the default catalog.
func (v *builtinView) defineOrdinary(ctx context.Context, work catalog.Work, statement ddl.Statement) (int64, error) {
	if changes(statement) && slices.ContainsFunc(statement.Objects(), func(name plan.TableName) bool { return !catalog.IsTemporary(name) }) {
		if err := v.tx.claimOrdinary(); err != nil {
			return 0, err
		}
	}
	return v.Delegate.Define(ctx, work, statement)
}

func changes(statement ddl.Statement) bool {
	switch statement.(type) {
	case *ddl.Lock, *ddl.Vacuum:
		return false
	}
	return true
}

// find returns nil unless a name is that of a Delta table.
func (v *builtinView) find(ctx context.Context, name plan.TableName) (*openTable, error) {
	found, err := v.Table(ctx, name.Namespace, name.Table)
	if found == nil && err == nil && isPathName(name.Namespace, name.Table) { // as in a query, a table of that very name wins
		found, err = v.Table(ctx, pathNamespace, name.Table)
	}
	if table, ok := found.(*openTable); ok && err == nil && table.Exists() {
		return table, nil
	}
	return nil, err
}

// defineOurs runs a statement on the Delta tables that it names, and returns the other names.
func (v *builtinView) defineOurs(ctx context.Context, work catalog.Work, statement ddl.Statement) (rest []plan.TableName, _ error) {
	for _, name := range statement.Objects() {
		table, err := v.find(ctx, name)
		if table == nil {
			rest = append(rest, name)
		} else if changes(statement) {
			err = v.tx.claimDelta(table)
		}
		if table != nil && err == nil {
			err = table.Define(ctx, work, statement)
		}
		if err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// alter also renews the delegate's copy of the columns, which pg_catalog lists.
func (v *builtinView) alter(ctx context.Context, work catalog.Work, statement ddl.Statement) (int64, error) {
	if rest, err := v.defineOurs(ctx, work, statement); err != nil {
		return 0, err
	} else if len(rest) > 0 {
		return v.defineOrdinary(ctx, work, statement)
	}
	name := statement.Objects()[0]
	stored, err := v.Delegate.Table(ctx, name.Namespace, name.Table)
	if ours(stored) == nil {
		return 0, err
	}
	v.opened.Delete(name)
	table, err := v.provide(ctx, ours(stored))
	if err != nil {
		return 0, err
	}
	renewal := &ddl.AlterTable{Target: ddl.Target{Name: name}, Kind: ddl.Table}
	for _, c := range stored.Schema().Columns {
		renewal.Changes = append(renewal.Changes, &ddl.DropColumn{Column: c.Name})
	}
	for _, c := range declared(table) {
		renewal.Changes = append(renewal.Changes, &ddl.AddColumn{Column: c})
	}
	return v.Delegate.Define(ctx, work, renewal)
}

func declared(table plan.Table) (columns []ddl.Column) {
	for _, c := range table.Schema().Columns {
		columns = append(columns, ddl.Column{Name: c.Name, Type: c.Type, NotNull: c.NotNull})
	}
	return columns
}

// create makes a table, or gives a name to the one at its location.
func (v *builtinView) create(ctx context.Context, work catalog.Work, s *ddl.CreateTable) error {
	entry := &ddl.CreateTable{Target: s.Target, Using: s.Using, Options: catalog.Options{managedOption: strings.ToLower(rand.Text())}}
	if location, given := s.Options[locationOption]; given {
		entry.Options = catalog.Options{locationOption: location}
	}
	table, err := v.tx.Open(ctx, s.Name, v.tx.lake.locate(entry.Options))
	if err != nil {
		return err
	}
	if entry.Columns = s.Columns; table.Exists() {
		entry.Columns = declared(table)
		err = table.Matches(work, s)
	} else if err = table.Create(ctx, work, s); err == nil {
		v.tx.created = append(v.tx.created, table.Location())
	}
	if err == nil {
		_, err = v.defineOrdinary(ctx, work, entry)
	}
	return err
}

func (v *builtinView) drop(ctx context.Context, work catalog.Work, s *ddl.Drop) error {
	var managed []string
	for _, name := range s.Names {
		tables := []string{name.Table}
		if s.Kind == ddl.Schema {
			tables, _ = v.Tables(ctx, name.Namespace) // the delegate reports what is missing
		}
		for _, table := range tables {
			if stored, _ := v.Delegate.Table(ctx, name.Namespace, table); ours(stored) != nil {
				if _, options := ours(stored).Provider(); options[managedOption] != "" {
					managed = append(managed, v.tx.lake.locate(options))
				}
			}
		}
	}
	if slices.ContainsFunc(managed, func(folder string) bool { return "file://"+folder == v.tx.changed }) {
		v.tx.changed = "" // its changes go with it
	}
	_, err := v.defineOrdinary(ctx, work, s)
	for i := 0; i < len(managed) && err == nil; i++ {
		err = v.tx.Drop(managed[i])
	}
	return err
}
