package warehouse

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// operation is one statement's work on a copy of the draft, which the transaction adopts only if all of it succeeds.
type operation struct {
	draft
	ctx  context.Context
	work catalog.Work
	tx   *transaction
	// notices wait for the end, since a stale statement runs again.
	notices []*sqlerr.Error
	// unsettled are the checks and reactions of foreign keys that have yet to run.
	unsettled []func() error
}

func (v *view) begin(ctx context.Context, work catalog.Work) (*operation, error) {
	if v.version != v.tx.version {
		return nil, catalog.ErrStale
	}
	return &operation{draft: v.draft, ctx: ctx, work: work, tx: v.tx}, nil
}

func (op *operation) finish() {
	op.tx.adopt(op.draft)
	for _, notice := range op.notices {
		op.work.Notice(notice)
	}
}

func (op *operation) notice(code sqlerr.Code, format string, args ...any) {
	op.notices = append(op.notices, sqlerr.New(code, format, args...))
}

// lock waits for an object. It returns ErrStale if another transaction may have changed that since the view was taken.
func (op *operation) lock(o *object, mode lock.Mode) error {
	if op.owns(o) {
		return nil
	}
	return op.lockKey(o.key(), mode)
}

// need is a lock that a statement has to take.
type need struct {
	object *object
	mode   lock.Mode
}

func (op *operation) lockAll(objects []*object, mode lock.Mode) error {
	needs := make([]need, len(objects))
	for i, o := range objects {
		needs[i] = need{o, mode}
	}
	return op.lockEach(needs)
}

// lockEach takes locks in the one order that keeps two statements from deadlock: by oid, and the strongest first.
// It takes all before it says that the view is stale, so that the statement starts again only once.
func (op *operation) lockEach(needs []need) (err error) {
	slices.SortFunc(needs, func(a, b need) int {
		return cmp.Or(cmp.Compare(a.object.OID, b.object.OID), cmp.Compare(b.mode, a.mode))
	})
	for _, n := range needs {
		if failure := op.lock(n.object, n.mode); errors.Is(failure, catalog.ErrStale) {
			err = failure
		} else if failure != nil {
			return failure
		}
	}
	return err
}

func (op *operation) lockKey(key string, mode lock.Mode) error {
	ctx := op.ctx
	if limit := op.work.LockTimeout(); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, time.Now().Add(limit), sqlerr.New(sqlerr.LockNotAvailable, "canceling statement due to lock timeout"))
		defer cancel()
	}
	taken, err := op.tx.locks.Acquire(ctx, key, mode)
	if taken {
		return op.gainedLock()
	}
	return err
}

// gainedLock returns ErrStale if another transaction has committed since the view was taken.
func (op *operation) gainedLock() error {
	if op.tx.version++; *op.tx.house.committed.Load() != op.base {
		return catalog.ErrStale
	}
	return nil
}

func (op *operation) newOID() uint32 { return op.tx.house.lastOID.Add(1) }

// scan visits a table's rows. They have every column, but only those at ordinals are set.
func (op *operation) scan(table *object, segments []*segment, ordinals []int, visit func(segment int, number int64, row []types.Datum) error) error {
	for i, s := range segments {
		err := s.each(op.ctx, op.tx.house.folder, table, ordinals, func(number int64, row []types.Datum) error {
			if s.isDeleted(number) {
				return nil
			}
			return visit(i, number, row)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eachRow is scan over all of a table.
func (op *operation) eachRow(table *object, ordinals []int, visit func(row []types.Datum) error) error {
	return op.scan(table, op.segments(table.OID), ordinals, func(_ int, _ int64, row []types.Datum) error { return visit(row) })
}
