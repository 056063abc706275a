// Package held keeps a transaction's changes until its commit, for a source that could not take them back.
package held

import (
	"context"
	"slices"
	"sync"
)

// Changes has what a commit would do, and what it would have done at each savepoint. Several goroutines may use it.
// A T is copied, so its lists must be changed only by With and Without.
type Changes[T any] struct {
	mu         sync.Mutex
	now        T
	savepoints []T
}

// Now returns what a commit would do.
func (c *Changes[T]) Now() T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Update changes what a commit would do.
func (c *Changes[T]) Update(change func(*T)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.now)
}

func (c *Changes[T]) Savepoint(_ context.Context, index int) error {
	c.Update(func(now *T) { c.savepoints = append(c.savepoints[:index], *now) })
	return nil
}

func (c *Changes[T]) RollbackTo(_ context.Context, index int) error {
	c.Update(func(now *T) { *now, c.savepoints = c.savepoints[index], c.savepoints[:index+1] })
	return nil
}

func (c *Changes[T]) Release(_ context.Context, index int) error {
	c.Update(func(*T) { c.savepoints = c.savepoints[:index] })
	return nil
}

// With returns a copy of a list with more items.
func With[T any](list []T, items ...T) []T { return append(slices.Clip(list), items...) }

// Without returns a copy of a list that lacks an item.
func Without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
