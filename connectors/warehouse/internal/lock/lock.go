// Package lock makes transactions wait for each other, first come first served, and finds deadlocks.
package lock

import (
	"context"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Mode is what a lock's holder means to do.
type Mode uint8

// The modes.
const (
	Use       Mode = 1 << iota // depend on the object, or add rows that no key constrains
	Refer                      // rely on its keys staying
	KeepKeys                   // add rows with keys, update other columns, or move rows between files
	Change                     // update keys and delete rows
	Exclusive                  // redefine or drop it
)

// conflicts returns the modes that another holder must not have.
func (m Mode) conflicts() Mode {
	switch m {
	case Use:
		return Exclusive
	case Refer:
		return Change | Exclusive
	case KeepKeys:
		return KeepKeys | Change | Exclusive
	case Change:
		return Refer | KeepKeys | Change | Exclusive
	default:
		return ^Mode(0)
	}
}

// Table holds the locks of all transactions. The zero value is ready.
type Table struct {
	mu    sync.Mutex
	locks map[string]*lock
}

type lock struct {
	holders map[*Owner]Mode
	queue   []*request
}

type request struct {
	owner   *Owner
	key     string
	mode    Mode
	granted chan struct{}
}

// Owner is one transaction. One goroutine uses it at a time.
type Owner struct {
	table   *Table
	held    []*request
	waiting *request
}

// NewOwner returns an owner that holds nothing.
func (t *Table) NewOwner() *Owner { return &Owner{table: t} }

// Count returns how many locks the owner has taken.
func (o *Owner) Count() int { return len(o.held) }

// Acquire waits for a lock. It reports whether the owner lacked it before.
func (o *Owner) Acquire(ctx context.Context, key string, mode Mode) (taken bool, err error) {
	t := o.table
	t.mu.Lock()
	defer t.mu.Unlock()
	r := o.ask(key, mode)
	if r == nil || o.waiting == nil {
		return r != nil, nil
	}
	if t.waitsFor(o, o, map[*Owner]bool{}) {
		t.withdraw(r)
		return false, sqlerr.New(sqlerr.TRDeadlockDetected, "deadlock detected").
			WithHint("Transactions that change the same tables should do so in the same order.")
	}
	t.mu.Unlock()
	select {
	case <-r.granted:
	case <-ctx.Done():
	}
	if t.mu.Lock(); o.waiting != nil {
		t.withdraw(r)
		return false, context.Cause(ctx)
	}
	return true, nil
}

// Try takes a lock if that needs no wait, and reports whether the owner has it.
func (o *Owner) Try(key string, mode Mode) bool {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	if r := o.ask(key, mode); o.waiting != nil {
		o.table.withdraw(r)
		return false
	}
	return true
}

// ask queues a request, and grants it if it can. It returns nil if the owner holds as much already.
func (o *Owner) ask(key string, mode Mode) *request {
	t := o.table
	l := t.locks[key]
	if l == nil {
		if l = (&lock{holders: map[*Owner]Mode{}}); t.locks == nil {
			t.locks = map[string]*lock{}
		}
		t.locks[key] = l
	}
	if l.holders[o]&(mode|Exclusive) != 0 {
		return nil
	}
	r := &request{owner: o, key: key, mode: mode, granted: make(chan struct{})}
	// As in PostgreSQL, it goes ahead of those that wait for its owner.
	place := slices.IndexFunc(l.queue, func(other *request) bool { return l.holders[o]&other.mode.conflicts() != 0 })
	if place < 0 {
		place = len(l.queue)
	}
	l.queue, o.waiting = slices.Insert(l.queue, place, r), r
	t.grant(key)
	return r
}

// ReleaseAfter frees all but the first count locks.
func (o *Owner) ReleaseAfter(count int) {
	if len(o.held) == count {
		return
	}
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	for _, r := range o.held[count:] {
		holders := o.table.locks[r.key].holders
		if holders[o] &^= r.mode; holders[o] == 0 {
			delete(holders, o)
		}
		o.table.grant(r.key)
	}
	o.held = o.held[:count]
}

func (t *Table) withdraw(r *request) {
	l := t.locks[r.key]
	l.queue, r.owner.waiting = slices.DeleteFunc(l.queue, func(other *request) bool { return other == r }), nil
	t.grant(r.key)
}

// grant serves the requests that nothing blocks, and forgets a lock that nobody wants.
func (t *Table) grant(key string) {
	l := t.locks[key]
	for _, r := range slices.Clone(l.queue) {
		if len(l.blockers(r)) == 0 {
			l.queue = slices.DeleteFunc(l.queue, func(other *request) bool { return other == r })
			l.holders[r.owner] |= r.mode
			r.owner.held, r.owner.waiting = append(r.owner.held, r), nil
			close(r.granted)
		}
	}
	if len(l.holders)+len(l.queue) == 0 {
		delete(t.locks, key)
	}
}

func (l *lock) blockers(r *request) (owners []*Owner) {
	for owner, modes := range l.holders {
		if owner != r.owner && modes&r.mode.conflicts() != 0 {
			owners = append(owners, owner)
		}
	}
	for _, earlier := range l.queue[:slices.Index(l.queue, r)] {
		if earlier.mode&r.mode.conflicts() != 0 {
			owners = append(owners, earlier.owner)
		}
	}
	return owners
}

// waitsFor reports whether waiter waits for target, directly or through others.
func (t *Table) waitsFor(waiter, target *Owner, seen map[*Owner]bool) bool {
	if waiter.waiting == nil || seen[waiter] {
		return false
	}
	seen[waiter] = true
	return slices.ContainsFunc(t.locks[waiter.waiting.key].blockers(waiter.waiting), func(blocker *Owner) bool {
		return blocker == target || t.waitsFor(blocker, target, seen)
	})
}
