package federate

import (
	"math"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/planner/internal/rowtest"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// The costs that decide whether keys are shipped, in narrow rows fetched from a source.
const (
	costPerKey = 1.5
	// A source reads a row in a scan of its table, or finds it by an index.
	costPerScannedRow, costPerFoundRow = 0.05, 0.5
	costPerGroupedRow                  = 0.2
	costPerStagedRow                   = 0.06
	// maxKeyShare is the share of a column's values above which a list of them filters too little.
	maxKeyShare = 0.6
	// alwaysShipped is a number of keys so small that sending them costs nothing, whatever the statistics said.
	alwaysShipped = 1000
)

// keyPair is an equality of a join, with the value from each side.
type keyPair struct{ left, right plan.Expr }

func keyPairs(n *plan.Join) (pairs []keyPair) {
	left, right := plan.SetOf(n.Left.Columns()), plan.SetOf(n.Right.Columns())
	from := func(e plan.Expr, side plan.ColumnSet) bool {
		reads := plan.Reads(e)
		return len(reads) > 0 && reads.Within(side) && !plan.IsVolatile(e) && !plan.HasSubquery(e)
	}
	for _, cond := range plan.Conjuncts(n.Cond) {
		if a, b, ok := optimizer.KeyEquality(cond); ok && from(a, left) && from(b, right) {
			pairs = append(pairs, keyPair{a, b})
		} else if ok && from(b, left) && from(a, right) {
			pairs = append(pairs, keyPair{b, a})
		}
	}
	return pairs
}

// shipKeys stages the selective side of each local join, and filters the other side's leaves by its keys.
// It works from the top, so that a lower join sees how small the keys from above have made its inputs.
func (p *planner) shipKeys(n plan.Node) plan.Node {
	if join, ok := n.(*plan.Join); ok && !p.cancelled() && join.Kind != plan.FullJoin && !join.IsLateral() {
		n = p.reduce(join)
	}
	return plan.MapInputs(n, p.shipKeys)
}

// reduce picks the direction that saves the most. A side whose unmatched rows the join returns is never filtered.
func (p *planner) reduce(n *plan.Join) plan.Node {
	var best []plan.Node
	from, mostSaved := 0, 0.0
	for side, small := range n.Children() {
		if keepsLeft := n.Kind == plan.LeftJoin || n.Kind == plan.AntiJoin; side == 1 && keepsLeft {
			continue
		}
		s, large := shipment{planner: p, filter: KeyFilter{Stage: p.lastStage + 1}, joined: math.Inf(1)}, n.Children()[1-side]
		if stage, ok := small.(*Stage); ok {
			s.filter.Stage = stage.ID
		} else {
			s.saved -= costPerStagedRow * p.Of(small).Rows
		}
		for _, pair := range keyPairs(n) {
			if values := []plan.Expr{pair.left, pair.right}; !plan.CanFail(values[side]) {
				s.filter.Key, s.filter.Expected = values[side], p.Of(small).Distinct(values[side])
				large = s.into(large, values[1-side])
			}
		}
		if s.saved > mostSaved && standsAlone(small) {
			best, from, mostSaved = n.Children(), side, s.saved
			best[1-side] = large
		}
	}
	if best == nil {
		return n
	}
	best[from] = p.stage(best[from])
	return n.WithChildren(best)
}

// standsAlone reports whether a plan can run once, ahead of the query around it.
func standsAlone(n plan.Node) bool { return selfContained(n) && !optimizer.IsVolatile(n) }

// selfContained reports whether a plan reads neither columns nor WITH queries from around it.
func selfContained(n plan.Node) bool {
	read, defined := map[plan.CTEID]bool{}, []plan.CTEID(nil)
	plan.Walk(n, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.CTERef:
			read[n.ID] = true
		case *plan.With:
			defined = append(defined, n.ID)
		case *plan.Recursive:
			defined = append(defined, n.ID)
		}
	})
	for _, id := range defined {
		delete(read, id)
	}
	return len(read) == 0 && len(plan.Outer(n)) == 0
}

// shipment carries one set of keys down to the leaves that it can filter.
type shipment struct {
	*planner
	filter KeyFilter
	saved  float64
	// joined is the fewest rows of any join on the way down. If a join keeps few, its own keys will sift a scan.
	joined float64
}

// into returns n with filters that drop, or change, only rows whose probe is NULL or no key: the join above matches
// none of those. A row dropped below an outer join comes back padded, which is why the probe must be a plain column.
func (s *shipment) into(n plan.Node, probe plan.Expr) plan.Node {
	column := columnOf(probe)
	if column == nil || !plan.SetOf(n.Columns())[column.ID] {
		return n
	}
	through := func(outputs []plan.Output) plan.Node {
		if !slices.ContainsFunc(outputs, func(o plan.Output) bool { return o.ID == column.ID }) {
			return n
		}
		below := plan.Substitute(probe, plan.Definitions(outputs))
		return plan.MapChildren(n, func(child plan.Node) plan.Node { return s.into(child, below) })
	}
	switch n := n.(type) {
	case *Remote:
		return s.intoRemote(n, probe)
	case *plan.Scan:
		return s.intoLookup(&Lookup{Scan: n}, probe, n)
	case *Lookup:
		return s.intoLookup(n, probe, n)
	case *Stage, *plan.Filter, *plan.Sort, *plan.Expand:
		return plan.MapChildren(n, func(child plan.Node) plan.Node { return s.into(child, probe) })
	case *plan.With:
		return &plan.With{ID: n.ID, Def: n.Def, Body: s.into(n.Body, probe)}
	case *plan.Project:
		return through(n.Outputs)
	case *plan.Aggregate:
		if n.Sets == nil {
			return through(n.Keys)
		}
	case *plan.SetOp:
		return plan.MapChildren(n, func(input plan.Node) plan.Node {
			return s.into(input, plan.Substitute(probe, plan.Definitions(optimizer.Relabel(input, n.Cols).(*plan.Project).Outputs)))
		})
	case *plan.Join:
		defer func(above float64) { s.joined = above }(s.joined)
		s.joined = min(s.joined, s.Of(n).Rows)
		left, right := s.into(n.Left, probe), s.into(n.Right, probe)
		for _, pair := range keyPairs(n) {
			if plan.SameExpr(pair.left, probe) {
				right = s.into(right, pair.right)
			} else if plan.SameExpr(pair.right, probe) {
				left = s.into(left, pair.left)
			}
		}
		return n.WithChildren([]plan.Node{left, right})
	}
	return n
}

// columnOf returns the column that e is, or widens, or nil.
func columnOf(e plan.Expr) *plan.ColumnRef {
	if call, ok := e.(*plan.Call); ok && call.Func.Role == function.Widen {
		return columnOf(call.Args[0])
	}
	ref, _ := e.(*plan.ColumnRef)
	return ref
}

// cost estimates the work of a Remote that grows with its rows: sending them, and forming them from groups.
func (p *planner) cost(r *Remote) float64 {
	const perRow, perColumn, perText = 0.7, 0.1, 0.3
	each := perRow
	for _, c := range r.Cols {
		if each += perColumn; !rowtest.IsNumber(c.Type) {
			each += perText
		}
	}
	plan.Walk(r.Plan, func(n plan.Node) {
		if aggregate, ok := n.(*plan.Aggregate); ok && len(aggregate.Keys) > 0 {
			each += costPerGroupedRow * p.Of(aggregate.Input).Rows / p.Of(aggregate).Rows
		}
	})
	return each * p.Of(r).Rows
}

// repeats reports whether a probe has keys of the same stage already, as it may through a chain of equalities.
func (s *shipment) repeats(filters []KeyFilter, probe plan.Expr) bool {
	return slices.ContainsFunc(filters, func(f KeyFilter) bool { return f.Stage == s.filter.Stage && plan.SameExpr(f.Probe, probe) })
}

func (s *shipment) intoRemote(r *Remote, probe plan.Expr) plan.Node {
	filter, rows, t := s.filter, s.Of(r), probe.Type()
	worthwhile := maxKeyShare * rows.Domain(probe)
	filter.Probe, filter.Limit = probe, min(s.MaxKeys, max(alwaysShipped, int(worthwhile)))
	filter.Equal = optimizer.Comparison(s.Functions, "=", t.OID, t.OID)
	share := rows.Keeping(probe, filter.Key, filter.Expected).Rows / rows.Rows
	saved := s.cost(r)*(1-share) - costPerKey*filter.Expected
	saved += rows.IndexedRows(columnOf(probe)) * max(0, costPerScannedRow-costPerFoundRow*share)
	if filter.Equal == nil || s.repeats(r.Keys, probe) || filter.Expected > min(worthwhile, float64(s.MaxKeys)) || saved <= 0 {
		return r
	}
	if accepted, _ := s.offer(plan.Where(r.Plan, filter.Condition(types.NewArray([]types.Datum{nil})))); accepted == nil {
		return r
	}
	if key := filter.Key.Type().OID; rowtest.IsNumber(t) { // text would need a collation that no index has
		filter.AtLeast = optimizer.Comparison(s.Functions, ">=", t.OID, key)
		if filter.AtLeast != nil {
			filter.AtMost = optimizer.Comparison(s.Functions, "<=", t.OID, key)
		}
	}
	s.saved += saved
	filtered := *r
	filtered.Keys = append(slices.Clip(r.Keys), filter)
	return &filtered
}
