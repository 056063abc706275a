// Package xtable adds secondary indexes to Iceberg and Delta tables. An index says which data files hold a value, so that
// a look-up reads only those. docs/xtable.md has the rules and the format.
package xtable

import (
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/xtable/internal/index"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

const (
	// method names the extension, and its indexes after USING.
	method   = "xtable"
	useIndex = "xtable.use_index"
)

// Extension returns the extension "xtable".
func Extension() extensions.Extension { return extensions.New(method, install) }

func install(h *extensions.Hooks) error {
	h.Parser(newParser, "refresh index", "drop index")
	h.PostHocRule("xtable create index", claimCreate)
	h.OptimizerRule("xtable index", rule{new(index.Cache)}.apply)
	h.Strategy(method, func(n plan.Node) extensions.Command {
		if s, ok := n.(*statement); ok {
			return s.execute
		}
		return nil
	})
	h.Setting(extensions.Setting{Name: useIndex, Type: types.Bool, Default: "on", Description: "Whether queries skip files by xtable indexes."})
	return nil
}
