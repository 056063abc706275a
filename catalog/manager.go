package catalog

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/store"
)

// ManagerConfig is what a Manager is built from.
type ManagerConfig struct {
	Store *store.Store
	// Builtin is the type of the catalog BuiltinName.
	Builtin Type
	// Types are what other catalogs can be. The last of a name wins.
	Types []Type
	// Extensions wrap the built-in catalog, the last outermost. Of Providers too the last of a name wins.
	Extensions []Extension
	Providers  []TableProvider
	// System returns a relation of a catalog's pg_catalog or information_schema, or nil. It may itself be nil.
	System func(name plan.TableName) plan.Table
	Log    *slog.Logger
}

// Manager keeps the mounted catalogs of all sessions. It is safe for concurrent use, and
// holds no lock while a source is contacted.
type Manager struct {
	store   *store.Store
	builtin Type
	types   map[string]Type
	system  func(plan.TableName) plan.Table
	log     *slog.Logger

	extensions []Extension
	providers  []TableProvider

	// changing orders the changes, so that lookups need not wait while one is written to disk.
	changing sync.Mutex
	// open counts the mounts that are not closed yet, retired ones too.
	open sync.WaitGroup

	// running ends at Close, and with it the checks of health.
	running context.Context
	stop    context.CancelFunc

	mu          sync.Mutex
	mounts      map[string]*mount
	defaultName string
}

// NewManager mounts the built-in catalog and those in the store. Each loads when it is first used.
func NewManager(config ManagerConfig) (*Manager, error) {
	stored, err := readRegistry(config.Store)
	if err != nil {
		return nil, err
	}
	m := &Manager{
		store: config.Store, builtin: config.Builtin, system: config.System, log: config.Log,
		types: map[string]Type{}, mounts: map[string]*mount{}, defaultName: BuiltinName,
		extensions: config.Extensions, providers: config.Providers,
	}
	m.running, m.stop = context.WithCancel(context.Background())
	for _, kind := range config.Types {
		m.types[kind.Name] = kind
	}
	for _, d := range append(stored, Definition{Name: BuiltinName, ID: BuiltinName, Type: config.Builtin.Name, Origin: Builtin}) {
		if m.swap("", &d); d.locked != nil {
			m.log.Warn("a catalog cannot be used", "error", d.locked)
		}
	}
	return m, nil
}

// Close unmounts every catalog, and waits until they are closed or ctx ends.
func (m *Manager) Close(ctx context.Context) error {
	m.stop()
	for _, name := range m.names() {
		m.swap(name, nil)
	}
	closed := make(chan struct{})
	go func() {
		m.open.Wait()
		close(closed)
	}()
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("some catalogs did not close: %w", ctx.Err())
	}
}

// Default returns the name of the catalog in which a session starts, unless it asks for another.
func (m *Manager) Default() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.defaultName
}

// SetDefault chooses the default catalog, which can then be neither dropped nor renamed.
func (m *Manager) SetDefault(name string) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	d, err := m.Describe(name)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.defaultName = d.Name
	return nil
}

// List returns every catalog in name order, with its secrets masked.
func (m *Manager) List() []Definition {
	m.mu.Lock()
	defer m.mu.Unlock()
	var list []Definition
	for _, mounted := range m.mounts {
		d, _ := m.masked(mounted.definition)
		list = append(list, d)
	}
	slices.SortFunc(list, func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// Describe returns one catalog with its secrets masked, or the error 3D000.
func (m *Manager) Describe(name string) (Definition, error) {
	d, err := m.definition(name)
	d, _ = m.masked(d)
	return d, err
}

func (m *Manager) names() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.mounts))
}

func (m *Manager) definition(name string) (Definition, error) {
	mounted, err := m.acquire(name)
	if err != nil {
		return Definition{}, err
	}
	defer m.release(mounted)
	return mounted.definition, nil
}
