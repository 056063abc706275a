package lower

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// expr lowers an expression. The result is held as heldType says.
func (l *lowerer) expr(e plan.Expr) plan.Expr {
	l.stopIfCancelled()
	e = l.lazySubqueries(e)
	if deeperThan(maxNativeDepth, e) {
		return l.inGo(e)
	}
	if lowered := l.natively(e); lowered != nil {
		return lowered
	}
	return l.inGo(e)
}

// maxNativeDepth bounds what DuckDB is given: its planning time grows with the cube of an expression's depth.
const maxNativeDepth = 32

// maxNativeTerms does so for AND and OR, whose planning time grows with the square of their terms.
const maxNativeTerms = 6000

func deeperThan(depth int, e plan.Expr) bool {
	return depth == 0 || slices.ContainsFunc(e.Operands(), func(operand plan.Expr) bool { return deeperThan(depth-1, operand) })
}

func (l *lowerer) exprs(exprs []plan.Expr) []plan.Expr {
	lowered := make([]plan.Expr, len(exprs))
	for i, e := range exprs {
		lowered[i] = l.expr(e)
	}
	return lowered
}

// natively lowers an expression whose top DuckDB computes exactly, and returns nil for any other.
func (l *lowerer) natively(e plan.Expr) plan.Expr {
	switch typed := e.(type) {
	case *plan.ColumnRef:
		return &plan.ColumnRef{ID: typed.ID, T: l.heldType(e)}
	case *plan.Const:
		return &plan.Const{Value: typed.Value, T: l.heldType(e)}
	case *plan.Not, *plan.IsNull:
		return e.WithOperands(l.exprs(e.Operands()))
	case *plan.Logic:
		// DuckDB computes every operand, where PostgreSQL stops at the first that decides.
		if len(typed.Args) <= maxNativeTerms && !slices.ContainsFunc(typed.Args[1:], optimizer.NeedsGuard) {
			return l.logic(typed)
		}
	case *plan.Case:
		if args, t := l.branches(e, func(i int) bool { return i%2 == 1 || i == len(typed.Args)-1 }); args != nil {
			return &plan.Case{Args: args, T: t}
		}
	case *plan.Coalesce:
		if args, t := l.branches(e, func(int) bool { return true }); args != nil {
			return &plan.Coalesce{Args: args, T: t}
		}
	case *plan.Call:
		return l.call(typed)
	case *plan.Quantified:
		return l.inList(typed)
	case *plan.Subquery:
		return l.subquery(typed)
	}
	return nil
}

// logic lowers AND or OR. If an operand may overflow, a CASE first lets those before it decide.
func (l *lowerer) logic(e *plan.Logic) plan.Expr {
	args := l.exprs(e.Args)
	all := e.WithOperands(args)
	if !slices.ContainsFunc(e.Args[1:], mayOverflow) || plan.HasSubquery(e) || plan.IsVolatile(e) {
		return all
	}
	var arms []plan.Expr
	for _, decides := range args[:len(args)-1] {
		if !e.Or {
			decides = &plan.Not{Arg: decides}
		}
		arms = append(arms, decides, plan.Bool(e.Or))
	}
	return &plan.Case{Args: append(arms, all), T: boolean()}
}

func mayOverflow(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool { return isArithmetic(e) && e.Type().OID != types.Numeric })
}

// branches lowers the operands of a conditional, with its results held alike. It returns nil for
// numerics of several scales, which are cheaper to choose among in Go than to convert one by one.
func (l *lowerer) branches(e plan.Expr, isResult func(int) bool) ([]plan.Expr, types.Type) {
	t := l.heldType(e)
	if _, ok := digitsOf(t); !ok && t.OID == types.Numeric {
		return nil, t
	}
	args := l.exprs(e.Operands())
	for i, arg := range args {
		if isResult(i) {
			args[i] = l.convert(arg, t)
		}
	}
	return args, t
}

func (l *lowerer) call(e *plan.Call) plan.Expr {
	role := e.Func.Role
	switch {
	case e.T.OID == types.Numeric:
		if t, ok := l.decimalResult(e); ok {
			return l.decimalCall(e, t)
		}
	case role.IsComparison() || role == function.Same:
		return l.comparison(e)
	case role == function.Widen && e.Args[0].Type().OID == e.T.OID:
		return cast(l.expr(e.Args[0]), e.T)
	case e.Func.Spellings[function.DuckDB] != "" && !slices.ContainsFunc(e.Args, func(arg plan.Expr) bool { return arg.Type().OID == types.Numeric }):
		return cast(e.WithOperands(l.exprs(e.Args)), e.T)
	}
	return nil
}

// inGo computes a whole expression in one kernel, whose arguments are the columns and subqueries that it reads.
func (l *lowerer) inGo(e plan.Expr) plan.Expr {
	body, columns, args := l.parameterize([]plan.Expr{e})
	t := l.heldType(e)
	run := kernel.Scalar(l.scope.Context, typesOf(args), t, func() eval.Func { return l.scope.Compile(body[0], columns) })
	// Without arguments DuckDB would call it ahead of time, even if no row gets that far.
	return l.invoke(run, t, plan.IsVolatile(body[0]) || len(args) == 0, args...)
}

// parameterize returns expressions that Go can compute from columns, and the lowered value of each column.
func (l *lowerer) parameterize(exprs []plan.Expr) (bodies []plan.Expr, columns []plan.ColumnID, args []plan.Expr) {
	bound := plan.ColumnSet{}
	var visit func(plan.Expr) plan.Expr
	visit = func(e plan.Expr) plan.Expr {
		switch e := l.lazySubqueries(e).(type) {
		case *plan.Let:
			bound[e.ID] = true
			return plan.MapOperands(e, visit)
		case *plan.ColumnRef:
			if !bound[e.ID] && !slices.Contains(columns, e.ID) {
				columns, args = append(columns, e.ID), append(args, l.expr(e))
			}
			return e
		case *plan.Subquery:
			if plan.Reads(e).Overlaps(bound) {
				refuse("comparing a volatile value with a subquery here")
			}
			column := l.names.Column("subquery", e.Type())
			columns, args = append(columns, column.ID), append(args, l.subquery(e))
			return column.Ref()
		default:
			return plan.MapOperands(e, visit)
		}
	}
	for _, e := range exprs {
		bodies = append(bodies, visit(e))
	}
	return bodies, columns, args
}

func (l *lowerer) subquery(e *plan.Subquery) plan.Expr {
	summing := l.summing
	l.summing = false
	defer func() { l.summing = summing }()
	lowered := &plan.Subquery{Kind: e.Kind, Plan: l.node(e.Plan)}
	switch e.Kind {
	case plan.ScalarSubquery:
		lowered.Plan = l.holding(lowered.Plan, e.Plan.Columns()[:1], []types.Type{e.Type()})
	case plan.AnySubquery:
		lowered.Test = l.expr(e.Test)
	}
	return lowered
}

// condition lowers a WHERE or ON condition. DuckDB orders conjuncts as it likes, so those that
// may rely on the others to keep bad values away are put behind them.
func (l *lowerer) condition(cond plan.Expr, joining bool) plan.Expr {
	var plain, free, guarded []plan.Expr
	for _, conjunct := range plan.Conjuncts(cond) {
		_, _, equality := plan.Equality(conjunct)
		switch {
		case plan.HasSubquery(conjunct) || joining && equality:
			free = append(free, conjunct)
		case optimizer.NeedsGuard(conjunct) || !joining && mayOverflow(conjunct):
			guarded = append(guarded, conjunct)
		default:
			plain = append(plain, conjunct)
		}
	}
	conds := l.exprs(slices.Concat(plain, free))
	if len(guarded) == 0 {
		return plan.And(conds...)
	}
	last := l.expr(plan.And(guarded...))
	if len(plain) > 0 {
		last = &plan.Case{Args: []plan.Expr{plan.And(conds[:len(plain)]...), last, plan.Bool(false)}, T: boolean()}
	}
	return plan.And(append(conds, last)...)
}
