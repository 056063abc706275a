// Package warehouse is the gateway's own catalog. It keeps its objects and small writes in the store,
// and other rows in Parquet files. docs/storage.md has the format and the rules.
package warehouse

import (
	"context"
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/store"
)

// The schema public and the first object have the oids that they have in PostgreSQL.
const (
	publicSchema = "public"
	publicOID    = 2200
	firstOID     = 16384
)

type warehouse struct {
	store  *store.Store
	folder *folder
	locks  lock.Table
	// seeds hash the keys of unique indexes.
	seeds [2]maphash.Seed

	// committing orders the commits.
	committing sync.Mutex
	committed  atomic.Pointer[state]
	lastOID    atomic.Uint32
	lastOrder  atomic.Uint64
	// sessions holds a *session for each catalog.SessionID.
	sessions sync.Map
}

// session is what the warehouse keeps for one client.
type session struct {
	// temporarySchema is an oid, or 0 until the first temporary object.
	temporarySchema atomic.Uint32

	mu sync.Mutex
	// current has what each sequence last gave the session, and last is the one that did so last.
	current map[uint32]int64
	last    uint32
}

// Open reads the warehouse of a store, whose data files are in dir, and returns the type of the built-in catalog.
func Open(state *store.Store, dir string) (catalog.Type, error) {
	w := &warehouse{store: state, folder: &folder{dir: dir, readers: map[uint64]int{}}}
	w.seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
	files, err := w.load()
	if err == nil {
		err = w.folder.sweep(files)
	}
	return catalog.Type{Name: "warehouse", New: func() catalog.Plugin { return w }}, err
}

func (w *warehouse) Initialize(string, catalog.Options) error { return nil }

func (w *warehouse) DefaultNamespace() string { return publicSchema }

// outside returns the view of a caller without a transaction, which may list and describe.
func (w *warehouse) outside() *view {
	return &view{tx: w.begin(&session{}), draft: newDraft(*w.committed.Load())}
}

func (w *warehouse) Namespaces(ctx context.Context) ([]string, error) {
	return w.outside().Namespaces(ctx)
}

func (w *warehouse) Tables(ctx context.Context, namespace string) ([]string, error) {
	return w.outside().Tables(ctx, namespace)
}

func (w *warehouse) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	return w.outside().Table(ctx, namespace, name)
}

func (w *warehouse) Begin(id catalog.SessionID) catalog.Tx {
	s, found := w.sessions.Load(id)
	if !found {
		s, _ = w.sessions.LoadOrStore(id, &session{current: map[uint32]int64{}})
	}
	return w.begin(s.(*session))
}

func (w *warehouse) EndSession(id catalog.SessionID) {
	if s, found := w.sessions.LoadAndDelete(id); found {
		t := w.begin(s.(*session))
		t.Discard(true, false)
		_ = t.End(context.Background(), true) // it writes nothing to disk, and so cannot fail
	}
}

// Close saves where each sequence stands, so that a clean restart skips no numbers.
func (w *warehouse) Close() error {
	w.committing.Lock()
	defer w.committing.Unlock()
	e := entries{}
	for _, o := range list[*object](*w.committed.Load(), objectPrefix) {
		if o.Sequence != nil && !o.temporary {
			o.Sequence.counter.saveExactly(e, o.OID)
		}
	}
	return w.save(e, w.store)
}
