package optimizer

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// folder computes what does not depend on a row. It keeps the first error.
type folder struct {
	*Optimizer
	err error
}

// foldConstants computes constant expressions. As in PostgreSQL an error there fails the statement
// even if no row would reach it, unless a constant condition rules the expression out.
func (o *Optimizer) foldConstants(root plan.Node) (plan.Node, error) {
	f := &folder{Optimizer: o}
	return f.node(root), f.err
}

func (f *folder) node(n plan.Node) plan.Node {
	n = plan.MapExprs(plan.MapChildren(n, f.node), f.expr)
	if limit, ok := n.(*plan.Limit); ok {
		for i, e := range limit.Exprs() {
			if c, ok := e.(*plan.Const); ok && c.Value != nil && f.err == nil {
				f.err = CheckLimit(c.Value.(int64), i == 1)
			}
		}
	}
	if aggregate, ok := n.(*plan.Aggregate); ok && f.err == nil {
		f.err = checkGroupingSets(aggregate)
	}
	return n
}

// checkGroupingSets refuses a folded key that is the same in every row, if some set lacks it. In that set's rows
// PostgreSQL 16 shows NULL or the value, as its plan falls: it takes a constant to be the same above the grouping too.
func checkGroupingSets(n *plan.Aggregate) error {
	for _, key := range n.Keys {
		lacking := slices.ContainsFunc(n.Sets, func(set []plan.ColumnID) bool { return !slices.Contains(set, key.ID) })
		if lacking && !isNull(key.Expr) && !plan.IsVolatile(key.Expr) && !plan.Reads(key.Expr).Overlaps(plan.SetOf(n.Input.Columns())) {
			return sqlerr.Unsupported("a constant as a key of only some grouping sets").
				WithHint("Select the constant in a subquery in FROM, and group by that column.")
		}
	}
	return nil
}

// CheckLimit refuses a negative LIMIT or OFFSET.
func CheckLimit(n int64, offset bool) error {
	switch {
	case n >= 0:
		return nil
	case offset:
		return sqlerr.New(sqlerr.InvalidRowCountInResultOffsetClause, "OFFSET must not be negative")
	}
	return sqlerr.New(sqlerr.InvalidRowCountInLimitClause, "LIMIT must not be negative")
}

func isConst(e plan.Expr) bool {
	_, ok := e.(*plan.Const)
	return ok
}

func isValue(e plan.Expr, value any) bool {
	c, ok := e.(*plan.Const)
	if !ok {
		return false
	}
	truth, isBool := c.Value.(bool)
	return c.Value == nil && value == nil || isBool && truth == value
}

func isNull(e plan.Expr) bool { return isValue(e, nil) }

func (f *folder) expr(e plan.Expr) plan.Expr {
	switch typed := e.(type) {
	case *plan.Logic:
		return f.logic(typed)
	case *plan.Case:
		return f.caseExpr(typed)
	case *plan.Coalesce:
		return f.coalesce(typed)
	case *plan.Subquery:
		return plan.MapOperands(typed.WithPlan(f.node(typed.Plan)), f.expr)
	}
	e = plan.MapOperands(e, f.expr)
	volatility := function.Immutable
	switch typed := e.(type) {
	case *plan.Call:
		if volatility = typed.Func.Volatility; typed.Func.Kind == function.SetReturning {
			return e
		}
		if typed.Func.Strict && slices.ContainsFunc(typed.Args, isNull) {
			return plan.Null(typed.T)
		}
		e = f.compareAsDates(typed)
	case *plan.Quantified:
		volatility = typed.Op.Volatility
	case *plan.Not:
		if !isConst(typed.Arg) {
			return f.negate(typed.Arg)
		}
	case *plan.IsNull:
	default:
		return e
	}
	if f.err != nil || volatility == function.Volatile || slices.ContainsFunc(e.Operands(), func(e plan.Expr) bool { return !isConst(e) }) {
		return e
	}
	value, err := f.Scope.Value(e)
	if f.FoldedStable = f.FoldedStable || volatility != function.Immutable; err == nil {
		return &plan.Const{Value: value, T: e.Type()}
	}
	if volatility == function.Immutable { // PostgreSQL leaves a stable call for the rows that reach it
		f.err = err
	}
	return e
}

func (f *folder) logic(e *plan.Logic) plan.Expr {
	var args []plan.Expr
	for _, arg := range e.Args {
		if arg = f.expr(arg); isValue(arg, e.Or) {
			return arg
		}
		args = append(args, arg)
	}
	if !slices.ContainsFunc(args, func(e plan.Expr) bool { return !isConst(e) }) && slices.ContainsFunc(args, isNull) {
		return plan.Null(e.Type())
	}
	if e.Or {
		return plan.Or(args...)
	}
	return plan.And(args...)
}

func (f *folder) caseExpr(e *plan.Case) plan.Expr {
	var args []plan.Expr
	otherwise := e.Args[len(e.Args)-1]
	for i := 0; i+1 < len(e.Args); i += 2 {
		cond := f.expr(e.Args[i])
		if isValue(cond, true) {
			otherwise = e.Args[i+1]
			break
		}
		if !isConst(cond) {
			args = append(args, cond, f.expr(e.Args[i+1]))
		}
	}
	if otherwise = f.expr(otherwise); len(args) == 0 {
		return otherwise
	}
	return &plan.Case{Args: append(args, otherwise), T: e.T}
}

func (f *folder) coalesce(e *plan.Coalesce) plan.Expr {
	var args []plan.Expr
	for _, arg := range e.Args {
		if arg = f.expr(arg); !isNull(arg) {
			if args = append(args, arg); isConst(arg) {
				break
			}
		}
	}
	switch len(args) {
	case 0:
		return plan.Null(e.T)
	case 1:
		return args[0]
	}
	return &plan.Coalesce{Args: args, T: e.T}
}

// negate moves NOT inward, where it leaves conditions that can be pushed and estimated.
func (o *Optimizer) negate(e plan.Expr) plan.Expr {
	switch e := e.(type) {
	case *plan.Not:
		return e.Arg
	case *plan.Logic:
		negated := plan.MapOperands(e, o.negate).Operands()
		if e.Or {
			return plan.And(negated...)
		}
		return plan.Or(negated...)
	case *plan.Call:
		if opposite := o.opposite(e.Func); opposite != nil {
			return &plan.Call{Func: opposite, Args: e.Args, T: e.T}
		}
	case *plan.Quantified:
		if opposite := o.opposite(e.Op); opposite != nil {
			return &plan.Quantified{Op: opposite, Left: e.Left, Array: e.Array, All: !e.All}
		}
	}
	return &plan.Not{Arg: e}
}

// opposite returns the comparison that is true where f is false, or nil.
func (o *Optimizer) opposite(f *function.Function) *function.Function {
	symbol := map[function.Role]string{
		function.Equal: "<>", function.NotEqual: "=", function.Less: ">=",
		function.LessEqual: ">", function.Greater: "<=", function.GreaterEqual: "<",
	}[f.Role]
	return Comparison(o.Functions, symbol, f.Args...)
}
