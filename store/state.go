package store

import (
	"bytes"
	"errors"
	"iter"
	"sync"
	"sync/atomic"

	iradix "github.com/hashicorp/go-immutable-radix/v2"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// stateBucket has the entries of a Tx, each under its namespace and a NUL.
const stateBucket = "state"

type tree = *iradix.Tree[[]byte]

// state is all that transactions have committed. It is small, and kept in memory.
type state struct {
	committing sync.Mutex
	committed  atomic.Pointer[iradix.Tree[[]byte]]
}

func (s *Store) loadState() error {
	loaded := iradix.New[[]byte]().Txn()
	err := s.Each(stateBucket, func(key string, value []byte) error {
		loaded.Insert([]byte(key), append([]byte{}, value...))
		return nil
	})
	s.state.committed.Store(loaded.Commit())
	return err
}

// Entries is a namespace's keys and values at one moment. The values are shared, so never change one.
type Entries struct {
	prefix string
	tree   tree
}

func entriesOf(namespace string, t tree) Entries { return Entries{namespace + "\x00", t} }

// Get returns a key's value, or nil.
func (e Entries) Get(key string) []byte {
	value, _ := e.tree.Get([]byte(e.prefix + key))
	return value
}

// Under yields the entries whose keys start with a prefix, in key order.
func (e Entries) Under(prefix string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		e.tree.Root().WalkPrefix([]byte(e.prefix+prefix), func(key, value []byte) bool {
			return !yield(string(key[len(e.prefix):]), value)
		})
	}
}

// Draft is a namespace that an Edit changes. It may be changed while Under runs.
type Draft struct {
	Entries
	changed []string
}

// Put sets a key's value.
func (d *Draft) Put(key string, value []byte) {
	d.changed = append(d.changed, d.prefix+key)
	d.tree, _, _ = d.tree.Insert([]byte(d.prefix+key), append([]byte{}, value...))
}

// Delete removes a key, if it is there.
func (d *Draft) Delete(key string) {
	d.changed = append(d.changed, d.prefix+key)
	d.tree, _, _ = d.tree.Delete([]byte(d.prefix + key))
}

// Edit changes a namespace. It runs again whenever another transaction has committed before its own, so it must be
// quick, and touch nothing but the draft. An error from such a later run fails the commit.
type Edit func(d *Draft) error

type edit struct {
	namespace string
	apply     Edit
}

// outcome is what some edits make of a base.
type outcome struct {
	base, tree tree
	changed    []string
}

func (o outcome) after(edits ...edit) (_ outcome, err error) {
	defer sqlerr.Recover(&err, "editing an extension's state")
	for _, e := range edits {
		d := Draft{Entries: entriesOf(e.namespace, o.tree), changed: o.changed}
		if err := e.apply(&d); err != nil {
			return o, err
		}
		o.tree, o.changed = d.tree, d.changed
	}
	return o, nil
}

func (o outcome) write(b Bucket) (err error) {
	for _, key := range o.changed {
		if value, kept := o.tree.Get([]byte(key)); !kept {
			err = errors.Join(err, b.Delete(key))
		} else if stored := b.Get(key); stored == nil || !bytes.Equal(stored, value) {
			err = errors.Join(err, b.Put(key, value))
		}
	}
	return err
}

// Tx is a session's uncommitted edits. It sees them on top of whatever is committed by now, and never waits for
// another transaction. It is safe for concurrent use, and may be used again after End.
type Tx struct {
	store *Store

	mu    sync.Mutex
	edits []edit
	// outcomes has one for each edit. Only the last is kept up to date.
	outcomes []outcome
	// stored says that the last outcome is on disk, and that the transaction holds state.committing.
	stored bool
}

// Begin starts a transaction.
func (s *Store) Begin() *Tx { return &Tx{store: s} }

// current returns the edits' outcome on the newest state or, with an error, the last that they had.
func (t *Tx) current() (outcome, error) {
	base := t.store.state.committed.Load()
	fresh := outcome{base: base, tree: base}
	if len(t.edits) == 0 {
		return fresh, nil
	}
	last := &t.outcomes[len(t.edits)-1]
	if last.base == base {
		return *last, nil
	}
	fresh, err := fresh.after(t.edits...)
	if err == nil {
		*last = fresh
	}
	return *last, err
}

// Read returns a namespace as the transaction sees it now.
func (t *Tx) Read(namespace string) Entries {
	t.mu.Lock()
	defer t.mu.Unlock()
	o, _ := t.current() // the commit reports that
	return entriesOf(namespace, o.tree)
}

// Edit changes a namespace. An edit that fails has changed nothing.
func (t *Tx) Edit(namespace string, apply Edit) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	o, err := t.current()
	if err == nil {
		o, err = o.after(edit{namespace, apply})
	}
	if err == nil {
		t.edits, t.outcomes = append(t.edits, edit{namespace, apply}), append(t.outcomes, o)
	}
	return err
}

// Mark returns a point to roll back to.
func (t *Tx) Mark() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.edits)
}

// RollbackTo undoes the edits since a Mark.
func (t *Tx) RollbackTo(mark int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.edits, t.outcomes = t.edits[:mark], t.outcomes[:mark]
}

// Check returns the error of an edit that others' commits have made impossible.
func (t *Tx) Check() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, err := t.current()
	return err
}

// Update is the Store's, and stores the edits in the same commit. End must follow at once, and shows them to others.
func (t *Tx) Update(bucket string, change func(Bucket) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.write(map[string]func(Bucket) error{bucket: change})
}

func (t *Tx) write(changes map[string]func(Bucket) error) error {
	if len(t.edits) == 0 || t.stored {
		return t.store.update(changes)
	}
	t.store.state.committing.Lock()
	defer func() {
		if !t.stored {
			t.store.state.committing.Unlock()
		}
	}()
	o, err := t.current()
	if err == nil {
		changes[stateBucket] = o.write
		err = t.store.update(changes)
	}
	t.stored = err == nil
	return err
}

// End commits or rolls back. What Update has stored is committed either way.
func (t *Tx) End(commit bool) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if commit && !t.stored && len(t.edits) > 0 {
		err = t.write(map[string]func(Bucket) error{})
	}
	if t.stored {
		t.store.state.committed.Store(t.outcomes[len(t.edits)-1].tree)
		t.store.state.committing.Unlock()
	}
	t.edits, t.outcomes, t.stored = nil, nil, false
	return err
}
