package app

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// release returns the version of this module, which in a custom build is a dependency.
func release() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if strings.HasPrefix(reflect.TypeFor[program]().PkgPath(), module.Path+"/") && module.Replace == nil {
				return module.Version
			}
		}
	}
	return "(devel)"
}

func (p *program) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the release, and the extensions that are compiled in", Args: noArguments,
		RunE: p.action(func(context.Context, []string) error {
			var names []string
			for _, extension := range p.available {
				names = append(names, extension.Name())
			}
			_, err := fmt.Fprintf(p.stdout, "pgweir %s, built by %s for %s/%s\nextensions: %s\n",
				release(), runtime.Version(), runtime.GOOS, runtime.GOARCH, strings.Join(names, ", "))
			return err
		}),
	}
}
