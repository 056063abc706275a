package lower

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// sumOfScales lowers the sum of a CASE whose results are native decimals of several scales, as with ELSE 0, and returns
// nil for any other call. It adds them at the largest scale, and prints the sum with the largest that a row had.
func (a *arguments) sumOfScales(e *plan.AggregateCall, agg aggregator) plan.Expr {
	choice, ok := e.Args[0].(*plan.Case)
	if !ok || e.Func.Role != function.Sum || choice.T.OID != types.Numeric || e.Distinct || e.Filter != nil || e.Over != nil || plan.IsVolatile(choice) || plan.HasSubquery(choice) {
		return nil
	}
	a.summing = true
	defer func() { a.summing = false }()
	if _, native := digitsOf(a.heldType(choice)); native {
		return nil
	}
	values, scales := &plan.Case{Args: slices.Clone(choice.Args), T: choice.T}, &plan.Case{Args: slices.Clone(choice.Args), T: bigint()}
	var arms []int
	largest := 0
	for i, arg := range choice.Args {
		if d, native := digitsOf(a.heldType(arg)); i%2 == 0 && i < len(choice.Args)-1 {
			continue // a condition
		} else if native {
			arms, scales.Args[i], largest = append(arms, i), plan.Int(int64(d.scale)), max(largest, d.scale)
		} else if constant, ok := arg.(*plan.Const); ok && constant.Value == nil {
			scales.Args[i] = plan.Null(bigint())
		} else {
			return nil
		}
	}
	plus := &function.Function{Name: "+", Role: function.Add, Strict: true, Eval: function.Of2(numeric.Value.Add)}
	for _, i := range arms {
		values.Args[i] = &plan.Call{Func: plus, Args: []plan.Expr{choice.Args[i], &plan.Const{Value: numeric.FromScaled(0, largest), T: choice.T}}, T: choice.T}
	}
	if _, native := digitsOf(a.heldType(values)); !native {
		return nil
	}
	value := a.column(values)
	scale := agg.where(&plan.Not{Arg: &plan.IsNull{Arg: value}}).call("max", bigint(), a.column(scales))
	return a.apply(e.T, func(row []types.Datum) (types.Datum, error) {
		if row[0] == nil {
			return nil, nil
		}
		return row[0].(numeric.Value).Round(int(row[1].(int64))), nil
	}, a.sum(e, agg, value), scale)
}
