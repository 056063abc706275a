// Package example is a small extension to copy from: a statement, a function, a check rule and a catalog type.
// It is not in the standard build. docs/extensions.md shows how to make one that has it.
package example

import (
	"context"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Extension returns the extension "example". Its option "greeting" is the word that GREET and greet(text) use.
func Extension() extensions.Extension { return extensions.New("example", install) }

func install(h *extensions.Hooks) error {
	g := greeter{greeting: h.Option("greeting", "Hello")}
	if g.greeting == "" {
		return h.InvalidOption("greeting", "it must not be empty")
	}
	h.Parser(parseGreet, "greet")
	h.Strategy("greet", g.strategy)
	h.Function(&function.Function{
		Name: "greet", Args: []types.OID{types.Text}, Result: types.Text, Strict: true, Volatility: function.Stable,
		Eval: func(_ *function.Call, args []types.Datum) (types.Datum, error) { return g.greet(args[0].(string)), nil },
	})
	h.CheckRule("delete needs where", requireWhere)
	h.CatalogType(inlineType())
	return nil
}

// requireWhere refuses a DELETE of every row. It walks the plan, since RETURNING puts other nodes on top.
func requireWhere(_ context.Context, _ extensions.Session, root plan.Node) (err error) {
	plan.Walk(root, func(n plan.Node) {
		change, ok := n.(*plan.Modify)
		if !ok || change.Verb != plan.Delete {
			return
		}
		if always, ok := change.Cond.(*plan.Const); ok && always.Value == true {
			err = sqlerr.New(sqlerr.InsufficientPrivilege, "DELETE needs a WHERE clause").WithHint("Use TRUNCATE to remove every row.")
		}
	})
	return err
}
