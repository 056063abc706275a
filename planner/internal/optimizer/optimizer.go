// Package optimizer rewrites a bound plan into a cheaper one with the same answer, wherever its parts will run.
package optimizer

import (
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// Optimizer holds what the rules need for one statement.
type Optimizer struct {
	Scope     eval.Scope
	Functions *function.Registry
	// FoldedStable says that the plan now holds a value that another statement might compute otherwise.
	FoldedStable bool
}

// Rule is one named rewrite of a whole plan.
type Rule struct {
	Name  string
	Apply func(plan.Node) (plan.Node, error)
}

// Rules returns the built-in rules, each to run once and in this order.
func (o *Optimizer) Rules() []Rule {
	total := func(name string, apply func(plan.Node) plan.Node) Rule {
		return Rule{name, func(n plan.Node) (plan.Node, error) { return apply(n), nil }}
	}
	// Unused columns go before folding, since a constant that nothing reads must not raise its error.
	return []Rule{
		total("inline CTEs", inlineCTEs),
		total("prune columns", Prune),
		total("simplify nodes", simplifyNodes),
		{"fold constants", o.foldConstants},
		total("push predicates", o.pushPredicates),
		total("prune columns", Prune),
		total("simplify nodes", simplifyNodes),
		{"prune files", o.pruneFiles},
	}
}

// inlineCTEs drops a WITH query that nothing reads, and puts one that is read once in its reader's place,
// where filters can reach it. A volatile one stays: the reader may run many times.
func inlineCTEs(root plan.Node) plan.Node {
	return plan.Transform(root, func(n plan.Node) plan.Node {
		with, ok := n.(*plan.With)
		if !ok {
			return n
		}
		uses := 0
		inlined := plan.Transform(with.Body, func(n plan.Node) plan.Node {
			ref, ok := n.(*plan.CTERef)
			if !ok || ref.ID != with.ID {
				return n
			}
			uses++
			return Relabel(with.Def, ref.Cols)
		})
		if uses == 0 || uses == 1 && !IsVolatile(with.Def) {
			return inlined
		}
		return n
	})
}

// Relabel gives n's columns other identities, by position.
func Relabel(n plan.Node, columns []plan.Column) plan.Node {
	outputs := plan.PassThrough(n.Columns())
	for i := range outputs {
		outputs[i].Column = columns[i]
	}
	return &plan.Project{Input: n, Outputs: outputs}
}

// IsVolatile reports whether a plan calls a volatile function.
func IsVolatile(n plan.Node) bool {
	return plan.IsVolatile(&plan.Subquery{Kind: plan.ExistsSubquery, Plan: n})
}
