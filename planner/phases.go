package planner

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/analyzer"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// analysis takes one statement through the analyzer's phases.
type analysis struct {
	*Planner
	binder     *analyzer.Binder
	trace      *ruleTrace
	resolution []Rule
	// bound has what the binder has made, and nil for each thing that it had to ask the rules about.
	bound *[]plan.Node
}

func newAnalysis(p *Planner, binder *analyzer.Binder, trace *ruleTrace) analysis {
	return analysis{p, binder, trace, trace.watch("resolution", p.config.Rules.Resolution...), new([]plan.Node)}
}

// plain reports whether a plan is the binder's work alone, and names no object by a constant.
func (a analysis) plain(root plan.Node) bool {
	plain := len(*a.bound) == 1 && (*a.bound)[0] == root
	plan.TransformExprs(root, func(e plan.Expr) plan.Expr {
		plain = plain && !slices.Contains(types.Aliases(), e.Type().Scalar().OID)
		return e
	})
	return plain
}

// resolve binds a statement, and runs the resolution rules until nothing changes.
func (a analysis) resolve(ctx context.Context, s Session, n plan.Node) (plan.Node, error) {
	a.binder.Offer = func(n plan.Node) (plan.Node, error) {
		*a.bound = append(*a.bound, nil)
		return untilSettled(ctx, s, a.resolution, n)
	}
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
		*a.bound = append(*a.bound, bound)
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
