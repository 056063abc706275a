package app

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const about = `pgweir is one PostgreSQL address in front of many data sources.

Each flag of serve can also be a variable, such as ` + variablePrefix + `DATA_DIR for --data-dir. The flag wins.`

// variablePrefix starts the name of the variable that stands for a flag.
const variablePrefix = "PGWEIR_"

func (p *program) commands() *cobra.Command {
	root := &cobra.Command{
		Use: "gateway", Long: about, Version: release(), SilenceErrors: true, SilenceUsage: true,
		Example: `  gateway demo                    # sample catalogs, to try it out
  gateway serve                   # prints a psql line to paste
  source <(gateway completion bash)`,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return readVariables(command.Flags()) },
	}
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	root.AddCommand(p.serveCommand(), p.demoCommand(), p.checkCommand(), p.backupCommand(), p.restoreCommand(), p.versionCommand())
	return root
}

// action makes a command's RunE. An error that comes before it is one of usage.
func (p *program) action(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		p.started = true
		return run(command.Context(), args)
	}
}

// readVariables gives those of serve's flags that the command has, and was not given, their values from the environment.
func readVariables(flags *pflag.FlagSet) (err error) {
	defaultOptions().flags().VisitAll(func(known *pflag.Flag) {
		variable := variablePrefix + strings.ToUpper(strings.ReplaceAll(known.Name, "-", "_"))
		value, flag := os.Getenv(variable), flags.Lookup(known.Name)
		if value == "" || flag == nil || flag.Changed || err != nil {
			return
		}
		if err = flag.Value.Set(value); err != nil {
			err = fmt.Errorf("invalid value %q in %s: %w", value, variable, err)
		}
	})
	return err
}

func noArguments(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q", args[0])
	}
	return nil
}
