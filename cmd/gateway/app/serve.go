package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pgweir/pgweir/cmd/gateway/app/internal/monitor"
	"github.com/pgweir/pgweir/pgwire"
)

func (p *program) serveCommand() *cobra.Command {
	o := defaultOptions()
	command := &cobra.Command{
		Use: "serve", Short: "Serve PostgreSQL clients", Args: noArguments,
		Example: `  gateway serve --auth trust      # on this machine only, without passwords
  gateway serve --listen :5433 --data-dir /var/lib/pgweir --tls-cert cert.pem --tls-key key.pem
  PGWEIR_MEMORY_LIMIT=16GB gateway serve`,
		RunE: p.action(func(ctx context.Context, _ []string) error {
			p.log, p.logsFailure = o.log.open(p.stderr), o.log.json
			c, err := readConfig(o.configFile)
			if err != nil {
				return err
			}
			return p.serve(ctx, o, c, func(address *net.TCPAddr) error {
				fmt.Fprintf(p.stdout, "Connect with:\n  %s\n", psqlLine(o, address))
				return nil
			})
		}),
	}
	o.addTo(command)
	return command
}

// serve runs a gateway until ctx ends. It calls ready once clients can connect, and stops if that fails.
func (p *program) serve(ctx context.Context, o *options, c *config, ready func(*net.TCPAddr) error) error {
	// Little stays alive in Go, so the collector would run after every few megabytes of rows. Untouched, this takes no memory itself.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	address, err := listenAddress(o)
	if err != nil {
		return err
	}
	return p.assemble(ctx, o, c, func(g parts) error {
		stopControl := p.serveControl(g.backups)
		return errors.Join(p.listen(ctx, g.server, address, g.monitor, ready), stopControl())
	})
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
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%w; end the program that has it, or choose another with --listen", err)
	} else if err != nil {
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
