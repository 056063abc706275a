package catalog

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Location is where a session seeks names that are not fully qualified.
type Location struct {
	Catalog string
	// SearchPath lists namespaces of Catalog, which need not exist. "$user" stands for User.
	SearchPath []string
	User       string
}

// Scope is one statement's view of the catalogs. It sees one version of each, and keeps
// that open until Release. It is a Resolver, and safe for concurrent use.
type Scope struct {
	manager  *Manager
	location Location

	mu       sync.Mutex
	pinned   map[string]*mount
	released bool
}

// NewScope starts a statement at a location.
func (m *Manager) NewScope(location Location) *Scope {
	return &Scope{manager: m, location: location}
}

// Release lets go of every catalog that the scope has used.
func (s *Scope) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, mounted := range s.pinned {
		s.manager.release(mounted)
	}
	s.pinned, s.released = nil, true
}

// Catalog returns a catalog, loaded, or the error 3D000. It does not contact the source.
func (s *Scope) Catalog(name string) (*Catalog, error) {
	mounted, err := s.pin(name)
	if err != nil {
		return nil, err
	}
	plugin, err := s.manager.pluginOf(mounted)
	if err != nil {
		return nil, err
	}
	return &Catalog{manager: s.manager, definition: mounted.definition, plugin: plugin, recent: &mounted.recent}, nil
}

func (s *Scope) pin(name string) (*mount, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.released {
		return nil, sqlerr.New(sqlerr.InternalError, "catalog %q was asked for after its statement ended", name)
	}
	if mounted := s.pinned[name]; mounted != nil {
		return mounted, nil
	}
	mounted, err := s.manager.acquire(name)
	if err != nil {
		return nil, err
	}
	if earlier := s.pinned[mounted.definition.Name]; earlier != nil {
		s.manager.release(mounted)
		return earlier, nil
	}
	if s.pinned == nil {
		s.pinned = map[string]*mount{}
	}
	s.pinned[mounted.definition.Name] = mounted
	return mounted, nil
}

// Catalog is a mounted catalog, valid until its Scope is released. Its errors hold no secrets.
type Catalog struct {
	manager    *Manager
	definition Definition
	plugin     Plugin
	recent     *atomic.Pointer[listing]
}

// listing is a catalog's namespaces as they were at some time.
type listing struct {
	names []string
	read  time.Time
}

// listingLifetime is how long a listing spares each statement a round trip to learn that its schemas exist.
const listingLifetime = 2 * time.Second

// Name returns the catalog's exact name.
func (c *Catalog) Name() string { return c.definition.Name }

// DefaultNamespace returns the namespace in which a session starts.
func (c *Catalog) DefaultNamespace() string { return c.plugin.DefaultNamespace() }

// Namespaces lists the catalog's namespaces. The list is shared, so never change it.
func (c *Catalog) Namespaces(ctx context.Context) ([]string, error) {
	started := time.Now()
	names, err := c.plugin.Namespaces(ctx)
	if err != nil {
		return nil, c.manager.redact(c.definition, err)
	}
	c.recent.Store(&listing{names, started})
	return names, nil
}

func (c *Catalog) recentNamespaces(ctx context.Context) ([]string, error) {
	if last := c.recent.Load(); last != nil && time.Since(last.read) < listingLifetime {
		return last.names, nil
	}
	return c.Namespaces(ctx)
}

// Tables lists the namespace with this exact name. The list is shared, so never change it.
func (c *Catalog) Tables(ctx context.Context, namespace string) ([]string, error) {
	names, err := c.plugin.Tables(ctx, namespace)
	return names, c.manager.redact(c.definition, err)
}

// Ping tries the connection to the source, if the plugin can.
func (c *Catalog) Ping(ctx context.Context) error {
	if pinger, ok := c.plugin.(Pinger); ok {
		return c.manager.redact(c.definition, pinger.Ping(ctx))
	}
	return nil
}

// Refresh forgets the cached metadata, if there is any.
func (c *Catalog) Refresh() {
	c.recent.Store(nil)
	if refresher, ok := c.plugin.(Refresher); ok {
		refresher.Refresh()
	}
}

func (c *Catalog) table(ctx context.Context, namespace, name string) (plan.Table, error) {
	table, err := c.plugin.Table(ctx, namespace, name)
	return table, c.manager.redact(c.definition, err)
}
