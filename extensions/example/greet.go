package example

import (
	"context"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// greet is GREET name [, …].
type greet struct {
	plan.Leaf
	names []string
}

func (n *greet) WithChildren([]plan.Node) plan.Node { return n }

// IsPublic opens the statement to every role. Without it, only superusers could run it.
func (n *greet) IsPublic() bool { return true }

func (n *greet) Columns() []plan.Column {
	return []plan.Column{{Name: "greeting", Type: types.Of(types.Text)}}
}

func parseGreet(next parser.Parser) parser.Parser {
	return func(s parser.Statement) (plan.Node, error) {
		c := parser.NewCursor(s)
		if !c.Accept("greet") {
			return next(s)
		}
		node := &greet{names: []string{c.Value()}}
		for c.Accept(",") {
			node.names = append(node.names, c.Value())
		}
		return node, c.End()
	}
}

type greeter struct{ greeting string }

func (g greeter) greet(name string) string { return g.greeting + ", " + name + "!" }

func (g greeter) strategy(n plan.Node) extensions.Command {
	statement, ok := n.(*greet)
	if !ok {
		return nil
	}
	return func(context.Context, extensions.Session, plan.Runner) (extensions.Outcome, error) {
		outcome := extensions.Outcome{Tag: "GREET"}
		for _, name := range statement.names {
			outcome.Rows = append(outcome.Rows, []types.Datum{g.greet(name)})
		}
		return outcome, nil
	}
}
