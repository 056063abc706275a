// Package mirror keeps a listing of each mounted catalog, so that the default catalog can show them all
// without depending on any.
package mirror

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// lifetime is the age at which a listing that is used is read again, in the background.
	lifetime = 2 * time.Second
	// briefWait is how long the statement that starts such a reading waits for it, if the last one took no longer.
	// The listing at hand may be of any age.
	briefWait = 100 * time.Millisecond
	// firstWait is how long a statement waits for a listing before the source has to show that it is alive.
	firstWait = 250 * time.Millisecond
	// detailWait is the same for details, of which no older version could be shown instead.
	detailWait  = time.Second
	readTimeout = 2 * time.Minute
)

// ErrDown says that a source has failed to answer, and is not being waited for.
var ErrDown = errors.New("the source does not answer")

// Listing is a catalog's namespaces, and its relations with their index names. It is shared, so never change it.
type Listing struct {
	Namespaces []catalog.NamespaceDescription
	Relations  []*catalog.Relation
	// Down says that it is empty because the source does not answer.
	Down bool
}

// Mirror is safe for concurrent use.
type Mirror struct {
	open  context.Context
	close context.CancelFunc

	mu      sync.Mutex
	entries map[string]*entry
}

// entry is one version of a catalog. Mirror.mu guards it.
type entry struct {
	version any
	listing Listing
	// read is when the last reading ended, and down says that the source has failed since its last success.
	read time.Time
	down bool
	// quick says that the last reading succeeded within briefWait.
	quick bool
	// done is closed when the reading that is under way ends. It is nil if there is none.
	done chan struct{}
}

// New returns an empty mirror.
func New() *Mirror {
	m := &Mirror{entries: map[string]*entry{}}
	m.open, m.close = context.WithCancel(context.Background())
	return m
}

// Close stops the readings, which hold their catalogs open.
func (m *Mirror) Close() { m.close() }

// Listings returns the listing of each catalog, and forgets all others. One that is down has none.
// A catalog that is new, or has been changed through the gateway, is waited for as long as it shows signs of life.
func (m *Mirror) Listings(ctx context.Context, manager *catalog.Manager, catalogs []*catalog.Catalog) []Listing {
	entries, waiting := make([]*entry, len(catalogs)), sync.WaitGroup{}
	m.mu.Lock()
	known := m.entries
	m.entries = map[string]*entry{}
	for i, c := range catalogs {
		e := known[c.Name()]
		if version := c.Version(); e == nil || e.version != version {
			e = &entry{version: version}
		}
		if entries[i], m.entries[c.Name()] = e, e; e.done == nil && time.Since(e.read) > lifetime {
			e.done = make(chan struct{})
			go m.refresh(manager, c.Name(), e)
			if done := e.done; e.quick && !e.down {
				waiting.Go(func() { endsWithin(ctx, done, briefWait) })
			}
		}
		if done := e.done; e.read.IsZero() && !e.down {
			waiting.Go(func() { m.await(ctx, c, e, done, firstWait) })
		}
	}
	m.mu.Unlock()
	waiting.Wait()
	m.mu.Lock()
	defer m.mu.Unlock()
	listings := make([]Listing, len(entries))
	for i, e := range entries {
		if listings[i] = e.listing; e.down {
			listings[i] = Listing{Down: true}
		}
	}
	return listings
}

func (m *Mirror) refresh(manager *catalog.Manager, name string, e *entry) {
	start := time.Now()
	listing, err := m.list(manager, name)
	m.mu.Lock()
	defer m.mu.Unlock()
	close(e.done)
	e.listing, e.read, e.down, e.done = listing, time.Now(), err != nil, nil
	e.quick = err == nil && e.read.Sub(start) < briefWait
}

func (m *Mirror) list(manager *catalog.Manager, name string) (listing Listing, err error) {
	defer sqlerr.Recover(&err, "listing the catalog "+name)
	ctx, cancel := context.WithTimeout(m.open, readTimeout)
	defer cancel()
	scope := manager.NewScope(catalog.Location{})
	defer scope.Release()
	c, err := scope.Catalog(name)
	if err != nil {
		return listing, err
	}
	if listing.Namespaces, err = c.DescribeNamespaces(ctx); err == nil {
		listing.Relations, err = c.DescribeRelations(ctx, catalog.Selection{Detail: catalog.WithIndexNames})
	}
	return listing, err
}

func endsWithin(ctx context.Context, done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
	case <-time.After(limit):
	}
	return false
}

// await waits for done while the source answers a ping within patience, and otherwise marks it as down.
func (m *Mirror) await(ctx context.Context, c *catalog.Catalog, e *entry, done <-chan struct{}, patience time.Duration) (finished bool) {
	for ctx.Err() == nil {
		if endsWithin(ctx, done, patience) {
			return true
		}
		if !answers(ctx, c, patience) && ctx.Err() == nil {
			m.mu.Lock()
			defer m.mu.Unlock()
			select {
			case <-done:
				return true
			default:
				e.down = true
				return false
			}
		}
	}
	return false
}

// answers does not wait for a plugin that is slow to give up.
func answers(ctx context.Context, c *catalog.Catalog, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	result := make(chan error, 1)
	go func() {
		var err error
		defer func() { result <- err }()
		defer sqlerr.Recover(&err, "reaching the catalog "+c.Name())
		_, err = c.DescribeNamespaces(ctx)
	}()
	select {
	case err := <-result:
		return err == nil
	case <-ctx.Done():
		return false
	}
}

// Describe reads from the source itself, unless that is down or stops answering.
func (m *Mirror) Describe(ctx context.Context, c *catalog.Catalog, selection catalog.Selection) ([]*catalog.Relation, error) {
	m.mu.Lock()
	e := m.entries[c.Name()]
	if e == nil {
		e = &entry{}
	}
	down := e.down
	m.mu.Unlock()
	if down {
		return nil, ErrDown
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var described []*catalog.Relation
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer sqlerr.Recover(&err, "describing the catalog "+c.Name())
		described, err = c.DescribeRelations(ctx, selection)
	}()
	if !m.await(ctx, c, e, done, detailWait) {
		return nil, ErrDown
	}
	return described, err
}
