// Package app is the gateway program: its commands, flags, configuration and wiring.
// A custom build is a main that calls Main with its own list of extensions.
package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/pgweir/pgweir/extensions"
)

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// program is one run of the gateway.
type program struct {
	available      []extensions.Extension
	stdout, stderr io.Writer
	log            *slog.Logger
	// started says that the command line was understood.
	started bool
	// logsFailure says that the log is for machines, and so has to take the error that ends the program.
	logsFailure bool
}

// Main runs the command line with these extensions compiled in, and exits.
// SIGINT or SIGTERM stops it in good order, and a second one at once.
func Main(available ...extensions.Extension) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	p := &program{available: available, stdout: os.Stdout, stderr: os.Stderr, log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	switch command, err := p.commands().ExecuteContextC(ctx); {
	case err == nil:
		os.Exit(0)
	case !p.started:
		fmt.Fprintf(p.stderr, "gateway: %v\nSee \"%s --help\".\n", err, command.CommandPath())
		os.Exit(exitUsage)
	case p.logsFailure:
		p.log.Error("the gateway failed", "error", err)
	default:
		fmt.Fprintln(p.stderr, "gateway:", err)
	}
	os.Exit(exitFailure)
}
