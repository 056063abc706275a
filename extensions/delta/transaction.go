package delta

import (
	"context"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// transaction is Delta's part in a transaction of the default catalog. The two commit one after the other, so only one
// may change what others can see. A new table counts as the catalog's, since its name commits last.
type transaction struct {
	*delta.Transaction
	*defaultCatalog
	// found has the *delta.Table that a plan.TableName last meant, if it meant one.
	found sync.Map
	writes
	savepoints []writes
}

// writes says what a transaction has written to.
type writes struct {
	// created has the URLs of the new tables.
	created []string
	// changed is the URL of an older Delta table that has been written to, and ordinary says that anything else has.
	changed  string
	ordinary bool
}

func (d *defaultCatalog) begin(catalog.SessionID) catalog.ExtensionTx {
	return &transaction{Transaction: d.lake.Begin(), defaultCatalog: d}
}

// Prepare commits a table's rows before its name, so that a conflict undoes both, and no name lacks its table.
func (tx *transaction) Prepare(ctx context.Context) error { return tx.Publish(ctx) }

func (tx *transaction) Wrap(delegate catalog.Delegate) catalog.Delegate {
	return &view{Delegate: delegate, transaction: tx}
}

func (tx *transaction) Savepoint(ctx context.Context, index int) error {
	tx.savepoints = append(tx.savepoints[:index], tx.writes)
	return tx.Transaction.Savepoint(ctx, index)
}

func (tx *transaction) RollbackTo(ctx context.Context, index int) error {
	tx.writes = tx.savepoints[index]
	return tx.Transaction.RollbackTo(ctx, index)
}

// Claim sees to changes of rows, and view.Define to the rest.
func (tx *transaction) Claim(name plan.TableName, statement string) error {
	if !plan.Verb(statement).ChangesRows() && statement != restoreTag {
		return nil
	} else if table, ok := tx.found.Load(name); ok {
		return tx.claimDelta(table.(*delta.Table))
	}
	return tx.claimOrdinary()
}

func (tx *transaction) claimDelta(table *delta.Table) error {
	if slices.Contains(tx.created, table.Location()) {
		return nil
	} else if tx.ordinary {
		return notAtomic("cannot write to the Delta table %s in a transaction that has changed other objects", table.Location())
	}
	tx.changed = table.Location()
	return nil
}

func (tx *transaction) claimOrdinary() error {
	if tx.changed != "" {
		return notAtomic("cannot change other objects in a transaction that has written to the Delta table %s", tx.changed)
	}
	tx.ordinary = true
	return nil
}

func notAtomic(format, location string) error {
	return sqlerr.New(sqlerr.InvalidTransactionState, format, location).
		WithHint("A Delta table has a commit of its own, so the two could not be atomic. Write to each in a transaction of its own.")
}
