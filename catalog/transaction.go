package catalog

import (
	"context"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// readOnlyOption, which a catalog of any type takes, refuses writes to it.
const readOnlyOption = "read_only"

func (d Definition) readOnly() (bool, error) {
	text, given := d.Options[readOnlyOption]
	if !given {
		return false, nil
	}
	readOnly, err := strconv.ParseBool(strings.NewReplacer("on", "true", "off", "false").Replace(strings.ToLower(text)))
	if err != nil {
		return false, &OptionError{readOnlyOption, sqlerr.New(sqlerr.InvalidParameterValue,
			`invalid option READ_ONLY of catalog "%s": it must be true or false`, d.Name)}
	}
	return readOnly, nil
}

// Transaction is the part of a session's transaction that lives at a source. It may read any catalogs and write
// to one, since no commit over two is atomic. The zero value has written nothing.
type Transaction struct {
	manager *Manager
	// written is held until the end, so that ALTER and DROP CATALOG leave its connection alone.
	written    *mount
	source     SQLSource
	remote     SQLTransaction
	savepoints int
}

// Pin makes a statement's scope see the catalog that was written to as it was then.
func (t *Transaction) Pin(s *Scope) {
	if t.written != nil {
		s.pinned = map[string]*mount{t.written.definition.Name: t.manager.retain(t.written)}
	}
}

// Read returns a statement's view of a source, which includes the transaction's own writes.
func (t *Transaction) Read(ctx context.Context, source SQLSource, options SnapshotOptions) (Snapshot, error) {
	if source == t.source {
		return t.remote.Snapshot(options.Format), nil
	}
	return source.Begin(ctx, options)
}

// Write returns the transaction at the source of a table that s resolved, and starts it if need be.
func (t *Transaction) Write(ctx context.Context, s *Scope, table plan.Table, verb plan.Verb) (SQLTransaction, error) {
	mounted, err := s.pin(table.Name().Catalog)
	if err != nil {
		return nil, err
	}
	d := mounted.definition
	if readOnly, _ := d.readOnly(); readOnly { // the option was checked when the catalog was loaded
		return nil, sqlerr.New(sqlerr.ReadOnlySQLTransaction, `cannot execute %s in the read-only catalog "%s"`, verb, d.Name)
	}
	var source SQLSource
	if sql, ok := table.(SQLTable); ok {
		source = sql.Source()
	}
	writer, writable := source.(SQLWriter)
	switch {
	case !writable:
		return nil, sqlerr.Unsupported("%s in a catalog of type %s", verb, d.Type)
	case source == t.source:
		return t.remote, nil
	case t.source != nil:
		return nil, sqlerr.New(sqlerr.InvalidTransactionState, `cannot write to catalog "%s" in a transaction that has written to catalog "%s"`,
			d.Name, t.written.definition.Name).WithHint("A commit over two catalogs could not be atomic. Write to each in a transaction of its own.")
	}
	remote, err := writer.BeginWrite(ctx)
	if err != nil {
		return nil, s.manager.redact(d, err)
	}
	t.manager, t.written, t.source, t.remote = s.manager, s.manager.retain(mounted), source, remote
	for index := 0; index < t.savepoints && err == nil; index++ {
		err = remote.Savepoint(ctx, index)
	}
	return remote, err
}

// Savepoint adds a savepoint.
func (t *Transaction) Savepoint(ctx context.Context) error {
	return t.forward(ctx, SQLTransaction.Savepoint, t.savepoints, t.savepoints+1)
}

// RollbackTo undoes the writes since the savepoint that has index others before it, and keeps that one.
func (t *Transaction) RollbackTo(ctx context.Context, index int) error {
	return t.forward(ctx, SQLTransaction.RollbackTo, index, index+1)
}

// Release forgets a savepoint and those after it.
func (t *Transaction) Release(ctx context.Context, index int) error {
	return t.forward(ctx, SQLTransaction.Release, index, index)
}

func (t *Transaction) forward(ctx context.Context, do func(SQLTransaction, context.Context, int) error, index, remaining int) error {
	if t.remote != nil {
		if err := do(t.remote, ctx, index); err != nil {
			return err
		}
	}
	t.savepoints = remaining
	return nil
}

// End commits or rolls back. If it fails, the transaction is over all the same.
func (t *Transaction) End(ctx context.Context, commit bool) (err error) {
	if t.remote != nil {
		err = t.remote.End(ctx, commit)
		t.manager.release(t.written)
	}
	*t = Transaction{}
	return err
}

func (m *Manager) retain(mounted *mount) *mount {
	m.mu.Lock()
	defer m.mu.Unlock()
	mounted.users++
	return mounted
}
