package execute

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/engine"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/planner/internal/rowtest"
	"github.com/pgweir/pgweir/sql/plan"
)

// maxSiftedRows is the largest stage whose keys are gathered in memory to sift a scan.
const maxSiftedRows = 4 << 20

// asLookup returns a scan of files as a Lookup, with or without keys, and nil for any other node.
func asLookup(n plan.Node) *federate.Lookup {
	if scan, ok := n.(*plan.Scan); ok && scan.Files != nil {
		return &federate.Lookup{Scan: scan}
	}
	lookup, _ := n.(*federate.Lookup)
	return lookup
}

// fileFeed runs a Lookup's stages, and returns a feed of its rows, less some that fail the conditions of a filter above.
func (r *Run) fileFeed(n *federate.Lookup, conds []plan.Expr) (*engine.Feed, error) {
	f := &fileScan{scan: n.Scan, table: n.Scan.Table.(catalog.FileTable), tests: rowtest.Of(r.scope, n.Scan.Cols, conds)}
	f.fetch = r.newFetch(n.Scan.Table.Name().Catalog)
	for _, filter := range n.Keys {
		if err := r.applyKeys(f, n, filter); err != nil {
			return nil, err
		}
	}
	f.fetch.Skipped, r.Fetches[n.Scan] = len(n.Scan.Files.Kept)-len(f.scan.Files.Kept), f.fetch
	feed := &engine.Feed{Cols: n.Scan.Cols, Rows: r.plan.Estimator.Of(plan.Where(n, conds...)).Rows, Work: r.plan.Estimator.Of(f.scan).Rows}
	feed.Share = func(ctx context.Context) func() engine.Cursor {
		queue := &fileQueue{pending: f.scan.Files.Kept}
		return func() engine.Cursor {
			return &fileCursor{fileScan: f, ctx: ctx, queue: queue, sieve: rowtest.NewSieve(f.tests)}
		}
	}
	return feed, nil
}

// fileScan is what the threads that read a scan's files have in common.
type fileScan struct {
	scan  *plan.Scan
	table catalog.FileTable
	tests []rowtest.Test

	mu    sync.Mutex
	fetch *Fetch
}

// applyKeys narrows a scan's files, and adds tests of its rows, by the keys of one filter.
func (r *Run) applyKeys(f *fileScan, n *federate.Lookup, filter federate.KeyFilter) error {
	const maxCompared = 1000 // each key is compared with each file's bounds
	if _, err := r.runStage(filter.Stage); err != nil {
		return err
	}
	column, stored := n.Column(filter), r.StageRows(filter.Stage)
	ordinal := n.Scan.Ordinals[column]
	if stored <= int64(filter.Limit) || n.Indexed(filter) || !filter.Sifts() {
		keys, err := r.keys(filter)
		if err != nil {
			return err
		}
		if keys != nil && len(keys.Elems) <= maxCompared {
			f.scan = optimizer.FilesFor(f.scan, filter.Condition(keys))
		}
		if keys != nil && n.Indexed(filter) {
			f.scan = f.scan.Files.Index.Narrow(r.scope.Context, f.scan, ordinal, keys.Elems)
		}
		if keys != nil && (!filter.Sifts() || len(keys.Elems) <= maxCompared) {
			f.tests = append(f.tests, rowtest.Of(r.scope, n.Scan.Cols, []plan.Expr{filter.Condition(keys)})...)
			return nil
		}
	}
	if !filter.Sifts() || stored > maxSiftedRows || ordinal == plan.PositionOrdinal {
		return nil
	}
	numbers, err := r.keyNumbers(filter)
	if numbers != nil {
		t := n.Scan.Cols[column].Type
		f.tests = append(f.tests, rowtest.Among(column, numbers))
		f.scan = f.scan.Wanting(func(known []plan.Bounds) bool {
			return ordinal >= len(known) || numbers.Reaches(known[ordinal].Min, known[ordinal].Max, t)
		})
	}
	return err
}

// fileQueue shares files among threads. Once none is left, a thread joins another in a file that has parts.
type fileQueue struct {
	mu      sync.Mutex
	pending []int
	started []*sharedFile
}

type sharedFile struct {
	index int
	// taken counts the parts that some thread has taken, which are the first ones.
	taken atomic.Int64
	// closed says that a further thread would find no part.
	closed atomic.Bool
}

func (f *sharedFile) take(part int) bool { return f.taken.CompareAndSwap(int64(part), int64(part)+1) }

// next returns the file to read, or nil.
func (q *fileQueue) next(files *plan.FileList) *sharedFile {
	const minShared = 100_000
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) > 0 {
		file := &sharedFile{index: q.pending[0]}
		if q.pending = q.pending[1:]; files.All[file.index].Rows >= minShared || files.All[file.index].Rows < 0 {
			q.started = append(q.started, file)
		}
		return file
	}
	for _, file := range q.started {
		if !file.closed.Load() {
			return file
		}
	}
	return nil
}
