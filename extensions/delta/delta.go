// Package delta adds Delta Lake to the gateway: the catalog type DELTA, tables USING delta or named by their paths,
// and Delta's own statements. docs/delta.md has the rules.
package delta

import (
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

const (
	// formatName is that of the extension and the catalog type, and what stands after USING and before a path.
	formatName     = "delta"
	retentionCheck = "delta.retention_check"
)

// Extension returns the extension "delta".
func Extension() extensions.Extension { return extensions.New(formatName, install) }

func install(h *extensions.Hooks) error {
	tables := delta.New(h.Folder())
	h.CatalogType(tables.Type())
	h.TableProvider(tables.Provider())
	h.CatalogExtension(tables.Extension())
	h.OnBackup(tables.PauseCommits)
	h.Parser(newParser, "vacuum", "describe detail", "describe history", "desc detail", "desc history",
		"generate", "convert to delta", "restore", "optimize")
	h.ResolutionRule("delta path", resolvePath)
	h.PostHocRule("delta vacuum", claimVacuum)
	h.CheckRule("delta", check)
	h.Strategy("delta", func(n plan.Node) extensions.Command {
		if s, ok := n.(*statement); ok {
			return s.execute
		}
		return nil
	})
	h.Setting(extensions.Setting{
		Name: retentionCheck, Type: types.Bool, Default: "on", Description: "Whether VACUUM refuses a retention below the Delta table's own.",
	})
	return nil
}
