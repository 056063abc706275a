package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/cmd/gateway/app/internal/backup"
	"github.com/pgweir/pgweir/cmd/gateway/app/internal/monitor"
	"github.com/pgweir/pgweir/connectors/warehouse"
	"github.com/pgweir/pgweir/pgwire"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/function/builtin"
	"github.com/pgweir/pgweir/store"
)

const (
	// closeTimeout is how long the catalogs may take to close at shutdown.
	closeTimeout    = 5 * time.Second
	warehouseFolder = "warehouse"
)

// parts are those of a gateway that is ready to listen.
type parts struct {
	server   *pgwire.Server
	catalogs *catalog.Manager
	monitor  *monitor.Monitor
	backups  backup.Source
}

// assemble wires the layers together, calls use, and closes them.
func (p *program) assemble(ctx context.Context, o *options, c *config, use func(parts) error) (err error) {
	chosen, err := c.choose(p.available)
	if err != nil {
		return err
	}

	// The store locks the data folder, so it opens before anything else touches that.
	state, err := openStore(o.dataDir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, state.Close()) }()
	watching, err := p.observe(o)
	defer func() { err = errors.Join(err, watching.close()) }()
	if err != nil {
		return err
	}
	if err := state.UseKey(os.Getenv(secretKeyVariable), o.secretKeyFile); err != nil {
		return err
	}
	kinds, functions := connectorTypes(), builtin.Registry()
	system.Register(functions)
	hooks, err := p.install(chosen, o, c, kinds, functions)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, hooks.Close()) }()
	hooks.Listeners = append(hooks.Listeners, watching.listeners...)
	auth, err := p.loadAuth(o, state)
	if err != nil {
		return err
	}

	builtin, err := warehouse.Open(state, filepath.Join(o.dataDir, warehouseFolder))
	if err != nil {
		return err
	}
	catalogs, err := catalog.NewManager(catalog.ManagerConfig{
		Store: state, Log: p.log, Builtin: builtin, System: system.Find,
		Types:     append(kinds, hooks.CatalogTypes...),
		Providers: hooks.TableProviders, Extensions: hooks.CatalogExtensions,
	})
	if err != nil {
		return err
	}
	defer p.closeCatalogs(ctx, catalogs)
	if err := c.mount(catalogs); err != nil {
		return err
	}

	spillDir, err := filepath.Abs(filepath.Join(o.dataDir, "spill"))
	if err != nil {
		return err
	}
	described, err := system.New(system.Config{Store: state, Log: p.log, Access: hooks.Access})
	if err != nil {
		return err
	}
	defer described.Close()
	queries, err := planner.New(planner.Config{
		Functions: functions, Rules: hooks.Rules, Strategies: hooks.Strategies, System: described,
		MemoryLimit: o.memoryLimit, SpillDir: spillDir,
	})
	if err != nil {
		return err
	}
	defer queries.Close()
	server, err := pgwire.NewServer(pgwire.Config{
		Planner: queries, Catalogs: catalogs, Extensions: hooks, Auth: auth, Store: state, Log: p.log, SpoolDir: spillDir,
		Settings: c.settings, DrainTimeout: o.drainTimeout,
	})
	if err != nil {
		return c.locateSetting(err)
	}
	watching.WatchServer(server, catalogs)
	return use(parts{server, catalogs, watching.Monitor, backupSource(o.dataDir, state, hooks.Pauses)})
}

func openStore(dataDir string) (*store.Store, error) {
	if err := backup.RefuseUnfinished(dataDir); err != nil {
		return nil, err
	}
	return store.Open(dataDir)
}

func (p *program) closeCatalogs(ctx context.Context, catalogs *catalog.Manager) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	if err := catalogs.Close(ctx); err != nil {
		p.log.Warn("leaving catalogs open", "error", err)
	}
}
