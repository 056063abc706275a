package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/cmd/gateway/app/internal/backup"
	"github.com/pgweir/pgweir/cmd/gateway/app/internal/monitor"
	"github.com/pgweir/pgweir/connectors/files"
	"github.com/pgweir/pgweir/connectors/hive"
	"github.com/pgweir/pgweir/connectors/iceberg"
	"github.com/pgweir/pgweir/connectors/kafka"
	"github.com/pgweir/pgweir/connectors/mysql"
	"github.com/pgweir/pgweir/connectors/postgres"
	"github.com/pgweir/pgweir/connectors/sqlite"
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

func (p *program) serveCommand(ctx context.Context, args []string) error {
	o := defaultOptions()
	if err := parseFlags(p.serveFlags(o), args); err != nil {
		return err
	}
	p.log, p.logsFailure = o.log.open(p.stderr), o.log.json
	c, err := readConfig(o.configFile)
	if err != nil {
		return err
	}
	return p.serve(ctx, o, c, func(address *net.TCPAddr) error {
		fmt.Fprintf(p.stdout, "Connect with:\n  %s\n", psqlLine(o, address))
		return nil
	})
}

// serve runs a gateway until ctx ends. It calls ready once clients can connect, and stops if that fails.
func (p *program) serve(ctx context.Context, o *options, c *config, ready func(*net.TCPAddr) error) (err error) {
	// Little stays alive in Go, so the collector would run after every few megabytes of rows. Untouched, this takes no memory itself.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	address, err := listenAddress(o)
	if err != nil {
		return err
	}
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
	kinds, functions := []catalog.Type{postgres.Type(), mysql.Type(), sqlite.Type(), iceberg.Type(), hive.Type(), kafka.Type(), files.Type()}, builtin.Registry()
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
	stopControl := p.serveControl(backupSource(o.dataDir, state, hooks.Pauses))
	defer func() { err = errors.Join(err, stopControl()) }()
	return p.listen(ctx, server, address, watching.Monitor, ready)
}

func openStore(dataDir string) (*store.Store, error) {
	if err := backup.RefuseUnfinished(dataDir); err != nil {
		return nil, err
	}
	return store.Open(dataDir)
}

func listenAddress(o *options) (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", o.listen)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	if o.trust && !address.IP.IsLoopback() {
		return nil, fmt.Errorf("trust authentication is for loopback addresses only, and %s is not one", o.listen)
	}
	return address, nil
}

func (p *program) listen(ctx context.Context, server *pgwire.Server, address *net.TCPAddr, phases *monitor.Monitor, ready func(*net.TCPAddr) error) error {
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	p.log.Info("listening", "address", listener.Addr().String())
	phases.Enter(monitor.Ready)
	// The port closes only after /readyz has turned, so that no check passes for a gateway that refuses clients.
	serving, drain := context.WithCancel(context.WithoutCancel(ctx))
	defer drain()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(ctx, func() {
		phases.Enter(monitor.Draining)
		p.log.Info("draining")
		drain()
	})
	readied := make(chan error, 1)
	go func() {
		err := ready(listener.Addr().(*net.TCPAddr))
		if err != nil {
			stop()
		}
		readied <- err
	}()
	server.Serve(serving, listener)
	p.log.Info("stopped")
	return <-readied
}

func (p *program) closeCatalogs(ctx context.Context, catalogs *catalog.Manager) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	if err := catalogs.Close(ctx); err != nil {
		p.log.Warn("leaving catalogs open", "error", err)
	}
}

// psqlLine returns a command that logs in. It reads the password from its file, so that no log holds it.
func psqlLine(o *options, address *net.TCPAddr) string {
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	line := fmt.Sprintf("psql -h %s -p %d -U %s", host, address.Port, pgwire.Superuser)
	if o.trust {
		return line
	}
	file := passwordFile(o)
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	return fmt.Sprintf(`PGPASSWORD="$(cat '%s')" %s`, strings.ReplaceAll(file, "'", `'\''`), line)
}
