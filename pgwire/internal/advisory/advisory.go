// Package advisory has the locks whose meaning is up to the applications that take them.
package advisory

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// maxLocks bounds the locks of one session. PostgreSQL, as it comes, has room for some ten thousand in all.
const maxLocks = 100_000

// Key names a lock. As in PostgreSQL, a pair of integers never names the same lock as one bigint.
type Key struct {
	Catalog string
	Number  int64
	Pair    bool
}

// Table holds the locks of all sessions. The zero value is ready.
type Table struct {
	mu    sync.Mutex
	locks map[Key]*lock
}

type lock struct {
	// holders counts how often each holder has taken the lock.
	holders map[holder]int
	queue   []*request
}

type holder struct {
	owner  *Owner
	shared bool
}

func (h holder) conflicts(other holder) bool {
	return h.owner != other.owner && (!h.shared || !other.shared)
}

type request struct {
	holder
	key     Key
	granted chan struct{}
}

// Request is a lock to take.
type Request struct {
	Key
	Shared bool
	// Transaction ties the lock to the transaction, where it would last until it is unlocked.
	Transaction bool
	// Wait says to wait for the lock, where the request would fail.
	Wait bool
}

type grant struct {
	key    Key
	shared bool
}

// Owner is one session. The table's mutex guards its fields.
type Owner struct {
	table   *Table
	session map[grant]int
	// transaction is in the order of taking, so that a savepoint is a length.
	transaction []grant
	waiting     []*request
}

// NewOwner returns an owner that holds nothing.
func (t *Table) NewOwner() *Owner { return &Owner{table: t, session: map[grant]int{}} }

// Lock takes a lock, first come first served, and reports whether it did.
func (o *Owner) Lock(ctx context.Context, want Request) (bool, error) {
	t := o.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(o.session)+len(o.transaction) >= maxLocks {
		return false, sqlerr.New(sqlerr.OutOfMemory, "a session can hold at most %d advisory locks", maxLocks)
	}
	r := o.enqueue(want)
	if waits := func() bool { return slices.Contains(o.waiting, r) }; waits() {
		var err error
		if want.Wait && t.waitsFor(o, o, map[*Owner]bool{}) {
			err = sqlerr.New(sqlerr.TRDeadlockDetected, "deadlock detected").WithHint("Take advisory locks in the same order in every session.")
		} else if want.Wait {
			t.mu.Unlock()
			select {
			case <-r.granted:
			case <-ctx.Done():
				err = context.Cause(ctx)
			}
			t.mu.Lock()
		}
		if waits() {
			t.dequeue(r)
			t.serve(r.key)
			return false, err
		}
	}
	if g := (grant{want.Key, want.Shared}); want.Transaction {
		o.transaction = append(o.transaction, g)
	} else {
		o.session[g]++
	}
	return true, nil
}

func (o *Owner) enqueue(want Request) *request {
	t := o.table
	if t.locks == nil {
		t.locks = map[Key]*lock{}
	}
	l := t.locks[want.Key]
	if l == nil {
		l = &lock{holders: map[holder]int{}}
		t.locks[want.Key] = l
	}
	r := &request{holder: holder{o, want.Shared}, key: want.Key, granted: make(chan struct{})}
	// It goes ahead of those that wait for its owner.
	place := slices.IndexFunc(l.queue, func(other *request) bool {
		return l.holders[holder{o, false}] > 0 || l.holders[holder{o, true}] > 0 && !other.shared
	})
	if place < 0 {
		place = len(l.queue)
	}
	l.queue, o.waiting = slices.Insert(l.queue, place, r), append(o.waiting, r)
	t.serve(want.Key)
	return r
}

func (t *Table) dequeue(r *request) {
	l, same := t.locks[r.key], func(other *request) bool { return other == r }
	l.queue, r.owner.waiting = slices.DeleteFunc(l.queue, same), slices.DeleteFunc(r.owner.waiting, same)
}

// serve grants the requests that nothing blocks, and forgets a lock that nobody wants.
func (t *Table) serve(key Key) {
	l := t.locks[key]
	for _, r := range slices.Clone(l.queue) {
		if len(l.blockers(r)) == 0 {
			t.dequeue(r)
			l.holders[r.holder]++
			close(r.granted)
		}
	}
	if len(l.holders)+len(l.queue) == 0 {
		delete(t.locks, key)
	}
}

func (l *lock) blockers(r *request) (owners []*Owner) {
	for h := range l.holders {
		if h.conflicts(r.holder) {
			owners = append(owners, h.owner)
		}
	}
	for _, earlier := range l.queue[:slices.Index(l.queue, r)] {
		if earlier.conflicts(r.holder) {
			owners = append(owners, earlier.owner)
		}
	}
	return owners
}

// waitsFor reports whether waiter waits for target, directly or through others.
func (t *Table) waitsFor(waiter, target *Owner, seen map[*Owner]bool) bool {
	if seen[waiter] {
		return false
	}
	seen[waiter] = true
	return slices.ContainsFunc(waiter.waiting, func(r *request) bool {
		return slices.ContainsFunc(t.locks[r.key].blockers(r), func(blocker *Owner) bool {
			return blocker == target || t.waitsFor(blocker, target, seen)
		})
	})
}

func (o *Owner) release(g grant, times int) {
	holders, h := o.table.locks[g.key].holders, holder{o, g.shared}
	if holders[h] -= times; holders[h] == 0 {
		delete(holders, h)
	}
	o.table.serve(g.key)
}

// Unlock undoes one taking of a lock of the session, and reports whether there was one.
func (o *Owner) Unlock(key Key, shared bool) bool {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	g := grant{key, shared}
	if o.session[g] == 0 {
		return false
	}
	if o.session[g]--; o.session[g] == 0 {
		delete(o.session, g)
	}
	o.release(g, 1)
	return true
}

// UnlockAll frees the locks of the session.
func (o *Owner) UnlockAll() {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	for g, times := range o.session {
		o.release(g, times)
	}
	clear(o.session)
}

// Mark returns how many locks the transaction has taken.
func (o *Owner) Mark() int {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	return len(o.transaction)
}

// ReleaseAfter frees the locks that the transaction has taken since a Mark.
func (o *Owner) ReleaseAfter(mark int) {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	for _, g := range o.transaction[mark:] {
		o.release(g, 1)
	}
	o.transaction = o.transaction[:mark]
}

// Waiting reports whether the owner waits for a lock.
func (o *Owner) Waiting() bool {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	return len(o.waiting) > 0
}

// Status is a lock that an owner holds, or waits for.
type Status struct {
	Key
	Shared, Granted bool
}

// Locks returns each lock of the owner once, however often it was taken.
func (o *Owner) Locks() (all []Status) {
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	seen := map[grant]bool{}
	for _, g := range slices.AppendSeq(slices.Clone(o.transaction), maps.Keys(o.session)) {
		if !seen[g] {
			all, seen[g] = append(all, Status{g.key, g.shared, true}), true
		}
	}
	for _, r := range o.waiting {
		all = append(all, Status{r.key, r.shared, false})
	}
	return all
}
