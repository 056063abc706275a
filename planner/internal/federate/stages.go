package federate

import (
	"fmt"
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/plan"
)

func (p *planner) stage(n plan.Node) *Stage {
	if stage, ok := n.(*Stage); ok {
		return stage
	}
	p.lastStage++
	return &Stage{ID: p.lastStage, Cols: n.Columns(), Input: n}
}

// shareRepeats reads once, into one stage, what several Remotes would each fetch with the same query.
// It comes after pruning, which could not narrow such a stage for one of its readers alone.
func (p *planner) shareRepeats(root plan.Node) plan.Node {
	type request struct {
		source catalog.SQLSource
		// The SQL of no columns is also that of one constant, and one text may be read as several types.
		sql, columns string
	}
	requests, repeats := map[*Remote]request{}, map[request][]*Remote{}
	plan.Walk(root, func(n plan.Node) {
		if remote, ok := n.(*Remote); ok && len(remote.Keys) == 0 && repeatable(remote.Plan) {
			if query, err := remote.Query(); err == nil && len(query.Params) == 0 {
				asked := request{remote.Source, query.SQL, fmt.Sprint(len(remote.Cols), query.Columns)}
				requests[remote], repeats[asked] = asked, append(repeats[asked], remote)
			}
		}
	})
	stages := map[request]*Stage{}
	return plan.Transform(root, func(n plan.Node) plan.Node {
		remote, _ := n.(*Remote)
		asked := requests[remote]
		if len(repeats[asked]) < 2 {
			return n
		}
		if stages[asked] == nil {
			stages[asked] = p.stage(remote)
			return stages[asked]
		}
		return &Reread{Stage: stages[asked], Cols: remote.Cols}
	})
}

// repeatable reports whether a plan gives the same rows each time under one snapshot. A source's view or foreign table
// may hide a volatile function, and each of two reads of "select gen_random_uuid()" has its own value.
func repeatable(n plan.Node) bool {
	opaque := false
	plan.Walk(n, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			opaque = opaque || scan.Table.Schema().Kind == "view" || scan.Table.Schema().Kind == "foreign table"
		}
	})
	return !opaque && !optimizer.IsVolatile(n)
}

// stageShared stages the leaves that cannot stream. A statement has one connection to a source, so that it sees
// one snapshot: within one query of the engine only the largest Remote of each source streams.
// No leaf streams into a recursion, which reads its inputs once a round.
func (p *planner) stageShared(root plan.Node) plan.Node {
	largest, streams := map[catalog.SQLSource]*Remote{}, map[*plan.Scan]bool{}
	var find, rewrite func(n plan.Node) plan.Node
	find = func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *Remote:
			if other := largest[n.Source]; other == nil || p.Of(n).Rows > p.Of(other).Rows {
				largest[n.Source] = n
			}
		case *plan.Scan:
			streams[n] = true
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
		case *Lookup:
			if !streams[n.Scan] {
				return p.stage(n)
			}
		case *plan.Scan:
			if !streams[n] {
				return p.stage(n)
			}
		case *Stage:
			return plan.MapChildren(n, p.stageShared)
		}
		return plan.MapInputs(n, rewrite)
	}
	return rewrite(find(root))
}
