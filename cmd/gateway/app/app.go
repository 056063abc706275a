// Package app is the gateway program: its commands, flags, configuration and wiring.
// A custom build is a main that calls Main with its own list of extensions.
package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/pgweir/pgweir/extensions"
)

const usage = `Usage:
  gateway serve [flags]           serve PostgreSQL clients
  gateway backup [flags] FILE     copy the state of a gateway, running or not, to a new file
  gateway restore [flags] FILE    unpack such a copy into an empty data folder
  gateway demo [flags]            serve sample catalogs, and show a join across them and an indexed look-up

"gateway COMMAND --help" lists a command's flags.
`

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// errUsage says that the command line was wrong, and that the user has been told how.
var errUsage = errors.New("wrong usage")

// program is one run of the gateway.
type program struct {
	available      []extensions.Extension
	stdout, stderr io.Writer
	log            *slog.Logger
	// logsFailure says that the log is for machines, and so has to take the error that ends the program.
	logsFailure bool
}

// Main runs the command line with these extensions compiled in, and exits.
// SIGINT or SIGTERM stops it in good order, and a second one at once.
func Main(available ...extensions.Extension) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	p := &program{available: available, stdout: os.Stdout, stderr: os.Stderr, log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	switch err := p.run(ctx, os.Args[1:]); {
	case err == nil, errors.Is(err, flag.ErrHelp):
		os.Exit(0)
	case errors.Is(err, errUsage):
		os.Exit(exitUsage)
	case p.logsFailure:
		p.log.Error("the gateway failed", "error", err)
		os.Exit(exitFailure)
	default:
		fmt.Fprintln(p.stderr, "gateway:", err)
		os.Exit(exitFailure)
	}
}

func (p *program) run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		fmt.Fprint(p.stderr, usage)
		return errUsage
	}
	switch args[0] {
	case "serve":
		return p.serveCommand(ctx, args[1:])
	case "backup":
		return p.backupCommand(ctx, args[1:])
	case "restore":
		return p.restoreCommand(ctx, args[1:])
	case "demo":
		return p.demoCommand(ctx, args[1:])
	case "help", "-h", "-help", "--help":
		fmt.Fprint(p.stdout, usage)
		return nil
	}
	fmt.Fprintf(p.stderr, "gateway: unknown command %q\n\n%s", args[0], usage)
	return errUsage
}
