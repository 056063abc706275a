package catalog

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Extension wraps the built-in catalog. It is called when a transaction first names that, and so has to be cheap.
type Extension func(session SessionID) ExtensionTx

// ExtensionTx is an Extension's part in a transaction. It ends after the built-in catalog, and is told to commit only
// if that has. If it is a Preparer, it is prepared before.
type ExtensionTx interface {
	Participant
	// Wrap returns what one statement sees. Embed the delegate, and override what differs.
	Wrap(delegate Delegate) Delegate
}

// Claimer is an ExtensionTx that may refuse a change to the built-in catalog, as it must if it commits apart from that.
type Claimer interface {
	// Claim precedes each change to a table that the statement has looked up, unless that is temporary.
	// statement is a tag such as "INSERT".
	Claim(name plan.TableName, statement string) error
}

// claim asks the extensions that have a part in the transaction.
func (t *Transaction) claim(name plan.TableName, statement string) (err error) {
	t.find(func(p *part) bool {
		if claimer, ok := p.Participant.(Claimer); ok && p.extension > 0 && p.mounted == t.written {
			err = claimer.Claim(name, statement)
		}
		return err != nil
	})
	return err
}

// Delegate is the built-in catalog as one statement sees it, through the extensions that were installed earlier.
type Delegate interface {
	Lookup
	Definer
}

// TableProvider supplies the rows of the built-in catalog's tables that were created USING its name.
type TableProvider struct {
	// Name is in lower case.
	Name string
	// Open returns a ScanTable or a FileTable, for one statement. An Extension can take its place, and add writes.
	Open func(ctx context.Context, table ProvidedTable) (plan.Table, error)
}

// ProvidedTable is what the built-in catalog keeps of such a table: its name, its columns and its options.
type ProvidedTable interface {
	plan.Table
	// Provider returns the name after USING, and the options of WITH, which are shared.
	Provider() (string, Options)
}

// extendedView is a View of the built-in catalog, with what its extensions make of it.
type extendedView struct {
	View
	outer Delegate
}

// extend wraps a view of the built-in catalog.
func (t *Transaction) extend(mounted *mount, view View) (View, error) {
	definer, ok := view.(Delegate)
	if !ok {
		return view, nil
	}
	outer := Delegate(providing{definer, t.manager})
	for i, begin := range t.manager.extensions {
		joined := t.find(func(p *part) bool { return p.extension == i+1 })
		if joined == nil {
			joined = begin(t.session)
			if err := t.join(context.Background(), &part{Participant: joined, mounted: mounted, extension: i + 1}); err != nil {
				return view, err
			}
		}
		outer = joined.(ExtensionTx).Wrap(outer)
	}
	return extendedView{view, outer}, nil
}

// names returns what finds the catalog's tables.
func (c *Catalog) names() Lookup {
	if c.extended != nil {
		return c.extended
	}
	return c.lookup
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

// Unreadable returns err as the error of a Lookup for a table that may well exist, so that DROP can still name it.
func Unreadable(name plan.TableName, err error) error {
	cause := sqlerr.From(err)
	marked := sqlerr.New(cause.Code, "%w", unreadable{cause, name})
	marked.Detail, marked.Hint = cause.Detail, cause.Hint
	return marked
}

type unreadable struct {
	error
	name plan.TableName
}
