package federate

import (
	"math"
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// limitEarly copies a constant LIMIT, with its order, to the inputs from which the first rows must come:
// the left side of a left join, each of whose rows gives at least one, and every branch of a UNION ALL.
func limitEarly(n *plan.Limit) plan.Node {
	count, fixed := n.Count.(*plan.Const)
	offset, alsoFixed := n.Offset.(*plan.Const)
	if !fixed || !alsoFixed || count.Value == nil {
		return n
	}
	skipped, _ := offset.Value.(int64)
	if count.Value.(int64) > math.MaxInt64-skipped {
		return n
	}
	t := top{rows: count.Value.(int64) + skipped}
	if sort, ok := n.Input.(*plan.Sort); ok {
		t.keys = sort.Keys
		return n.WithChildren([]plan.Node{sort.WithChildren([]plan.Node{t.through(sort.Input, false)})})
	}
	return n.WithChildren([]plan.Node{t.through(n.Input, false)})
}

// top is the first rows by some keys, or any rows if there are no keys.
type top struct {
	rows int64
	keys []plan.SortKey
}

// through returns n without rows that cannot be among the first. crossed says that a join or a union lies above it.
func (t top) through(n plan.Node, crossed bool) plan.Node {
	switch typed := n.(type) {
	case *plan.Project:
		if below, ok := t.substituted(typed.Outputs); ok && !slices.ContainsFunc(typed.Exprs(), plan.IsVolatile) {
			return n.WithChildren([]plan.Node{below.through(typed.Input, crossed)})
		}
	case *plan.Join:
		if typed.Kind == plan.LeftJoin && t.fits(typed.Left) && !plan.IsVolatile(typed.Cond) && !optimizer.IsVolatile(typed.Right) {
			return n.WithChildren([]plan.Node{t.through(typed.Left, true), typed.Right})
		}
	case *plan.SetOp:
		if typed.Kind == plan.Union && typed.All && t.fits(n) {
			return plan.MapChildren(n, func(input plan.Node) plan.Node {
				below, _ := t.substituted(optimizer.Relabel(input, typed.Cols).(*plan.Project).Outputs)
				return below.through(input, true)
			})
		}
	}
	if _, limited := n.(*plan.Limit); limited || !crossed || !t.fits(n) {
		return n
	}
	if len(t.keys) > 0 {
		n = &plan.Sort{Input: n, Keys: t.keys}
	}
	return &plan.Limit{Input: n, Count: plan.Int(t.rows), Offset: plan.Null(types.Of(types.Int8))}
}

// fits reports whether the keys can be computed from n's rows, once more and to the same values.
func (t top) fits(n plan.Node) bool {
	return !slices.ContainsFunc(t.keys, func(key plan.SortKey) bool {
		return unmovable(key.Expr) || !plan.Reads(key.Expr).Within(plan.SetOf(n.Columns()))
	})
}

func (t top) substituted(outputs []plan.Output) (top, bool) {
	t.keys = slices.Clone(t.keys)
	for i, key := range t.keys {
		if t.keys[i].Expr = plan.Substitute(key.Expr, plan.Definitions(outputs)); unmovable(t.keys[i].Expr) {
			return t, false
		}
	}
	return t, true
}
