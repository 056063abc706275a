// Package engine runs what no source runs, on embedded DuckDB. Each query has an instance to itself,
// which keeps no data afterwards and sees only SQL that the writer made from a lowered plan.
package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/store/spill"
)

// spillLimit is DuckDB's name for temp_file_limit.
const spillLimit = "max_temp_directory_size"

// Engine is the pool of instances, and the queue for it.
type Engine struct {
	memory   int64
	spillDir string
	places   queue

	mu      sync.Mutex
	idle    []*instance
	started int
	// promised is the memory that running queries were given.
	promised int64
}

// New returns an engine that keeps to a memory budget in bytes, and removes what an earlier one left in spillDir.
func New(memory int64, spillDir string) (*Engine, error) {
	const minPlaces = 4
	if err := os.RemoveAll(spillDir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(spillDir, 0o700); err != nil {
		return nil, err
	}
	return &Engine{memory: memory, spillDir: spillDir, places: make(queue, max(minPlaces, runtime.GOMAXPROCS(0)))}, nil
}

// Close frees the idle instances. Every query must have ended.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, idle := range e.idle {
		idle.db.Close()
	}
	e.idle = nil
}

// Begin waits for a place, and gives a query its instance. A nested query does not wait, since its parent holds a place.
func (e *Engine) Begin(scope eval.Scope, nested bool) (*Query, error) {
	place, err := e.places.enter(scope.Context, nested)
	if err != nil {
		return nil, err
	}
	q := &Query{engine: e, scope: scope, place: place}
	if err := e.equip(q); err != nil {
		q.Close()
		return nil, err
	}
	return q, nil
}

// equip fixes a query's budget: half the memory if it is alone, and else a third of what is free.
func (e *Engine) equip(q *Query) (err error) {
	const minBudget = 64 << 20
	e.mu.Lock()
	q.alone, q.budget = e.promised == 0, e.memory/2
	if !q.alone {
		q.budget = (e.memory - e.promised) / 3
	}
	q.budget = max(q.budget, minBudget)
	e.promised += q.budget
	if last := len(e.idle) - 1; last >= 0 {
		q.instance, e.idle = e.idle[last], e.idle[:last]
	} else {
		e.started++
	}
	spillDir := filepath.Join(e.spillDir, fmt.Sprint(e.started))
	e.mu.Unlock()
	if q.instance == nil {
		if q.instance, err = openInstance(spillDir); err != nil {
			return err
		}
	}
	disk := spill.From(q.scope.Context).Limit()
	if disk < 0 {
		disk = 1 << 60
	}
	return errors.Join(q.set("memory_limit", fmt.Sprint(q.budget, "B")), q.set(spillLimit, fmt.Sprint(disk, "B")))
}

// release takes back a query's budget, and its instance if that is fit for another.
func (e *Engine) release(q *Query, reusable bool) {
	e.mu.Lock()
	e.promised -= q.budget
	if reusable = reusable && len(e.idle) < cap(e.places); reusable {
		e.idle = append(e.idle, q.instance)
	}
	e.mu.Unlock()
	if !reusable && q.instance != nil {
		q.db.Close()
	}
}
