package catalog

import (
	"sync"
	"sync/atomic"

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
	// tx is nil for a scope outside any session, which sees only what is committed.
	tx *Transaction

	mu     sync.Mutex
	pinned map[string]*mount
	// views has the current view of each catalog that needs one, and opened those before Renew too.
	views    map[*mount]View
	opened   []View
	meters   []*Meter
	released bool
}

// NewScope returns a scope outside any transaction, which cannot write.
func (m *Manager) NewScope(location Location) *Scope {
	return &Scope{manager: m, location: location}
}

// Release lets go of every catalog that the scope has used.
func (s *Scope) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, view := range s.opened {
		view.Close()
	}
	s.settleMeters()
	for _, mounted := range s.pinned {
		s.manager.release(mounted)
	}
	s.pinned, s.opened, s.released = nil, nil, true
}

// Renew makes later look-ups see the catalogs as they are now. The tables found so far stay readable.
func (s *Scope) Renew() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.views = nil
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
	c := &Catalog{manager: s.manager, mounted: mounted, definition: mounted.definition, plugin: plugin, lookup: plugin, recent: &mounted.recent}
	view, err := s.view(mounted, plugin)
	if view != nil {
		c.lookup, c.recent = view, new(atomic.Pointer[listing]) // what one transaction sees is not for others
	}
	if extended, ok := view.(extendedView); ok {
		c.lookup, c.extended = extended.View, extended.outer
	}
	return c, err
}

func (s *Scope) view(mounted *mount, plugin Plugin) (view View, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if view = s.views[mounted]; view != nil || s.tx == nil || s.released {
		return view, nil
	}
	if view, err = s.tx.view(mounted, plugin); view != nil {
		if s.views == nil {
			s.views = map[*mount]View{}
		}
		s.views[mounted], s.opened = view, append(s.opened, view)
	}
	return view, err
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

// Manager returns the manager of the scope's catalogs.
func (s *Scope) Manager() *Manager { return s.manager }
