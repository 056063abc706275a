package catalog

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// mount is one version of a catalog. A change makes a new one, and the old one closes when its last user is done.
type mount struct {
	definition Definition
	// users counts the scopes that hold the mount, and the manager while it lists it. Manager.mu guards it.
	users int
	// health is that of the last check, and checking says that another is under way. Manager.mu guards both.
	health   Health
	checking bool
	read     Meter

	loading sync.Mutex
	plugin  Plugin
	recent  atomic.Pointer[listing]
	// changes counts the commits and refreshes.
	changes atomic.Int64
}

// swap unlists one catalog and lists another in one step. Either may be absent.
func (m *Manager) swap(removed string, added *Definition) {
	m.mu.Lock()
	old := m.mounts[removed]
	delete(m.mounts, removed)
	if added != nil {
		m.open.Add(1)
		m.mounts[added.Name] = &mount{definition: *added, users: 1}
	}
	m.mu.Unlock()
	if old != nil {
		m.release(old)
	}
}

// acquire finds a catalog, and keeps it from closing until release.
func (m *Manager) acquire(name string) (*mount, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	mounted := m.mounts[name]
	if mounted == nil {
		names := slices.Sorted(maps.Keys(m.mounts))
		folded, ok := MatchName(name, names)
		if !ok {
			return nil, suggest(sqlerr.New(sqlerr.InvalidCatalogName, `catalog "%s" does not exist`, name), "catalog", name, names)
		}
		mounted = m.mounts[folded]
	}
	mounted.users++
	return mounted, nil
}

func (m *Manager) retain(mounted *mount) *mount {
	m.mu.Lock()
	defer m.mu.Unlock()
	mounted.users++
	return mounted
}

func (m *Manager) release(mounted *mount) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if mounted.users--; mounted.users > 0 {
		return
	}
	// Closing may wait on a dead source, which must not hold up the statement that happened to be last.
	go func() {
		defer m.open.Done()
		if err := mounted.close(); err != nil {
			m.log.Warn("catalog did not close cleanly", "catalog", mounted.definition.Name, "error", m.redact(mounted.definition, err))
		}
	}()
}

func (c *mount) close() (err error) {
	defer sqlerr.Recover(&err, "closing the plugin")
	if c.plugin == nil {
		return nil
	}
	return c.plugin.Close()
}

// pluginOf loads an acquired catalog on first use. A failure is tried again the next time.
func (m *Manager) pluginOf(mounted *mount) (plugin Plugin, err error) {
	mounted.loading.Lock()
	defer mounted.loading.Unlock()
	if mounted.plugin == nil {
		mounted.plugin, err = m.load(mounted.definition)
	}
	return mounted.plugin, err
}
