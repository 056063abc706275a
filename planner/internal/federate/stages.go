package federate

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
)

func (p *planner) stage(n plan.Node) *Stage {
	if stage, ok := n.(*Stage); ok {
		return stage
	}
	p.lastStage++
	return &Stage{ID: p.lastStage, Cols: n.Columns(), Input: n}
}

// stageShared stages the Remotes that cannot stream. A statement has one connection to a source, so that it sees
// one snapshot: within one query of the engine only the largest Remote of each source streams.
// None streams into a recursion, which reads its inputs once a round.
func (p *planner) stageShared(root plan.Node) plan.Node {
	largest := map[catalog.SQLSource]*Remote{}
	var find, rewrite func(n plan.Node) plan.Node
	find = func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *Remote:
			if other := largest[n.Source]; other == nil || p.Of(n).Rows > p.Of(other).Rows {
				largest[n.Source] = n
			}
		case *Stage:
		case *plan.Recursive:
			find(n.Anchor)
		default:
			plan.MapInputs(n, find)
		}
		return n
	}
	rewrite = func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *Remote:
			if largest[n.Source] != n {
				return p.stage(n)
			}
			delete(largest, n.Source)
		case *Stage:
			return plan.MapChildren(n, p.stageShared)
		}
		return plan.MapInputs(n, rewrite)
	}
	return rewrite(find(root))
}

// maxNesting is how many joins, groupings and subqueries one query of the engine may stack.
// The time that it takes to plan them doubles with each.
const maxNesting = 8

// stageDeep cuts a deep plan into stages, and returns the nesting that is left at its top.
// A run of joins counts once, since the engine orders them together.
func (p *planner) stageDeep(n plan.Node) (_ plan.Node, nesting int) {
	_, isJoin := n.(*plan.Join)
	below := func(input plan.Node, nests bool) plan.Node {
		input, depth := p.stageDeep(input)
		if nests && depth >= maxNesting && !p.cancelled() && standsAlone(input) {
			input, depth = p.stage(input), 0
		}
		if nests {
			depth++
		}
		nesting = max(nesting, depth)
		return input
	}
	n = plan.MapChildren(n, func(child plan.Node) plan.Node {
		switch child.(type) {
		case *plan.Join:
			return below(child, !isJoin)
		case *plan.Aggregate, *plan.Recursive:
			return below(child, true)
		}
		return below(child, false)
	})
	n = plan.MapExprs(n, func(e plan.Expr) plan.Expr {
		return plan.MapSubqueries(e, func(sub plan.Node) plan.Node { return below(sub, true) })
	})
	if _, staged := n.(*Stage); staged {
		return n, 0
	}
	return n, nesting
}
