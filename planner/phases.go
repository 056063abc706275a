package planner

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/analyzer"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// analysis takes one statement through the analyzer's phases.
type analysis struct {
	*Planner
	binder     *analyzer.Binder
	trace      *ruleTrace
	resolution []Rule
}

func newAnalysis(p *Planner, binder *analyzer.Binder, trace *ruleTrace) analysis {
	return analysis{p, binder, trace, trace.watch("resolution", p.config.Rules.Resolution...)}
}

// resolve binds a statement, and runs the resolution rules until nothing changes.
func (a analysis) resolve(ctx context.Context, s Session, n plan.Node) (plan.Node, error) {
	a.binder.Offer = func(n plan.Node) (plan.Node, error) { return untilSettled(ctx, s, a.resolution, n) }
	return untilSettled(ctx, s, slices.Concat(a.trace.watch("resolution", Rule{Name: "bind", Apply: a.bind}), a.resolution), n)
}

// finish runs the post-hoc rules, and then the checks.
func (a analysis) finish(ctx context.Context, s Session, n plan.Node) (plan.Node, error) {
	rules := slices.Clone(a.trace.watch("post-hoc", a.config.Rules.PostHoc...))
	for _, check := range a.config.Rules.Check {
		rules = append(rules, check.asRule())
	}
	n, _, err := once(ctx, s, rules, n)
	return n, err
}

// bind is the rule that binds ordinary SQL, wherever it stands: an extension's node may hold some, and a rule may add more.
func (a analysis) bind(ctx context.Context, s Session, root plan.Node) (_ plan.Node, err error) {
	root = plan.Transform(root, func(n plan.Node) plan.Node {
		unbound, ok := n.(*plan.Unbound)
		if !ok || err != nil {
			return n
		}
		whole := *unbound
		if whole.Query != nil {
			if whole.Query, err = a.asQuery(ctx, s, whole.Query); err != nil {
				return n
			}
		}
		var bound plan.Node
		if bound, err = a.binder.Bind(&whole); err != nil {
			return n
		}
		return bound
	})
	return root, err
}

// asQuery analyzes an extension's statement that stands where a query would.
// The rules see a command as they would see it alone, so that no check can be got round by nesting it.
func (a analysis) asQuery(ctx context.Context, s Session, n plan.Node) (_ plan.Node, err error) {
	if n, err = a.resolve(ctx, s, n); err != nil || a.isQuery(n) {
		return n, err
	}
	if n, err = a.finish(ctx, s, n); err != nil || a.isQuery(n) {
		return n, err
	}
	if a.command(n) == nil || len(n.Columns()) == 0 {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "the inner statement returns no rows")
	}
	rows := &commandRows{statement: n}
	for _, c := range n.Columns() {
		rows.columns = append(rows.columns, a.binder.NewColumn(c.Name, c.Type))
	}
	return rows, nil
}
