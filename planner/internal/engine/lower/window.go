package lower

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (l *lowerer) window(n *plan.Window) plan.Node {
	if linear := l.withoutLongFrames(n); linear != nil {
		return l.node(linear)
	}
	args := l.argumentsOver(n.Input)
	lowered := &plan.Window{Input: args.project}
	// Calls over one window must get the same keys, or DuckDB would sort, and break ties, anew for each.
	var keys []plan.Output
	keyOf := func(e plan.Expr) plan.Expr {
		i := slices.IndexFunc(keys, func(known plan.Output) bool { return plan.SameExpr(known.Expr, e) })
		if i < 0 {
			key := l.names.Output("key", l.sortKey(l.expr(e)))
			args.project.Outputs = append(args.project.Outputs, key)
			i, keys = len(keys), append(keys, plan.Output{Column: key.Column, Expr: e})
		}
		return keys[i].Ref()
	}
	for _, o := range n.Outputs {
		call := o.Expr.(*plan.AggregateCall)
		spec := *call.Over
		spec.Partition, spec.Order = slices.Clone(spec.Partition), slices.Clone(spec.Order)
		for i, e := range spec.Partition {
			spec.Partition[i] = keyOf(e)
		}
		if args.frame(&spec); spec.Mode != plan.FrameRange || spec.Start.Offset == nil && spec.End.Offset == nil {
			for i, key := range spec.Order {
				spec.Order[i].Expr = keyOf(key.Expr)
			}
		}
		value := overFrame(spec, func(agg aggregator) plan.Expr {
			if call.Func.Kind == function.Window {
				return args.windowFunction(call, agg)
			}
			return args.aggregateCall(call, agg)
		})
		lowered.Outputs = append(lowered.Outputs, output(o.Column, value))
	}
	l.InOrder = true
	return lowered
}

// windowFunction lowers a function that DuckDB has under the same name. Its polymorphic arguments
// are held as its result is; its integer ones are positions, which PostgreSQL checks.
func (a *arguments) windowFunction(e *plan.AggregateCall, agg aggregator) plan.Expr {
	name, args := e.Func.Spellings[function.DuckDB], make([]plan.Expr, len(e.Args))
	var values []plan.Expr
	for i, arg := range e.Args {
		if args[i] = a.column(arg); e.Func.Args[i] != types.Int4 {
			values = append(values, args[i])
		}
	}
	t := a.commonHeldType(values, e.T)
	code, positive := map[string]sqlerr.Code{"ntile": sqlerr.InvalidArgumentForNtile, "nth_value": sqlerr.InvalidArgumentForNthValue}[name]
	var position plan.Expr
	for i, arg := range args {
		if e.Func.Args[i] != types.Int4 {
			args[i] = a.convert(arg, t)
			continue
		}
		if position = arg; positive {
			args[i] = a.mapValue(arg, bigint(), func(d types.Datum) (types.Datum, error) {
				if d.(int64) <= 0 {
					return nil, sqlerr.New(code, "argument of %s must be greater than zero", name)
				}
				return d, nil
			})
		}
		if name == "ntile" && len(plan.Reads(e.Args[0])) > 0 { // PostgreSQL reads it once for each partition
			refuse("ntile of a value that varies by row")
		}
	}
	value := agg.window(name, t, args...)
	if position == nil {
		return value
	}
	return native("(CASE WHEN $1 IS NOT NULL THEN $2 END)", t, position, value)
}
