package planner

import (
	"fmt"
	"time"

	"github.com/pgweir/pgweir/planner/internal/explain"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// command returns what runs a node that a strategy claims, or nil for a query.
func (p *Planner) command(n plan.Node) Command {
	_, command := p.strategy(n)
	return command
}

func (p *Planner) strategy(n plan.Node) (name string, _ Command) {
	for _, strategy := range p.config.Strategies {
		if command := strategy.Plan(n); command != nil {
			return strategy.Name, command
		}
	}
	return "", nil
}

// commandRows is the rows of an extension's command that stands where a query would.
// The command is no child, since the rules have already seen it as a statement of its own.
type commandRows struct {
	plan.Leaf
	statement plan.Node
	columns   []plan.Column
}

func (n *commandRows) Columns() []plan.Column             { return n.columns }
func (n *commandRows) WithChildren([]plan.Node) plan.Node { return n }

// IsPublic is true because the command has been checked by itself.
func (n *commandRows) IsPublic() bool { return true }

// runCommands puts its rows in the place of each command. A dry run leaves them empty.
func (x execution) runCommands(root plan.Node) (_ plan.Node, err error) {
	root = plan.Transform(root, func(n plan.Node) plan.Node {
		source, ok := n.(*commandRows)
		if !ok || err != nil {
			return n
		}
		var outcome Outcome
		if !x.dry {
			statement := x.statement.withArguments(source.statement, x.args)
			outcome, err = x.command(statement)(x.scope.Context, x.session, x)
		}
		values := &plan.Values{Cols: source.columns}
		for _, row := range outcome.Rows {
			exprs := make([]plan.Expr, len(source.columns))
			for i, c := range source.columns {
				exprs[i] = &plan.Const{Value: row[i], T: c.Type}
			}
			values.Rows = append(values.Rows, exprs)
		}
		return values
	})
	return root, err
}

// explainCommand names a command's strategy, and shows the queries that it holds. Only ANALYZE runs it.
func (x execution) explainCommand(n *plan.Explain) ([]string, error) {
	name, command := x.strategy(n.Input)
	if command == nil || n.Verify {
		return nil, sqlerr.Unsupported("EXPLAIN of this statement")
	}
	lines := []string{"Command: " + name}
	for _, child := range n.Input.Children() {
		if x.isQuery(child) {
			below, err := x.explainInput(child, "  ", n.Verbose)
			if err != nil {
				return nil, err
			}
			lines = append(lines, below...)
		}
	}
	if !n.Analyze {
		return lines, nil
	}
	x.trace = nil
	started := time.Now()
	outcome, err := command(x.scope.Context, x.session, x)
	return append(lines, fmt.Sprint("Rows: ", len(outcome.Rows)), "Execution Time: "+explain.Milliseconds(time.Since(started))), err
}
