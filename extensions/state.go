package extensions

import (
	"context"

	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// State is an extension's own durable keys and values. They are all kept in memory too.
//
// Changes are part of the session's transaction, and do not count as a catalog that it writes to. They are
// stored in the default catalog's own commit, or just after that of another catalog.
type State struct{ namespace string }

// State returns the extension's state, which no other extension shares.
func (h *Hooks) State() State { return State{h.info.Name} }

// Read returns what is committed by now, with the transaction's own changes.
func (state State) Read(s Session) store.Entries { return s.Scope().State().Read(state.namespace) }

// Edit changes the state, or fails with 25006 and the statement's name in a read-only transaction.
func (state State) Edit(s Session, statement string, edit store.Edit) error {
	if readOnly, _ := s.Setting("transaction_read_only"); readOnly == "on" {
		return sqlerr.New(sqlerr.ReadOnlySQLTransaction, "cannot execute %s in a read-only transaction", statement)
	}
	return s.Scope().State().Edit(state.namespace, edit)
}

// DefinitionListener adds a function that hears of DDL in any catalog, once that has run and in the same transaction.
// It sees the catalog as the statement left it, which IF EXISTS may have left alone. Its error fails the statement.
func (h *Hooks) DefinitionListener(listen func(ctx context.Context, s Session, statement ddl.Statement) error) {
	h.note("definition listener")
	h.set.Rules.Defined = append(h.set.Rules.Defined, func(ctx context.Context, s planner.Session, statement ddl.Statement) (err error) {
		defer sqlerr.Recover(&err, "a definition listener")
		return listen(ctx, s.(Session), statement)
	})
}

// Access supplies the roles and privileges that a statement sees in the system catalogs. It replaces an earlier one.
func (h *Hooks) Access(open func(s Session) (system.Access, error)) {
	h.own("access")
	h.set.Access = func(s system.Session) (system.Access, error) { return open(s.(Session)) }
}
