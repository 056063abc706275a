package opentable

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Writers orders one gateway's writes to each table. Those of other programs meet ours only at the commit.
// It keeps nothing of a table that nobody writes to. The zero value is ready.
type Writers struct {
	mu     sync.Mutex
	tables map[string]*turns
}

// turns is what the writers of one table share. A lock is a channel with room for one.
type turns struct {
	// changing is held to the end of a transaction that does more than append, so that such transactions wait
	// for each other as they would in PostgreSQL. committing spares commits from racing each other.
	changing, committing chan struct{}
	// writers has the ID of each, under Writers.mu.
	writers map[uuid.UUID]bool
}

// Writer is one transaction among the writers of a table.
type Writer struct {
	ID uuid.UUID

	all    *Writers
	url    string
	turns  *turns
	locked bool
}

// Join adds a writer to those of the table in a folder, until Leave. It does not wait.
func (all *Writers) Join(folder storage.Path) *Writer {
	w := &Writer{ID: uuid.New(), all: all, url: folder.String()}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.tables == nil {
		all.tables = map[string]*turns{}
	}
	if w.turns = all.tables[w.url]; w.turns == nil {
		w.turns = &turns{changing: make(chan struct{}, 1), committing: make(chan struct{}, 1), writers: map[uuid.UUID]bool{}}
		all.tables[w.url] = w.turns
	}
	w.turns.writers[w.ID] = true
	return w
}

// Active returns the IDs of the writers of the table in a folder.
func (all *Writers) Active(folder storage.Path) []uuid.UUID {
	all.mu.Lock()
	defer all.mu.Unlock()
	if t := all.tables[folder.String()]; t != nil {
		return slices.Collect(maps.Keys(t.writers))
	}
	return nil
}

// Lock keeps out the others that lock the table, until Leave. A timeout of 0 is no limit.
// The call that takes the lock returns catalog.ErrStale, since the holder before may have changed the table.
func (w *Writer) Lock(ctx context.Context, timeout time.Duration) error {
	if w.locked {
		return nil
	} else if err := acquire(ctx, w.turns.changing, timeout); err != nil {
		return err
	}
	w.locked = true
	return catalog.ErrStale
}

// Commit calls commit while no other writer of the table is in one.
func (w *Writer) Commit(ctx context.Context, commit func() error) error {
	if err := acquire(ctx, w.turns.committing, 0); err != nil {
		return err
	}
	defer func() { <-w.turns.committing }()
	return commit()
}

// Leave frees the lock. The last writer to leave a table takes its entry along.
func (w *Writer) Leave() {
	if w.locked {
		w.locked = false
		<-w.turns.changing
	}
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	if delete(w.turns.writers, w.ID); len(w.turns.writers) == 0 && w.all.tables[w.url] == w.turns {
		delete(w.all.tables, w.url)
	}
}

func acquire(ctx context.Context, lock chan struct{}, timeout time.Duration) error {
	var expired <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}
	select {
	case lock <- struct{}{}:
		return nil
	case <-expired:
		return sqlerr.New(sqlerr.LockNotAvailable, "canceling statement due to lock timeout")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
