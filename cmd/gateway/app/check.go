package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/cmd/gateway/app/internal/control"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

func (p *program) checkCommand() *cobra.Command {
	o := defaultOptions()
	command := &cobra.Command{
		Use: "check", Short: "Validate the configuration, and try every catalog", Args: noArguments,
		Long: "Validate the flags and the configuration as serve would, and try every catalog, also those that SQL made.\n" +
			"It changes nothing, and may run beside the gateway. The exit code is 1 if anything is wrong.",
		Example: "  gateway check --config new.toml --data-dir /var/lib/pgweir",
		RunE:    p.action(func(ctx context.Context, _ []string) error { return p.check(ctx, *o) }),
	}
	o.addTo(command)
	return command
}

// check assembles a gateway on a copy of the store, and so needs neither the data folder's lock nor a port.
func (p *program) check(ctx context.Context, o options) error {
	c, err := readConfig(o.configFile)
	if err != nil {
		return err
	}
	if _, err := listenAddress(&o); err != nil {
		return err
	} else if err := checkObservers(o); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "pgweir-check")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := copyStore(ctx, o.dataDir, filepath.Join(scratch, store.FileName)); errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(p.stderr, "%s is not a data folder yet, so there are no catalogs that SQL made.\n", o.dataDir)
	} else if err != nil {
		return fmt.Errorf("cannot read the data folder: %w", err)
	}
	key := filepath.Join(o.dataDir, store.KeyFileName)
	if _, err := os.Stat(key); err == nil && o.secretKeyFile == "" {
		o.secretKeyFile = key
	}
	o.dataDir, o.http, o.auditLog = scratch, "", ""
	p.log = logOptions{level: slog.LevelError}.open(p.stderr)
	return p.assemble(ctx, &o, c, func(g parts) error { return p.report(ctx, g.catalogs) })
}

// checkObservers finds what would stop the start in --http and --audit-log, without opening either.
func checkObservers(o options) error {
	if _, err := net.ResolveTCPAddr("tcp", o.http); err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	// The start makes the data folder before it opens the log.
	if folder := filepath.Dir(o.auditLog); o.auditLog != "" && folder != filepath.Clean(o.dataDir) {
		if _, err := os.Stat(folder); err != nil {
			return fmt.Errorf("--audit-log: %w", err)
		}
	}
	return nil
}

// copyStore copies the store of a data folder.
func copyStore(ctx context.Context, dataDir, to string) error {
	from, err := control.Get(ctx, dataDir, storePath)
	if errors.Is(err, control.ErrNotRunning) {
		from, err = os.Open(filepath.Join(dataDir, store.FileName))
	}
	if err != nil {
		return err
	}
	defer from.Close()
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, from)
	return errors.Join(err, file.Close())
}

// report prints a line for each catalog, and fails if one is down.
func (p *program) report(ctx context.Context, catalogs *catalog.Manager) error {
	statuses := catalogs.Statuses(ctx)
	for slices.ContainsFunc(statuses, func(s catalog.Status) bool { return s.Checked.IsZero() }) {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
		statuses = catalogs.Statuses(ctx)
	}
	table, down := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0), 0
	for _, s := range statuses {
		outcome := "ok"
		if s.Err != nil {
			outcome, down = "failed: "+sqlerr.From(s.Err).Message, down+1
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", s.Name, s.Type, outcome)
	}
	if err := table.Flush(); err != nil || down == 0 {
		return err
	}
	return fmt.Errorf("%d of %d catalogs failed", down, len(statuses))
}
