package mysql

import (
	"context"
	"errors"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/pooling"
	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// transaction is a connection on which a session has written. In MySQL, DDL commits the transaction that runs it and
// cannot be undone. So a new table or schema is made on another connection, and dropped again by a rollback; other DDL
// is taken only where there is nothing to commit with it.
type transaction struct {
	*sqldb.Transaction
	source *source
	// own reads metadata on this connection, since the pool may have no other.
	own sqldb.View
	// made are the statements that drop what the transaction has created.
	made []string
}

func beginWriteSQL() []string {
	return []string{"SET TRANSACTION ISOLATION LEVEL READ COMMITTED", "START TRANSACTION READ WRITE"}
}

func (s *source) BeginWrite(ctx context.Context) (_ catalog.SQLTransaction, err error) {
	conn, err := s.acquire(ctx)
	if err != nil {
		return nil, err
	}
	t := &transaction{source: s}
	if t.Transaction, err = sqldb.Begin(ctx, s.name, conn, sqldb.TransactionSQL{
		Begin: beginWriteSQL(), DropTemporary: "DROP TEMPORARY TABLE", Lock: " FOR UPDATE",
		// Even a temporary table lies in a database.
		Staging: func(target plan.TableName) string { return "USE " + s.Dialect().QuoteName(target.Namespace) },
	}); err != nil {
		return nil, err
	}
	t.own = sqldb.NewView(s.Metadata, s.inspector(t.ReadAll))
	return t, nil
}

func (t *transaction) View() catalog.View { return t.own }

func (t *transaction) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) (int64, error) {
	sql, err := t.Definition(statement)
	if err != nil {
		return 0, err
	}
	defer t.source.Refresh()
	defer t.own.Refresh()
	switch s := statement.(type) {
	case *ddl.CreateTable:
		return 0, t.create(ctx, statement, ddl.Table)
	case *ddl.CreateSchema:
		if names, err := t.own.Namespaces(ctx); err != nil || s.IfNotExists && slices.Contains(names, s.Name.Namespace) {
			return 0, err
		}
		return 0, t.create(ctx, &ddl.CreateSchema{Target: s.Target}, ddl.Schema)
	}
	if work.InTransactionBlock() || t.Changed {
		return 0, sqlerr.New(sqlerr.ActiveSQLTransaction, `%s cannot run inside a transaction in catalog "%s"`, statement.Tag(), t.source.name).
			WithDetail("The source would commit the transaction, and could not undo the statement.").WithHint("Send the statement alone.")
	}
	if drop, ok := statement.(*ddl.Drop); ok {
		if err := t.checkDrop(ctx, drop); err != nil {
			return 0, err
		}
	}
	t.made = nil
	_, err = t.Run(ctx, slices.Concat([]string{"COMMIT"}, sql, beginWriteSQL())...)
	if _, drops := statement.(*ddl.Drop); drops && sqlerr.Is(err, sqlerr.ForeignKeyViolation) {
		err = sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop a table to which a foreign key of another refers")
	}
	return 0, err
}

func (t *transaction) create(ctx context.Context, statement ddl.Statement, kind ddl.Kind) error {
	if t.Savepoints > 0 { // the transaction's own locks would keep us from dropping it
		return sqlerr.Unsupported(`%s after a savepoint in catalog "%s"`, statement.Tag(), t.source.name)
	}
	create, createErr := t.Definition(statement)
	drop, dropErr := t.Definition(&ddl.Drop{Kind: kind, Names: statement.Objects(), IfExists: true})
	if err := errors.Join(createErr, dropErr); err != nil {
		return err
	}
	if err := t.source.runApart(ctx, create); err != nil {
		return err
	}
	t.made = append(drop, t.made...)
	return nil
}

// runApart runs statements on a connection of their own. It does not wait long for a lock, which the transaction that
// waits for it may hold.
func (s *source) runApart(ctx context.Context, statements []string) error {
	c, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer c.Release(true)
	_, err = c.conn().Exec(ctx, append([]string{"SET lock_wait_timeout = 10"}, statements...)...)
	return err
}

// checkDrop fails before anything is dropped. MySQL would drop a schema with all that is in it.
func (t *transaction) checkDrop(ctx context.Context, drop *ddl.Drop) error {
	namespaces, err := t.own.Namespaces(ctx)
	if err != nil {
		return err
	}
	for _, name := range drop.Names {
		tables, err := t.own.Tables(ctx, name.Namespace)
		switch {
		case err != nil:
			return err
		case t.source.hidden(name.Namespace):
			return sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied: "%s" is a database of the server itself`, name.Namespace)
		case drop.Kind == ddl.Schema && len(tables) > 0 && !drop.Cascade:
			return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop schema %s because other objects depend on it", name.Namespace).
				WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
		case drop.IfExists:
		case !slices.Contains(namespaces, name.Namespace):
			return sqlerr.New(sqlerr.InvalidSchemaName, `schema "%s" does not exist`, name.Namespace)
		case drop.Kind != ddl.Schema && !slices.Contains(tables, name.Table):
			return sqlerr.New(sqlerr.UndefinedTable, `relation "%s" does not exist`, name.Table)
		}
	}
	return nil
}

func (t *transaction) End(ctx context.Context, commit bool) error {
	err := t.Transaction.End(ctx, commit)
	if t.Grown() {
		t.source.Refresh()
	}
	if len(t.made) == 0 || commit && (err == nil || sqlerr.Is(err, sqlerr.TransactionResolutionUnknown)) {
		return err
	}
	defer t.source.Refresh()
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), pooling.Wait)
	defer cancel()
	if dropErr := t.source.runApart(patient, t.made); err == nil {
		err = dropErr
	}
	return err
}
