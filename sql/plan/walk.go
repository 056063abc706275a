package plan

import "slices"

// mapped applies f to each item, and returns items itself if none changed.
func mapped[T comparable](items []T, f func(T) T) (result []T, changed bool) {
	result = items
	for i, item := range items {
		if next := f(item); next != item {
			if !changed {
				result, changed = slices.Clone(items), true
			}
			result[i] = next
		}
	}
	return result, changed
}

// MapChildren replaces each child by f's result. Like every function here, it returns n itself if nothing changed.
func MapChildren(n Node, f func(Node) Node) Node {
	if children, changed := mapped(n.Children(), f); changed {
		return n.WithChildren(children)
	}
	return n
}

// Exprs returns the expressions that n itself holds.
func Exprs(n Node) []Expr {
	if computing, ok := n.(Computing); ok {
		return computing.Exprs()
	}
	return nil
}

// MapExprs replaces each of n's own expressions by f's result.
func MapExprs(n Node, f func(Expr) Expr) Node {
	if exprs, changed := mapped(Exprs(n), f); changed {
		return n.(Computing).WithExprs(exprs)
	}
	return n
}

// MapOperands replaces each operand by f's result.
func MapOperands(e Expr, f func(Expr) Expr) Expr {
	if operands, changed := mapped(e.Operands(), f); changed {
		return e.WithOperands(operands)
	}
	return e
}

// TransformExpr rewrites an expression from the leaves up. It does not enter the plans of subqueries.
func TransformExpr(e Expr, f func(Expr) Expr) Expr {
	return f(MapOperands(e, func(operand Expr) Expr { return TransformExpr(operand, f) }))
}

// MapSubqueries replaces the plan of each subquery of an expression by f's result.
func MapSubqueries(e Expr, f func(Node) Node) Expr {
	return TransformExpr(e, func(e Expr) Expr {
		if subquery, ok := e.(*Subquery); ok {
			return subquery.WithPlan(f(subquery.Plan))
		}
		return e
	})
}

// MapInputs replaces each child, and the plan of each of n's own subqueries, by f's result.
func MapInputs(n Node, f func(Node) Node) Node {
	return MapExprs(MapChildren(n, f), func(e Expr) Expr { return MapSubqueries(e, f) })
}

// Transform rewrites a plan from the leaves up, subqueries included.
func Transform(n Node, f func(Node) Node) Node {
	return f(MapInputs(n, func(input Node) Node { return Transform(input, f) }))
}

// TransformExprs rewrites every expression of a plan from the leaves up, subqueries included.
func TransformExprs(n Node, f func(Expr) Expr) Node {
	return Transform(n, func(n Node) Node {
		return MapExprs(n, func(e Expr) Expr { return TransformExpr(e, f) })
	})
}

// Walk calls visit for every node of a plan, subqueries included, inputs first.
func Walk(n Node, visit func(Node)) {
	Transform(n, func(n Node) Node {
		visit(n)
		return n
	})
}

// WalkExpr calls visit for every part of an expression, also inside its subqueries.
func WalkExpr(e Expr, visit func(Expr)) {
	visit(e)
	for _, operand := range e.Operands() {
		WalkExpr(operand, visit)
	}
	if subquery, ok := e.(*Subquery); ok {
		TransformExprs(subquery.Plan, func(e Expr) Expr {
			visit(e)
			return e
		})
	}
}

// Contains reports whether match accepts a part of the expression. It does not enter the plans of subqueries.
func Contains(e Expr, match func(Expr) bool) bool {
	return match(e) || slices.ContainsFunc(e.Operands(), func(operand Expr) bool { return Contains(operand, match) })
}

// Substitute replaces references to columns, also inside subqueries.
func Substitute(e Expr, values map[ColumnID]Expr) Expr {
	replace := func(e Expr) Expr {
		if ref, ok := e.(*ColumnRef); ok && values[ref.ID] != nil {
			return values[ref.ID]
		}
		return e
	}
	return TransformExpr(MapSubqueries(e, func(n Node) Node { return TransformExprs(n, replace) }), replace)
}
