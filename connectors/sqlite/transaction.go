package sqlite

import (
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// transaction holds the file's one write lock, so that nothing that it has read can change.
type transaction struct {
	*sqldb.Transaction
	source *source
	// own is the metadata as this transaction sees it. Once it has written much, no other connection can read any.
	own     sqldb.View
	defined bool
}

func (s *source) BeginWrite(ctx context.Context) (_ catalog.SQLTransaction, err error) {
	select {
	case s.writer <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	t := &transaction{source: s}
	conn, err := s.open("rw")
	if err == nil {
		t.Transaction, err = sqldb.Begin(ctx, s.name, conn, sqldb.TransactionSQL{Begin: []string{"BEGIN IMMEDIATE"}, DropTemporary: "DROP TABLE"})
	}
	if err != nil {
		<-s.writer
		return nil, err
	}
	t.own = sqldb.NewView(s.Metadata, inspector{s.name, t.ReadAll})
	return t, nil
}

func (t *transaction) View() catalog.View { return t.own }

func (t *transaction) RollbackTo(ctx context.Context, index int) error {
	defer t.own.Refresh()
	return t.Transaction.RollbackTo(ctx, index)
}

func (t *transaction) End(ctx context.Context, commit bool) error {
	defer func() { <-t.source.writer }()
	if t.defined || t.Grown() {
		defer t.source.Refresh()
	}
	return t.Transaction.End(ctx, commit)
}

func (t *transaction) Define(ctx context.Context, _ catalog.Work, statement ddl.Statement) (int64, error) {
	sql, err := t.Definition(statement)
	if err != nil {
		return 0, err
	}
	switch s := statement.(type) {
	case *ddl.Truncate:
		err = t.requireUnreferenced(ctx, s.Names, sqlerr.FeatureNotSupported, "truncate")
	case *ddl.Drop:
		err = t.requireUnreferenced(ctx, s.Names, sqlerr.DependentObjectsStillExist, "drop")
	}
	if err == nil {
		defer t.own.Refresh()
		t.defined = true
		_, err = t.Run(ctx, sql...)
	}
	return 0, err
}

const referencesSQL = `
SELECT s.name FROM sqlite_schema s, pragma_foreign_key_list(s.name) f WHERE s.type = 'table' AND f."table" = ?1 COLLATE NOCASE`

// requireUnreferenced refuses what SQLite would carry out as a DELETE, whose cascades would empty other tables.
func (t *transaction) requireUnreferenced(ctx context.Context, tables []plan.TableName, code sqlerr.Code, verb string) error {
	for _, table := range tables {
		found, err := t.ReadAll(ctx, referencesSQL, table.Table)
		if err != nil {
			return err
		}
		for _, referrer := range slices.Concat(found...) {
			if !slices.ContainsFunc(tables, func(name plan.TableName) bool { return strings.EqualFold(name.Table, referrer) }) {
				return sqlerr.New(code, `cannot %s table "%s" because a foreign key of table "%s" refers to it`, verb, table.Table, referrer)
			}
		}
	}
	return nil
}
