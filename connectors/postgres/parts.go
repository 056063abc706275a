package postgres

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// QueryParts reads on the snapshot's own connection, and on as many further ones as can be had at once.
func (s *snapshot) QueryParts(ctx context.Context, table plan.TableName, parts []dialect.Query, connections int) batch.Reader {
	pending := make(chan dialect.Query, len(parts))
	for _, part := range parts {
		pending <- part
	}
	close(pending)
	ctx, stop := context.WithCancel(ctx)
	m := &merged{batches: make(chan arrow.RecordBatch, 2*connections), stop: stop}
	readers, ctx := errgroup.WithContext(ctx)
	joining, enough := context.WithCancel(ctx)
	readers.Go(func() error {
		defer enough()
		return m.read(ctx, s, pending)
	})
	for range connections - 1 {
		readers.Go(func() error {
			helper := s.join(joining, table)
			if helper == nil {
				return nil
			}
			defer helper.Close()
			return m.read(ctx, helper, pending)
		})
	}
	go func() {
		m.err = readers.Wait()
		close(m.batches)
	}()
	return m
}

// join returns another connection that sees the same data, or nil. It leaves half of the pool to other statements.
// It does not wait for the table's lock: DDL that is queued for that waits for s, and the source would see no deadlock.
func (s *snapshot) join(ctx context.Context, table plan.TableName) *snapshot {
	pool := s.source.pool.Stat()
	if s.exported == "" || strings.Trim(s.exported, "0123456789ABCDEF-") != "" || pool.AcquiredConns() >= pool.MaxConns()/2 {
		return nil
	}
	helper := &snapshot{
		source: s.source, options: catalog.SnapshotOptions{Format: s.options.Format}, settled: true,
		begin: beginSQL + "SET TRANSACTION SNAPSHOT '" + s.exported + "'; LOCK TABLE " +
			sqlsource.QuoteName(table.Namespace) + "." + sqlsource.QuoteName(table.Table) + " IN ACCESS SHARE MODE NOWAIT",
	}
	if helper.connect(ctx) != nil {
		return nil // the others read its share
	}
	return helper
}

// merged has the batches of several connections. err is set before batches is closed.
type merged struct {
	batches chan arrow.RecordBatch
	err     error
	stop    func()
}

func (m *merged) read(ctx context.Context, from *snapshot, pending <-chan dialect.Query) (err error) {
	defer sqlerr.Recover(&err, "reading a source")
	for part := range pending {
		reader, err := from.Query(ctx, part)
		for err == nil {
			var rows arrow.RecordBatch
			if rows, err = reader.Next(); err == nil {
				m.batches <- rows
				err = context.Cause(ctx)
			}
		}
		if from.closeRows(); err != io.EOF { //nolint:errorlint // wrapped, it is a failure
			return err
		}
	}
	return nil
}

func (m *merged) Next() (arrow.RecordBatch, error) {
	if rows, more := <-m.batches; more {
		return rows, nil
	}
	return nil, cmp.Or(m.err, io.EOF)
}

// Close waits until every connection is idle.
func (m *merged) Close() {
	m.stop()
	for range m.batches {
	}
}
