package postgres

import (
	"cmp"
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"
)

// sequencer is a catalog.Sequencer. It runs a query as readAll does, but where that may write.
type sequencer func(ctx context.Context, sql string, params ...string) ([][]string, error)

func (run sequencer) NextValue(ctx context.Context, namespace, name string) (int64, error) {
	rows, err := run(ctx, "SELECT pg_catalog.nextval($1)", pgx.Identifier{namespace, name}.Sanitize())
	if err != nil {
		return 0, err
	}
	return integer(rows[0][0]), nil
}

func (run sequencer) SetValue(ctx context.Context, namespace, name string, value int64, called bool) error {
	_, err := run(ctx, "SELECT pg_catalog.setval($1, $2, $3)", pgx.Identifier{namespace, name}.Sanitize(), strconv.FormatInt(value, 10), strconv.FormatBool(called))
	return err
}

func (s *source) NextValue(ctx context.Context, namespace, name string) (int64, error) {
	return sequencer(s.writeAlone).NextValue(ctx, namespace, name)
}

func (s *source) SetValue(ctx context.Context, namespace, name string, value int64, called bool) error {
	return sequencer(s.writeAlone).SetValue(ctx, namespace, name, value, called)
}

// writeAlone runs a query in a transaction of its own.
func (s *source) writeAlone(ctx context.Context, sql string, params ...string) ([][]string, error) {
	tx, err := s.BeginWrite(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := tx.(*transaction).readAll(ctx, sql, params...)
	return rows, cmp.Or(err, tx.End(ctx, err == nil))
}

// writeWithin runs a query in the transaction, whose DDL may have made or locked the sequence.
func (t *transaction) writeWithin(ctx context.Context, sql string, params ...string) (rows [][]string, err error) {
	err = t.use(ctx, nil, func() (err error) {
		// The statement may succeed without this value, and then cancelling must not fail the transaction.
		patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), poolWait)
		defer cancel()
		rows, err = t.readAll(patient, sql, params...)
		return err
	})
	return rows, err
}
