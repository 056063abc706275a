package dialect

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
)

func (w *writer) join(n *plan.Join) *block {
	w.need(joins)
	side := func(input plan.Node, closed bool) *block {
		b := w.node(input)
		// The WHERE clause of a left join's right side would go into ON, where a distributed engine takes no subquery.
		if closed || len(b.where) > 0 && (n.Kind == plan.FullJoin || w.distributed && n.Kind == plan.LeftJoin && input == n.Right) {
			return w.wrap(b)
		}
		return w.open(b)
	}
	left := side(n.Left, false)
	semi := n.Kind == plan.SemiJoin || n.Kind == plan.AntiJoin
	if semi && (!w.has(semiJoins) || plan.HasSubquery(n.Cond) || len(plan.Outer(n)) > 0 || n.IsLateral()) {
		var exists plan.Expr = &plan.Subquery{Kind: plan.ExistsSubquery, Plan: plan.Where(n.Right, n.Cond)}
		if n.Kind == plan.AntiJoin {
			exists = &plan.Not{Arg: exists}
		}
		left.where = append(left.where, w.expr(exists).sql)
		return left
	}
	lateral := n.IsLateral()
	right := side(n.Right, lateral || semi)
	switch {
	case lateral:
		w.need(lateralJoins)
		right.from = "LATERAL " + right.from
	case right.joined:
		right.from = "(" + right.from + ")"
	}
	if n.Kind == plan.FullJoin {
		w.need(fullJoins)
	}
	on, where := w.joinCondition(n)
	if n.Kind == plan.InnerJoin {
		left.where = slices.Concat(left.where, right.where, where)
	} else {
		on = append(right.where, on...)
	}
	if len(on) == 0 {
		on = []string{w.truth(true)}
	}
	if n.Kind != plan.InnerJoin {
		w.mayBeNull(right.columns)
	}
	if n.Kind == plan.FullJoin {
		w.mayBeNull(left.columns)
	}
	left.from += " " + strings.ToUpper(n.Kind.String()) + " JOIN " + right.from + " ON " + strings.Join(on, " AND ")
	left.columns, left.joined = n.Columns(), true
	return left
}

func (w *writer) mayBeNull(columns []plan.Column) {
	for _, c := range columns {
		v := w.values[c.ID]
		v.notNull = false
		w.values[c.ID] = v
	}
}
