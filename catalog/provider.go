package catalog

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// TableProvider supplies the rows of the built-in catalog's tables that were created USING its name.
type TableProvider struct {
	// Name is in lower case.
	Name string
	// Open returns a ScanTable or a FileTable, for one statement. An Extension can take its place, and add writes.
	Open func(ctx context.Context, table ProvidedTable) (plan.Table, error)
}

// ProvidedTable is what the built-in catalog keeps of such a table: its name, its columns and its options.
type ProvidedTable interface {
	seal.Interface
	plan.Table
	// Provider returns the name after USING, and the options of WITH, which are shared.
	Provider() (string, Options)
}

// provide opens a table that is a ProvidedTable.
func (m *Manager) provide(ctx context.Context, table plan.Table) (plan.Table, error) {
	provided, ok := table.(ProvidedTable)
	if !ok {
		return table, nil
	}
	name, _ := provided.Provider()
	provider, err := m.provider(name)
	if err == nil {
		table, err = provider.Open(ctx, provided)
	}
	if err != nil {
		return nil, Unreadable(provided.Name(), err)
	}
	return table, nil
}

func (m *Manager) provider(name string) (TableProvider, error) {
	for _, provider := range slices.Backward(m.providers) {
		if provider.Name == name {
			return provider, nil
		}
	}
	return TableProvider{}, sqlerr.New(sqlerr.UndefinedObject, "access method %q does not exist", name)
}

// providing keeps from the built-in catalog the statements that would need a provided table's rows.
type providing struct {
	Delegate
	manager *Manager
}

func (p providing) Define(ctx context.Context, work Work, statement ddl.Statement) (int64, error) {
	needsRows := false
	switch s := statement.(type) {
	case *ddl.CreateTable:
		if s.Using != "" && s.Using != ddl.Heap {
			if _, err := p.manager.provider(s.Using); err != nil {
				return 0, err
			} else if len(s.Constraints)+len(s.Indexes) > 0 {
				return 0, sqlerr.Unsupported("a constraint or an index on a table USING %s", s.Using)
			}
		}
	case *ddl.Truncate, *ddl.CreateIndex:
		needsRows = true
	case *ddl.AlterTable:
		needsRows = slices.ContainsFunc(s.Changes, func(c ddl.Change) bool {
			switch c.(type) {
			case *ddl.AddColumn, *ddl.DropColumn, *ddl.SetOwner:
				return false
			}
			return true
		})
	}
	for i := 0; needsRows && i < len(statement.Objects()); i++ {
		name := statement.Objects()[i]
		table, _ := p.Table(ctx, name.Namespace, name.Table) // the delegate reports what is missing
		if provided, ok := table.(ProvidedTable); ok {
			using, _ := provided.Provider()
			return 0, sqlerr.Unsupported("this %s for a table USING %s", statement.Tag(), using)
		}
	}
	return p.Delegate.Define(ctx, work, statement)
}
