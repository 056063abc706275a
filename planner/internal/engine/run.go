package engine

import (
	"context"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/planner/internal/engine/lower"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// run is the Go side of one running program: its feeds, its kernels and their errors.
type run struct {
	*lower.Program
	place   place
	ctx     context.Context
	cancel  context.CancelFunc
	readers sync.WaitGroup

	mu sync.Mutex
	// unread holds each feed's first scan, until DuckDB takes it.
	unread []*scan
	// failures are the errors that callbacks gave DuckDB by number, since it may swallow one and go on.
	failures []error
}

// readAhead is how many batches a feed reads before DuckDB asks for them.
const readAhead = 8

// newRun starts every feed, so that the sources work at the same time.
func newRun(ctx context.Context, program *lower.Program, place place) *run {
	r := &run{Program: program, place: place}
	r.ctx, r.cancel = context.WithCancel(ctx)
	for _, feed := range program.Feeds {
		r.unread = append(r.unread, r.open(feed))
	}
	return r
}

// stop ends the feeds, and waits until they have let go of their sources.
func (r *run) stop() {
	r.mu.Lock()
	r.cancel()
	r.mu.Unlock()
	r.readers.Wait()
}

// scan is one reading of a feed. err is set before batches is closed.
type scan struct {
	batches chan arrow.RecordBatch
	err     error
}

func (r *run) open(feed *lower.Feed) *scan {
	s := &scan{batches: make(chan arrow.RecordBatch, readAhead)}
	emit := func(rows arrow.RecordBatch) error {
		for start := int64(0); start < rows.NumRows(); start += batch.Rows {
			select {
			case s.batches <- rows.NewSlice(start, min(start+batch.Rows, rows.NumRows())):
			case <-r.ctx.Done():
				return context.Cause(r.ctx)
			}
		}
		return nil
	}
	r.readers.Go(func() {
		defer close(s.batches)
		defer sqlerr.Recover(&s.err, "reading a source")
		s.err = feed.Read(r.ctx, emit)
	})
	return s
}

func (r *run) table(id int) duck.Table {
	feed, duckDB := r.Feeds[id], dialect.DuckDB()
	table := duck.Table{Rows: feed.Rows}
	for _, c := range feed.Cols {
		table.Types = append(table.Types, duckDB.TypeName(c.Type))
	}
	if len(table.Types) == 0 {
		table.Types = []string{"BIGINT"} // a table needs a column, even if only its rows count
	}
	table.Start = func() (func(duck.Chunk) (int, error), error) {
		s, err := r.take(id)
		return func(out duck.Chunk) (int, error) {
			r.place.wait()
			defer r.place.work()
			n, err := s.fill(out, len(feed.Cols))
			return n, r.report(err)
		}, r.report(err)
	}
	return table
}

func (r *run) take(id int) (s *scan, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch s, r.unread[id] = r.unread[id], nil; {
	case r.ctx.Err() != nil:
		return nil, context.Cause(r.ctx)
	case s != nil:
		return s, nil
	case r.Feeds[id].Repeatable:
		return r.open(r.Feeds[id]), nil
	}
	return nil, sqlerr.New(sqlerr.InternalError, "the local engine asked twice for rows that a source sends once")
}

func (s *scan) fill(out duck.Chunk, columns int) (int, error) {
	rows, more := <-s.batches
	if !more {
		return 0, s.err
	}
	n := int(rows.NumRows())
	for i := range columns {
		if err := kernel.Copy(out.Column(i, n), rows.Column(i)); err != nil {
			return 0, err
		}
	}
	return n, nil
}

// call runs the kernel that the first argument names.
func (r *run) call(args duck.Chunk, out duck.Vector) (err error) {
	if out.Len == 0 {
		return nil
	}
	defer func() { err = r.report(err) }()
	defer sqlerr.Recover(&err, "a function")
	r.place.wait() // it may want an advisory lock, whose holder may need a place to finish
	defer r.place.work()
	vectors := make([]duck.Vector, args.Width())
	for i := range vectors {
		vectors[i] = args.Column(i, out.Len)
	}
	return r.Kernels[duck.Slice[int64](vectors[0])[0]].Run(vectors[1:], out)
}

const failureFormat = "pgweir failure %d"

// report keeps a callback's error, and returns the one to give DuckDB in its place.
func (r *run) report(err error) error {
	if err == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failures = append(r.failures, err)
	return fmt.Errorf(failureFormat, len(r.failures)-1)
}

// explain returns the error to report for one of DuckDB's.
func (r *run) explain(err error) error {
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if n, ok := failureNumber(err); ok && n < len(r.failures) {
		err = r.failures[n]
	}
	return translate(err)
}
