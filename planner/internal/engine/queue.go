package engine

import (
	"context"
	"sync"
	"time"
)

// queue has room for the queries that may run at once.
type queue chan struct{}

// patience is how long a query keeps its place while it waits for a source, a client or a function.
// Otherwise a few stalled ones would hold up queries that have nothing to do with them.
const patience = 250 * time.Millisecond

// place is a query's place in the queue. Once given up, it is not taken again.
type place struct {
	leave func()
	idle  *time.Timer
}

// enter waits for a place, in which the query starts out waiting. A nested query runs in its parent's.
func (q queue) enter(ctx context.Context, nested bool) (place, error) {
	leave := func() {}
	if !nested {
		select {
		case q <- struct{}{}:
			leave = sync.OnceFunc(func() { <-q })
		case <-ctx.Done():
			return place{}, context.Cause(ctx)
		}
	}
	return place{leave: leave, idle: time.AfterFunc(patience, leave)}, nil
}

func (p place) work() { p.idle.Stop() }

func (p place) wait() { p.idle.Reset(patience) }
