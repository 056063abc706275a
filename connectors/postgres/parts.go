package postgres

import (
	"context"
	"strings"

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
	return batch.Produce(ctx, 2*connections, func(ctx context.Context, emit batch.Emit) error {
		readers, ctx := errgroup.WithContext(ctx)
		joining, enough := context.WithCancel(ctx)
		readers.Go(func() error {
			defer enough()
			return s.readParts(ctx, pending, emit)
		})
		for range connections - 1 {
			readers.Go(func() error {
				helper := s.join(joining, table)
				if helper == nil {
					return nil
				}
				defer helper.Close()
				return helper.readParts(ctx, pending, emit)
			})
		}
		return readers.Wait()
	})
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

func (s *snapshot) readParts(ctx context.Context, pending <-chan dialect.Query, emit batch.Emit) (err error) {
	defer sqlerr.Recover(&err, "reading a source")
	defer s.closeRows()
	for part := range pending {
		reader, err := s.Query(ctx, part)
		if err == nil {
			err = batch.Drain(reader, emit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
