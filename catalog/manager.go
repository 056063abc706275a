package catalog

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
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

// Create checks and mounts a catalog; the error 42P04 says that its name is taken.
// One whose origin is FromSQL is stored, and so outlives the process.
func (m *Manager) Create(d Definition) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	d.ID, d.Options = d.Name, maps.Clone(d.Options)
	if d.Origin == FromSQL {
		d.ID = rand.Text()
	}
	return m.replace("", d)
}

// Alter sets some of a catalog's options. Running queries finish with the old ones.
func (m *Manager) Alter(name string, options Options) error {
	return m.change(name, func(d Definition) error {
		merged := Options{}
		maps.Copy(merged, d.Options)
		maps.Copy(merged, options)
		d.Options = merged
		return m.replace(d.Name, d)
	})
}

// Rename gives a catalog another name.
func (m *Manager) Rename(name, newName string) error {
	return m.change(name, func(d Definition) error {
		if err := m.refuseDefault(d.Name); err != nil {
			return err
		}
		if d.Name == newName {
			return alreadyExists(newName)
		}
		oldName := d.Name
		d.Name = newName
		return m.replace(oldName, d)
	})
}

// Drop unmounts a catalog. It closes when the queries that use it have finished.
func (m *Manager) Drop(name string) error {
	return m.change(name, func(d Definition) error {
		if err := m.refuseDefault(d.Name); err != nil {
			return err
		}
		if err := writeRegistry(m.store, d.Name, nil); err != nil {
			return err
		}
		m.swap(d.Name, nil)
		m.forget(d)
		return nil
	})
}

func (m *Manager) change(name string, apply func(Definition) error) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	d, err := m.definition(name)
	switch {
	case err != nil:
		return err
	case d.Origin == Builtin:
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `catalog "%s" is built in, and cannot be altered or dropped`, d.Name)
	case d.Origin != FromSQL:
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `catalog "%s" is static, and cannot be altered or dropped`, d.Name).
			WithHint("Change it in the configuration file, and restart the gateway.")
	}
	return apply(d)
}

func (m *Manager) refuseDefault(name string) error {
	if name == m.Default() {
		return sqlerr.New(sqlerr.ObjectInUse, `catalog "%s" is the default catalog`, name).
			WithHint("Change default_catalog in the configuration file first.")
	}
	return nil
}

// replace puts d in the place of the catalog oldName, if there is one.
func (m *Manager) replace(oldName string, d Definition) error {
	if d.Name != oldName && slices.Contains(m.names(), d.Name) {
		return alreadyExists(d.Name)
	}
	if err := m.Check(d); err != nil {
		return err
	}
	if d.Origin == FromSQL {
		if err := writeRegistry(m.store, oldName, &d); err != nil {
			return err
		}
	}
	m.swap(oldName, &d)
	return nil
}

func alreadyExists(name string) error {
	return sqlerr.New(sqlerr.DuplicateDatabase, `catalog "%s" already exists`, name)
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
