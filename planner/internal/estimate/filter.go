package estimate

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// unknownShare is the share of rows assumed to pass a test about which nothing is known.
const unknownShare = 1.0 / 3

// havingShare is that for a test of an aggregate, which mostly picks outliers. A guess that is too low costs only a stage.
const havingShare = 0.02

// filter takes tests of different columns as independent, and all tests of one column together.
func (e *Estimator) filter(input Estimate, conds []plan.Expr) Estimate {
	var order []plan.ColumnID
	byColumn, result := map[plan.ColumnID][]plan.Expr{}, input
	for _, cond := range conds {
		reads := plan.Reads(cond)
		if len(reads) != 1 || plan.HasSubquery(cond) || plan.IsVolatile(cond) {
			result = result.withRows(result.Rows * e.mixedShare(input, cond))
			continue
		}
		for id := range reads {
			if byColumn[id] = append(byColumn[id], cond); !slices.Contains(order, id) {
				order = append(order, id)
			}
		}
	}
	for _, id := range order {
		result = result.narrowed(plan.ColumnSet{id: true}, e.columnShare(input.column(&plan.ColumnRef{ID: id}), id, byColumn[id]))
	}
	return result
}

func (e *Estimator) mixedShare(input Estimate, cond plan.Expr) float64 {
	if left, right, ok := plan.Equality(cond); ok && !plan.HasSubquery(cond) {
		return 1 / max(input.Domain(left), input.Domain(right))
	}
	arms := plan.Disjuncts(cond)
	if len(arms) < 2 || input.Rows == 0 {
		return unknownShare
	}
	failing := 1.0
	for _, arm := range arms {
		failing *= 1 - e.filter(input, plan.Conjuncts(arm)).Rows/input.Rows
	}
	return 1 - failing
}

// columnShare runs a column's tests on the sample of its values that the statistics hold.
func (e *Estimator) columnShare(c column, id plan.ColumnID, conds []plan.Expr) float64 {
	const maxSampledList = 100
	listed := listedValues(conds)
	if c.stats == nil || len(c.stats.Common)+len(c.stats.Histogram) == 0 || listed > maxSampledList {
		if listed > 0 {
			return min(1, listed/c.domain)
		} else if c.total {
			return havingShare
		}
		return unknownShare
	}
	test := e.scope.Compile(plan.And(conds...), []plan.ColumnID{id})
	passes := func(value types.Datum) float64 {
		if result, err := test([]types.Datum{value}); err == nil && result == true {
			return 1
		}
		return 0
	}
	share, rest := c.stats.NullFraction*passes(nil), 1-c.stats.NullFraction
	for i, value := range c.stats.Common {
		share, rest = share+c.stats.Frequencies[i]*passes(value), rest-c.stats.Frequencies[i]
	}
	if listed > 0 {
		return min(1, max(share, max(rest, 0)*listed/c.domain))
	}
	hits := 0.5 // a test that no bound passes may still pass between two
	for _, value := range c.stats.Histogram {
		hits += passes(value)
	}
	return min(1, share+max(rest, 0)*hits/float64(len(c.stats.Histogram)+1))
}

// listedValues returns how many values an = or IN among conds allows, or 0 if there is none.
func listedValues(conds []plan.Expr) float64 {
	for _, cond := range conds {
		if _, _, ok := plan.Equality(cond); ok {
			return 1
		}
		if in, ok := cond.(*plan.Quantified); ok && !in.All && in.Op.Role == function.Equal {
			if list, ok := in.Array.(*plan.Const); ok && list.Value != nil {
				return float64(len(list.Value.(*types.Array).Elems))
			}
		}
	}
	return 0
}
