package delta

import (
	"context"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// builtinTx is Delta's part in a transaction of the default catalog. The two commit one after the other, so only one
// may change what others can see. A new table counts as the catalog's, since its name commits last.
type builtinTx struct {
	*transaction
	// found has the *openTable that a plan.TableName last meant, if it meant one.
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

func (l *Lake) begin() *builtinTx {
	return &builtinTx{transaction: &transaction{lake: l, area: l.disk}}
}

// Prepare commits a table's rows before its name, so that a conflict undoes both, and no name lacks its table.
func (tx *builtinTx) Prepare(ctx context.Context) error { return tx.Publish(ctx) }

func (tx *builtinTx) Wrap(delegate catalog.Delegate) catalog.Delegate {
	return &builtinView{Delegate: delegate, tx: tx}
}

func (tx *builtinTx) Savepoint(ctx context.Context, index int) error {
	tx.savepoints = append(tx.savepoints[:index], tx.writes)
	return tx.transaction.Savepoint(ctx, index)
}

func (tx *builtinTx) RollbackTo(ctx context.Context, index int) error {
	tx.writes = tx.savepoints[index]
	return tx.transaction.RollbackTo(ctx, index)
}

// Claim sees to changes of rows, and builtinView.Define to the rest.
func (tx *builtinTx) Claim(name plan.TableName, statement string) error {
	if !plan.Verb(statement).ChangesRows() && statement != restoreOperation {
		return nil
	} else if table, ok := tx.found.Load(name); ok {
		return tx.claimDelta(table.(*openTable))
	}
	return tx.claimOrdinary()
}

func (tx *builtinTx) claimDelta(table *openTable) error {
	if slices.Contains(tx.created, table.Location()) {
		return nil
	} else if tx.ordinary {
		return notAtomic("cannot write to the Delta table %s in a transaction that has changed other objects", table.Location())
	}
	tx.changed = table.Location()
	return nil
}

func (tx *builtinTx) claimOrdinary() error {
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
