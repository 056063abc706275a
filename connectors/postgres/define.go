package postgres

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// noticeKey finds, in a connection's custom data, who is to get its notices.
const noticeKey = "notices"

func forwardNotice(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if work, ok := conn.CustomData()[noticeKey].(catalog.Work); ok {
		work.Notice(&sqlerr.Error{Code: sqlerr.Code(notice.Code), Message: notice.Message, Detail: notice.Detail, Hint: notice.Hint})
	}
}

func (t *transaction) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) (rows int64, err error) {
	statements, err := t.source.Dialect().Define(statement)
	if refusal, ok := errors.AsType[*dialect.Refusal](err); ok {
		return 0, sqlerr.Unsupported("this %s in catalog %q", statement.Tag(), t.source.name).WithDetail("%s.", refusal.Reason)
	}
	if t.defined == nil {
		t.defined = t.source.Through(ownMetadata{t})
	}
	defer t.defined.Refresh()
	err = t.use(ctx, work.Format(), func() error {
		data := t.wire().CustomData()
		data[noticeKey] = work
		defer delete(data, noticeKey)
		for _, sql := range statements {
			spooled, n, err := t.spool(ctx, dialect.Query{SQL: sql}, nil)
			if err != nil {
				return err
			}
			spooled.Close()
			rows += n
		}
		return nil
	})
	return rows, err
}

// View returns nil until the transaction has defined something, which other connections cannot see.
func (t *transaction) View() catalog.View {
	if t.defined == nil {
		return nil
	}
	return ownView{t.defined, ownMetadata{t}, sequencer(t.writeWithin)}
}

type ownView struct {
	*sqlsource.Metadata
	catalog.Describer
	catalog.Sequencer
}

func (ownView) Close() {}

// ownMetadata reads metadata on a transaction's connection.
type ownMetadata struct{ tx *transaction }

// read always rolls back, since statistics that cannot be read are an error that is passed over.
func (m ownMetadata) read(ctx context.Context, read func(*snapshot) error) error {
	t := m.tx
	return t.use(ctx, types.DefaultFormat(), func() error {
		if err := t.control(ctx, "SAVEPOINT reading"); err != nil {
			return err
		}
		return cmp.Or(read(t.snapshot), t.control(ctx, "ROLLBACK TO reading; RELEASE reading"))
	})
}

func (m ownMetadata) ReadNamespaces(ctx context.Context) (names []string, err error) {
	err = m.read(ctx, func(s *snapshot) (err error) {
		names, err = s.readNames(ctx, namespacesSQL)
		return err
	})
	return names, err
}

func (m ownMetadata) ReadTables(ctx context.Context, namespace string) (names []string, err error) {
	err = m.read(ctx, func(s *snapshot) (err error) {
		names, err = s.readNames(ctx, tablesSQL, namespace)
		return err
	})
	return names, err
}

func (m ownMetadata) ReadSchema(ctx context.Context, namespace, table string) (schema *plan.Schema, err error) {
	err = m.read(ctx, func(s *snapshot) (err error) {
		schema, err = s.readSchema(ctx, namespace, table)
		return err
	})
	return schema, err
}

func (m ownMetadata) DescribeNamespaces(ctx context.Context) (described []catalog.NamespaceDescription, err error) {
	err = m.read(ctx, func(s *snapshot) (err error) {
		described, err = describer(s.readAll).DescribeNamespaces(ctx)
		return err
	})
	return described, err
}

func (m ownMetadata) DescribeRelations(ctx context.Context, selection catalog.Selection) (described []*catalog.Relation, err error) {
	err = m.read(ctx, func(s *snapshot) (err error) {
		described, err = describer(s.readAll).DescribeRelations(ctx, selection)
		return err
	})
	return described, err
}
