package federate

import (
	"math"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/plan"
)

// region is a tree of inner joins and filters, taken apart so that it can be put together by source.
type region struct {
	*planner
	// parts are placed already. A Remote among them may still take conditions and other parts.
	parts   []plan.Node
	conds   []plan.Expr
	columns plan.ColumnSet
	classes optimizer.Classes
	// apart holds the pairs of parts that their source was found not to join.
	apart map[[2]*Remote]bool
}

// maxCandidates is how many possible joins are compared for each one that is chosen.
// Comparing them all would take minutes for a query of some hundred tables.
const maxCandidates = 32

func reorderable(n *plan.Join) bool { return n.Kind == plan.InnerJoin && !n.IsLateral() }

// placeJoins joins at each source what belongs together there, and orders the remaining joins from the smallest part up.
func (p *planner) placeJoins(root plan.Node) plan.Node {
	r := &region{planner: p, columns: plan.SetOf(root.Columns()), apart: map[[2]*Remote]bool{}}
	// A volatile condition must see the rows that it saw: it is applied last, and one further down ends the region.
	var volatile []plan.Expr
	r.takeApart(root)
	r.conds = slices.DeleteFunc(r.conds, func(cond plan.Expr) bool {
		if plan.IsVolatile(cond) {
			volatile = append(volatile, plan.MapSubqueries(cond, p.place))
			return true
		}
		return false
	})
	r.classes = optimizer.EqualValues(r.conds)
	for i, part := range r.parts {
		if remote, ok := part.(*Remote); ok {
			r.parts[i], r.conds = r.absorb(remote, r.conds)
		}
	}
	for r.mergeAtSource() {
	}
	for i, part := range r.parts {
		r.parts[i] = r.filterLocally(part)
	}
	return plan.Where(r.joinLocally(), volatile...)
}

func (r *region) takeApart(n plan.Node) {
	for _, child := range n.Children() {
		_, open := child.(*plan.Filter)
		if join, ok := child.(*plan.Join); ok {
			open = reorderable(join)
		}
		if open && !slices.ContainsFunc(plan.Exprs(child), plan.IsVolatile) {
			r.takeApart(child)
		} else {
			r.parts = append(r.parts, r.place(child))
		}
	}
	r.conds = append(r.conds, plan.Conjuncts(plan.Exprs(n)[0])...)
}

// ready splits conditions into those that need no part but n, and the rest.
func (r *region) ready(n plan.Node, conds []plan.Expr) (ready, waiting []plan.Expr) {
	have := plan.SetOf(n.Columns())
	for _, cond := range conds {
		missing := false
		for id := range plan.Reads(cond) {
			missing = missing || r.columns[id] && !have[id]
		}
		if missing {
			waiting = append(waiting, cond)
		} else {
			ready = append(ready, cond)
		}
	}
	return ready, waiting
}

// absorb gives a Remote the conditions that it can compute, and returns the others. A condition that can fail
// does not overtake one that stays local and reads the same column, which may be its guard.
func (r *region) absorb(remote *Remote, conds []plan.Expr) (*Remote, []plan.Expr) {
	ready, waiting := r.ready(remote, conds)
	var taken, kept []plan.Expr
	for _, cond := range ready {
		accepted, reason := r.offer(plan.Where(remote.Plan, cond))
		if accepted == nil || plan.CanFail(cond) && !plan.HasSubquery(cond) && plan.Reads(cond).Overlaps(plan.Reads(kept...)) {
			r.note(reason)
			kept = append(kept, cond)
		} else {
			taken = append(taken, cond)
		}
	}
	absorbed := *remote
	absorbed.Plan = plan.Where(remote.Plan, taken...)
	return &absorbed, append(kept, waiting...)
}

// join returns the inner join of two parts on the plain conditions between them, and the conditions left over.
// Equalities that follow from others count too.
func (r *region) join(left, right plan.Node, usable func(plan.Expr) bool) (*plan.Join, []plan.Expr) {
	joined := &plan.Join{Left: left, Right: right}
	leftColumns, rightColumns := plan.SetOf(left.Columns()), plan.SetOf(right.Columns())
	ready, rest := r.ready(joined, r.conds)
	var on []plan.Expr
	for _, cond := range ready {
		if reads := plan.Reads(cond); reads.Overlaps(leftColumns) && reads.Overlaps(rightColumns) && !plan.HasSubquery(cond) && usable(cond) {
			on = append(on, cond)
		} else {
			rest = append(rest, cond)
		}
	}
	for _, class := range r.classes {
		l := slices.IndexFunc(class, func(e plan.Expr) bool { return plan.Reads(e).Within(leftColumns) })
		k := slices.IndexFunc(class, func(e plan.Expr) bool { return plan.Reads(e).Within(rightColumns) })
		stated := slices.ContainsFunc(on, func(cond plan.Expr) bool {
			side, _, ok := optimizer.KeyEquality(cond)
			return ok && slices.ContainsFunc(class, func(member plan.Expr) bool { return plan.SameExpr(member, side) })
		})
		if l < 0 || k < 0 || stated {
			continue
		}
		if equal := optimizer.Comparison(r.Functions, "=", class[l].Type().OID, class[k].Type().OID); equal != nil {
			if cond := (&plan.Call{Func: equal, Args: []plan.Expr{class[l], class[k]}, T: plan.Bool(true).T}); usable(cond) {
				on = append(on, cond)
			}
		}
	}
	joined.Cond = plan.And(on...)
	return joined, rest
}

// mergeAtSource has a source join the two of its parts that give the fewest rows, and reports whether there were any.
// A join that multiplies rows stays local, since fetching its inputs is cheaper.
func (r *region) mergeAtSource() bool {
	const slack = 1.5
	var best *Remote
	var bestRest []plan.Expr
	var pair [2]int
	candidates, fewest := 0, math.Inf(1)
	for i, a := range r.parts {
		for j, b := range r.parts[:i] {
			right, ok := a.(*Remote)
			left, alsoOK := b.(*Remote)
			if !ok || !alsoOK || left.Source != right.Source || r.apart[[2]*Remote{left, right}] {
				continue
			}
			if candidates == maxCandidates || r.cancelled() {
				break
			}
			joined, rest := r.join(left.Plan, right.Plan, func(cond plan.Expr) bool {
				accepted, _ := r.offer(&plan.Join{Left: left.Plan, Right: right.Plan, Cond: cond})
				return accepted != nil
			})
			if len(plan.Conjuncts(joined.Cond)) == 0 {
				r.apart[[2]*Remote{left, right}] = true
				continue
			}
			rows := r.Try(joined)
			if rows > slack*(r.Of(left).Rows+r.Of(right).Rows) {
				r.apart[[2]*Remote{left, right}] = true
				r.note("a join within " + left.Catalog + " would return more rows than it reads")
				continue
			}
			if candidates++; rows < fewest {
				best = &Remote{Source: left.Source, Catalog: left.Catalog, Plan: joined, Cols: joined.Columns()}
				bestRest, pair, fewest = rest, [2]int{j, i}, rows
			}
		}
	}
	if best == nil {
		return false
	}
	r.parts[pair[0]], r.conds = r.absorb(best, bestRest)
	r.parts = slices.Delete(r.parts, pair[1], pair[1]+1)
	return true
}

// filterLocally applies the conditions that need only n. Those with subqueries come last, as joins where they can.
func (r *region) filterLocally(n plan.Node) plan.Node {
	var ready []plan.Expr
	ready, r.conds = r.ready(n, r.conds)
	n = plan.Where(n, slices.DeleteFunc(slices.Clone(ready), plan.HasSubquery)...)
	for _, cond := range ready {
		if plan.HasSubquery(cond) {
			n = r.filterBySubquery(n, cond)
		}
	}
	return n
}

func (r *region) takeSmallest() plan.Node {
	smallest := 0
	for i, part := range r.parts {
		if r.Of(part).Rows < r.Of(r.parts[smallest]).Rows {
			smallest = i
		}
	}
	part := r.parts[smallest]
	r.parts = slices.Delete(r.parts, smallest, smallest+1)
	return part
}

func (r *region) joinLocally() plan.Node {
	result := r.takeSmallest()
	for len(r.parts) > 0 && !r.cancelled() {
		if len(r.conds) == 0 && len(r.classes) == 0 { // only cross joins are left, so there is nothing to compare
			result = &plan.Join{Left: result, Right: r.takeSmallest(), Cond: plan.And()}
			continue
		}
		var best *plan.Join
		var bestRest []plan.Expr
		next, bestConnected, candidates, fewest := 0, false, 0, 0.0
		for i, part := range r.parts {
			joined, rest := r.join(result, part, func(plan.Expr) bool { return true })
			connected := len(plan.Conjuncts(joined.Cond)) > 0
			if bestConnected && !connected {
				continue
			}
			if rows := r.Try(joined); best == nil || connected != bestConnected || rows < fewest {
				best, bestRest, next, bestConnected, fewest = joined, rest, i, connected, rows
			}
			if connected {
				candidates++
			}
			if candidates == maxCandidates || r.cancelled() {
				break
			}
		}
		r.parts, r.conds = slices.Delete(r.parts, next, next+1), bestRest
		result = r.filterLocally(best)
	}
	return result
}
