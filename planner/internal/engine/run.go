package engine

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/planner/internal/engine/lower"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store/spill"
)

// run is the Go side of one running program: its feeds, its kernels and their errors.
type run struct {
	*lower.Program
	place  place
	ctx    context.Context
	cancel context.CancelFunc

	// parallel says that several threads run the program.
	parallel bool

	mu sync.Mutex
	// unread holds the first scan of each feed that a goroutine reads, until DuckDB takes it.
	unread  []*pushed
	readers []batch.Reader
	threads []*thread
	// failures are the errors that callbacks gave DuckDB by number, since it may swallow one and go on.
	failures []error
}

// newRun starts the feeds that goroutines read, so that their sources work at the same time.
func newRun(ctx context.Context, program *lower.Program, place place, parallel bool) *run {
	r := &run{Program: program, place: place, parallel: parallel, unread: make([]*pushed, len(program.Feeds))}
	r.ctx, r.cancel = context.WithCancel(ctx)
	for i, feed := range program.Feeds {
		if feed.Share == nil {
			r.unread[i] = r.push(feed)
		}
	}
	return r
}

// stop ends the feeds, and waits until they have let go of their sources.
func (r *run) stop() {
	r.mu.Lock()
	r.cancel()
	threads := r.threads
	r.threads = nil
	r.mu.Unlock()
	for _, t := range threads {
		t.close()
	}
	for _, reader := range r.readers {
		reader.Close()
	}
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
	} else if strings.Contains(err.Error(), spillLimit) {
		return spill.From(r.ctx).Exceeded()
	}
	return translate(err)
}
