package warehouse

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// minRun is how many small segments gather at a table's end before they are merged.
const minRun = 8

// tailRun returns the last segments, if it is time to merge them. It takes in a segment only if those after it hold
// at least half as many rows, so that a row is rewritten a logarithmic number of times.
func tailRun(segments []*segment, movable func(*segment) bool) []*segment {
	var rows, bytes int64
	start := len(segments)
	for ; start > 0; start-- {
		s := segments[start-1]
		if !movable(s) || rows > 0 && s.live() > 2*rows || rows+s.live() > maxSegmentRows || bytes+s.Bytes > maxSegmentBytes {
			break
		}
		rows, bytes = rows+s.live(), bytes+s.Bytes
	}
	if len(segments)-start < minRun {
		return nil
	}
	return segments[start:]
}

// merge replaces neighbouring segments by one without their deleted rows.
func (op *operation) merge(table *object, run []*segment) error {
	if len(run) == 0 {
		return nil
	}
	out := op.tx.newAppender(table)
	defer out.abort()
	if err := op.scan(table, run, table.allOrdinals(), func(_ int, _ int64, row []types.Datum) error { return out.add(row) }); err != nil {
		return err
	}
	merged, err := out.seal()
	if err != nil {
		return err
	}
	for _, s := range run {
		op.remove(s)
	}
	merged.Order = run[len(run)-1].Order
	op.put(merged)
	return nil
}

// compactOwn merges the segments that the transaction has added, which needs no lock.
func (op *operation) compactOwn(table *object) error {
	return op.merge(table, tailRun(op.segments(table.OID), func(s *segment) bool { return op.owns(s) }))
}

// compactChanged tidies the tables whose rows a committing transaction has changed, where nobody else is changing them.
// It is for speed alone, so a failure only leaves a table as it is.
func (t *transaction) compactChanged(ctx context.Context, d *draft) {
	var tables []uint32
	for _, s := range under[*segment](d.changes, segmentPrefix) {
		if s != nil {
			tables = append(tables, s.Table)
		}
	}
	for _, oid := range slices.Compact(tables) {
		if *d = d.on(*t.house.committed.Load()); len(untidy(d.segments(oid))) == 0 || !t.locks.Try(objectKey(oid), lock.KeepKeys) {
			continue
		}
		op := &operation{draft: d.on(*t.house.committed.Load()), ctx: ctx, tx: t}
		if op.compact(op.object(oid), untidy(op.segments(oid))) == nil {
			*d = op.draft
		}
	}
}

// untidy returns the runs that are worth rewriting: the small segments at the end, and each that is mostly deleted.
func untidy(segments []*segment) (runs [][]*segment) {
	tail := tailRun(segments, func(*segment) bool { return true })
	for _, s := range segments[:len(segments)-len(tail)] {
		if 2*s.live() < s.Rows {
			runs = append(runs, []*segment{s})
		}
	}
	if tail != nil {
		runs = append(runs, tail)
	}
	return runs
}

func (op *operation) compact(table *object, runs [][]*segment) (err error) {
	defer sqlerr.Recover(&err, "compaction")
	for _, run := range runs {
		if err := op.merge(table, run); err != nil {
			return err
		}
	}
	return nil
}

// vacuum rewrites every segment that has deleted rows or dropped columns, and packs neighbours as far as they fit.
func (op *operation) vacuum(table *object) error {
	var runs [][]*segment
	var rows, bytes int64
	for _, s := range op.segments(table.OID) {
		if rows, bytes = rows+s.live(), bytes+s.Bytes; runs == nil || rows > maxSegmentRows || bytes > maxSegmentBytes {
			runs, rows, bytes = append(runs, nil), s.live(), s.Bytes
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], s)
	}
	return op.compact(table, slices.DeleteFunc(runs, func(run []*segment) bool {
		return len(run) == 1 && run[0].deleted == nil && !slices.Contains(table.ordinalsOf(run[0].Columns), -1)
	}))
}
